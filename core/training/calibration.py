"""Evidence weights that make held-out probabilities believable at every length of interview."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.interview.replay import replay
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import Mixture, softmax
from core.model import Model
from core.progress import Progress
from core.support.arrays import UNANSWERED, Floats, Ints
from core.training.descent import descend

_LONGEST_PREFIX = 20
_WHOLE_ROW_SHARE = 0.25
_STEPS = 20
_LEAST_PROBABILITY = 1e-4
"""Keeps a wrong label, or a diagnosis that the fold never saw, from dominating the loss."""
_ROWS_AT_ONCE = 256

# The parameters, in order: log onset, power, log class scale, class power, log of a factor on every λ;
# then log λ of each question; then each diagnosis's offset.
_SHARED = 5
_RIDGES = (3.0, 5.0, 3.0)
_CURVATURES = (300.0, 15.0, 30.0)
_FIRST_ONSET, _FIRST_POWER = 4.5, 0.3


@dataclass(frozen=True, eq=False)
class Prefixes:
    """Held-out cases, whole and cut short after the first few questions of their interviews."""

    codes: Ints
    labels: Ints
    importance: Floats
    """Sums to 2 for each case: its whole row and its prefixes count as about two observations."""
    places: Ints
    """In the table."""

    def without(self, places: Ints) -> "Prefixes":
        kept = ~np.isin(self.places, places)
        return Prefixes(self.codes[kept], self.labels[kept], self.importance[kept], self.places[kept])


@dataclass(frozen=True, eq=False)
class FittedEvidence:
    evidence: EvidenceWeights
    loss: float
    """Held-out log loss of a row, with the ridge penalty that stands in for fitting the weights on the same rows."""
    point: Floats | None = None
    """The fitted parameters, from which a fit for similar mixtures can start."""

    @property
    def shared_part(self) -> Floats | None:
        """A start that owes nothing to any one question or diagnosis."""
        return None if self.point is None else self.point * (np.arange(len(self.point)) < _SHARED)


def first_guess(questions: int) -> EvidenceWeights:
    return EvidenceWeights(np.ones(questions), _FIRST_ONSET, _FIRST_POWER)


def interview_prefixes(
    model: Model, table: PastCases, places: Ints, each: int, rng: np.random.Generator, progress: Progress
) -> Prefixes:
    """`each` prefixes of the cases at `places`, of lengths spread from 1 to 20 and mostly short."""
    cases = table.take(places)
    codes, steps = cases.codes(model.questionnaire), min(_LONGEST_PREFIX, len(model.questions))
    step_of = replay(model, cases, steps, progress=progress).step_of
    lengths = np.ceil(steps * ((np.arange(each)[:, None] + rng.random((each, len(cases)))) / each) ** 1.5)
    prefixes = [np.where(step_of < length[:, None], codes, UNANSWERED) for length in lengths]
    importance = 2 * np.repeat([_WHOLE_ROW_SHARE, *[(1 - _WHOLE_ROW_SHARE) / each] * each], len(cases))
    return Prefixes(
        np.concatenate([codes, *prefixes]), np.tile(cases.labels, each + 1), importance, np.tile(places, each + 1)
    )


def calibrate(
    folds: list[tuple[Mixture, Prefixes]], progress: Progress, fit: bool, start: Floats | None, steps: int = _STEPS
) -> FittedEvidence:
    """Minimise the log loss of each fold's held-out prefixes under its mixture. Without `fit`, score Bayes' rule."""
    done = 0
    objective = Objective(folds, lambda: progress.report(done / steps))
    if not fit:
        exact = EvidenceWeights.exact(objective.questions)
        return FittedEvidence(exact, objective.loss_and_gradient(exact)[0] / objective.rows)
    curvature = objective.ridge + np.repeat(_CURVATURES, objective.lengths)
    start = np.zeros(len(curvature)) if start is None else start
    for done, (point, loss) in enumerate(descend(objective, start, curvature, steps)):
        best = FittedEvidence(objective.evidence(point), loss / objective.rows, point)
        progress.report(done / steps, best.loss)
    return best


class Objective:
    def __init__(self, folds: list[tuple[Mixture, Prefixes]], still_working: Callable[[], None]) -> None:
        self._folds = [_Fold(*fold, still_working) for fold in folds]
        self.rows = float(sum(prefixes.importance.sum() for _, prefixes in folds))
        self.questions = len(folds[0][0].layout.widths)
        self.lengths = [_SHARED, self.questions, len(folds[0][0].sizes)]
        self.ridge = np.repeat(_RIDGES, self.lengths)

    def evidence(self, point: Floats) -> EvidenceWeights:
        shared, log_question, offsets = np.split(point, np.cumsum(self.lengths)[:-1])
        onset, class_scale = _FIRST_ONSET * float(np.exp(shared[0])), float(np.exp(shared[2]))
        power, class_power = _FIRST_POWER + float(shared[1]), float(shared[3])
        return EvidenceWeights(np.exp(log_question + shared[4]), onset, power, class_scale, class_power, offsets)

    def loss_and_gradient(self, evidence: EvidenceWeights) -> tuple[float, Floats]:
        losses, gradients = zip(*(fold.loss_and_gradient(evidence) for fold in self._folds), strict=True)
        return sum(losses), np.sum(gradients, axis=0)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        loss, gradient = self.loss_and_gradient(self.evidence(point))
        return loss + float(self.ridge @ point**2) / 2, gradient + self.ridge * point


class _Fold:
    def __init__(self, mixture: Mixture, prefixes: Prefixes, still_working: Callable[[], None]) -> None:
        self._mixture, self._prefixes, self._still_working = mixture, prefixes, still_working
        self._answered = (prefixes.codes >= 0).sum(axis=1)
        # Measured from the mean component, which changes no posterior and keeps float32 sums small.
        self._log_theta = mixture.log_theta - np.log(mixture.weights @ mixture.theta).astype(np.float32)[:, None]
        self._batches = []
        # Short prefixes together, since between them they touch few columns.
        by_length = np.argsort(self._answered, kind="stable")
        for rows in np.array_split(by_length, -(-len(by_length) // _ROWS_AT_ONCE)):
            matches = mixture.layout.matches(prefixes.codes[rows])
            columns = np.flatnonzero(matches.any(axis=0))
            self._batches.append((rows, columns, matches[:, columns].astype(np.float32)))

    def loss_and_gradient(self, evidence: EvidenceWeights) -> tuple[float, Floats]:
        layout = self._mixture.layout
        of_column = evidence.question[layout.question_of].astype(np.float32)
        loss, by_shared = 0.0, np.zeros(_SHARED - 1)
        by_column, by_offset = np.zeros(layout.columns), np.zeros(len(self._mixture.sizes))
        for rows, columns, hot in self._batches:
            self._still_working()
            answered, importance = self._answered[rows], self._prefixes.importance[rows]
            truths = np.arange(len(hot)), self._prefixes.labels[rows]
            log_theta, weighted = self._log_theta[columns], hot * of_column[columns]
            belief = evidence.believe(self._mixture, weighted @ log_theta, answered)
            by_odds = softmax(belief.log_odds)
            right = by_odds[truths]
            loss -= float(importance @ np.log(right + _LEAST_PROBABILITY))

            by_odds[truths] -= 1
            by_odds *= (importance * right / (right + _LEAST_PROBABILITY))[:, None]
            of_answer, of_class = evidence.discounts(answered)
            by_answer = (belief.spread(by_odds * of_class * of_answer) @ log_theta.T) * weighted
            by_column[columns] += by_answer.sum(axis=0)
            by_offset += (answered / (answered + 1)) @ by_odds
            by_log_answer = by_answer.sum(axis=1)
            by_log_class = (by_odds * of_class * belief.log_likelihoods).sum(axis=1)
            log_base, saturation = np.log1p(answered / evidence.onset), answered / (answered + evidence.onset)
            by_shared += [
                (evidence.power * by_log_answer + evidence.class_power * by_log_class) @ saturation,
                -by_log_answer @ log_base,
                by_log_class.sum(),
                -by_log_class @ log_base,
            ]
        return loss, np.concatenate([by_shared, [by_column.sum()], layout.sum_answers(by_column), by_offset])
