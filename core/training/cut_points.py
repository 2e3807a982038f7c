"""Where to cut a number into bins."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.cases import FEW_PATIENTS, PastCases, Values
from core.progress import SILENT, Progress
from core.question import Scale
from core.questionnaire import Questionnaire
from core.support.arrays import Floats, Ints
from core.training.coded import ROUNDING, row_weights
from core.training.folds import units

_UNUSUAL = 0.005
_MOST_CANDIDATES = 512
_LEAST_SHARE = 0.01
"""Of a bin's uncertainty, that a second or later cut must remove. In a large table, even useless cuts beat chance."""
_ABOUT_AS_GOOD = 1.0
"""Nats, over all cases."""


class _Split(NamedTuple):
    gain: float
    cut: float
    edge: int
    first: int
    last: int


def with_cut_points(cases: PastCases, progress: Progress = SILENT) -> Questionnaire:
    questions, weights = [], row_weights(units(cases), cases.labels)
    for place, (question, column) in enumerate(zip(cases.questionnaire, cases.columns, strict=True)):
        progress.report(place / len(cases.columns))
        if question.scale:
            question = replace(question, scale=learn_scale(question.scale, column, cases.labels, weights))
        questions.append(question)
    return Questionnaire(tuple(questions))


def learn_scale(scale: Scale, column: Values, labels: Ints, weights: Floats | None = None) -> Scale:
    """The scale with its cut points and range filled in from these cases."""
    values, counts = _tally(column, labels, weights)
    if not len(values):
        return scale
    seen = _rounded_outwards(*_usual_range(values, counts.sum(axis=1)))
    if scale.method == "own":
        return replace(scale, seen=seen)
    if scale.method == "steps":
        low, high = scale.bounds or seen
        step = (high - low) / scale.bins
        cuts = [roundest(low + (n - 0.05) * step, low + (n + 0.05) * step) for n in range(1, scale.bins) if step > 0]
    elif scale.method == "labels" and counts[:, 1:].any():
        cuts = _entropy_cuts(values, counts[:, 1:], scale.bins) or _quantile_cuts(values, counts.sum(axis=1), 2)
    else:
        cuts = _quantile_cuts(values, counts.sum(axis=1), scale.bins)
    return replace(scale, cuts=tuple(sorted(set(cuts))), seen=seen)


def roundest(low: float, high: float) -> float:
    """The number in (low, high] that is shortest to write, nearest the middle."""
    if low < 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(largest, max(largest - 12, -300), -1):
        for step in (10.0**exponent, 10.0**exponent / 2):
            below = math.floor(middle / step)
            for multiple in sorted((below, below + 1), key=lambda n: abs(n * step - middle)):
                cut = round(multiple * step, 1 - exponent)
                if low < cut <= high:
                    return cut
    return high


def _tally(column: Values, labels: Ints, weights: Floats | None) -> tuple[Floats, Floats]:
    """The values that occur, rising, and (values, 1 + diagnoses) counts whose first column is the unlabelled."""
    classes = int(labels.max(initial=-1)) + 2
    values, rank = np.unique(column.distinct, return_inverse=True)
    counts = np.bincount((rank * classes)[column.index] + (labels + 1), weights, len(values) * classes)
    table = counts.reshape(len(values), classes)
    occurs = table.any(axis=1) & ~np.isnan(values)
    return values[occurs], table[occurs].astype(float)


def _usual_range(values: Floats, totals: Floats) -> tuple[float, float]:
    """Without the few patients at each end, whose values may be mistakes and are theirs alone."""
    few = min(max(FEW_PATIENTS, _UNUSUAL * totals.sum()), totals.sum() / 4) - ROUNDING
    return float(values[np.cumsum(totals) >= few][0]), float(values[np.cumsum(totals[::-1])[::-1] >= few][-1])


def _rounded_outwards(low: float, high: float) -> tuple[float, float]:
    digits = 1 - math.floor(math.log10(max(abs(low), abs(high), 1e-9)))
    step = 10.0**-digits
    return round(math.floor(low / step) * step, digits), round(math.ceil(high / step) * step, digits)


def _quantile_cuts(values: Floats, totals: Floats, bins: int) -> list[float]:
    """Each at a round number within a twentieth of a bin of its quantile."""
    below = np.cumsum(totals)[:-1]
    if not len(below):
        return []
    midways, steps = (below[:-1] + below[1:]) / 2, np.arange(1, bins)
    lows, highs = (np.searchsorted(midways, totals.sum() * (steps + slack) / bins) for slack in (-0.05, 0.05))
    return [
        roundest(low, high) for low, high in set(zip(values[lows].tolist(), values[highs + 1].tolist(), strict=True))
    ]


def _entropy_cuts(values: Floats, counts: Floats, bins: int) -> list[float]:
    """Split greedily where the diagnoses differ most, while a split tells more than chance would."""
    edges = np.arange(len(values) + 1)
    if len(values) > _MOST_CANDIDATES:
        marks = values[:: len(values) // _MOST_CANDIDATES + 1].tolist()
        edges = np.unique([0, *np.searchsorted(values, [roundest(*pair) for pair in pairwise(marks)]), len(values)])
    below = np.vstack([np.zeros(counts.shape[1]), np.cumsum(counts, axis=0)])[edges]

    def best_split(first: int, last: int) -> _Split:
        whole, left = below[last] - below[first], below[first + 1 : last] - below[first]
        gains = _entropy(whole) - _entropy(left) - _entropy(whole - left)
        gains[np.minimum(left.sum(axis=1), whole.sum() - left.sum(axis=1)) < FEW_PATIENTS - ROUNDING] = -np.inf
        chance = (np.count_nonzero(whole) - 1) / 2 + math.log(len(gains) + 1)
        worthwhile = _LEAST_SHARE * float(_entropy(whole)) * (last - first < len(edges) - 1)
        if gains.max(initial=-np.inf) <= max(chance, worthwhile):
            return _Split(0, 0, first, first, last)
        # Of the neighbouring splits that are about as good, take the one that a clinician would write.
        best, worse = gains.argmax(), np.flatnonzero(gains < gains.max() - _ABOUT_AS_GOOD)
        lowest, highest = worse[worse < best].max(initial=-1) + 1, worse[worse > best].min(initial=len(gains)) - 1
        cut = roundest(float(values[edges[first + 1 + lowest] - 1]), float(values[edges[first + 1 + highest]]))
        return _Split(gains[best] - chance, cut, int(np.searchsorted(edges, np.searchsorted(values, cut))), first, last)

    cuts: list[float] = []
    offers = [best_split(0, len(edges) - 1)]
    while len(cuts) < bins - 1 and max(offers).gain > 0:
        split = max(offers)
        offers.remove(split)
        cuts.append(split.cut)
        offers += [best_split(split.first, split.edge), best_split(split.edge, split.last)]
    return cuts


def _entropy(counts: Floats) -> Floats:
    """Entropy in nats times the number of cases, along the last axis."""
    totals = counts.sum(axis=-1)
    entropy: Floats = totals * np.log(np.maximum(totals, 1)) - (counts * np.log(np.maximum(counts, 1))).sum(axis=-1)
    return entropy
