"""EM for one class. Several runs advance side by side, so that two matrix products serve them all."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.mixture.design import Design
from core.mixture.parameters import LOG_FLOOR
from core.support.arrays import Floats, Ints

_TINY = np.float32(1e-30)
_DEAD = np.float32(-1e30)
_SEED_BLUR = 2


@dataclass(frozen=True, eq=False)
class Runs:
    """The components of each run, run after run."""

    weights: Floats
    """(runs, size), each row summing to 1. A component that was pruned has 0."""
    theta: Floats
    """(columns, runs · size)."""


@dataclass(frozen=True, eq=False)
class Step:
    """One iteration's outcome."""

    runs: Runs
    log_likelihoods: Floats
    """(runs,) of the parameters that this iteration started from."""


def seed_runs(design: Design, codes: Ints, centre: Floats, runs: int, size: int, rng: np.random.Generator) -> Runs:
    """Start each component between the class's `centre` (columns, 1) and one case. No run uses a row twice."""
    fingerprints = design.matrix @ rng.integers(1 << 12, size=(design.matrix.shape[1], 2)).astype(np.float32)
    _, distinct, same = np.unique(fingerprints.view(np.int64).ravel(), return_index=True, return_inverse=True)
    copies = np.bincount(same, design.weights)
    size = min(size, len(distinct))
    # An exponential race draws without replacement, a repeated row as often as it occurs.
    seeds = distinct[np.argsort(rng.exponential(size=(runs, len(distinct))) / copies)[:, :size]]
    theta = design.layout.normalise_rows(design.layout.one_hot(codes[seeds.ravel()]).T + _SEED_BLUR * centre)
    return Runs(np.full((runs, size), 1 / size, dtype=np.float32), np.ascontiguousarray(theta))


def expect(design: Design, runs: Runs) -> tuple[Floats, Floats]:
    """The E step: each component's share of each case (runs, size, cases), and each run's log-likelihood."""
    log_weights = np.where(runs.weights > 0, np.log(runs.weights + _TINY), _DEAD)
    shares = design.log_joint(log_weights.ravel(), np.log(runs.theta + _TINY)).reshape(*runs.weights.shape, -1)
    peaks = shares.max(axis=1, keepdims=True)
    shares -= peaks
    np.exp(np.maximum(shares, LOG_FLOOR, out=shares), out=shares)
    totals = shares.sum(axis=1, keepdims=True)
    shares *= 1 / totals
    return shares, (peaks + np.log(totals))[:, 0].astype(float) @ design.weights


def iterate(design: Design, runs: Runs, pseudo_counts: Floats, iterations: int, least: float = 0) -> Iterator[Step]:
    """Yield after each iteration. Components are pruned, a few at a time, until each has `least` cases or is alone.

    While none is pruned, the log-likelihood plus Σ pseudo_counts · log θ never falls.
    """
    for iteration in range(iterations):
        shares, log_likelihoods = expect(design, runs)
        support, counts = design.tally(shares.reshape(-1, design.cases))
        counts += pseudo_counts + _TINY
        support = np.where(runs.weights > 0, support.reshape(runs.weights.shape), 0)
        runs = Runs(_prune(support, least * (iteration + 1) / iterations), design.layout.normalise_rows(counts))
        yield Step(runs, log_likelihoods)


def _prune(support: Floats, least: float) -> Floats:
    weights = np.where((support >= least) | (support == support.max(axis=1, keepdims=True)), support, 0)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
