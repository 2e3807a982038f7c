"""A class-conditional product mixture."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.mixture.design import Design
from core.mixture.layout import Layout
from core.support.arrays import Floats, Ints

LEAST_THETA = np.float32(1e-20)
_MANY_CASES = 64
"""From here on, products are in float32: twice as quick, and probabilities move only in their sixth decimal."""
LOG_FLOOR = -30
"""Shares below e^-30 of the largest are raised to it: processors crawl on subnormal numbers."""


class Block(NamedTuple):
    """Neighbouring classes of one size, which one stacked product serves."""

    classes: slice
    """Counted from the start of its part."""
    components: slice
    theta: Floats
    """(classes, size, columns)."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """Components are stored class by class."""

    layout: Layout
    sizes: Ints
    """(classes,) components of each class; at least one."""
    weights: Floats
    """(components,) summing to 1, so they include the class priors."""
    theta: Floats
    """(components, columns) float32: each answer's probability in each component, at least LEAST_THETA."""
    _parts: dict[int, list[tuple[slice, list[Block]]]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.theta.min() < LEAST_THETA:
            object.__setattr__(self, "theta", np.maximum(self.theta, LEAST_THETA))
        for array in (self.sizes, self.weights, self.theta):
            array.setflags(write=False)

    @cached_property
    def class_starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def class_of(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def priors(self) -> Floats:
        return self.sum_classes(self.weights)

    @cached_property
    def log_shares(self) -> Floats:
        """(components,) of each component within its class."""
        return np.log(self.weights / self.priors[self.class_of])

    @cached_property
    def log_theta(self) -> Floats:
        """(columns, components), so that one answer's evidence is one row."""
        return np.log(self.theta.T, order="C")

    def sum_classes(self, weights: Floats) -> Floats:
        """(..., components) → (..., classes)."""
        return np.add.reduceat(weights, self.class_starts, axis=-1)

    @cached_property
    def marginals(self) -> Floats:
        """(classes, columns): each answer's probability in each class."""
        return np.add.reduceat(np.exp(self.log_shares).astype(np.float32)[:, None] * self.theta, self.class_starts)

    def theta_of(self, question: int) -> Floats:
        """(components, its answers)."""
        return self.theta[:, self.layout.span(question)]

    def log_products(self, codes: Ints, powers: Floats | None = None) -> Floats:
        """(cases, questions) → (cases, components): Σ powers[q] · log θ[m, q, x[q]] over each case's answers."""
        scale = np.ones(self.layout.columns) if powers is None else powers[self.layout.question_of]
        if len(codes) >= _MANY_CASES:
            design = Design(codes, self.layout)
            return design.matrix @ design.terms(self.log_theta * scale.astype(np.float32)[:, None])
        hot = self.layout.matches(codes)
        given = np.flatnonzero(hot.any(axis=0))
        return (hot[:, given] * scale[given]) @ self.log_theta[given]

    def log_factors(self, questions: Ints, codes: Ints) -> Floats:
        """(answers,) each → (answers, components): each answer's log θ, and 0 where it is UNANSWERED."""
        return self.log_theta[self.layout.starts[questions] + codes] * (codes >= 0)[:, None]

    def log_likelihoods(self, codes: Ints) -> Floats:
        """(cases, questions) → (cases, classes)."""
        return np.logaddexp.reduceat(self.log_products(codes) + self.log_shares, self.class_starts, axis=1)

    @cached_property
    def stray(self) -> Floats:
        """(columns,): an answer given for no reason. Between even and typical, as an even one drowns rare findings."""
        return self.layout.normalise(np.sqrt(self.marginals.mean(axis=0)))

    def with_slips(self, rate: float) -> "Mixture":
        """Any answer is a stray one, this often."""
        return Mixture(
            self.layout, self.sizes, self.weights, np.float32(1 - rate) * self.theta + np.float32(rate) * self.stray
        )

    def without(self, label: int) -> "Mixture":
        kept = self.class_of != label
        weights = self.weights[kept] / self.weights[kept].sum()
        return Mixture(self.layout, np.delete(self.sizes, label), weights, self.theta[kept])

    def collapsed(self) -> "Mixture":
        """One component for each class, with the class's marginals: naive Bayes."""
        return Mixture(self.layout, np.ones_like(self.sizes), self.priors, self.marginals)

    @cached_property
    def lone_tail(self) -> tuple[Floats, Floats]:
        """θ and θ · log θ of the last classes that have one component each: the rare ones, or all under naive Bayes."""
        theta = self.theta[len(self.theta) - int(np.cumprod(self.sizes[::-1] == 1).sum()) :]
        return theta, theta * np.log(theta)

    def parts(self, most: int) -> list[tuple[slice, list[Block]]]:
        """The classes before the lone tail, up to `most` at a time, each part as runs of equally large classes."""
        most = 1 << (min(most, 2 * len(self.sizes)).bit_length() - 1)  # powers of two, so that few are remembered
        if most not in self._parts:
            count = len(self.sizes) - len(self.lone_tail[0])
            parts = [slice(first, min(first + most, count)) for first in range(0, count, most)]
            self._parts[most] = [(part, self._blocks(part)) for part in parts]
        return self._parts[most]

    def _blocks(self, part: slice) -> list[Block]:
        sizes, starts = self.sizes[part].tolist(), self.class_starts[part].tolist()
        firsts = np.flatnonzero(np.diff(sizes, prepend=0)).tolist()
        blocks = []
        for first, end in pairwise([*firsts, len(sizes)]):
            components = slice(starts[first], starts[end - 1] + sizes[first])
            theta = self.theta[components].reshape(end - first, sizes[first], -1)
            blocks.append(Block(slice(first, end), components, theta))
        return blocks


def softmax(log_weights: Floats) -> Floats:
    """Normalised along the last axis."""
    weights: Floats = np.exp(np.maximum(log_weights - log_weights.max(axis=-1, keepdims=True), LOG_FLOOR))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def draw(probabilities: Floats, rng: np.random.Generator) -> Ints:
    """(cases, outcomes) → (cases,): one outcome for each case."""
    drawn: Ints = (rng.random((len(probabilities), 1)) > probabilities.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return drawn
