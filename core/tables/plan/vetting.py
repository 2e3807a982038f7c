"""Questions held against the cases: whether they vary, give the diagnosis or the site away, or hold a rare text."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.progress import SILENT, Progress
from core.question import Question
from core.support.arrays import Floats, Ints
from core.support.cell_text import format_number, spelling_key
from core.tables.audit.recodes import Crossed, recodes, stand_ins
from core.tables.columns.rare_texts import without_rare_texts
from core.tables.columns.values import values_of
from core.tables.concerns import CONSTANT, EMPTY, LEAKS, RARE_TEXTS, SITE_PROXY, TELLING, Concern
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.diagnoses import read_diagnoses
from core.tables.plan.editing import emptied
from core.tables.plan.groupings import sites_of
from core.tables.plan.patients import patients_of
from core.tables.table import Table
from core.tables.vocabulary import is_degree

_ENOUGH_ROWS = 10_000
_NINES = re.compile(r"99+(?:\.9+)?")


def screened(table: Table, plan: Plan, questions: Sequence[Question], progress: Progress = SILENT) -> tuple[Entry, ...]:
    """An entry for each, with the question as it is. Give all at once, since sets of columns are judged together."""
    patients = patients_of(table, plan, progress.part(0, 0.5))
    read = {}
    for place, question in enumerate(questions):
        progress.part(0.5, 0.8).report(place / len(questions))
        read[question.id] = values_of(question, table.column(question.column))[0] if question.width else np.zeros(0)
    varying = [question for question in questions if varies(read[question.id])]

    def crossed(labels: Ints, size: int) -> list[Crossed]:
        # One row of each patient, or any measurement would seem to settle the diagnosis of its copies.
        rows = np.flatnonzero(labels >= 0)
        rows = rows[np.unique(patients[rows], return_index=True)[1]]
        rows = rows[:: len(rows) // _ENOUGH_ROWS + 1]
        return [Crossed(q, read[q.id], table.column(q.column).index[rows], labels[rows], size) for q in varying]

    found: dict[str, Concern] = {}
    if plan.site is not None:
        names, sites = sites_of(table.column(plan.site), patients)
        found |= stand_ins(crossed(sites, len(names)))
    diagnoses, labels = read_diagnoses(table, plan)
    if plan.target is not None and diagnoses:
        leaks = recodes(crossed(labels, len(diagnoses)), diagnoses, plan.target)
        found = leaks | found | {name: concern for name, concern in leaks.items() if concern != TELLING}
    return tuple(_entry(question, read[question.id], found.get(question.id)) for question in questions)


def without_leaks(table: Table, plan: Plan, afresh: bool, progress: Progress = SILENT) -> Plan:
    """Judged again. What was found to give the diagnosis away stays as it is, on or off, unless judged `afresh`."""
    judged = [
        entry
        for entry in plan.entries
        if (entry.reason in LEAKS and afresh) or entry.reason == (None if entry.use else SITE_PROXY)
    ]
    changed = []
    for old, new in zip(judged, screened(table, plan, [e.question for e in judged], progress), strict=True):
        if new.reason in (None, *LEAKS):
            caution = new.caution if TELLING in (old.caution, new.caution) else old.caution
            changed.append(replace(old, use=new.use, reason=new.reason, caution=caution))
    return plan.with_entries(*changed)


def anonymous(table: Table, plan: Plan) -> Plan:
    """Without any text that under five patients gave, whether the question is in use or not."""
    kept, patients = [], patients_of(table, plan)
    for entry in plan.entries:
        question = without_rare_texts(table, entry.question, patients)
        question = entry.question if question is None and entry.question.form else question
        if question is None:
            continue
        if entry.reason == CONSTANT and not entry.use and not _is_plain(question):
            entry = replace(entry, question=emptied(question), private=True)  # its one text may be a doctor's name
        elif not question.width and (entry.question.width or question.withheld):
            entry = Entry(emptied(question), False, RARE_TEXTS, private=True)
        elif question is not entry.question:
            entry = replace(entry, question=question)
        kept.append(entry)
    return replace(plan, entries=tuple(kept))


def varies(values: Floats) -> bool:
    return len(np.unique(values[~np.isnan(values)])) > 1


def _is_plain(question: Question) -> bool:
    return bool(question.defined or question.form) or all(
        is_degree(spelling_key(answer.label)) for answer in question.answers
    )


def _entry(question: Question, values: Floats, leak: Concern | None) -> Entry:
    if not varies(values):
        return Entry(question, False, EMPTY if np.isnan(values).all() else CONSTANT)
    if leak and leak != TELLING:
        return Entry(question, False, leak)
    return Entry(question, caution=leak or (_likely_code(values) if question.scale else None))


def _likely_code(values: Floats) -> Concern | None:
    """The highest number might be a code for unknown, but is too near the others to be taken for one."""
    below, top = np.unique(values[~np.isnan(values)])[-2:]
    doubtful = _NINES.fullmatch(format_number(top)) and top >= 1.1 * below
    return Concern("likely_code", (format_number(top),)) if doubtful else None
