"""The conditional informativity of every question at once."""

from collections.abc import Iterator

import numpy as np

from core.mixture.parameters import Mixture
from core.support.arrays import Floats, Ints

_TINY = np.float32(1e-18)
"""Small enough not to matter, and large enough that its products with θ are not subnormal."""
_ROUNDING = 2e-6
"""Bits. Float32 sums cannot tell less than this from nothing."""
_NEGLIGIBLE = 1e-8
"""A class this unlikely changes no gain by as much as rounding does."""
_CACHED_CELLS = 1 << 17


def gains(mixture: Mixture, weights: Floats, focus: int | None = None) -> Floats:
    """(cases, components) → (cases, questions): mutual information between class and answer, in bits.

    With a `focus`, the classes are that one and the rest.
    """
    weights = np.maximum(weights, _TINY, dtype=np.float32)
    # I = Σ P(ω) P(v|ω) log P(v|ω) − Σ P(v) log P(v). In a class of one component, P(v|ω) is known beforehand.
    theta, theta_log_theta = mixture.lone_tail
    lone = weights[:, len(mixture.weights) - len(theta) :] * np.float32(focus is None)
    answers, nats = lone @ theta, lone @ theta_log_theta
    for cases, classes, given in _by_class(mixture, weights) if focus is None else _two_way(mixture, weights, focus):
        answers[cases] += np.einsum("ik,kic->ic", classes, given)
        given *= np.log(given)
        nats[cases] += np.einsum("ik,kic->ic", classes, given)
    nats -= answers * np.log(answers + _TINY)
    bits = mixture.layout.sum_answer_rows(nats.T).T * np.float32(1 / np.log(2))
    bits[bits < _ROUNDING] = 0
    return bits


def _by_class(mixture: Mixture, weights: Floats) -> Iterator[tuple[Ints | slice, Floats, Floats]]:
    """Cases, P(ω) (cases, classes) and P(v|ω) (classes, cases, columns), in parts that fit the processor's cache.

    The lone tail is left out.
    """
    posterior, columns = mixture.sum_classes(weights), mixture.layout.columns
    shares = weights / np.repeat(posterior, mixture.sizes, axis=1)
    matters = posterior > _NEGLIGIBLE
    for part, blocks in mixture.parts(max(1, _CACHED_CELLS // (len(weights) * columns))):
        concerned = np.flatnonzero(matters[:, part].any(axis=1))
        if len(concerned):
            cases = slice(None) if len(concerned) == len(weights) else concerned
            given = np.empty((part.stop - part.start, len(concerned), columns), dtype=np.float32)
            for classes, components, theta in blocks:
                stacked = shares[cases, components].reshape(len(concerned), len(theta), -1).transpose(1, 0, 2)
                np.matmul(stacked, theta, out=given[classes])
            yield cases, posterior[cases, part], given


def _two_way(mixture: Mixture, weights: Floats, focus: int) -> Iterator[tuple[Ints | slice, Floats, Floats]]:
    chosen = mixture.class_of == focus
    sides = np.stack([weights * chosen, weights * ~chosen])
    totals = sides.sum(axis=2, keepdims=True) + _TINY
    yield slice(None), totals[:, :, 0].T, (sides / totals) @ mixture.theta + _TINY
