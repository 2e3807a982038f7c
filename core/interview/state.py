"""An interview is its answers and a few choices. Everything else is computed from them, which makes undo trivial."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.errors import AnswerError
from core.interview.policy import policy_of
from core.model import Model
from core.questionnaire import Applicability
from core.support.arrays import UNANSWERED, Flags, Floats, Ints

_LEAST_PREVALENCE = 1e-9


class Status(Enum):
    NOT_ASKED = auto()
    PUT_OFF = auto()
    ANSWERED = auto()
    DONT_KNOW = auto()
    DOES_NOT_APPLY = auto()
    """Its condition fails. An answer that it has is set aside, and counts again once the condition may hold."""


class Reply(NamedTuple):
    text: str | None
    place: int
    value: float
    code: int


@dataclass(frozen=True, eq=False)
class Interview:
    model: Model = field(repr=False)
    replies: Mapping[str, Reply] = field(default_factory=dict, repr=False)
    """By question id, in the order first answered."""
    put_off: frozenset[str] = frozenset()
    focus: str | None = None
    """A diagnosis to rule in or out, which the ranking then serves."""
    per_cost: bool = False
    prevalence: Mapping[str, float] | None = None
    """Each diagnosis's local share, in place of the training mix."""

    @property
    def answers(self) -> dict[str, str | None]:
        return {question_id: reply.text for question_id, reply in self.replies.items()}

    def answer(self, question_id: str, text: str | None) -> Self:
        """Give or change an answer, written as in a cell. None is "don't know"."""
        return self.answer_all({question_id: text})

    def answer_all(self, answers: Mapping[str, str | None]) -> Self:
        replies = dict(self.replies)
        for question_id, given in answers.items():
            place = self.model.questionnaire.place(question_id)
            question, text = self.model.questions[place], None if given is None else str(given)
            value = question.value_of(text)
            replies[question_id] = Reply(text, place, value, question.code_of(value))
        return replace(self, replies=replies, put_off=self.put_off.difference(answers))

    def without(self, question_id: str) -> Self:
        """As if the question had never been asked or put off."""
        replies = {other: reply for other, reply in self.replies.items() if other != question_id}
        return replace(self, replies=replies, put_off=self.put_off - {question_id})

    def putting_off(self, question_id: str) -> Self:
        """The question stays in the ranking, behind all others."""
        return replace(self.without(question_id), put_off=self.put_off | {self.model.questionnaire[question_id].id})

    def focusing_on(self, diagnosis: str | None) -> Self:
        if diagnosis is not None:
            self.model.diagnosis_place(diagnosis)
        return replace(self, focus=diagnosis)

    def ranking_per_cost(self, per_cost: bool) -> Self:
        return replace(self, per_cost=per_cost)

    def with_prevalence(self, shares: Mapping[str, float] | None) -> Self:
        """Shares or counts, on any scale, for every diagnosis. None restores the training mix."""
        if shares is None:
            return replace(self, prevalence=None)
        for name in shares:
            self.model.diagnosis_place(name)
        for name in self.model.diagnosis_names:
            if not 0 <= shares.get(name, math.nan) < math.inf:
                raise AnswerError(f'Prevalence of "{name}": give a number of 0 or more.')
        total = sum(shares.values())
        if not 0 < total < math.inf:
            raise AnswerError("Prevalence: give at least one diagnosis a share above 0.")
        return replace(self, prevalence={name: shares[name] / total for name in self.model.diagnosis_names})

    def status(self, question_id: str) -> Status:
        if self.applicability.excluded[0, self.model.questionnaire.place(question_id)]:
            return Status.DOES_NOT_APPLY
        if question_id in self.replies:
            return Status.DONT_KNOW if self.replies[question_id].code == UNANSWERED else Status.ANSWERED
        return Status.PUT_OFF if question_id in self.put_off else Status.NOT_ASKED

    @cached_property
    def posterior(self) -> dict[str, float]:
        """Likeliest first."""
        order = np.argsort(-self.probabilities, kind="stable").tolist()
        names, probabilities = self.model.diagnosis_names, self.probabilities.tolist()
        return {names[place]: probabilities[place] for place in order}

    @cached_property
    def ranking(self) -> list[tuple[str, float]]:
        """(id, bits) of each question on offer, in the order to ask. Bits are per unit of cost when `per_cost`."""
        questions, merits = self.model.questions, self._merits.tolist()
        return [(questions[place].id, merits[place]) for place in self._order.tolist()]

    @property
    def next_question(self) -> str | None:
        return self.model.questions[self._order[0]].id if len(self._order) else None

    @cached_property
    def priors(self) -> Floats | None:
        if self.prevalence is None:
            return None
        return np.maximum([self.prevalence[name] for name in self.model.diagnosis_names], _LEAST_PREVALENCE)

    @cached_property
    def applicability(self) -> Applicability:
        def values_of(place: int) -> Floats:
            reply = self.replies.get(self.model.questions[place].id)
            return np.array([reply.value if reply else math.nan])

        return self.model.questionnaire.applicability(1, values_of)

    @cached_property
    def codes(self) -> Ints:
        """(1, questions): the answers that count as evidence."""
        codes = np.full((1, len(self.model.questions)), UNANSWERED, dtype=np.int16)
        codes[0, self._asked] = [reply.code for reply in self.replies.values()]
        codes[self.applicability.excluded] = UNANSWERED
        return codes

    @cached_property
    def weights(self) -> Floats:
        """(1, components): W, from which both the posterior and the ranking follow."""
        return self.model.component_weights(self.codes, self.priors)

    @cached_property
    def probabilities(self) -> Floats:
        """(diagnoses,) in the model's order."""
        return self.model.posterior_from(self.weights).ravel()

    @cached_property
    def bits(self) -> Floats:
        """(questions,) what each would tell now."""
        focus = None if self.focus is None else self.model.diagnosis_place(self.focus)
        return policy_of(self.model).bits(self.weights, self._unasked, focus).ravel()

    @cached_property
    def offered(self) -> Flags:
        """(questions,) unasked, and known to apply."""
        return (self._unasked & self.applicability.applies).ravel()

    @cached_property
    def _asked(self) -> list[int]:
        return [reply.place for reply in self.replies.values()]

    @cached_property
    def _unasked(self) -> Flags:
        unasked = np.ones((1, len(self.model.questions)), dtype=bool)
        unasked[0, self._asked] = False
        return unasked

    @cached_property
    def _merits(self) -> Floats:
        return self.bits / policy_of(self.model).costs if self.per_cost else self.bits

    @cached_property
    def _order(self) -> Ints:
        priorities = policy_of(self.model).priorities(self._merits, self.offered)
        order = np.argsort(-priorities, kind="stable")[: np.count_nonzero(self.offered)]
        if self.put_off:
            waiting = np.isin(order, [self.model.questionnaire.place(question_id) for question_id in self.put_off])
            order = np.concatenate([order[~waiting], order[waiting]])
        return order
