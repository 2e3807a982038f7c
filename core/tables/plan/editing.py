"""The changes to a question that take more than setting one field."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.cases import FEW_PATIENTS
from core.errors import AnswerError, TableError
from core.limits import MOST_ANSWERS
from core.question import Answer, Question
from core.support.answer_words import says_unknown
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.contents import Contents
from core.tables.columns.questions import (
    bare_question,
    choice_question,
    number_question,
    option_questions,
    pair_questions,
)
from core.tables.plan.choices import Entry, Kind, Plan
from core.tables.table import Table
from core.tables.vocabulary import in_natural_order


def set_use(table: Table, plan: Plan, question_id: str, use: bool) -> Plan:
    entry = plan.entry(question_id)
    question = entry.question
    if entry.private and not use:
        question = emptied(question)
    elif use and not question.width:
        contents = Contents.of(table.column(question_id))
        question = _retyped(question, number_question(contents) if contents.is_number else _choice(contents))
    return plan.with_entries(replace(entry, question=question, use=use))


def emptied(question: Question) -> Question:
    """Without any of its column's cells."""
    return replace(question, answers=(), scale=None, unknown=(), blank=None, withheld=False)


def change_type(table: Table, plan: Plan, question_id: str, kind: Kind) -> Plan:
    """To "option", a column becomes a yes/no question for each answer in its cells; from it, one question again."""
    entry = plan.entry(question_id)
    if entry.kind == kind and entry.question.width:
        return plan
    column = table.column(entry.question.column)
    contents = Contents.of(column)
    if kind == "option":
        questions = option_questions(contents)
        if not 0 < len(questions) <= MOST_ANSWERS:
            raise TableError(
                f'"{column.name}" does not hold a few answers with | ; , / or spaces between them. Choose another type.'
            )
    elif kind == "number" and contents.is_pair:
        questions = pair_questions(contents)
    else:
        before = bare_question(column) if entry.question.column != question_id else entry.question
        contents = _with_unknowns(contents, before)
        if kind == "number" and all(number != number for number in contents.numbers):
            raise TableError(f'"{column.name}" holds no numbers. Keep it as a choice.')
        after = number_question(contents) if kind == "number" else _choice(contents)
        questions = (_retyped(before, after),)
    # A private column keeps none of its cells while it is off, so giving it a type switches it on.
    use = entry.use or entry.private or bool(entry.question.option_of)
    entries: list[Entry] = []
    for other in plan.entries:
        if other is entry:
            entries += [
                replace(entry, question=q, use=use, private=entry.private and not q.option_of) for q in questions
            ]
        elif other.question.column != entry.question.column:
            entries.append(other)
    return replace(plan, entries=tuple(entries))


def _with_unknowns(contents: Contents, question: Question) -> Contents:
    """A code such as 99 that the analyst has marked stays unknown under the new type."""
    marked = {spelling_key(text) for text in question.unknown if not question.scale or parse_number(text) is not None}
    return Contents(contents.column, contents.unknown | [key in marked for key in contents.column.keys])


def _choice(contents: Contents) -> Question:
    """Counted first, since putting a million identifiers in order takes many seconds."""
    count = len(contents.keys)
    if count > MOST_ANSWERS:
        raise TableError(
            f'"{contents.column.name}" has {count:,} different answers, over the limit of {MOST_ANSWERS}. '
            "Group them in the table, or leave it as it is."
        )
    return choice_question(contents)


def _retyped(before: Question, after: Question) -> Question:
    if not after.width:
        raise TableError(
            f'"{before.id}" holds no answer that {FEW_PATIENTS} patients gave. '
            "Leave it switched off, or list its answers in a dictionary."
        )
    return with_contents_of(before, after)


def with_contents_of(question: Question, other: Question) -> Question:
    """The analyst's wording, cost and condition, with the other's answers or scale."""
    question = replace(question, answers=other.answers, scale=other.scale, unknown=other.unknown, blank=other.blank)
    return replace(question, in_order=other.in_order, withheld=other.withheld)


def merge_answers(question: Question, codes: Sequence[str]) -> Question:
    """The first of these answers takes the others as its spellings."""
    kept, *others = (_answer(question, code) for code in dict.fromkeys(codes))
    spellings = (*kept.spellings, *(text for other in others for text in (other.code, *other.spellings)))
    answers = tuple(replace(a, spellings=spellings) if a is kept else a for a in question.answers if a not in others)
    blank = kept.code if question.blank in spellings else question.blank
    return replace(question, answers=answers, blank=blank)


def split_answer(question: Question, code: str) -> Question:
    """Each spelling that was merged into this answer is an answer again."""
    merged = _answer(question, code)
    question = replace(
        question, answers=tuple(replace(a, spellings=()) if a is merged else a for a in question.answers)
    )
    return with_answers(question, merged.spellings)


def mark_unknown(question: Question, text: str) -> Question:
    key = spelling_key(text)
    if not key:
        return replace(question, blank=None)
    gone = [answer for answer in question.answers if spelling_key(answer.code) == key]
    gone = [answer for answer in gone if answer.code == text] or gone
    if gone and (question.width == 1 or question.option_of):
        raise TableError(f'"{question.id}" cannot do without the answer "{text}". Switch the question off instead.')
    texts = [spelling for answer in gone for spelling in (answer.code, *answer.spellings)] or [text.strip()]
    keys = set(map(spelling_key, texts))
    return replace(
        question,
        answers=tuple(replace(a, spellings=_without(a.spellings, keys)) for a in question.answers if a not in gone),
        unknown=(*_without(question.unknown, keys), *texts),
        scale=question.scale and replace(question.scale, zeros=_without(question.scale.zeros, keys)),
        blank=None if spelling_key(question.blank or "") in keys else question.blank,
    )


def mark_known(question: Question, text: str) -> Question:
    """A text that was taken as unknown becomes an answer, or counts as the number it is. Among numbers, a word is 0."""
    question = replace(question, unknown=_without(question.unknown, {spelling_key(text)}))
    if question.option_of:
        return question
    if not question.scale:
        added = with_answers(question, [text])
        return added if added.answers == question.answers else replace(added, defined=(*question.defined, text))
    if question.scale.number_in(text) is not None:
        return question
    if says_unknown(text):
        raise TableError(f'"{text}" is not a number. Make "{question.id}" a choice, or leave it unknown.')
    scale = replace(question.scale, zeros=(*question.scale.zeros, text))
    return replace(question, scale=scale, defined=(*question.defined, text))


def blank_means(question: Question, text: str | None) -> Question:
    """None is unknown. An answer that the question lacks is added to it."""
    if text is None or not text.strip():
        return replace(question, blank=None)
    if question.scale and question.scale.number_in(text) is None:
        raise TableError(f'"{text}" is not a number. Make "{question.id}" a choice, or leave a blank unknown.')
    question = mark_known(question, text := text.strip())
    return replace(question, blank=text if question.scale else _answer(question, text).code)


def with_answers(question: Question, texts: Sequence[str]) -> Question:
    """New answers take their natural places, unless the analyst has given the answers an order of their own."""
    answers = {answer.code: answer for answer in question.answers}
    natural = list(answers) == in_natural_order(answers)
    taken = {spelling_key(text) for a in question.answers for text in (a.code, a.label, *a.spellings)}
    for text in texts:
        if spelling_key(text) not in taken:
            taken.add(spelling_key(text))
            answers[text] = Answer(text, text)
    order = in_natural_order(answers) if natural else list(answers)
    return replace(question, answers=tuple(answers[code] for code in order))


def parse_cuts(text: str) -> tuple[float, ...]:
    """Numbers with spaces or semicolons between them, or a comma and a space. They come back rising."""
    parts = re.split(r"[;|\s]+|,(?=\s|$)", text)
    if sum(map(bool, parts)) == 1 and (text.count(",") > 1 or ("," in text and "." in text)):
        parts = text.split(",")
    cuts = {part: parse_number(part) for part in parts if part}
    for part, cut in cuts.items():
        if cut is None or part[0] in "<>≤≥":
            raise TableError(f'"{part}" is not a number. Write cut points like 18; 40; 65.')
    return tuple(sorted({cut for cut in cuts.values() if cut is not None}))


def format_cuts(cuts: Sequence[float]) -> str:
    return "; ".join(repr(float(cut)).removesuffix(".0") for cut in cuts)


def _answer(question: Question, text: str) -> Answer:
    value = float("nan") if question.scale else question.value_of(text)
    if value != value:
        raise AnswerError(f'"{question.id}" has no answer "{text}". Choose one of its answers.')
    return question.answers[int(value)]


def _without(texts: tuple[str, ...], keys: set[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if spelling_key(text) not in keys)
