"""Recalibrating a model for a new site: one temperature, and an offset for each diagnosis. See docs/method.md."""

from dataclasses import dataclass, replace

import numpy as np

from core.cases import PastCases
from core.mixture.parameters import softmax
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import Floats, Ints
from core.training.descent import descend
from core.training.folds import stratified_folds, training_places, units

_FOLDS, _STEPS = 10, 60
_OFFSET_SPREAD = 1.0
"""Before any local case is seen, a diagnosis is expected to be about e times as common, or as rare, at most."""
_TEMPERATURE_SPREAD = 0.5
"""Of the temperature's logarithm."""
_TRAINING_MIX_CASES = 20
"""In the local mix, the training mix counts as this many cases."""


@dataclass(frozen=True, eq=False)
class Recalibration:
    model: Model
    """Fitted on all the local cases, whether or not that helps."""
    before: Floats
    """(cases, diagnoses) probabilities by the model as it was."""
    after: Floats
    """The same, each by a recalibration that never saw that patient."""
    helps: bool
    """The log loss falls by more than its standard error."""


@dataclass(frozen=True, eq=False)
class _Odds:
    """Log odds in the parts that recalibration treats differently."""

    priors: Floats
    """(diagnoses,) all that is known of a case without answers."""
    scaled: Floats
    """(cases, diagnoses) what the temperature acts on."""
    said: Floats
    """(cases, 1) n / (n + 1) for n answers: how much of an offset applies."""

    def take(self, places: Ints) -> "_Odds":
        return replace(self, scaled=self.scaled[places], said=self.said[places])

    def log_odds(self, point: Floats) -> Floats:
        """`point` is the log of the inverse temperature, and then the offsets."""
        log_odds: Floats = (
            (1 - self.said) * np.log(self.priors) + np.exp(point[0]) * self.scaled + self.said * point[1:]
        )
        return log_odds

    def probabilities(self, point: Floats) -> Floats:
        return softmax(self.log_odds(point))

    def with_mix_of(self, labels: Ints) -> "_Odds":
        counts = np.bincount(labels, minlength=len(self.priors)) + _TRAINING_MIX_CASES * self.priors
        return replace(self, priors=counts / counts.sum())


def recalibrate(model: Model, cases: PastCases, seed: int = 0, progress: Progress = SILENT) -> Recalibration:
    """Every case must have one of the model's diagnoses."""
    odds, labels = _odds(model, cases.codes(model.questionnaire), progress.part(0, 0.3)), cases.labels
    before = odds.probabilities(np.zeros(1 + len(model.diagnoses)))
    after = np.empty_like(before)
    folds = stratified_folds(cases, np.arange(len(cases)), _FOLDS, np.random.default_rng(seed))
    for number, held_out in enumerate(folds):
        others = training_places(cases, held_out)
        local = odds.with_mix_of(labels[others])
        point = _fit(local.take(others), labels[others], progress.part(0.3, 0.9).fold(number, len(folds)))
        after[held_out] = local.take(held_out).probabilities(point)
    _, patients = np.unique(units(cases), return_inverse=True)
    gains = np.bincount(patients, log_losses(before, labels) - log_losses(after, labels))
    helps = bool(gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)))
    local = odds.with_mix_of(labels)
    return Recalibration(_with(model, local.priors, _fit(local, labels, progress.part(0.9, 1))), before, after, helps)


def log_losses(probabilities: Floats, labels: Ints) -> Floats:
    """(cases,)"""
    return -np.log(np.maximum(probabilities[np.arange(len(labels)), labels], 1e-12))


def _odds(model: Model, codes: Ints, progress: Progress) -> _Odds:
    answered, size = (codes >= 0).sum(axis=1), model.batch_size
    log_odds = np.empty((len(codes), len(model.diagnoses)))
    for start in range(0, len(codes), size):
        progress.report(start / len(codes))
        batch = slice(start, start + size)
        log_odds[batch] = model.posterior_of(codes[batch]).log_odds
    said = (answered / (answered + 1))[:, None]
    scaled = log_odds - (1 - said) * np.log(model.mixture.priors)
    return _Odds(model.mixture.priors, scaled - scaled.max(axis=1, keepdims=True), said)


def _fit(odds: _Odds, labels: Ints, progress: Progress) -> Floats:
    """The most probable point, under normal priors about the model as it is."""
    rows = np.arange(len(labels))
    precision = np.array([_TEMPERATURE_SPREAD, *[_OFFSET_SPREAD] * odds.scaled.shape[1]]) ** -2

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        progress.report(0)
        log_odds = odds.log_odds(point)
        loss = (np.logaddexp.reduce(log_odds, axis=1) - log_odds[rows, labels]).sum()
        errors = softmax(log_odds)
        errors[rows, labels] -= 1
        gradient = np.append(np.exp(point[0]) * (errors * odds.scaled).sum(), (errors * odds.said).sum(axis=0))
        return float(loss + precision @ point**2 / 2), gradient + precision * point

    start = np.zeros(len(precision))
    shares = odds.probabilities(start)
    curvature = precision + np.append(len(labels) / 2, (shares * (1 - shares)).sum(axis=0))
    return list(descend(loss_and_gradient, start, curvature, _STEPS))[-1][0]


def _with(model: Model, priors: Floats, point: Floats) -> Model:
    """The same arithmetic in the model's own parameters, so that every output follows it.

    The local mix goes into the priors, and not the offsets, so that a prevalence typed later takes its place.
    """
    scale, evidence, mixture = float(np.exp(point[0])), model.evidence, model.mixture
    offsets = scale * (evidence.offsets + np.log(mixture.priors)) + point[1:] - np.log(priors)
    evidence = replace(evidence, class_scale=scale * evidence.class_scale, offsets=offsets - offsets.mean())
    weights = mixture.weights * (priors / mixture.priors)[mixture.class_of]
    return replace(model, evidence=evidence, mixture=replace(mixture, weights=weights))
