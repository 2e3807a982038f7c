"""What the stopping rule would have done in the replayed interviews."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.facts import Diagnosis
from core.interview.stopping import Verdict, threats, verdicts
from core.support.arrays import Flags, Floats, Ints
from core.track_record import Ending, Stop
from core.validation.measures import share_of

THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999)
TOLERANCE = 0.01
"""Accuracies this close count as the same."""
_LEAST_DEFAULT = 0.8


@dataclass(frozen=True, eq=False)
class Interviews:
    """The replayed interviews, kept so that stopping can be judged again with other costs of a miss."""

    labels: Ints
    posteriors: Floats
    """(cases, steps + 1, diagnoses)"""
    best_bits: Floats
    """(cases, steps + 1)"""
    independence: float
    """Distinct patients per interview, which widens the intervals."""


def stopping_table(interviews: Interviews, diagnoses: Sequence[Diagnosis]) -> tuple[Stop, ...]:
    posteriors, independence = interviews.posteriors, interviews.independence
    leading, right = posteriors.max(axis=2), posteriors.argmax(axis=2) == interviews.labels[:, None]
    threatened = threats(posteriors, diagnoses).max(axis=2)
    everyone, asked = np.arange(len(posteriors)), np.arange(posteriors.shape[1])

    def ending(ended: Flags, hits: Flags) -> Ending | None:
        return Ending(float(ended.mean()), share_of(hits[ended], independence)) if ended.any() else None

    def stop_at(threshold: float) -> Stop:
        verdict = verdicts(leading, threatened, interviews.best_bits, asked, threshold)
        stopped = verdict >= Verdict.CONFIDENT
        step = np.where(stopped.any(axis=1), stopped.argmax(axis=1), asked[-1])
        last, hits = verdict[everyone, step], right[everyone, step]
        return Stop(
            threshold,
            float(step.mean()),
            share_of(hits, independence),
            ending(last == Verdict.CONFIDENT, hits),
            ending(last == Verdict.INCONCLUSIVE, hits),
            ending(last < Verdict.CONFIDENT, hits),
        )

    return tuple(map(stop_at, THRESHOLDS))


def default_threshold(stops: Sequence[Stop], commonest_share: float) -> float:
    """The lowest that is as accurate as any, of those that ask for four times the commonest diagnosis's prior odds."""
    least = max(_LEAST_DEFAULT, 4 * commonest_share / (1 + 3 * commonest_share))
    allowed = [stop for stop in stops if stop.threshold >= least] or [stops[-1]]
    best = max(stop.accuracy.value for stop in allowed)
    return next(stop.threshold for stop in allowed if stop.accuracy.value >= best - TOLERANCE)
