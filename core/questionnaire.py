"""A model's questions together, and which of them apply to a case."""

import difflib
import graphlib
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.conditions import Comparison, Relation
from core.errors import AnswerError, TableError
from core.mixture.layout import Layout
from core.question import Question
from core.support.arrays import Flags, Floats
from core.support.cell_text import spelling_key

_RELATIONS: dict[Relation, Callable[[Floats, float], Flags]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Applicability:
    """Both are false while a parent is unknown: the follow-up is not offered, but an answer to it counts."""

    applies: Flags
    excluded: Flags


class Questionnaire:
    """Questions in a fixed order, with conditions that are known to make sense together."""

    def __init__(self, questions: tuple[Question, ...]) -> None:
        self.questions = questions
        self._places = {question.id: place for place, question in enumerate(questions)}
        if len(self._places) < len(questions):
            twice = next(q.id for place, q in enumerate(questions) if self._places[q.id] != place)
            raise TableError(f'Two questions are called "{twice}". Rename one of them.')
        self._tests = {
            place: [[self._compile(question, comparison) for comparison in terms] for terms in question.condition]
            for place, question in enumerate(questions)
            if question.condition
        }
        self.parents = self._parents_first()
        """For each follow-up, the places of the questions that it depends on. Parents come before their follow-ups."""

    def __len__(self) -> int:
        return len(self.questions)

    def __iter__(self) -> Iterator[Question]:
        return iter(self.questions)

    def __contains__(self, question_id: str) -> bool:
        return question_id in self._places

    def __getitem__(self, question_id: str) -> Question:
        return self.questions[self.place(question_id)]

    @cached_property
    def layout(self) -> Layout:
        return Layout(
            np.array([question.width for question in self]), np.array([question.ordered for question in self])
        )

    def place(self, question_id: str) -> int:
        if question_id not in self._places:
            ids = {spelling_key(known): known for known in self._places}
            close = difflib.get_close_matches(spelling_key(str(question_id)), ids, n=1)
            remedy = f'Did you mean "{ids[close[0]]}"?' if close else "Use a column name that it was trained on."
            raise AnswerError(f'The model has no question "{question_id}". {remedy}')
        return self._places[question_id]

    def applicability(self, count: int, values_of: Callable[[int], Floats]) -> Applicability:
        """Shaped (cases, questions). `values_of(place)` gives that question's value in each of `count` cases."""
        applies = np.ones((count, len(self)), dtype=bool)
        excluded = np.zeros_like(applies)
        for place in self.parents:
            sure, possible = np.zeros(count, dtype=bool), np.zeros(count, dtype=bool)
            for tests in self._tests[place]:
                all_sure, all_possible = np.ones(count, dtype=bool), np.ones(count, dtype=bool)
                for parent, relation, wanted in tests:
                    values, counts = values_of(parent), ~excluded[:, parent]
                    unknown, holds = np.isnan(values), _RELATIONS[relation](values, wanted)
                    all_sure &= counts & holds & ~unknown
                    all_possible &= counts & (holds | unknown)
                sure |= all_sure
                possible |= all_possible
            applies[:, place], excluded[:, place] = sure, ~possible
        return Applicability(applies, excluded)

    def _compile(self, question: Question, comparison: Comparison) -> tuple[int, Relation, float]:
        if comparison.question not in self:
            raise TableError(
                f'"{question.id}" is asked only after "{comparison.question}", which is not in use. '
                "Use that question too, or remove the condition."
            )
        try:
            wanted = self[comparison.question].value_of(comparison.answer)
        except AnswerError:
            wanted = math.nan
        if math.isnan(wanted):
            raise TableError(
                f'"{question.id}" depends on the answer "{comparison.answer}", which "{comparison.question}" '
                "does not have. Correct the condition."
            )
        return self.place(comparison.question), comparison.relation, wanted

    def _parents_first(self) -> dict[int, tuple[int, ...]]:
        parents = {
            place: tuple(sorted({test[0] for tests in alternatives for test in tests}))
            for place, alternatives in self._tests.items()
        }
        try:
            order = list(graphlib.TopologicalSorter(parents).static_order())
        except graphlib.CycleError as error:
            names = " → ".join(self.questions[place].id for place in error.args[1])
            raise TableError(f"These questions wait for each other: {names}. Remove one of the conditions.") from None
        return {place: parents[place] for place in order if place in parents}
