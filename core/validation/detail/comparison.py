"""Two models on the same cases. Pairing each case with itself shows a difference that two intervals would hide."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.support.arrays import Flags, Floats
from core.validation.measures import Z, share_of, standard_error
from core.validation.result import Scored, Validation
from core.validation.stops import ends


@dataclass(frozen=True)
class Difference:
    first: float
    second: float
    low: float
    high: float
    """With `low`, the 95% interval of the first less the second."""

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class ModelComparison:
    names: tuple[str, str]
    cases: int
    accuracy: Difference
    log_loss: Difference
    brier: Difference
    accuracy_at_stop: Difference | None = None
    questions: Difference | None = None
    """These two need whole forms to replay."""


def compare(names: tuple[str, str], one: Scored, other: Scored) -> ModelComparison:
    """With every answer, on one table."""
    places, here, there = np.intersect1d(one.places, other.places, return_indices=True)
    (rank, loss, brier), (other_rank, other_loss, other_brier) = one.outcomes[here].T, other.outcomes[there].T
    return ModelComparison(
        names,
        len(places),
        paired_shares(rank == 0, other_rank == 0, one.independence),
        paired_means(loss, other_loss, one.independence),
        paired_means(brier, other_brier, one.independence),
    )


def with_replays(found: ModelComparison, one: Validation, other: Validation) -> ModelComparison:
    """Each model stops at its own threshold."""
    _, here, there = np.intersect1d(one.replayed, other.replayed, return_indices=True)
    first, second = (ends(v.interviews, v.interviews.model.diagnoses, v.summary.threshold) for v in (one, other))
    independence = one.interviews.independence
    return replace(
        found,
        accuracy_at_stop=paired_shares(first.right[here], second.right[there], independence),
        questions=paired_means(first.steps[here].astype(float), second.steps[there].astype(float), independence),
    )


def paired_shares(first: Flags, second: Flags, independence: float) -> Difference:
    """Newcombe's interval: the two Wilson intervals, joined by the correlation of the pairs."""
    a, b, count = share_of(first, independence), share_of(second, independence), len(first)
    excess = count * float((first & second).sum()) - float(first.sum()) * float(second.sum())
    spread = count**2 * math.sqrt(a.value * (1 - a.value) * b.value * (1 - b.value))
    correlation = (max(0, excess - count / 2) if excess > 0 else excess) / spread if spread else 0

    def joined(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 - 2 * correlation * one * other + other**2))

    gap = a.value - b.value
    low, high = gap - joined(a.value - a.low, b.high - b.value), gap + joined(a.high - a.value, b.value - b.low)
    return Difference(a.value, b.value, low, high)


def paired_means(first: Floats, second: Floats, independence: float) -> Difference:
    gaps = np.asarray(first, dtype=float) - second
    gap, half = float(gaps.mean()), Z * standard_error(gaps, independence)
    return Difference(float(first.mean()), float(second.mean()), gap - half, gap + half)
