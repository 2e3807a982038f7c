"""The plan that an analyst gets without changing anything."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from core.errors import TableError
from core.progress import SILENT, Progress, Stage
from core.question import Question
from core.tables.audit.roles import likely_patient, named_site
from core.tables.audit.survey import Survey, survey
from core.tables.columns.guessing import guess_questions, tick_columns
from core.tables.columns.oddities import oddity
from core.tables.columns.questions import bare_question, without_group_paths
from core.tables.concerns import CONSTANT, EMPTY, IDENTIFIER, RARE_TEXTS, TELLING
from core.tables.plan.choices import NO_PLAN, Entry, Plan
from core.tables.plan.diagnoses import read_diagnoses, with_target
from core.tables.plan.editing import with_answers
from core.tables.plan.patients import once_each, patients_of
from core.tables.plan.vetting import anonymous, screened, without_leaks
from core.tables.table import Table


def suggest_plan(table: Table, target: str | None, progress: Progress = SILENT) -> Plan:
    plan, surveyed = suggest_roles(table, target, progress.part(0, 0.5))
    return replace(plan, entries=_entries(table, plan, surveyed, table.names, progress.part(0.5, 1, Stage.SURVEYING)))


def suggest_roles(table: Table, target: str | None, progress: Progress = SILENT) -> tuple[Plan, Survey]:
    """A plan without entries, with the likely patient and site columns."""
    plan = with_target(table, NO_PLAN, target)
    surveyed = survey(table, plan.roles, progress.part(0, 1, Stage.SURVEYING))
    candidates = [(contents, reason == IDENTIFIER) for contents, reason in surveyed if reason in (None, IDENTIFIER)]
    site = named_site([contents for contents, _ in surveyed]) if target else None
    candidates = [each for each in candidates if each[0].column.name != site]
    others = [contents.column for contents, reason in surveyed if not reason]
    patient = likely_patient(candidates, others, read_diagnoses(table, plan)[1])
    return replace(plan, site=site, patient=patient), surveyed


def patient_column(table: Table, target: str, named: str | None, progress: Progress = SILENT) -> str | None:
    """The one that is `named`, or else the likely one. An empty name says that there is none."""
    return suggest_roles(table, target, progress)[0].patient if named is None else named or None


def suggest_entries(table: Table, plan: Plan, names: Collection[str], progress: Progress = SILENT) -> tuple[Entry, ...]:
    """For the named columns, apart from those to which the plan gives a role."""
    if not names:
        return ()
    surveyed = survey(table, plan.roles, progress.part(0, 0.5, Stage.SURVEYING))
    return _entries(table, plan, surveyed, names, progress.part(0.5, 1, Stage.SURVEYING))


def set_roles(
    table: Table, plan: Plan, target: str | None, patient: str | None, site: str | None, progress: Progress = SILENT
) -> Plan:
    """Name the diagnosis, patient and site columns, keeping what the analyst has done to the other questions."""
    target, patient, site = (None if name is None else table.column(name).name for name in (target, patient, site))
    new = replace(plan if target == plan.target else with_target(table, plan, target), patient=patient, site=site)
    if len(set(new.roles)) < len(new.roles):
        raise TableError("The diagnosis, the patient and the site each need a column of their own. Choose another.")
    if site != plan.site:
        answers = plan.entry(site).question.answers if site and site in plan else ()
        new = replace(new, site_labels=tuple(answer for answer in answers if answer.label != answer.code))
    headings = [(name, text) for name in new.roles if name in plan for text, _ in plan.entry(name).question.headings]
    headings += [(name, text) for name, text in plan.role_headings if name in new.roles]
    return _audited_again(table, plan, replace(new, role_headings=tuple(headings)), progress)


def set_copies(table: Table, plan: Plan, copies: bool, progress: Progress = SILENT) -> Plan:
    """Say whether rows that are too alike for chance count as one patient."""
    return _audited_again(table, plan, replace(plan, copies=copies), progress)


def in_table_order(table: Table, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    places = {column: place for place, column in enumerate(table.columns)}
    return tuple(sorted(entries, key=lambda entry: places[table.column(entry.question.column)]))


def _entries(
    table: Table, plan: Plan, surveyed: Survey, names: Collection[str], progress: Progress
) -> tuple[Entry, ...]:
    wanted = {table.column(name).name for name in names} - set(plan.roles)
    labels = read_diagnoses(table, plan)[1]
    ticks = tick_columns([c for c, reason in surveyed if not reason and c.column.name not in plan.roles], labels)
    labels = once_each(labels, patients_of(table, plan, progress.part(0, 0)))
    entries, questions, odd = [], list[Question](), {}
    for place, (contents, reason) in enumerate(surveyed):
        progress.part(0, 0.4).report(place / len(surveyed))
        column = contents.column
        if column.name in wanted:
            odd[column.name] = None if reason == IDENTIFIER else oddity(contents)
            if reason:
                entries.append(Entry(bare_question(column), False, odd[column.name] or reason, private=True))
            else:
                questions += guess_questions(contents, column.name in ticks, labels)
    # Exported cases give each option a column of its own, which the option's question reads.
    parts = {question.id for question in questions if question.column != question.id}
    entries = [entry for entry in entries if entry.question.id not in parts]
    questions = list(without_group_paths([q for q in questions if q.column not in parts], table.names))
    vetted = replace(plan, entries=screened(table, plan, questions, progress.part(0.4, 1)))
    for entry in anonymous(table, vetted).entries:
        entries.append(
            replace(
                entry,
                caution=entry.caution if entry.caution == TELLING else odd[entry.question.column] or entry.caution,
            )
        )
    return in_table_order(table, entries)


def _audited_again(table: Table, before: Plan, plan: Plan, progress: Progress) -> Plan:
    """What gives the diagnosis or the site away, and what too few patients gave, both depend on the roles."""
    patients = patients_of(table, plan, progress.part(0, 0.3, Stage.SURVEYING))
    entries = {entry.question.id: entry for entry in plan.entries if entry.question.column not in plan.roles}
    wanted = [name for name in before.roles if table.find(name) and name not in plan.roles]
    if regrouped := not np.array_equal(patients, patients_of(table, before)):
        thinned = (e for e in entries.values() if e.question.withheld or e.reason in (RARE_TEXTS, CONSTANT, EMPTY))
        wanted += [entry.question.column for entry in thinned]
    for fresh in suggest_entries(table, plan, wanted, progress.part(0.3, 0.7)):
        entries[fresh.question.id] = _restored(entries.get(fresh.question.id), fresh)
    plan = replace(plan, entries=in_table_order(table, entries.values()))
    plan = without_leaks(table, plan, plan.target != before.target, progress.part(0.7, 1))
    return anonymous(table, plan) if regrouped else plan


def _restored(entry: Entry | None, fresh: Entry) -> Entry:
    """With the answers that enough patients now turn out to have given."""
    if entry is None or (not entry.question.width and fresh.question.width):
        return fresh
    if not entry.question.answers or entry.question.option_of:
        return entry
    lost = [answer.code for answer in fresh.question.answers if not entry.question.understands(answer.code)]
    return replace(entry, question=with_answers(entry.question, lost))
