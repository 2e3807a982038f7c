"""Several questions as one, whose answers are whole sets of results, so that their overlap is not counted twice."""

import math
from collections.abc import Sequence

import numpy as np

from core.mixture.layout import Layout
from core.mixture.parameters import Mixture, draw, softmax
from core.support.arrays import UNANSWERED, Floats, Ints

_LEAST_DRAWS, _DRAWS_PER_CLASS, _MOST_DRAWS = 256, 16, 1024


def joined(mixture: Mixture, questions: Sequence[int]) -> Mixture:
    """The same components, over that one question."""
    theta = _chances_of_results(mixture, np.array(questions)).astype(np.float32)
    return Mixture(Layout(np.array([theta.shape[1]])), mixture.sizes, mixture.weights, theta)


def _chances_of_results(mixture: Mixture, questions: Ints) -> Floats:
    """(components, sets of results): all of them if they are few, and otherwise an importance sample."""
    widths, classes = mixture.layout.widths[questions].tolist(), len(mixture.sizes)
    count = min(max(_LEAST_DRAWS, _DRAWS_PER_CLASS * classes), _MOST_DRAWS)
    codes = np.full((min(count, math.prod(widths)), len(mixture.layout.widths)), UNANSWERED, dtype=np.int16)
    if len(codes) == math.prod(widths):
        codes[:, questions] = np.column_stack(np.unravel_index(np.arange(len(codes)), widths))
        return softmax(mixture.log_products(codes).T)
    # Every class is drawn equally often, since an interview may come to favour any of them.
    log_drawn, rng = mixture.log_shares - np.log(classes), np.random.default_rng(0)
    components = np.searchsorted(np.exp(log_drawn).cumsum()[:-1], (np.arange(count) + 0.5) / count)
    for question in questions:
        codes[:, question] = draw(mixture.theta_of(question)[components], rng)
    log_chances = mixture.log_products(codes)
    return softmax(log_chances.T - np.logaddexp.reduce(log_chances + log_drawn, axis=1))
