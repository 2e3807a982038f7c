"""The diagnosis column."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from core.cases import FEW_PATIENTS, count_patients
from core.errors import TableError
from core.facts import POOLED
from core.limits import MOST_DIAGNOSES
from core.question import Answer
from core.support import case_columns
from core.support.answer_words import NO, YES, says_unknown, vocabulary
from core.support.arrays import UNANSWERED, Ints
from core.support.cell_text import spelling_key
from core.tables.audit.screening import privacy_reason
from core.tables.columns.contents import Contents
from core.tables.columns.lists import usual_spellings
from core.tables.plan.choices import NO_PLAN, Plan, Rare
from core.tables.plan.patients import patients_of
from core.tables.table import Column, Table
from core.tables.vocabulary import DIAGNOSIS_WORDS, OUTCOME_WORDS, words_of

_BETWEEN_DIAGNOSES = re.compile(r" ?[;|] ?|, |(?<!\d),| (?:[+/&]|and) ")
_MISSING_DATA_CODES = vocabulary("ni, inv, unk, nask, asku, nav, msk, navu, np, qs, qi, trc, unc, der, pinf, ninf, oth")
"""HL7's, which REDCap offers for every field."""


@dataclass(frozen=True)
class DiagnosisCounts:
    cases: dict[str, int]
    """Commonest first, before any are pooled or set aside."""
    patients: dict[str, int]
    unlabelled: int
    rare: tuple[str, ...]
    fate: Rare
    """Of the rare ones. A pool that would itself be rare is set aside."""

    @property
    def none_set_aside(self) -> bool:
        """Otherwise the model's list of diagnoses is not complete, whatever the table's was."""
        return not self.rare or self.fate != "drop"


def diagnosis_key(text: str) -> str:
    """Equal for spellings of one diagnosis, and for several that are listed in any order."""
    return "; ".join(sorted(set(map(spelling_key, _BETWEEN_DIAGNOSES.split(spelling_key(text)))) - {""})) or text


def suggest_target(table: Table) -> str | None:
    """The column that is named like a diagnosis; failing that, the last one with a few repeated texts."""

    def promise(column: Column) -> tuple[float, ...]:
        if len(column.texts) > 2 * MOST_DIAGNOSES:
            return (-1,)
        contents, words = Contents.of(column), set(words_of(f"{column.name} {column.label}"))
        named = 2 if words & DIAGNOSIS_WORDS else 1 if words & OUTCOME_WORDS else 0
        exact = set(words_of(column.name)) - {"final"} <= DIAGNOSIS_WORDS | OUTCOME_WORDS and named > 0
        if len(contents.keys) < 2 or (not exact and (privacy_reason(contents) or (contents.is_number and named < 2))):
            return (-1,)
        in_words = bool(column.value_labels) or bool(np.isnan(contents.numbers).all())
        sign = contents.keys <= YES | NO
        if sign and named == 1 and not exact:
            named = 0  # "heart disease" is more often a risk factor
        complete = contents.filled > len(table) / 2
        return named + 1.5 * exact, complete, column is table.columns[-1] or (in_words and not sign), in_words

    promises = {column.name: promise(column) for column in reversed(table.columns)}
    best = max(promises, key=promises.__getitem__)
    # Unless it is named so, a column with the same answers as most others is only one more question.
    answers = set(table.column(best).keys) - {""}
    alike = sum(len(c.texts) < 100 and set(c.keys) - {""} == answers for c in table.columns)
    return None if promises[best][0] < 0 or (not promises[best][0] and alike > max(2, len(table.columns) / 2)) else best


def with_target(table: Table, plan: Plan, target: str | None) -> Plan:
    if target is None:
        return replace(plan, target=None, diagnosis_labels=(), undiagnosed=())
    column = table.column(target)
    labels = tuple(Answer(code, label) for code, label in column.value_labels.items())
    contents = Contents.of(column)
    # A diagnosis may well be numbered 9 or 99.
    undiagnosed = [
        text
        for text in contents.unknown_cells()
        if text in column.missing or text in column.value_labels or not text.replace(".", "").isdecimal()
    ]
    if contents.keys - _MISSING_DATA_CODES and all(key.isdecimal() for key in contents.keys - _MISSING_DATA_CODES):
        undiagnosed += [text for text in contents.texts if text.isupper() and text not in column.value_labels]
    return replace(
        plan,
        target=column.name,
        diagnosis_labels=labels,
        undiagnosed=tuple(text for text in undiagnosed if not _is_remark(text)),
    )


def _is_remark(text: str) -> bool:
    """`NA (ask her daughter)` is no diagnosis, and is not to be stored."""
    return text.endswith((")", "]")) and says_unknown(text)


def read_diagnoses(table: Table, plan: Plan) -> tuple[tuple[str, ...], Ints]:
    """Every diagnosis, commonest first, and each row's place among them."""
    if plan.target is None:
        return (), np.full(len(table), UNANSWERED, dtype=np.int32)
    column = table.column(plan.target)
    labels = {spelling_key(answer.code): answer.label for answer in plan.diagnosis_labels}
    none = {"", *map(spelling_key, (*plan.undiagnosed, *filter(_is_remark, column.texts)))}
    texts = ["" if key in none else labels.get(key, text) for key, text in zip(column.keys, column.texts, strict=True)]
    counted = [(text, count) for text, count in zip(texts, column.counts.tolist(), strict=True) if text]
    keys = {text: diagnosis_key(text) for text, _ in counted}
    totals: Counter[str] = Counter()
    for text, count in counted:
        totals[keys[text]] += count
    if len(totals) > MOST_DIAGNOSES:
        raise TableError(
            f'"{column.name}" has {len(totals):,} different diagnoses, over the limit of {MOST_DIAGNOSES:,}. '
            "Choose another column, or group them."
        )
    places = {key: place for place, key in enumerate(sorted(totals, key=lambda key: (-totals[key], key)))}
    usual: dict[str, str] = {}
    for name in usual_spellings(counted).values():  # commonest first
        usual.setdefault(diagnosis_key(name), name)
    codes = np.array([places[keys[text]] if text else UNANSWERED for text in texts], dtype=np.int32)
    return tuple(usual[key] for key in places), codes[column.index]


def diagnoses_with_interviews(table: Table, plan: Plan) -> tuple[tuple[str, ...], Ints]:
    """Like `read_diagnoses`, for the table's rows followed by any recorded interviews that came with it."""
    diagnoses, labels = read_diagnoses(table, plan)
    if (interviews := table.interviews) is None:
        return diagnoses, labels
    target = case_columns.DIAGNOSIS if plan.target and interviews.find(case_columns.DIAGNOSIS) else None
    recorded, more = read_diagnoses(interviews, with_target(interviews, NO_PLAN, target))
    names = {diagnosis_key(name): name for name in diagnoses}
    for name in recorded:
        names.setdefault(diagnosis_key(name), name)
    places, united = {key: place for place, key in enumerate(names)}, list(names.values())
    labels = np.append(labels, relabelled(more, [places[diagnosis_key(name)] for name in recorded]))
    order = np.argsort(-np.bincount(labels[labels >= 0], minlength=len(names)), kind="stable")
    return tuple(united[place] for place in order), relabelled(labels, np.argsort(order).tolist())


def count_diagnoses(table: Table, plan: Plan) -> DiagnosisCounts:
    (names, labels), patients = diagnoses_with_interviews(table, plan), patients_of(table, plan)
    patients = np.append(patients, np.arange(len(table), len(labels)))
    unlabelled, *counts = np.bincount(labels + 1, minlength=len(names) + 1).tolist()
    each = count_patients(labels, patients, len(names))
    rare = np.flatnonzero(each < FEW_PATIENTS).tolist()
    pooled = np.isin(labels, [*rare, *(place for place, name in enumerate(names) if name == POOLED)])
    fate = "drop" if plan.rare == "pool" and len(np.unique(patients[pooled])) < FEW_PATIENTS else plan.rare
    cases, people = (dict(zip(names, numbers, strict=True)) for numbers in (counts, each.tolist()))
    return DiagnosisCounts(cases, people, unlabelled, tuple(names[place] for place in rare), fate)


def codes_of(plan: Plan, diagnoses: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """For each of these diagnoses, the codes that stand for it in the table."""
    codes: dict[str, list[str]] = {diagnosis_key(name): [] for name in diagnoses}
    for answer in plan.diagnosis_labels:
        if answer.code != answer.label:
            codes.get(diagnosis_key(answer.label), []).append(answer.code)
    return tuple(tuple(codes[diagnosis_key(name)]) for name in diagnoses)


def relabelled(labels: Ints, places: list[int]) -> Ints:
    """Each label's new place. Rows without a diagnosis stay without."""
    return np.array([*places, UNANSWERED], dtype=np.int32)[labels]
