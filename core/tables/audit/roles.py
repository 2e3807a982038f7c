"""The columns that are likely to name the patient and the site."""

import re
from collections.abc import Sequence

import numpy as np

from core.support.answer_words import SEXES, vocabulary
from core.support.arrays import Ints
from core.support.cell_text import spelling_key
from core.tables.audit import headers
from core.tables.columns.contents import Contents
from core.tables.table import Column
from core.tables.vocabulary import is_degree, words_of

_SITES = vocabulary(
    """site, siteid, centre, center, hospital, hosp, clinic, facility, institution, zentrum, klinik, krankenhaus,
    standort, studienzentrum, centro, clinica, sitio, hopital, etablissement, ospedale, ziekenhuis, centrum, szpital,
    nemocnice, больница, центр, 医院, 中心, 研究中心"""
)
_OF_A_SITE = headers.NUMBERING | vocabulary(
    "study, trial, health, medical, recruiting, recruitment, enrolment, enrollment, of, de, do, du, salud, saude, sante"
)
_PLACES = vocabulary(
    "region, district, province, country, state, county, city, town, village, location, dataset, cohort"
)
_BODY = vocabulary(
    """head, scalp, face, eye, ear, mouth, neck, chest, back, trunk, torso, abdomen, pelvis, arm, hand, leg, knee, hip,
    foot, limb, extremity, skin, lung, breast, colon, liver, brain, bone, throat, blood, urine, wound, left, right"""
)
_CODE = re.compile(r"\S*\d\S*")
_MOST_VISITS = 50
_PAIRS = 2000


def likely_patient(candidates: Sequence[tuple[Contents, bool]], others: Sequence[Column], labels: Ints) -> str | None:
    """A column that identifies and repeats. Each candidate comes with whether it is known to be an identifier."""
    found = []
    for contents, identifier in candidates:
        column, count = contents.column, len(contents.keys)
        if count < 10 or count == contents.filled or column.value_labels:
            continue
        if identifier and headers.names_a_patient(column):
            return column.name
        if column.counts[contents.known].max() > _MOST_VISITS:
            continue
        code = _is_code(contents) or (identifier and contents.is_number)
        plain = identifier and code and not headers.names_a_detail(column) and count > contents.filled / 20
        if plain or (
            (identifier or code) and len(column.index) == len(labels) and _binds_rows(contents, others, labels)
        ):
            found.append((count, column.name))
    return max(found)[1] if found else None


def _is_code(contents: Contents) -> bool:
    """`P01`, `P02`, or numbers that run on without gaps as no measurement does."""
    if not contents.is_number:
        return all(_CODE.fullmatch(text) for text in contents.texts[:200])
    numbers = contents.numbers[~np.isnan(contents.numbers)]
    if (numbers % 1).any() or headers.mentions(contents.column, headers.MEASURE):
        return False
    running = len(numbers) > 0.9 * (np.ptp(numbers) + 1) and not 1 < numbers.min() < 1000
    return bool(running or (numbers.min() >= 10_000 and numbers.max() < 2 * numbers.min()))


def _binds_rows(contents: Contents, others: Sequence[Column], labels: Ints) -> bool:
    """Rows that share its value are far more alike than rows with the next value."""
    column, rng = contents.column, np.random.default_rng(0)
    ranks = np.argsort(np.argsort(contents.numbers if contents.is_number else np.array(column.keys)))
    rows = rng.permutation(np.flatnonzero(contents.known[column.index]))
    rows = rows[np.argsort(ranks[column.index[rows]], kind="stable")]
    shared = column.index[rows[1:]] == column.index[rows[:-1]]
    if shared.sum() < 10:
        return False
    inside, across = (np.stack([rows[1:][pairs], rows[:-1][pairs]])[:, :_PAIRS] for pairs in (shared, ~shared))
    one_diagnosis = np.equal(*labels[inside]).mean() > 0.95 and np.equal(*labels[across]).mean() < 0.8
    if one_diagnosis and len(contents.keys) > max(5 * (labels.max() + 1), contents.filled / 10):
        return True
    # Rows of one diagnosis are alike anyway.
    rows = rows[np.argsort(labels[rows], kind="stable")]
    across = np.stack([rows[1:], rows[:-1]])[:, column.index[rows[1:]] != column.index[rows[:-1]]][:, :_PAIRS]
    compared = [other for other in others if other is not column and len(other.texts) < len(labels)][:100]
    near, far = (sum(np.not_equal(*other.index[pairs]).mean() for other in compared) for pairs in (inside, across))
    return bool(near < 0.4 * far)


def named_site(surveyed: Sequence[Contents]) -> str | None:
    """A column whose header can only mean the site."""
    for contents in filter(_could_be_sites, surveyed):
        column = contents.column
        if column.name in ("redcap_data_access_group", "Data Access Group") or headers.consists_of(
            column, _SITES, _OF_A_SITE
        ):
            return column.name
    return None


def possible_site(surveyed: Sequence[Contents], labels: Ints) -> str | None:
    """A column that names places, or whose values come in blocks of rows or each have numbers of their own."""
    coded = [c.column for c in surveyed if 3 < len(c.keys) <= 200 and not headers.mentions(c.column, headers.MEASURE)]
    for contents in filter(_could_be_sites, surveyed):
        column = contents.column
        if headers.consists_of(column, _PLACES | _SITES, _OF_A_SITE):
            return column.name
        if contents.is_number or _is_nested(labels, column.index) or _is_nested(column.index, labels):
            continue
        in_blocks = np.count_nonzero(np.diff(column.index)) < len(column.texts)
        finer = (other for other in coded if 2 <= len(other.texts) / len(column.texts) <= 10)
        if in_blocks or any(_is_nested(other.index, column.index) and _is_code_like(other) for other in finer):
            return column.name
    return None


def _could_be_sites(contents: Contents) -> bool:
    column = contents.column
    if not 1 < len(contents.keys) <= min(200, contents.filled / 8) or contents.filled < 0.8 * len(column.index):
        return False
    keys = {spelling_key(column.value_labels.get(text, text)) for text in contents.texts}
    numbered = len(keys) > 2 and all(key.isdecimal() for key in keys)
    answers = keys <= SEXES[0] | SEXES[1] or (not numbered and sum(map(is_degree, keys)) > len(keys) / 2)
    return not answers and sum(bool(_BODY.intersection(words_of(key))) for key in keys) < len(keys) / 3


def _is_code_like(column: Column) -> bool:
    return all(_CODE.fullmatch(text) and "." not in text for text in column.texts if text)


def _is_nested(finer: Ints, coarser: Ints) -> bool:
    """Each of the first goes with only one of the second."""
    if len(finer) != len(coarser):
        return False
    last, some = np.zeros(int(finer.max()) + 2, dtype=int), slice(None, None, len(finer) // _PAIRS + 1)
    last[finer[some]] = coarser[some]
    return bool((last[finer[some]] == coarser[some]).all())
