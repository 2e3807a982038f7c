"""Simpler methods that the model has to beat."""

from dataclasses import replace

import numpy as np

from core.interview.policy import policy_of
from core.interview.states import States
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import draw
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import UNANSWERED, Floats, Ints
from core.validation.measures import ranks

CASES_PER_CELL = 8
_IMAGINED_CASES = 64
_LEAST_IMAGINED_CASES = 16
_IMAGINED_CELLS = 1 << 22
_SETTLED = 0.995
"""A case this sure has too little left to learn to sway the order."""


def naive_bayes(model: Model) -> Model:
    """Each diagnosis's components merged into one: the same answer frequencies, taken as independent."""
    exact, training = EvidenceWeights.exact(len(model.questions)), replace(model.training, calibrated=False)
    return replace(model, mixture=model.mixture.collapsed(), evidence=exact, training=training, original=None)


def best_fixed_order(model: Model, steps: int, rng: np.random.Generator, progress: Progress = SILENT) -> Ints:
    """One order for everybody: each question tells the most on average, given those before it.

    Costs count as they do in an interview.
    The average is over cases drawn from the model, so no held-out case has a say.
    """
    model = replace(model, training=replace(model.training, calibrated=False))  # a paper form confirms nothing
    mixture, policy = model.mixture, policy_of(model)
    count = _IMAGINED_CELLS // (len(model.diagnoses) * mixture.layout.columns)
    count = min(max(count, _LEAST_IMAGINED_CASES), _IMAGINED_CASES)
    components = np.searchsorted(mixture.weights.cumsum()[:-1], (np.arange(count) + rng.random()) / count)
    values, unasked = np.full((count, len(model.questions)), np.nan), np.ones((count, len(model.questions)), dtype=bool)
    log_evidence, answered = np.zeros((count, len(model.open_mixture.weights)), np.float32), np.zeros(count, dtype=int)
    order, merits = [], np.zeros(len(model.questions))
    for step in range(steps):
        progress.report(step / steps)
        rules = model.questionnaire.applicability(count, lambda place: values[:, place], ~unasked)
        states = States.of(model, log_evidence, answered, unasked, rules)
        offered = states.offered
        if not offered.any():
            break
        unsettled = np.flatnonzero(states.posterior.probabilities.max(axis=1) < _SETTLED)
        if len(unsettled):
            bits = policy.own_bits(states.take(unsettled))
            # A form skips what does not apply at no cost, so a follow-up is judged where it applies.
            merits = (bits * offered[unsettled]).sum(axis=0) / np.maximum(offered.sum(axis=0), 1)
        place = int(policy.ranking(merits[None], None, unasked[:1], offered.max(axis=0)[None]).best[0])
        asked = offered[:, place]
        codes = draw(mixture.theta_of(place)[components], rng)
        values[asked, place] = model.questions[place].typical_values[codes[asked]]
        log_evidence[asked] += (
            model.evidence_of(np.full(count, place), codes)[asked] * model.questionnaire.evidence[place]
        )
        answered += asked & model.questionnaire.evidence[place]
        unasked[:, place] = False
        order.append(place)
    rest = np.argsort(-merits, kind="stable")
    return np.concatenate([np.array(order, dtype=int), rest[unasked[0, rest]]])


def histogram_ranks(known: Ints, known_labels: Ints, codes: Ints, labels: Ints, priors: Floats) -> Ints:
    """Bayes' rule as a ratio of joint histograms, over the first columns that leave 8 known cases a cell.

    Returns (cases, 1 + columns used) ranks. "Unknown" is one more answer, and an empty cell falls back on the priors.
    """
    known_cells, cells, size = np.zeros(len(known), dtype=np.int64), np.zeros(len(codes), dtype=np.int64), 1
    found = [ranks(np.broadcast_to(priors, (len(codes), 1, len(priors))), labels)]
    for known_column, column in zip(known.T, codes.T, strict=True):
        size *= len(np.unique(known_column))
        if size * CASES_PER_CELL > len(known):
            break
        base = int(max(known_column.max(), column.max(initial=0))) + 1 - UNANSWERED
        both = np.concatenate([known_cells * base + known_column, cells * base + column])
        known_cells, cells = np.split(np.unique(both, return_inverse=True)[1], [len(known)])
        wanted, cell_of = np.unique(cells, return_inverse=True)
        useful = np.isin(known_cells, wanted)
        counts = np.tile(priors, (len(wanted), 1))
        np.add.at(counts, (np.searchsorted(wanted, known_cells[useful]), known_labels[useful]), 1)
        found.append(ranks(counts[cell_of, None], labels))
    return np.hstack(found)
