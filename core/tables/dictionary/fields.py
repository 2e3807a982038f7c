"""One field of a form or a codebook as an entry, and what its column adds to that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.limits import MOST_ANSWERS
from core.question import Answer, Question
from core.support.cell_text import parse_number, spelling_key
from core.tables.audit.headers import names_a_detail
from core.tables.columns.contents import Contents
from core.tables.columns.questions import number_question
from core.tables.columns.values import values_of, with_synonyms
from core.tables.concerns import IDENTIFIER, Concern
from core.tables.dictionary.wording import is_dont_know, is_refusal, unit_in
from core.tables.plan.choices import Entry
from core.tables.plan.editing import emptied
from core.tables.table import Column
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


def fitted(entry: Entry, column: Column, suggested: list[Entry], needed: bool, problems: list[str]) -> list[Entry]:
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
