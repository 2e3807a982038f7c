"""From held-out probabilities to figures.

`independence` is distinct patients per prediction. A patient who is scored several times narrows no interval.
"""

import math

import numpy as np

from core.cases import FEW_PATIENTS
from core.summary import Calibration, CalibrationBin, Curve, DiagnosisScores, Scores
from core.support.arrays import Flags, Floats, Ints
from core.support.estimates import Bounds, Estimate

Z = 1.959964
"""Standard errors to either end of a 95% interval."""
LEAST_PROBABILITY = 1e-6
_BINS = 10
_MIXES = 500
_NOWHERE = np.iinfo(np.int16).max


def estimate(hits: float, count: float, independence: float = 1.0) -> Estimate:
    """Wilson's score interval."""
    value, spread = float(hits / count), Z**2 / max(1.0, float(count * independence))
    middle = (value + spread / 2) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Estimate(value, min(value, max(0.0, middle - half)), max(value, min(1.0, middle + half)))


def share_of(flags: Flags, independence: float) -> Estimate:
    return estimate(int(flags.sum()), len(flags), independence)


def ranks(posteriors: Floats, labels: Ints) -> Ints:
    """(cases, steps, diagnoses) → (cases, steps): how many diagnoses stand ahead of the recorded one.

    Ties go to the earlier diagnosis, as on the screen. A diagnosis that the model lacks is behind all.
    """
    count = posteriors.shape[2]
    places = np.minimum(labels, count - 1)[:, None, None]
    own = np.take_along_axis(posteriors, places, axis=2)
    ahead = ((posteriors > own) | ((posteriors == own) & (np.arange(count) < places))).sum(axis=2)
    return np.where(labels[:, None] < count, ahead, _NOWHERE)


def outcomes(posteriors: Floats, labels: Ints) -> Floats:
    """(cases, diagnoses) → (cases, 3): each case's rank, log loss and Brier score."""
    count = posteriors.shape[1]
    own = posteriors[np.arange(len(labels)), np.minimum(labels, count - 1)] * (labels < count)
    brier = np.maximum(0, 1 - 2 * own + np.einsum("ik,ik->i", posteriors, posteriors))
    loss = np.abs(np.log(np.maximum(own, LEAST_PROBABILITY)))
    return np.column_stack([ranks(posteriors[:, None], labels), loss, brier])


def scores(found: Floats, independence: float) -> Scores:
    """From `outcomes`."""
    rank, loss, brier = found.T
    accuracy, top3 = (share_of(rank < top, independence) for top in (1, 3))
    intervals = (_interval_of_mean(values, independence) for values in (loss, brier))
    return Scores(accuracy, top3, float(loss.mean()), float(brier.mean()), *intervals)


def standard_error(values: Floats, independence: float) -> float:
    """Of their mean."""
    return math.sqrt(values.var(dtype=float) / max(1.0, len(values) * independence - 1))


def _interval_of_mean(losses: Floats, independence: float) -> Bounds:
    """Normal on the log scale, since a few large losses make most of the mean."""
    mean = float(losses.mean())
    factor = math.exp(min(Z * standard_error(losses, independence) / mean, 5)) if mean else 1.0
    return mean / factor, mean * factor


def curve(rank: Ints, independence: float) -> Curve:
    accuracy, top3 = (tuple(share_of(step < top, independence) for step in rank.T) for top in (1, 3))
    return Curve(accuracy, top3)


def calibration(posteriors: Floats, labels: Ints, questions: int | None, independence: float) -> Calibration:
    """Of the leading diagnosis."""
    return reliability(posteriors.max(axis=1), posteriors.argmax(axis=1) == labels, independence, questions)


def reliability(shown: Floats, right: Flags, independence: float, questions: int | None = None) -> Calibration:
    """Probabilities against how often they came true, in ten equal bins.

    A bin of a few patients would tell of each, so it is kept only together with its neighbour.
    """
    place = np.minimum((shown * _BINS).astype(int), _BINS - 1)
    tallies = np.column_stack([np.bincount(place, weights) for weights in (None, shown, right)])
    joined: list[Floats] = []
    for tally in tallies[tallies[:, 0] > 0]:
        if joined and min(joined[-1][0], tally[0]) * independence < FEW_PATIENTS:
            tally = tally + joined.pop()
        joined.append(tally)
    bins = tuple(
        CalibrationBin(int(count), float(total / count), estimate(hits, count, independence))
        for count, total, hits in joined
    )
    return Calibration(questions, float(np.abs(tallies[:, 1] - tallies[:, 2]).sum() / len(shown)), bins)


def confusion(posteriors: Floats, labels: Ints) -> tuple[tuple[int, int, int], ...]:
    count = posteriors.shape[1]
    cells, times = np.unique(labels.astype(np.int64) * count + posteriors.argmax(axis=1), return_counts=True)
    return tuple(zip((cells // count).tolist(), (cells % count).tolist(), times.tolist(), strict=True))


def by_diagnosis(
    posteriors: Floats, labels: Ints, diagnoses: tuple[tuple[str, int], ...], independence: float
) -> tuple[DiagnosisScores, ...]:
    """Each of the (name, cases) against all the others."""

    def share(hits: int, count: int) -> Estimate | None:
        return estimate(hits, count, independence) if count else None

    leaders, total = posteriors.argmax(axis=1), len(labels)
    tallies = (np.bincount(some, minlength=len(diagnoses)) for some in (labels, leaders, labels[labels == leaders]))
    result = []
    for place, ((name, cases), recorded, named, found) in enumerate(zip(diagnoses, *tallies, strict=True)):
        cleared = total - recorded - named + found
        separable = 0 < recorded < total and place < posteriors.shape[1]
        auc = auc_estimate(posteriors[:, place], labels == place, independence) if separable else None
        result.append(
            DiagnosisScores(
                name,
                cases,
                share(found, recorded),
                share(cleared, total - recorded),
                share(found, named),
                share(cleared, total - named),
                auc.value if auc else None,
                (auc.low, auc.high) if auc else None,
            )
        )
    return tuple(result)


def area_under_curve(probabilities: Floats, positive: Flags) -> tuple[float, float]:
    """The chance that a case with the diagnosis scores above one without it, and DeLong's variance of that."""

    def placements(some: Floats, others: Floats) -> Floats:
        """A tie counts half."""
        below = np.searchsorted(others, some, side="left") + np.searchsorted(others, some, side="right")
        return below / (2 * len(others))

    with_it, without = np.sort(probabilities[positive]), np.sort(probabilities[~positive])
    sides = placements(with_it, without), placements(without, with_it)
    return float(sides[0].mean()), sum(float(side.var()) / max(1, len(side) - 1) for side in sides)


def auc_estimate(probabilities: Floats, positive: Flags, independence: float) -> Estimate:
    """Wilson's interval at the sample size that has DeLong's variance, so it stays within 0 and 1.

    No AUC is less sure than a share of its smaller group, which serves where the groups do not overlap.
    """
    area, variance = area_under_curve(probabilities, positive)
    size = area * (1 - area) / variance if variance else int(min(positive.sum(), (~positive).sum()))
    found = estimate(area * size, size, independence)
    return Estimate(area, min(area, found.low), max(area, found.high))


def csmf_accuracy(true: Floats, estimated: Floats) -> Floats:
    """(..., diagnoses) shares → (...): 1 less their error, as a part of the worst error possible."""
    worst = 2 * (1 - true.min(axis=-1))
    accuracy: Floats = np.clip(1 - np.abs(estimated - true).sum(axis=-1) / np.maximum(worst, 1e-12), 0, 1)
    return accuracy


def csmf_here(posteriors: Floats, labels: Ints) -> float:
    true = np.bincount(labels, minlength=posteriors.shape[1]) / len(labels)
    estimated = np.pad(posteriors.mean(axis=0, dtype=float), (0, len(true) - posteriors.shape[1]))
    return float(csmf_accuracy(true, estimated))


def csmf_at_other_mixes(posteriors: Floats, labels: Ints) -> float:
    """A population's estimate is its mix times each diagnosis's mean probabilities, so no case is drawn again."""
    present, size = np.unique(labels), max(posteriors.shape[1], int(labels.max()) + 1)
    means = np.stack([posteriors[labels == label].mean(axis=0, dtype=float) for label in present])
    mixes, true = np.random.default_rng(0).dirichlet(np.ones(len(present)), _MIXES), np.zeros((_MIXES, size))
    true[:, present] = mixes
    return float(np.median(csmf_accuracy(true, np.pad(mixes @ means, ((0, 0), (0, size - means.shape[1]))))))
