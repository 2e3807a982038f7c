"""The columns that are likely to name the patient and the site."""

import re
from collections.abc import Sequence

import numpy as np

from core.support.answer_words import SEXES, vocabulary
from core.support.arrays import Ints
from core.support.cell_text import spelling_key
from core.tables.audit import headers
from core.tables.audit.recodes import cross, settled
from core.tables.columns.contents import Contents
from core.tables.table import Column
from core.tables.vocabulary import is_degree, words_of

_SITES = vocabulary(
    """site, siteid, centre, center, hospital, hosp, clinic, facility, institution, zentrum, klinik, krankenhaus,
    standort, studienzentrum, centro, clinica, sitio, hopital, etablissement, ospedale, ziekenhuis, sjukhus, sykehus,
    sygehus, sairaala, korhaz, hastane, spital, centrum, szpital, nemocnice, больница, центр, 医院, 中心, 研究中心"""
)
_OF_A_SITE = headers.NUMBERING | vocabulary(
    "study, trial, health, medical, recruiting, recruitment, enrolment, enrollment, of, de, do, du, salud, saude, sante"
)
_PLACES = vocabulary(
    "region, district, province, country, state, county, city, town, village, location, dataset, cohort"
)
_BODY = vocabulary(
    """head, scalp, face, eye, ear, mouth, neck, chest, back, trunk, torso, abdomen, pelvis, arm, hand, leg, knee, hip,
    foot, limb, extremity, skin, lung, breast, colon, liver, brain, bone, throat, blood, urine, wound, left, right,
    upper, lower, central, epigastric, flank, oral, nasal, anterior, posterior, proximal, distal"""
)
_REDCAP_SITES = ("redcap_data_access_group", "Data Access Group")
_CODE = re.compile(r"[\w./-]*\d[\w./-]*")
_VISIT = re.compile(r"^(.*\d)[_-][A-Za-z]{0,5}\d{1,3}$")
_MOST_VISITS = 50
_PAIRS = 2000


def without_visit_numbers(column: Column, diagnoses: Ints) -> Column:
    """`S01_1` and `S01_2` are both `S01` if they share a diagnosis. `101-001` and `101-002` may share only a site."""
    if not len(column.texts) == len(column.index) == len(diagnoses) or not all(
        map(_VISIT.fullmatch, column.texts[:200])
    ):
        return column
    stems = column.respelled(_VISIT.sub(r"\1", text) for text in column.texts)
    rows = np.argsort(stems.index, kind="stable")
    agree = (np.diff(diagnoses[rows]) == 0)[np.diff(stems.index[rows]) == 0]
    return stems if len(agree) and agree.mean() > 0.95 else column


def likely_patient(candidates: Sequence[tuple[Contents, bool]], others: Sequence[Column], labels: Ints) -> str | None:
    """A column that identifies and repeats. Each candidate comes with whether it is known to be an identifier."""
    found = []
    for contents, identifier in candidates:
        if identifier and (stems := without_visit_numbers(contents.column, labels)) is not contents.column:
            contents = Contents.of(stems)
        column, count = contents.column, len(contents.keys)
        if count < 10 or count == contents.filled or column.value_labels:
            continue
        if identifier and headers.names_a_patient(column):
            return column.name
        if column.counts[contents.known].max() > _MOST_VISITS or not (identifier or _may_number(contents)):
            continue
        code = _is_code(contents)
        long = np.median([len(text) for text in contents.texts[:200]]) >= 4
        plain = identifier and code and long and not headers.names_a_detail(column) and count > contents.filled / 20
        if plain or (len(column.index) == len(labels) and _binds_rows(contents, others, labels, identifier or code)):
            found.append((code, count, column.name))
    return max(found)[2] if found else None


def _may_number(contents: Contents) -> bool:
    if not contents.is_number:
        return _is_code(contents)
    return not (np.nan_to_num(contents.numbers) % 1).any() and not headers.mentions(contents.column, headers.MEASURE)


def _is_code(contents: Contents) -> bool:
    """`P01`, `P02`; long numbers of one length; or numbers that run on without gaps as no measurement does."""
    if not contents.is_number:
        return not contents.options and not contents.is_pair and all(map(_CODE.fullmatch, contents.texts[:200]))
    numbers = contents.numbers[~np.isnan(contents.numbers)]
    low, high = numbers.min(), numbers.max()
    running = len(numbers) > 0.9 * (high - low + 1) and not 1 < low < 200
    return _may_number(contents) and bool(running or (low >= 10_000 and high < 2 * low) or low >= 1e6)


def _binds_rows(contents: Contents, others: Sequence[Column], labels: Ints, code: bool) -> bool:
    """Rows that share its value have one diagnosis, or are far more alike than rows with the next value.

    Copies share their measurements too, so what is no `code` must bind rows that are not copies.
    """
    column, rng = contents.column, np.random.default_rng(0)
    ranks = np.argsort(np.argsort(contents.numbers if contents.is_number else np.array(column.keys)))
    rows = rng.permutation(np.flatnonzero(contents.known[column.index]))
    rows = rows[np.argsort(ranks[column.index[rows]], kind="stable")]
    shared = column.index[rows[1:]] == column.index[rows[:-1]]
    if shared.sum() < 10:
        return False
    inside, across = (np.stack([rows[1:][pairs], rows[:-1][pairs]])[:, :_PAIRS] for pairs in (shared, ~shared))
    one_diagnosis = bool(np.equal(*labels[inside]).mean() > 0.95 and np.equal(*labels[across]).mean() < 0.8)
    count = len(contents.keys)
    own = one_diagnosis and count > max(5 * (labels.max() + 1), contents.filled / 10, 0 if code else 40)
    if (own or _always_repeats(contents)) == code:
        return code
    # Rows of one diagnosis are alike anyway.
    rows = rows[np.argsort(labels[rows], kind="stable")]
    across = np.stack([rows[1:], rows[:-1]])[:, column.index[rows[1:]] != column.index[rows[:-1]]][:, :_PAIRS]
    compared = [other for other in others if other is not column and len(other.texts) < len(labels)][:100]
    near, far = (sum(np.not_equal(*other.index[pairs]).mean() for other in compared) for pairs in (inside, across))
    return bool(near < 0.4 * far if code else near > 0.15 * far)


def _always_repeats(contents: Contents) -> bool:
    """Numbers so far apart that measurements would seldom meet, and that nearly all do."""
    numbers, counts = contents.numbers[contents.known], contents.column.counts[contents.known]
    if len(numbers) < 40 or not contents.is_number or np.isnan(numbers).any():
        return False
    return bool(
        (counts > 1).mean() > 0.9 and (numbers % 5 > 0).mean() > 0.5 and np.median(np.diff(np.sort(numbers))) > 3
    )


def named_site(surveyed: Sequence[Contents]) -> str | None:
    """A column whose header can only mean the site. A bare `site` may be where it hurts, so its cells must agree."""
    for contents in filter(_could_be_sites, surveyed):
        column = contents.column
        if headers.consists_of(column, _SITES, _OF_A_SITE) or column.name in _REDCAP_SITES:
            labels = [column.value_labels.get(text, text) for text in contents.texts]
            placed = all(
                len(text) < 3 or _CODE.fullmatch(text) or _SITES.intersection(words_of(text)) for text in labels
            )
            named = all(text.istitle() for text in labels) or not headers.consists_of(column, frozenset({"site"}))
            if placed or named or _lies_like_sites(column, surveyed):
                return column.name
    return None


def possible_site(surveyed: Sequence[Contents], labels: Ints) -> str | None:
    for contents in filter(_could_be_sites, surveyed):
        column = contents.column
        if headers.consists_of(column, _PLACES | _SITES, _OF_A_SITE):
            return column.name
        diagnostic = _is_nested(labels, column.index) or _is_nested(column.index, labels)
        if not contents.is_number and not diagnostic and _lies_like_sites(column, surveyed):
            return column.name
    return None


def _lies_like_sites(column: Column, surveyed: Sequence[Contents]) -> bool:
    """Its values come in blocks of rows, or each has numbers of its own, as a hospital has its interviewers."""
    return int(np.count_nonzero(np.diff(column.index))) < len(column.texts) or bool(_own_codes(column, surveyed))


def _own_codes(column: Column, surveyed: Sequence[Contents]) -> list[Column]:
    others = (contents.column for contents in surveyed if 2 <= len(contents.keys) / len(column.texts) <= 10)
    finer = (other for other in others if _is_nested(other.index, column.index) and _is_code_like(other))
    return [other for other in finer if not headers.mentions(other, headers.MEASURE)]


def flatters_as_a_question(column: Column, surveyed: Sequence[Contents], labels: Ints) -> bool:
    """It has staff numbers of its own, with gaps as no score has, and its diagnoses differ from the others'."""
    finer = (other.numbers[~np.isnan(other.numbers)] for other in _own_codes(column, surveyed))
    known = labels >= 0
    told = settled(cross(column.index[known].astype(int), labels[known], int(labels.max(initial=0)) + 1))
    return told > 0.2 and any(not len(codes) or np.ptp(codes) > 1.5 * len(codes) for codes in finer)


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
