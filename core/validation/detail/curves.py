"""One diagnosis against the rest: its ROC curve, its decision curve and its calibration line."""

from dataclasses import dataclass

import numpy as np

from core.support.arrays import Flags, Floats
from core.validation.measures import LEAST_PROBABILITY, Z

_MOST_STEPS = 50


@dataclass(frozen=True)
class Coefficient:
    """With its 95% interval."""

    value: float
    low: float
    high: float


def roc_curve(probabilities: Floats, positive: Flags) -> tuple[Floats, Floats]:
    """The false and the true positive rate at each distinct threshold, from (0, 0) to (1, 1)."""
    thresholds = np.r_[np.inf, np.unique(probabilities)[::-1]]
    false, true = (_reaching(probabilities[side], thresholds) / side.sum() for side in (~positive, positive))
    return false, true


def net_benefit(probabilities: Floats, positive: Flags, thresholds: Floats) -> Floats:
    """Of acting on each case that reaches a threshold: true less false positives, weighed at the threshold's odds."""
    true, false = (_reaching(probabilities[side], thresholds) / len(positive) for side in (positive, ~positive))
    benefit: Floats = true - false * thresholds / (1 - thresholds)
    return benefit


def calibration_line(
    probabilities: Floats, positive: Flags, independence: float
) -> tuple[Coefficient | None, Coefficient | None]:
    """The slope of a logistic regression on the log odds, and the intercept of one whose slope is held at 1.

    There is no slope where the probabilities part the cases perfectly.
    """
    bounded = np.clip(probabilities.astype(float), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    log_odds, ones = np.log(bounded / (1 - bounded)), np.ones((len(positive), 1))
    with_it, without = log_odds[positive], log_odds[~positive]
    overlap = with_it.min() < without.max() and without.min() < with_it.max()
    slope = _logistic(np.c_[ones, log_odds], 0 * log_odds, positive, independence) if overlap else None
    return slope, _logistic(ones, log_odds, positive, independence)


def _reaching(values: Floats, thresholds: Floats) -> Floats:
    return (len(values) - np.searchsorted(np.sort(values), thresholds)).astype(float)


def _logistic(design: Floats, offset: Floats, positive: Flags, independence: float) -> Coefficient | None:
    """The last coefficient by Newton's method, with Wald's interval. None if it does not settle."""

    def loss(point: Floats) -> float:
        return float(np.logaddexp(0, np.where(positive, -1, 1) * (design @ point + offset)).sum())

    point = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        fitted = np.exp(-np.logaddexp(0, -(design @ point + offset)))
        covariance = np.linalg.pinv((design.T * (fitted * (1 - fitted))) @ design)
        step, before = covariance @ (design.T @ (positive - fitted)), loss(point)
        while loss(point + step) > before:
            step /= 2
        point = point + step
        if np.abs(step).max() < 1e-7:
            value, half = float(point[-1]), Z * float(np.sqrt(covariance[-1, -1] / independence))
            return Coefficient(value, value - half, value + half)
    return None
