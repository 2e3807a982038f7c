"""From held-out probabilities to figures.

`independence` is distinct patients per prediction. A patient who is scored several times narrows no interval.
"""

import math

import numpy as np

from core.summary import Calibration, CalibrationBin, Curve, DiagnosisScores, Scores
from core.support.arrays import Flags, Floats, Ints
from core.support.estimates import Estimate

_Z = 1.959964
_LEAST_PROBABILITY = 1e-6
_BINS = 10
_NOWHERE = np.iinfo(np.int16).max


def estimate(hits: float, count: float, independence: float = 1.0) -> Estimate:
    """Wilson's score interval."""
    value, spread = float(hits / count), _Z**2 / max(1.0, float(count * independence))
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
    loss = np.abs(np.log(np.maximum(own, _LEAST_PROBABILITY)))
    return np.column_stack([ranks(posteriors[:, None], labels), loss, brier])


def scores(found: Floats, independence: float) -> Scores:
    """From `outcomes`."""
    rank, loss, brier = found.T
    accuracy, top3 = (share_of(rank < top, independence) for top in (1, 3))
    return Scores(accuracy, top3, float(loss.mean()), float(brier.mean()))


def curve(rank: Ints, independence: float) -> Curve:
    accuracy, top3 = (tuple(share_of(step < top, independence) for step in rank.T) for top in (1, 3))
    return Curve(accuracy, top3)


def calibration(posteriors: Floats, labels: Ints, questions: int | None, independence: float) -> Calibration:
    """The leader's shown probability against how often it is right, in ten equal bins."""
    shown, right = posteriors.max(axis=1), posteriors.argmax(axis=1) == labels
    place = np.minimum((shown * _BINS).astype(int), _BINS - 1)
    counts, promised, hits = np.bincount(place), np.bincount(place, shown), np.bincount(place, right)
    bins = tuple(
        CalibrationBin(int(count), float(total / count), estimate(found, count, independence))
        for count, total, found in zip(counts, promised, hits, strict=True)
        if count
    )
    return Calibration(questions, float(np.abs(promised - hits).sum() / len(labels)), bins)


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
        result.append(
            DiagnosisScores(
                name,
                cases,
                share(found, recorded),
                share(cleared, total - recorded),
                share(found, named),
                share(cleared, total - named),
                area_under_curve(posteriors[:, place], labels == place) if separable else None,
            )
        )
    return tuple(result)


def area_under_curve(probabilities: Floats, positive: Flags) -> float:
    """The chance that a case with the diagnosis scores above one without it; a tie counts half."""
    with_it, without = probabilities[positive], np.sort(probabilities[~positive])
    below = np.searchsorted(without, with_it, side="left") + np.searchsorted(without, with_it, side="right")
    return float(below.mean() / (2 * len(without)))
