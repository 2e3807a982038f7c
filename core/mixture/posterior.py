"""What follows from a belief whose first class is "something else"."""

from dataclasses import dataclass

import numpy as np

from core.mixture.evidence import Belief
from core.mixture.parameters import LOG_FLOOR, softmax
from core.support.arrays import Flags, Floats
from core.support.lazy import lazy

_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True, eq=False)
class Posterior:
    belief: Belief
    priors: Floats
    """(known classes,)"""

    @property
    def log_odds(self) -> Floats:
        """(cases, known classes), up to a constant for each case, and exact however unlikely the class."""
        return self.belief.log_odds[:, 1:]

    @lazy
    def probabilities(self) -> Floats:
        """(cases, known classes), given that the case is one of them. None is ever impossible or certain."""
        probabilities: Floats = softmax(self.log_odds) + _LEAST_PROBABILITY
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    @lazy
    def log_odds_of_else(self) -> Floats:
        """(cases,)"""
        odds: Floats = self.belief.log_odds[:, 0] - self.log_odds.max(axis=1) + np.log(self.probabilities.max(axis=1))
        return odds

    @property
    def something_else(self) -> Floats:
        """(cases,) the probability of none of the known classes."""
        return _logistic(self.log_odds_of_else)

    @property
    def misfit(self) -> Floats:
        """(cases,) the same, less what is owed only to the leader's being rare: a textbook case is no misfit."""
        return _logistic(self._log_odds_of_misfit)

    def weights(self, with_else: Flags | None = None) -> Floats:
        """(cases, components): W. "Something else" has its share only in the cases `with_else`."""
        log_odds = self.belief.log_odds.copy()
        if with_else is None:
            log_odds[:, 0] = -np.inf
        else:
            # Rarity alone makes it no likelier than the leader, or no question would seem worth asking.
            excess = np.maximum(self.log_odds_of_else - np.maximum(self._log_odds_of_misfit, 0), 0)
            log_odds[:, 0] -= np.where(with_else, excess, np.inf)
        return self.belief.spread(softmax(log_odds))

    @lazy
    def _log_odds_of_misfit(self) -> Floats:
        rarity = np.minimum(1, len(self.priors) * self.priors[self.log_odds.argmax(axis=1)])
        log_odds: Floats = self.log_odds_of_else + np.log(rarity)
        return log_odds


def _logistic(log_odds: Floats) -> Floats:
    probability: Floats = 1 / (1 + np.exp(-log_odds.clip(LOG_FLOOR, -LOG_FLOOR)))
    return probability
