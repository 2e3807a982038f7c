"""Pulling each class towards all cases, by as much as the data ask for."""

from collections.abc import Callable

import numpy as np

from core.mixture.layout import Layout
from core.mixture.parameters import softmax
from core.support.arrays import Floats, Ints

_LOG_STRENGTHS = np.log(2) * np.arange(-3, 10, 1.5)
"""Pseudo-counts on offer: 1/8 to 512."""
_SPREAD = 1.5
"""How far, in log strength, a question is expected to lie from the table's, and a class from its question's."""
_CAUTION = 5 / 3
"""The strengths that best describe the answers shrink a little less than those that best tell classes apart."""
_QUESTIONS_AT_ONCE = 256
_CLASS_LENDS_ONE_IN = 20
_COMPONENT_LENDS = 0.1


def shrink_classes(counts: Floats, overall: Floats, layout: Layout, report: Callable[[float], None]) -> Floats:
    """(columns, classes) counts → probabilities, by empirical Bayes towards `overall` (columns, 1).

    A question on which the classes differ only by chance is pulled in hard, and a telling one hardly at all.
    """
    strengths = np.exp(_LOG_STRENGTHS)
    answered = layout.sum_answer_rows(counts)
    evidence = np.empty((*answered.shape, len(strengths)), dtype=np.float32)
    for place, strength in enumerate(strengths):
        report(place / len(strengths))
        evidence[:, :, place] = _log_evidence(counts, answered, overall, strength, layout)
    of_table = _LOG_STRENGTHS[evidence.sum(axis=(0, 1), dtype=float).argmax()]
    of_question = softmax(evidence.sum(axis=1, dtype=float) + _log_prior(of_table)) @ _LOG_STRENGTHS
    own = np.empty_like(answered)
    for start in range(0, len(own), _QUESTIONS_AT_ONCE):
        report(1)
        some = slice(start, start + _QUESTIONS_AT_ONCE)
        chances = softmax(evidence[some] + _log_prior(of_question[some, None, None]))
        own[some] = (chances / (answered[some, :, None] + _CAUTION * strengths)).sum(axis=2)
    theta = counts * own[layout.question_of] + overall * (1 - own * answered)[layout.question_of]
    return layout.normalise_rows(theta.astype(np.float32))


def blur_classes(counts: Floats, layout: Layout) -> Floats:
    """Let each ordered answer lend a little to its neighbours: 39 and 41 are alike, whichever side of a cut.

    None lends more than one case, so a boundary that many cases show to be sharp stays sharp.
    """
    lower, lent = layout.lower_neighbours, counts / (counts + _CLASS_LENDS_ONE_IN)
    return _moved(counts, lower, lent[lower] - lent[lower + 1])


def blur_components(counts: Floats, centre: Floats, layout: Layout) -> Floats:
    """The same within a class whose probabilities are `centre` (columns, 1), which the lending leaves alone."""
    lower = layout.lower_neighbours
    rise = centre[lower + 1] / centre[lower]
    flow = counts[lower] * np.minimum(rise, 1) - counts[lower + 1] * np.minimum(1 / rise, 1)
    return _moved(counts, lower, _COMPONENT_LENDS * flow)


def _moved(counts: Floats, lower: Ints, upwards: Floats) -> Floats:
    moved = counts.copy()
    moved[lower] -= upwards
    moved[lower + 1] += upwards
    return moved


def _log_prior(centre: Floats) -> Floats:
    log_prior: Floats = -0.5 * ((_LOG_STRENGTHS - centre) / _SPREAD) ** 2
    return log_prior


def _log_evidence(counts: Floats, answered: Floats, overall: Floats, strength: float, layout: Layout) -> Floats:
    """(questions, classes): the Dirichlet-multinomial likelihood of the counts."""
    pseudo_counts = strength * overall.astype(float)
    answers = layout.sum_answer_rows(log_gamma(counts + pseudo_counts) - log_gamma(pseudo_counts))
    return answers - log_gamma(answered + strength) + log_gamma(np.array(strength))


def log_gamma(x: Floats) -> Floats:
    """Stirling's series three steps up, good to 0.001. numpy has none, and scipy would double the installer."""
    z = x + 3
    stirling: Floats = (z - 0.5) * np.log(z) - z + 0.5 * np.log(2 * np.pi) + 1 / (12 * z)
    return stirling - np.log(x * (x + 1) * (x + 2))
