"""A model's questions together, and which of them apply to a case."""

import copy
import difflib
import graphlib
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from core.applicability import Applicability, Replies, Rules
from core.conditions import questions_named
from core.errors import AnswerError, TableError
from core.mixture.layout import Layout
from core.question import Question
from core.support.arrays import Flags, Floats, Ints
from core.support.cell_text import parse_number, spelling_key

BOX_MARK = "___"
"""Between a REDCap field's name and the code of one of its tick boxes."""


class Questionnaire:
    """Questions in a fixed order, with conditions that are known to make sense together."""

    def __init__(self, questions: tuple[Question, ...]) -> None:
        self.questions = questions
        self._places = {question.id: place for place, question in enumerate(questions)}
        if len(self._places) < len(questions):
            twice = next(q.id for place, q in enumerate(questions) if self._places[q.id] != place)
            raise TableError(f'Two questions are called "{twice}". Rename one of them.')
        self.parents = self._parents_first()
        """For each follow-up, the places of the questions that it depends on. Parents come before their follow-ups."""
        self._rules = Rules(questions, self.parents)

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

    @cached_property
    def evidence(self) -> Flags:
        """(questions,) false for those that are asked only to open others."""
        return np.array([question.evidence for question in self], dtype=bool)

    @cached_property
    def follow_ups(self) -> dict[int, Ints]:
        """For each parent, the places of the questions that depend on it, directly or through others."""
        found: dict[int, set[int]] = {}
        for place, parents in reversed(self.parents.items()):
            for parent in parents:
                found.setdefault(parent, set()).update((place,), found.get(place, ()))
        return {parent: np.array(sorted(found[parent])) for parent in sorted(found)}

    def place(self, question_id: str) -> int:
        if question_id not in self._places:
            ids = {spelling_key(known): known for known in self._places}
            close = difflib.get_close_matches(spelling_key(str(question_id)), ids, n=1)
            remedy = f'Did you mean "{ids[close[0]]}"?' if close else "Use a column name that it was trained on."
            raise AnswerError(f'The model has no question "{question_id}". {remedy}')
        return self._places[question_id]

    def reworded(self, questions: tuple[Question, ...]) -> "Questionnaire":
        """The same questions in other words."""
        reworded = copy.copy(self)
        reworded.questions = questions
        return reworded

    def applicability(
        self, count: int, values_of: Callable[[int], Floats], asked: Flags | None = None
    ) -> Applicability:
        """`values_of(place)` gives that question's value in each of `count` cases.

        NaN is "don't know" where `asked` (cases, questions) says so, and elsewhere a question that is still to come.
        """

        def replies_to(place: int) -> Replies:
            values, was_asked = values_of(place), asked is not None and asked[:, place]
            return Replies(values.item() if count == 1 else values, was_asked, self._dont_know(place))

        return Applicability(self._rules, count, replies_to)

    def applicability_for(self, answers: Mapping[str, str | None]) -> Applicability:
        """For one case, from its answers as written. A form's rules may tell a refusal from "don't know"."""

        def replies_to(place: int) -> Replies:
            question = self.questions[place]
            if (text := answers.get(question.id)) is None:
                return Replies(math.nan, question.id in answers, self._dont_know(place))
            value = question.value_of(text)
            # A form never holds `NA` or `NaN`.
            foreign = math.isnan(value) and text.strip() and parse_number(text) is None
            foreign = foreign and spelling_key(text) not in map(spelling_key, question.defined)
            return Replies(value, True, self._dont_know(place) if foreign else text)

        return Applicability(self._rules, 1, replies_to)

    def no_evidence(self, count: int, values_of: Callable[[int], Floats]) -> Flags:
        """(cases, questions): the cells of a table that must not count.

        An answer counts unless other answers rule its question out. But a form writes 0 for a tick box that it never
        showed, so an empty box counts only if it was shown.
        """
        ignored = self.applicability(count, values_of).excluded | ~self.evidence
        if boxes := [p for p in self.parents if self.questions[p].form and BOX_MARK in self.questions[p].id]:
            hidden = self.applicability(count, values_of, np.broadcast_to(True, ignored.shape)).excluded
            for place in boxes:
                ignored[:, place] |= hidden[:, place] & (values_of(place) == 0)
        return ignored

    def _dont_know(self, place: int) -> str:
        question = self.questions[place]
        return question.unknown[0] if question.unknown and question.unknown[0] in question.defined else ""

    def _parents_first(self) -> dict[int, tuple[int, ...]]:
        parents = {}
        for place, question in enumerate(self.questions):
            names = questions_named(question.condition)
            if absent := [name for name in names if name not in self]:
                raise TableError(
                    f'"{question.id}" is asked only after "{absent[0]}", which is not in use. '
                    "Use that question too, or remove the condition."
                )
            if question.condition:
                parents[place] = tuple(sorted(self._places[name] for name in names))
        try:
            order = list(graphlib.TopologicalSorter(parents).static_order())
        except graphlib.CycleError as error:
            names = [self.questions[place].id for place in error.args[1]]
            raise TableError(
                f"These questions wait for each other: {' → '.join(names)}. Remove one of the conditions."
            ) from None
        return {place: parents[place] for place in order if place in parents}


def with_openers(questions: Sequence[Question], in_use: Collection[str]) -> tuple[Question, ...]:
    """Those in use, and as no evidence, the others that their conditions need."""
    conditions = {question.id: question.condition for question in questions}
    needed, pending = set(in_use), list(in_use)
    while pending:
        fresh = set(questions_named(conditions.get(pending.pop(), ()))) - needed
        needed |= fresh
        pending += fresh
    return tuple(q if q.id in in_use else replace(q, evidence=False) for q in questions if q.id in needed)
