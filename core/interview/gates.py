"""What a question is worth for the follow-ups that its answer may open."""

import numpy as np

from core.interview.states import States
from core.model import Model
from core.support.arrays import Floats


class Gates:
    """A gate is the answers to one question that leave the same follow-ups open, at any depth."""

    def __init__(self, model: Model) -> None:
        questionnaire, layout = model.questionnaire, model.mixture.layout
        # One imagined case for each answer of each parent, with nothing else known.
        columns = np.flatnonzero(np.isin(layout.question_of, list(questionnaire.follow_ups)))
        parent_of = layout.question_of[columns]

        def values_of(place: int) -> Floats:
            values = np.full(len(columns), np.nan)
            values[parent_of == place] = model.questions[place].typical_values
            return values

        possible = ~questionnaire.applicability(len(columns), values_of).excluded
        parents, chances, follow_ups = [], [], []
        for parent, children in questionnaire.follow_ups.items():
            opens = possible[parent_of == parent][:, children]
            # A condition can split a bin, so that no typical value opens its follow-up.
            opens[:, ~opens.any(axis=0)] = True
            for answers in np.unique(opens, axis=1).T:
                parents.append(parent)
                chances.append(model.open_mixture.theta_of(parent)[:, answers].sum(axis=1))
                follow_ups.append(children[(answers[:, None] == opens).all(axis=0)])
        self._parents, self._firsts = np.unique(parents, return_index=True)
        self._chances = np.column_stack(chances)
        self._follow_ups = np.concatenate(follow_ups)
        self._starts = np.cumsum([0, *map(len, follow_ups[:-1])])

    def credit(self, states: States, bits: Floats) -> Floats:
        """(interviews, questions): the bits of each one's best waiting follow-up, times the chance of opening it."""
        best = np.maximum.reduceat((bits * states.waiting)[:, self._follow_ups], self._starts, axis=1)
        credit = np.zeros_like(bits)
        credit[:, self._parents] = np.maximum.reduceat(best * (states.weights @ self._chances), self._firsts, axis=1)
        return credit
