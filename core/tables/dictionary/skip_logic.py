"""Follow-ups that the data suggests: questions that say nothing whenever another has a certain answer.

Some guesses are only coincidences of the diagnoses, so they are offered to the analyst and never applied unasked.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.cases import Values
from core.conditions import Comparison, Condition, any_of, only_if, questions_named
from core.progress import SILENT, Progress, Stage
from core.question import Question
from core.support.answer_words import NO, NOT_APPLICABLE, NOTHING
from core.support.arrays import Flags, Ints
from core.support.cell_text import spelling_key
from core.tables.columns.values import column_values
from core.tables.dictionary.importing import with_conditions
from core.tables.plan.choices import Plan
from core.tables.table import Table

_MOST_PARENT_ANSWERS = 12
_LEAST_EXPECTED = 10
"""Answers that the follow-up would have had among the skipped cases, if it were no follow-up."""
_SAMPLE_CELLS = 1 << 23
_PARENTS_TRIED = 8
_BATCH = 64


@dataclass(frozen=True)
class SkipGuess:
    question: str
    condition: Condition
    cases: int
    """In which the question would not apply. None of them has an answer to it that says anything."""


def guess_skip_logic(table: Table, plan: Plan, progress: Progress = SILENT) -> tuple[SkipGuess, ...]:
    questions = plan.used
    values = []
    for place, question in enumerate(questions):
        progress.part(0, 0.2, Stage.FINDING_FOLLOW_UPS).report(place / len(questions))
        values.append(column_values(table, question))
    # Each pair is first tried on a sample of the rows, and the promising ones on all of them.
    answers = [
        (p, code)
        for p, q in enumerate(questions)
        if 1 < len(q.answers) <= _MOST_PARENT_ANSWERS
        for code in range(q.width)
    ]
    if not answers:
        return ()
    size = min(len(table), max(1000, _SAMPLE_CELLS // len(answers)))
    sample = np.random.default_rng(0).choice(len(table), size, replace=False)
    given = np.array([values[p].distinct[values[p].index[sample]] == code for p, code in answers], dtype=np.float32)
    parent_of, sizes = np.array([parent for parent, _ in answers]), given.sum(axis=1)
    waits_for = {question.id: set(questions_named(question.condition)) for question in questions}
    guesses = []
    for start in range(0, len(questions), _BATCH):
        places = range(start, min(start + _BATCH, len(questions)))
        telling = [_telling(questions[place], values[place])[values[place].index] for place in places]
        together = np.array([told[sample] for told in telling], dtype=np.float32) @ given.T
        for place, told, counts in zip(places, telling, together, strict=True):
            progress.part(0.2, 1, Stage.FINDING_FOLLOW_UPS).report(place / len(questions))
            question, best = questions[place], None
            skipped = np.bincount(parent_of, sizes * (counts == 0), len(questions))
            for parent in (
                np.argsort(-skipped, kind="stable")[:_PARENTS_TRIED].tolist() if not question.condition else ()
            ):
                related = questions[parent].column == question.column
                if skipped[parent] and not related and not _waits(waits_for, questions[parent].id, question.id):
                    best = best or _guess(question, values[place], told, questions[parent], values[parent])
            if best:
                guesses.append(best)
                waits_for[question.id] = set(questions_named(best.condition))
    return tuple(guesses)


def accept_guesses(plan: Plan, guesses: Iterable[SkipGuess]) -> Plan:
    return with_conditions(plan, {guess.question: guess.condition for guess in guesses})


def _codes_among(question: Question, words: frozenset[str]) -> list[int]:
    return [code for code, answer in enumerate(question.answers) if spelling_key(answer.label) in words]


def _is_left_blank(question: Question, values: Values) -> Flags:
    """For each distinct value."""
    return np.isnan(values.distinct) | np.isin(values.distinct, _codes_among(question, NOT_APPLICABLE))


def _telling(question: Question, values: Values) -> Flags:
    """For each distinct value, whether it shows that the question was asked. Where none is blank, "no" may stand in."""
    blank = _is_left_blank(question, values)
    if blank[values.index].mean() > 0.05:
        return ~blank
    return ~blank & ~np.isin(values.distinct, [0] if question.scale else _codes_among(question, NO | NOTHING))


def _guess(question: Question, own: Values, told: Flags, parent: Question, values: Values) -> SkipGuess | None:
    codes: Ints = (parent.codes_of(values.distinct) + 1)[values.index]
    _, *cases = np.bincount(codes, minlength=parent.width + 1).tolist()
    orphans, *telling = np.bincount(codes[told], minlength=parent.width + 1).tolist()
    closed = [code for code in range(parent.width) if cases[code] and not telling[code]]
    opened = [code for code in range(parent.width) if code not in closed]
    skipped, asked = sum(cases[code] for code in closed), sum(cases[code] for code in opened)
    # A "no" that only stands in for a blank is believed after a parent's own "no".
    stands_in = not _is_left_blank(question, own)[own.index].mean() > 0.05
    if stands_in and (parent.width > 2 or parent.option_of):
        return None
    gates = _codes_among(parent, NO | NOTHING) if stands_in else range(parent.width)
    deciding = sum(cases[c] for c in closed if c in gates and c not in _codes_among(parent, NOT_APPLICABLE))
    rate = sum(telling) / max(asked, 1)
    convincing = deciding > min(100, len(told) / 20) and deciding * sum(telling) / len(told) >= _LEAST_EXPECTED
    if rate < 0.6 or not convincing or orphans > sum(telling) / 20:
        return None
    if len(closed) == 1 < len(opened):
        return SkipGuess(question.id, only_if(parent.id, "<>", parent.answers[closed[0]].code), skipped)
    opening = any_of(Comparison(parent.id, "=", parent.answers[code].code) for code in opened)
    return SkipGuess(question.id, (opening,), skipped)


def _waits(waits_for: dict[str, set[str]], question: str, other: str) -> bool:
    seen, pending = {question}, [question]
    while pending:
        fresh = waits_for.get(pending.pop(), set()) - seen
        seen |= fresh
        pending += fresh
    return other in seen
