"""Which question to ask next, for one interview or for many at once."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from core.mixture.information import gains
from core.mixture.parameters import Mixture
from core.model import Model
from core.support.arrays import Flags, Floats, Ints

_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class _Gate:
    """Answers to one question that open the same follow-ups."""

    parent: int
    opening: Floats
    """(components,) the probability of giving one of those answers."""
    follow_ups: Ints
    mixture: Mixture
    """Of the follow-ups alone."""


class Policy:
    def __init__(self, model: Model) -> None:
        self._mixture = model.mixture
        self.ask_first = np.array([question.ask_first for question in model.questions])
        self.costs = np.array([question.cost for question in model.questions])
        parents = sorted({parent for parents in model.questionnaire.parents.values() for parent in parents})
        self._gates = [gate for parent in parents for gate in _gates_of(model, parent)]

    def bits(self, weights: Floats, unasked: Flags, focus: int | None = None) -> Floats:
        """(cases, questions): what each question tells, about all diagnoses or about `focus` against the rest.

        A question that opens follow-ups is credited with the best of them, times the chance that it opens them.
        """
        bits = gains(self._mixture, weights, focus)
        for gate in self._gates:
            cases = np.flatnonzero(unasked[:, gate.parent])
            if len(cases):
                opened = weights[cases] * gate.opening
                chance = opened.sum(axis=1, keepdims=True) + _TINY
                further = gains(gate.mixture, opened / chance, focus)
                bits[cases, gate.parent] += (chance * further * unasked[cases][:, gate.follow_ups]).max(axis=1)
        return bits

    def priorities(self, merits: Floats, offered: Flags) -> Floats:
        """Highest is asked next; ties go to the earlier question. Negative for what is not on offer."""
        # Ask-first questions keep the analyst's order, so they all tie.
        return np.where(offered, np.where(self.ask_first, np.inf, merits), -1)


_POLICIES: WeakKeyDictionary[Model, Policy] = WeakKeyDictionary()


def policy_of(model: Model) -> Policy:
    if model not in _POLICIES:
        _POLICIES[model] = Policy(model)
    return _POLICIES[model]


def _gates_of(model: Model, parent: int) -> list[_Gate]:
    questionnaire, layout = model.questionnaire, model.mixture.layout
    values = model.questions[parent].typical_values
    unknown = np.full(len(values), np.nan)
    excluded = questionnaire.applicability(len(values), lambda place: values if place == parent else unknown).excluded
    children = np.array([child for child, parents in questionnaire.parents.items() if parent in parents])
    gates = []
    for opened in np.unique(~excluded[:, children], axis=0):
        if opened.any():
            answers = (~excluded[:, children] == opened).all(axis=1)
            follow_ups = np.sort(children[opened])
            opening = model.mixture.theta[:, layout.span(parent)][:, answers].sum(axis=1)
            gates.append(_Gate(parent, opening, follow_ups, model.mixture.restricted(follow_ups)))
    return gates
