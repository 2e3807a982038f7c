"""From the questions that a form or a codebook describes to a plan for its table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.conditions import Condition
from core.errors import TableError
from core.limits import MOST_ANSWERS
from core.question import Answer, Question
from core.questionnaire import BOX_MARK, with_openers
from core.support.cell_text import parse_number, spelling_key
from core.support.phrases import plural
from core.tables.audit.headers import names_a_detail
from core.tables.columns.contents import Contents
from core.tables.columns.questions import number_question
from core.tables.columns.values import column_values, values_of, with_synonyms
from core.tables.concerns import EMPTY, FOLLOWS, IDENTIFIER, Concern
from core.tables.dictionary.exports import conformed, conformed_to_plan, field_in
from core.tables.dictionary.importing import Imported, not_in_table, with_conditions, without_circles
from core.tables.dictionary.syntax import names_in
from core.tables.dictionary.wording import is_dont_know, is_refusal, unit_in
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.editing import emptied
from core.tables.plan.suggestion import suggest_entries
from core.tables.plan.vetting import screened
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted

_SMALLEST_IDENTIFIER = 10_000


def left_off(question: Question, reason: Concern) -> Entry:
    return Entry(emptied(question), use=False, reason=reason, private=True)


def with_choices(question: Question, choices: Sequence[Answer], unknowns: Sequence[Answer]) -> Question:
    """`unknowns` are the choices that mean don't know or refusal. Too long a list is left to the table."""
    answers = [choice for choice in choices if choice not in unknowns]
    if not answers:
        answers, unknowns = list(choices), ()
    if len(answers) > MOST_ANSWERS:
        return question
    uses = Counter(spelling_key(text) for answer in choices for text in {answer.code, *answer.spellings})
    answers = [replace(a, spellings=tuple(t for t in a.spellings if uses[spelling_key(t)] == 1)) for a in answers]
    # In the form's rules, the clinician's "Don't know" stands for the first.
    unknowns = sorted(
        unknowns, key=lambda each: (not is_dont_know(f"{each.code} {each.label}"), is_refusal(each.label))
    )
    labels = (t for each in unknowns for t in (each.label, *each.spellings, *dict(each.translations).values()) if t)
    unknown = tuple(dict.fromkeys((*(each.code for each in unknowns), *labels)))
    defined = (*unknown, *(text for answer in answers for text in (answer.code, *answer.spellings)))
    return replace(question, answers=tuple(answers), unknown=unknown, defined=defined)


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
                found += _fitted(entry, column, suggested, column.name in needed, problems)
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


def _fitted(entry: Entry, column: Column, suggested: list[Entry], needed: bool, problems: list[str]) -> list[Entry]:
    """With what the table and the analyst have to add."""
    question = entry.question
    if entry.private:
        return [entry]
    if not question.width:
        return [_worded(each, entry) for each in suggested]
    earlier = next((each for each in suggested if each.question.id == question.id), None)
    if question.scale:
        bounded = (question.scale.limits[1] or _SMALLEST_IDENTIFIER) < _SMALLEST_IDENTIFIER
        if earlier and earlier.reason == IDENTIFIER and not (bounded or needed):
            return [left_off(question, IDENTIFIER)]
        question = _fitted_number(question, column, earlier.question if earlier else question)
    elif not needed and _names_people(question, column):
        return [left_off(question, IDENTIFIER)]
    elif not question.option_of:
        question = _fitted_choice(question, column, problems)
    if earlier:
        own = earlier.question
        question = replace(question, cost=own.cost, ask_first=own.ask_first, test=own.test, other_words=own.other_words)
        entry = entry if earlier.use or earlier.reason else earlier
    return [replace(entry, question=question)]


def _names_people(question: Question, column: Column) -> bool:
    """Forms often open with a list of their interviewers."""
    wordings = (question.wording, *(each.wording for each in question.translations))
    return not question.option_of and any(names_a_detail(replace(column, label=wording)) for wording in wordings)


def _worded(suggested: Entry, entry: Entry) -> Entry:
    """A column that makes several questions keeps the wording that tells them apart."""
    ours, theirs = entry.question, suggested.question
    question = replace(theirs, help=ours.help or theirs.help, form=ours.form, headings=ours.headings)
    if theirs.id == theirs.column and ours.wording:
        question = replace(question, wording=ours.wording, language=ours.language, translations=ours.translations)
    if theirs.scale and (named := unit_in(question.wording))[1]:
        question = replace(question, wording=named[0], scale=replace(theirs.scale, unit=theirs.scale.unit or named[1]))
    return replace(suggested if entry.use else replace(entry, private=suggested.private), question=question)


def _fitted_number(question: Question, column: Column, earlier: Question) -> Question:
    """A number that the form allows is no code for unknown, however it stands apart."""
    assert question.scale
    guessed, (low, high) = number_question(Contents.of(column)), question.scale.limits

    def allowed(number: float | None) -> bool:
        return number is not None and high is not None and (number if low is None else low) <= number <= high

    unknown = (*question.unknown, *(text for text in guessed.unknown if not allowed(parse_number(text))))
    scale = (earlier is not question and earlier.scale) or guessed.scale or question.scale
    scale = replace(scale, unit=scale.unit or question.scale.unit, limits=question.scale.limits)
    return replace(question, scale=scale, unknown=tuple(dict.fromkeys(unknown)), withheld=guessed.withheld)


def _fitted_choice(question: Question, column: Column, problems: list[str]) -> Question:
    question = with_synonyms(question, column)
    strange = [column.texts[place] for place in values_of(question, column)[1]]
    if strange:
        problems.append(f'"{question.id}" holds {quoted(strange)}, which its choices lack. They count as unknown.')
    return replace(question, withheld=bool(strange))
