"""The plan that an analyst gets without changing anything."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from core.cases import Values
from core.errors import TableError
from core.progress import SILENT, Progress, Stage
from core.question import Question
from core.support.arrays import Floats, Ints
from core.support.cell_text import spelling_key
from core.tables.audit.screening import leak, likely_code, names_a_patient, privacy_reason, sample_rows
from core.tables.columns.options import holds_several, option_questions
from core.tables.columns.questions import CHECKBOX, Contents, bare_question, guess_question
from core.tables.columns.values import values_of
from core.tables.concerns import BOOKKEEPING, CONSTANT, DATE, EMPTY, GIVE_AWAY, IDENTIFIER, UNNAMED, Concern
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.diagnoses import read_diagnoses, with_target
from core.tables.table import Column, Table
from core.tables.vocabulary import is_degree


def suggest_plan(table: Table, target: str | None, progress: Progress = SILENT) -> Plan:
    plan = with_target(table, Plan(None, ()), target)
    plan = replace(plan, patient=_repeated_patients(table, plan.target))
    return replace(plan, entries=suggest_entries(table, plan, table.names, progress))


def set_roles(
    table: Table, plan: Plan, target: str | None, patient: str | None, site: str | None, progress: Progress = SILENT
) -> Plan:
    """Name the diagnosis, patient and site columns, keeping what the analyst has done to the other questions."""
    target, patient, site = (None if name is None else table.column(name).name for name in (target, patient, site))
    new = replace(plan if target == plan.target else with_target(table, plan, target), patient=patient, site=site)
    if len(set(new.roles)) < len(new.roles):
        raise TableError("The diagnosis, the patient and the site each need a column of their own. Choose another.")
    freed = [name for name in plan.roles if table.find(name)]
    entries = [entry for entry in plan.entries if entry.question.column not in new.roles]
    if target != plan.target:
        diagnoses, labels = read_diagnoses(table, new)
        for place, entry in enumerate(entries):
            progress.part(0, 0.5, Stage.SURVEYING).report(place / len(entries))
            if entry.reason == GIVE_AWAY or (entry.use and not entry.reason):
                column = table.column(entry.question.column)
                entries[place] = _screened(entry.question, column, new, diagnoses, labels)
    entries += suggest_entries(table, new, freed, progress.part(0.5, 1))
    return replace(new, entries=in_table_order(table, entries))


def in_table_order(table: Table, entries: list[Entry]) -> tuple[Entry, ...]:
    places = {column: place for place, column in enumerate(table.columns)}
    return tuple(sorted(entries, key=lambda entry: places[table.column(entry.question.column)]))


def suggest_entries(table: Table, plan: Plan, names: Collection[str], progress: Progress = SILENT) -> tuple[Entry, ...]:
    """For the named columns, apart from those to which the plan gives a role."""
    wanted = {table.column(name).name for name in names} - set(plan.roles)
    if not wanted:
        return ()
    surveyed = _survey(table, plan, progress.part(0, 0.6, Stage.SURVEYING))
    tick_sheet = _is_tick_sheet([contents for contents, reason in surveyed if not reason])
    diagnoses, labels = read_diagnoses(table, plan)
    entries = []
    for place, (contents, reason) in enumerate(surveyed):
        progress.part(0.6, 1, Stage.SURVEYING).report(place / len(surveyed))
        column = contents.column
        if column.name not in wanted:
            continue
        if reason:
            entries.append(Entry(bare_question(column), use=False, reason=reason, private=True))
        else:
            several = not contents.is_number and holds_several(contents)
            questions = option_questions(contents) if several else (guess_question(contents, tick_sheet),)
            entries += [_screened(question, column, plan, diagnoses, labels) for question in questions]
    return tuple(entries)


def _survey(table: Table, plan: Plan, progress: Progress) -> list[tuple[Contents, Concern | None]]:
    """Each column that could be a question, with any reason not to look into it."""
    redcap = any(name == "record_id" or name.startswith("redcap_") or CHECKBOX.fullmatch(name) for name in table.names)
    surveyed = []
    for place, column in enumerate(table.columns):
        progress.report(place / len(table.columns))
        if column.name not in plan.roles:
            contents = Contents.of(sample_rows(column))
            reason = _reason(contents, redcap)
            surveyed.append((contents if reason or contents.column is column else Contents.of(column), reason))
    # -1 beside 0 and 1 may be an answer, unless it marks gaps elsewhere in the table.
    codes = {code for c, _ in surveyed for code in c.column.numbers[c.unknown].tolist() if code < 0}
    return [(Contents.of(c.column, codes) if codes and (c.numbers < 0).any() else c, why) for c, why in surveyed]


def _reason(contents: Contents, redcap: bool) -> Concern | None:
    column = contents.column
    if not contents.keys:
        return EMPTY
    status = column.name.endswith("_complete") and contents.keys <= {"0", "1", "2"}
    if redcap and (status or column.name.startswith("redcap_")):
        return BOOKKEEPING
    reason = privacy_reason(contents)
    if reason and reason != DATE and not contents.is_number and holds_several(contents):
        return None
    return reason or (UNNAMED if column.unnamed else None)


def _is_tick_sheet(columns: list[Contents]) -> bool:
    """Most of the answers are blank. Laboratory values that were not measured do not make it so."""
    choices = [contents.column for contents in columns if not contents.is_number]
    return sum(column.blanks for column in choices) > sum(len(column.index) for column in choices) / 2


def varies(values: Floats) -> bool:
    return len(np.unique(values[~np.isnan(values)])) > 1


def _screened(question: Question, column: Column, plan: Plan, diagnoses: tuple[str, ...], labels: Ints) -> Entry:
    values, _ = values_of(question, column)
    if not varies(values):
        # The one text may be a name or a remark.
        if not all(is_degree(spelling_key(answer.code)) for answer in question.answers):
            return Entry(bare_question(column), use=False, reason=CONSTANT, private=True)
        return Entry(question, use=False, reason=CONSTANT)
    found = leak(question, Values(values, column.index), labels, diagnoses, plan.target) if plan.target else None
    return (
        Entry(question, False, GIVE_AWAY)
        if found == GIVE_AWAY
        else Entry(question, caution=found or likely_code(values))
    )


def _repeated_patients(table: Table, target: str | None) -> str | None:
    """A patient's rows must not be split between training and testing, or validation flatters the model."""
    for column in table.columns:
        if column.name != target and names_a_patient(column.name):
            contents, filled = (
                Contents.of(sample_rows(column)),
                np.array([text not in ("", "NA") for text in column.texts]),
            )
            if (
                (column.counts[filled] > 1).any()
                and len(contents.keys) >= 10
                and privacy_reason(contents) == IDENTIFIER
            ):
                return column.name
    return None
