"""An interview is its answers and a few choices. Everything else is computed from them, which makes undo trivial."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.applicability import Applicability
from core.errors import AnswerError
from core.interview.policy import Ranking, policy_of
from core.interview.proposals import Proposal, proposals
from core.interview.screens import screens
from core.interview.standing import Standing, standing_of
from core.interview.states import States
from core.model import Model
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
    per_cost: bool = True
    prevalence: Mapping[str, float] | None = None
    """Each diagnosis's local share, in place of the training mix."""

    @property
    def answers(self) -> dict[str, str | None]:
        return {question_id: reply.text for question_id, reply in self.replies.items()}

    def answer(self, question_id: str, text: object) -> Self:
        """Give or change an answer, written as in a cell. None and NaN are "don't know"."""
        return self.answer_all({self.model.questionnaire[question_id].id: text})

    def answer_all(self, answers: Mapping[str, object]) -> Self:
        """By question, or a whole row of a table by column."""
        replies, answers = dict(self.replies), dict(_by_question(self.model, answers))
        for question_id, given in answers.items():
            place = self.model.questionnaire.place(question_id)
            question, text = self.model.questions[place], _text_of(given)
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
        return replace(self, focus=None if diagnosis is None else self._name_of(diagnosis))

    def in_language(self, code: str) -> Self:
        model = self.model.in_language(code)
        names = dict(zip(self.model.diagnosis_names, model.diagnosis_names, strict=True))
        prevalence = self.prevalence and {names[name]: share for name, share in self.prevalence.items()}
        return replace(self, model=model, focus=self.focus and names[self.focus], prevalence=prevalence)

    def ranking_per_cost(self, per_cost: bool) -> Self:
        return replace(self, per_cost=per_cost)

    def with_prevalence(self, shares: Mapping[str, float] | None) -> Self:
        """Shares or counts, on any scale, for every diagnosis. None restores the training mix."""
        if shares is None:
            return replace(self, prevalence=None)
        shares = {self._name_of(name): share for name, share in shares.items()}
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
        questions, merits = self.model.questions, self._ranking.merits[0].tolist()
        return [(questions[place].id, merits[place]) for place in self._order.tolist()]

    @property
    def next_question(self) -> str | None:
        return self.model.questions[self._order[0]].id if len(self._order) else None

    @cached_property
    def next_questions(self) -> list[str]:
        """What to show together, led by `next_question`: one question, a tick list, or a test's results."""
        if not len(self._order):
            return []
        # What was put off stays with its like.
        states = replace(self._states, offered=self._states.offered & (self._put_off == self._put_off[self._order[0]]))
        places = screens(states, self._order[:1], self._focus_place, self.per_cost)[0]
        return [self.model.questions[place].id for place in places[places >= 0]]

    @cached_property
    def tests(self) -> tuple[Proposal, ...]:
        """Those that have no result yet, best first."""
        return proposals(self._states, self._ranking)

    @cached_property
    def standing(self) -> Standing:
        """Always about all the diagnoses, even while the ranking serves one of them."""
        ranking = self._ranking if self.focus is None else policy_of(self.model).rank(self._states)
        return standing_of(self._states, ranking, self.counted, self.codes[0, self.counted], self._put_off)

    @property
    def something_else(self) -> float:
        """The probability of none of the model's diagnoses. `posterior` takes it that the patient has one of them."""
        return float(self._states.posterior.something_else[0])

    @cached_property
    def priors(self) -> Floats | None:
        if self.prevalence is None:
            return None
        return np.maximum([self.prevalence[name] for name in self.model.diagnosis_names], _LEAST_PREVALENCE)

    @cached_property
    def applicability(self) -> Applicability:
        return self.model.questionnaire.applicability_for(self.answers)

    @cached_property
    def codes(self) -> Ints:
        """(1, questions): the answers that count as evidence."""
        codes = np.full((1, len(self.model.questions)), UNANSWERED, dtype=np.int16)
        codes[0, self._asked] = [reply.code for reply in self.replies.values()]
        codes[self.applicability.excluded | ~self.model.questionnaire.evidence] = UNANSWERED
        return codes

    @cached_property
    def counted(self) -> Ints:
        """Places of the questions whose answers are evidence, in the order answered."""
        return self._asked.compress(self.codes[0, self._asked] != UNANSWERED)

    @property
    def probabilities(self) -> Floats:
        """(diagnoses,) in the model's order."""
        return self._states.posterior.probabilities.ravel()

    @property
    def bits(self) -> Floats:
        """(questions,) what each would tell now. A test's questions each have what the whole test would."""
        return self._ranking.bits.ravel()

    @property
    def offered(self) -> Flags:
        """(questions,) unasked, and known to apply."""
        return self._states.offered.ravel()

    def chances_of(self, question_id: str) -> Floats:
        """The probability of each of its answers."""
        theta = self.model.open_mixture.theta_of(self.model.questionnaire.place(question_id))
        chances: Floats = self._states.posterior.weights()[0] @ theta
        return chances

    @cached_property
    def _asked(self) -> Ints:
        return np.array([reply.place for reply in self.replies.values()], dtype=int)

    @cached_property
    def _put_off(self) -> Flags:
        put_off = np.zeros(len(self.model.questions), dtype=bool)
        put_off[[self.model.questionnaire.place(question_id) for question_id in self.put_off]] = True
        return put_off

    @property
    def _focus_place(self) -> int | None:
        return None if self.focus is None else self.model.diagnosis_place(self.focus)

    @cached_property
    def _states(self) -> States:
        unasked = np.ones((1, len(self.model.questions)), dtype=bool)
        unasked[0, self._asked] = False
        log_evidence, answered = self.model.log_evidence(self.codes), np.array([len(self.counted)])
        return States.of(self.model, log_evidence, answered, unasked, self.applicability, self.priors)

    @cached_property
    def _ranking(self) -> Ranking:
        return policy_of(self.model).rank(self._states, self._focus_place, self.per_cost)

    @cached_property
    def _order(self) -> Ints:
        order = np.argsort(-self._ranking.priorities[0], kind="stable")[: np.count_nonzero(self.offered)]
        return order[np.argsort(self._put_off[order], kind="stable")]

    def _name_of(self, diagnosis: str) -> str:
        """In the language shown."""
        return self.model.diagnosis_names[self.model.diagnosis_place(diagnosis)]


def _by_question(model: Model, row: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """A cell may answer several questions, or none. A name that the table never had is passed on, to be refused."""
    for name, given in row.items():
        parts = [] if name in model.questionnaire else [each for each in model.questions if each.column == name]
        for question in parts:
            value = math.nan if (text := _text_of(given)) is None else question.value_in(text)
            yield (
                question.id,
                None if math.isnan(value) else value if question.scale else question.answers[int(value)].code,
            )
        if name in model.questionnaire or not (parts or name in model.training.other_columns):
            yield name, given


def _text_of(given: object) -> str | None:
    """A data frame's missing values are the ones that do not equal themselves."""
    return None if given is None or str(given == given) != "True" else str(given)
