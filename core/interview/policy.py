"""Which question to ask next, for one interview or for many at once."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from core.interview.gates import Gates
from core.interview.states import States
from core.mixture.information import gains
from core.mixture.joint import joined
from core.model import Model, once_per_model
from core.support.arrays import UNANSWERED, Flags, Floats, Ints

SPENT = 0.02
"""Bits. The bedside is exhausted when no question there tells this much."""
_MOST_REMEMBERED = 64
TEST_MUST_TELL = 4
"""A test is worth having if it tells this many times what a question at the bedside would have to."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each is (interviews, questions)."""

    bits: Floats
    """What it tells. For a question of a test that is not yet paid for, what all its results tell together."""
    merits: Floats
    """The same per unit of cost, where costs count."""
    priorities: Floats
    """The highest is asked next, and ties go to the earlier question. Negative for what is not on offer."""
    needs_test: Flags

    @property
    def best(self) -> Ints:
        """(interviews,) places, or UNANSWERED where nothing is on offer."""
        return np.where(self.priorities.max(axis=1) < 0, UNANSWERED, self.priorities.argmax(axis=1))

    def most_bits(self, among: Flags) -> Floats:
        """(interviews,) of the questions on offer."""
        most: Floats = np.where(among & (self.priorities >= 0), self.bits, 0).max(axis=1)
        return most


class Policy:
    def __init__(self, model: Model) -> None:
        questions, self._mixture = model.questions, model.open_mixture
        self._evidence = model.questionnaire.evidence
        self._gates = Gates(model) if model.questionnaire.parents else None
        self.ask_first = np.array([question.ask_first for question in questions])
        self.costs = np.array([question.cost for question in questions])
        self.tests = {
            name: np.flatnonzero([question.test == name for question in questions])
            for name in dict.fromkeys(question.test for question in questions if question.test)
        }
        """Each test's questions. It costs as much as the dearest of them."""
        self.in_a_test = np.array([bool(question.test) for question in questions])
        self.results_of = lru_cache(_MOST_REMEMBERED)(partial(joined, self._mixture))
        """For a tuple of questions, a mixture over their whole sets of results."""

    def _together(self, states: States, focus: int | None) -> Floats:
        """(interviews, tests): what the results that apply to each patient tell together."""
        bits = np.zeros((len(states), len(self.tests)))
        for number, places in enumerate(self.tests.values()):
            wanted = states.offered[:, places] & states.unasked[:, places].all(axis=1, keepdims=True)
            for pattern in np.unique(wanted[wanted.any(axis=1)], axis=0):
                rows = (wanted == pattern).all(axis=1)
                bits[rows, number] = gains(
                    self.results_of(tuple(places[pattern])), states.weights[rows], _open_class(focus)
                )[:, 0]
        return bits

    def own_bits(self, states: States, focus: int | None = None) -> Floats:
        """(interviews, questions): about all diagnoses, or about `focus` against the rest."""
        bits = gains(self._mixture, states.weights, _open_class(focus)) * self._evidence
        return bits + self._gates.credit(states, bits) if self._gates else bits

    def rank(self, states: States, focus: int | None = None, per_cost: bool = True) -> Ranking:
        together = self._together(states, focus)
        return self.ranking(self.own_bits(states, focus), together, states.unasked, states.offered, per_cost)

    def ranking(
        self, own: Floats, together: Floats | None, unasked: Flags, offered: Flags, per_cost: bool = True
    ) -> Ranking:
        """From each question's own bits, and (interviews, tests) those of each test's results together."""
        bits, costs, needs_test = own.astype(float), np.tile(self.costs, (len(own), 1)), np.zeros(own.shape, dtype=bool)
        for number, places in enumerate(self.tests.values()):
            unpaid = unasked[:, places].all(axis=1, keepdims=True)
            # No sample of the results may make them tell less than one of them does.
            whole = np.maximum(0 if together is None else together[:, number], (own * offered)[:, places].max(axis=1))
            bits[:, places] = np.where(unpaid, whole[:, None], own[:, places])
            costs[:, places] = np.where(unpaid, self.costs[places].max(), self.costs.min())
            needs_test[:, places] = unpaid
        merits = bits / costs if per_cost else bits
        # What is worth asking comes first, and the bedside before a test. A test is led by its most telling result.
        tiers = 2 * (bits >= SPENT * TEST_MUST_TELL**needs_test) + ~needs_test if per_cost else 0
        priorities = tiers + merits / (1 + merits) + 1e-12 * (own * needs_test).astype(float)
        return Ranking(bits, merits, self.on_offer(priorities, offered), needs_test)

    def on_offer(self, priorities: Floats, offered: Flags) -> Floats:
        # Ask-first questions keep the analyst's order, so they all tie.
        return np.where(offered, np.where(self.ask_first, np.inf, priorities), -1)

    def cost_of(self, asked: Flags) -> Floats:
        """(interviews, questions) → (interviews,), with each test paid once."""
        of_tests = np.array([self.costs[places].max() for places in self.tests.values()])
        total: Floats = asked @ (self.costs * ~self.in_a_test) + self.tests_in(asked) @ of_tests
        return total

    def tests_in(self, asked: Flags) -> Flags:
        """(interviews, questions) → (interviews, tests)."""
        used = [asked[:, places].any(axis=1) for places in self.tests.values()]
        return np.array(used, dtype=bool).reshape(len(used), len(asked)).T


policy_of = once_per_model(Policy)


def _open_class(diagnosis: int | None) -> int | None:
    return None if diagnosis is None else diagnosis + 1
