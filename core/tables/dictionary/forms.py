"""From the questions that a form or a codebook describes to a plan for its table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.conditions import Condition
from core.errors import TableError
from core.question import Answer, Question
from core.questionnaire import BOX_MARK, with_openers
from core.support.cell_text import spelling_key
from core.support.phrases import plural
from core.tables.columns.values import column_values
from core.tables.concerns import EMPTY, FOLLOWS
from core.tables.dictionary.exports import conformed, conformed_to_plan, field_in
from core.tables.dictionary.fields import fitted
from core.tables.dictionary.importing import Imported, not_in_table, with_conditions, without_circles
from core.tables.dictionary.syntax import names_in
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.suggestion import suggest_entries
from core.tables.plan.vetting import screened
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted


def described(table: Table, plan: Plan, entries: Sequence[Entry], logic: Mapping[str, Sequence[str]]) -> Imported:
    """An entry without answers or a scale takes them from its column. `logic` is each field's rules and formula.

    Questions that the table lacks stay in the plan, switched off, until `with_form_rules` knows which are needed.
    """
    before: dict[Column | None, list[Entry]] = {}
    for entry in plan.entries:
        before.setdefault(table.find(entry.question.column), []).append(entry)
    roles = {role: field_in(table, role, (entry.question for entry in entries)) for role in plan.roles}
    diagnosis = roles.get(plan.target or "")
    fields: dict[str, list[Entry]] = {}
    for entry in entries:
        fields.setdefault(entry.question.column, []).append(entry)
    if len(own := fields.pop(diagnosis or "", [])) == 1 and own[0].question.answers:
        undiagnosed = tuple(dict.fromkeys((*plan.undiagnosed, *own[0].question.unknown)))
        plan = replace(plan, diagnosis_labels=_by_every_label(own[0].question), undiagnosed=undiagnosed)
    if len(own := fields.get(roles.get(plan.site or "", ""), [])) == 1 and own[0].question.answers:
        plan = replace(plan, site_labels=_by_every_label(own[0].question))
    table = conformed(table, (entry.question for each in fields.values() for entry in each), plan.roles)
    columns = [column for column in table.columns if column.name not in plan.roles]
    if not any(column.name in fields for column in columns):
        raise TableError(
            f"{table.path.name} has none of the dictionary's columns, such as {quoted(list(fields)[:3])}. "
            "Choose the dictionary that belongs to this table."
        )
    renamed = [c.name for c in columns if not before.get(c) and _needs_a_look(fields.get(c.name, []))]
    for entry in suggest_entries(table, plan, renamed):
        before.setdefault(table.column(entry.question.column), []).append(entry)
    needed, found = {name for texts in logic.values() for text in texts for name in names_in(text)}, []
    problems: list[str] = []
    for column in columns:
        suggested = before.get(column, [])
        if column.name in fields:
            for entry in fields.pop(column.name):
                found += fitted(entry, column, suggested, column.name in needed, problems)
        else:
            found += suggested
    follows = _following(diagnosis, logic)
    found = [
        Entry(e.question, False, FOLLOWS) if e.question.column in follows and e.question.width else e for e in found
    ]
    plan = replace(plan, entries=tuple(found))
    plan = plan.with_entries(*screened(table, plan, [question for question in plan.used if question.form]))
    absent = [
        replace(e, use=False, reason=EMPTY)
        for each in fields.values()
        for e in each
        if e.question.width and e.question.column not in follows
    ]
    lacking = [name for name, each in fields.items() if each[0].use and name not in roles.values()]
    return Imported(table, replace(plan, entries=(*plan.entries, *absent)), (*problems, *not_in_table(lacking)))


def with_form_rules(found: Imported, conditions: Mapping[str, Condition], problems: Sequence[str]) -> Imported:
    conditions, circular = without_circles(conditions)
    plan = with_conditions(found.plan, conditions)
    questions, present = [entry.question for entry in plan.entries], set(found.table.names) - set(plan.roles)
    kept = {question.id for question in with_openers(questions, {q.id for q in questions if q.column in present})}
    plan = replace(plan, entries=tuple(entry for entry in plan.entries if entry.question.id in kept))
    table = conformed_to_plan(found.table, plan)
    return Imported(table, plan, (*problems, *circular, *found.problems, *_answers_ruled_out(table, plan)))


def _answers_ruled_out(table: Table, plan: Plan) -> list[str]:
    """A form leaves none, so they come from another version of it, or from answers that were changed later."""
    if not any(question.condition for question in plan.used):
        return []
    questionnaire = plan.questionnaire()
    columns = [column_values(table, question) for question in questionnaire]
    excluded = questionnaire.applicability(len(table), lambda place: columns[place].values).excluded
    counts = {}
    for place in questionnaire.parents:
        question, values = questionnaire.questions[place], columns[place].values[excluded[:, place]]
        if count := int((values >= (BOX_MARK in question.id) if question.answers else ~np.isnan(values)).sum()):
            counts[question.id] = count
    cells = plural(sum(counts.values()), "answer")
    return [f"Not counted, as the rules hide their questions: {cells} to {quoted(counts, 20)}."] if counts else []


def _by_every_label(question: Question) -> tuple[Answer, ...]:
    """An export of labels may be in any of the form's languages."""
    found = {spelling_key(text) for answer in question.answers for text in (answer.code, answer.label)}
    others = {
        spelling_key(text): replace(answer, code=text, spellings=())
        for answer in question.answers
        for text in (*answer.spellings, *dict(answer.translations).values())
    }
    return (*question.answers, *(answer for key, answer in others.items() if key and key not in found))


def _following(diagnosis: str | None, logic: Mapping[str, Sequence[str]]) -> set[str]:
    """The fields that depend on which diagnosis it is, directly or through others."""
    found = {name for name, texts in logic.items() if any(diagnosis in names_in(text, False) for text in texts)}
    while more := {n for n in logic.keys() - found if any(found.intersection(names_in(text)) for text in logic[n])}:
        found |= more
    return found


def _needs_a_look(entries: list[Entry]) -> bool:
    return not any(entry.private or entry.question.answers for entry in entries)
