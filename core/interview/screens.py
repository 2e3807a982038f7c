"""What to ask together: one question, a tick list, or a test's results."""

import numpy as np

from core.interview.policy import SPENT, policy_of
from core.interview.states import States
from core.model import Model, once_per_model
from core.support.arrays import UNANSWERED, Flags, Ints

MOST_TICKS = 7
_MOST_GRADES = 5
_MOSTLY_NO = 0.5
_LEAST_BITS = SPENT / 4
"""A line of a list costs less than a question of its own, but it is still read."""
_ALONE, _PLAIN = -2, -1


def screens(states: States, leaders: Ints, focus: int | None = None, per_cost: bool = True) -> Ints:
    """(interviews, longest screen) places, each row led by its leader and filled up with UNANSWERED."""
    policy = policy_of(states.model)
    found = np.full((len(states), max([MOST_TICKS, *map(len, policy.tests.values())])), UNANSWERED)
    found[:, 0] = leaders
    for places in policy.tests.values():
        for row in np.flatnonzero(np.isin(leaders, places)):
            others = places[states.offered[row, places] & (places != leaders[row])]
            found[row, 1 : 1 + len(others)] = others
    findings = _findings_of(states.model)
    rows = np.flatnonzero((leaders >= 0) & (findings.family[leaders] != _ALONE))
    states = states.take(rows)
    allowed, last = findings.companions(states, leaders[rows]), leaders[rows]
    # A list is the path that the interview would take if every answer were no.
    for line in range(1, MOST_TICKS):
        going = np.flatnonzero((last >= 0) & (allowed & states.offered).sum(axis=1).astype(bool))
        if not len(going):
            break
        rows, allowed, last = rows[going], allowed[going], last[going]
        states = states.take(going).supposing(last, findings.no[last])
        bits = policy.own_bits(states, focus)
        wanted = allowed & states.offered & ((bits >= _LEAST_BITS) | findings.in_short_column)
        merits = np.where(wanted, bits / policy.costs if per_cost else bits, -1)
        found[rows, line] = last = np.where(wanted.any(axis=1), merits.argmax(axis=1), UNANSWERED)
    return found


class _Findings:
    """The questions that can be lines of a tick list."""

    def __init__(self, model: Model) -> None:
        questions, self._ask_first = model.questions, policy_of(model).ask_first
        self._costs = policy_of(model).costs
        self.no = np.array([question.no or 0 for question in questions])
        columns: dict[str, int] = {}
        self.family = np.array(
            [
                _ALONE if q.no is None or q.width > _MOST_GRADES or q.test or not q.evidence else
                columns.setdefault(q.option_of[0], len(columns)) if q.option_of else _PLAIN
                for q in questions
            ]
        )  # fmt: skip
        """Lines share a list only within a family: the options of one column, or all the plain findings."""
        sizes = np.bincount(self.family - _ALONE)[self.family - _ALONE]
        self.in_short_column = (self.family >= 0) & (sizes <= MOST_TICKS)
        self._chances_of_no = model.open_mixture.theta[:, model.mixture.layout.starts + self.no]

    def companions(self, states: States, leaders: Ints) -> Flags:
        """(interviews, questions): those that may join each leader. An option always has the others of its column."""
        fits = (states.weights @ self._chances_of_no >= _MOSTLY_NO) | (self.family >= 0)
        fits &= fits[np.arange(len(leaders)), leaders, None]
        alike = (self.family == self.family[leaders, None]) & (self._ask_first == self._ask_first[leaders, None])
        found: Flags = fits & alike & (self._costs <= self._costs[leaders, None])
        return found


_findings_of = once_per_model(_Findings)
