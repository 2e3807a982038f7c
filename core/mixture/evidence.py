"""How much the answers are believed, and the posterior over components that follows. docs/method.md derives it."""

from dataclasses import dataclass, field

import numpy as np

from core.mixture.parameters import LOG_FLOOR, Mixture
from core.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Belief:
    """The posterior in two levels, so that even a very unlikely class keeps exact odds."""

    mixture: Mixture
    within: Floats
    """(cases, components) each component's share of its class, times `totals`."""
    totals: Floats
    """(cases, classes)."""
    log_likelihoods: Floats
    """(cases, classes) of the weighted answers."""
    log_odds: Floats
    """(cases, classes) log posteriors, up to a constant for each case."""

    def spread(self, by_class: Floats) -> Floats:
        """(cases, classes) → (cases, components), shared out within each class."""
        spread = np.repeat((by_class / self.totals).astype(self.within.dtype), self.mixture.sizes, axis=1)
        spread *= self.within
        return spread


@dataclass(frozen=True, eq=False)
class EvidenceWeights:
    """With every default, and 1 for each question, this is Bayes' rule as it stands."""

    question: Floats
    """(questions,) λ, the power to which each answer's probability is raised."""
    onset: float = 1.0
    power: float = 0.0
    """After n answers, each counts (1 + n / onset)^-power as much."""
    class_scale: float = 1.0
    class_power: float = 0.0
    """A class's whole likelihood is raised to class_scale · (1 + n / onset)^-class_power."""
    offsets: Floats = field(default_factory=lambda: np.zeros(1))
    """(classes,), or one for all: added to the log odds as answers come in, n / (n + 1) of it."""

    @classmethod
    def exact(cls, questions: int) -> "EvidenceWeights":
        return cls(np.ones(questions))

    def discounts(self, answered: Ints) -> tuple[Floats, Floats]:
        """(cases, 1) each: for an answer, and for a class's likelihood."""
        base = 1 + answered[:, None] / self.onset
        return base**-self.power, self.class_scale * base**-self.class_power

    def believe(self, mixture: Mixture, log_evidence: Floats, answered: Ints, priors: Floats | None = None) -> Belief:
        """`log_evidence` is (cases, components): Σ λ[q] · log θ[m, q, x[q]] over each case's `answered` questions."""
        of_answer, of_class = self.discounts(answered)
        within = log_evidence * of_answer.astype(log_evidence.dtype)
        within += mixture.log_shares.astype(log_evidence.dtype, copy=False)
        peaks = np.maximum.reduceat(within, mixture.class_starts, axis=1)
        within -= np.repeat(peaks, mixture.sizes, axis=1)
        np.exp(np.maximum(within, LOG_FLOOR, out=within), out=within)
        totals = mixture.sum_classes(within)
        log_likelihoods = peaks + np.log(totals)
        log_odds = of_class * log_likelihoods + np.log(mixture.priors if priors is None else priors)
        log_odds += (answered / (answered + 1))[:, None] * self.offsets
        return Belief(mixture, within, totals, log_likelihoods, log_odds)
