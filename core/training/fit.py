"""Training, start to finish: choose the size and the evidence weights on held-out cases, then learn from all."""

from dataclasses import dataclass, replace

import numpy as np

from core.cases import FEW_PATIENTS, PastCases
from core.errors import TableError
from core.mixture.evidence import EvidenceWeights
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.training.calibration import FittedEvidence, Prefixes, calibrate, first_guess, interview_prefixes
from core.training.folds import stratified_folds, training_places
from core.training.groups import fit_groups
from core.training.learner import Learner
from core.training.settings import DEFAULT_TRAINING, TrainingSettings
from core.training.sizes import Size, sizes_to_try
from core.training.threads import threads_for

_FOLDS = 4
_HELD_OUT_CASES = 2400
"""Enough to fit a weight for each question. A larger table needs fewer folds to supply them."""
_REPLAYED_CELLS, _LEAST_HELD_OUT = 80_000_000, 300
"""Replaying a case costs diagnoses × questions, so the largest forms hold out fewer."""
_MOST_PREFIXES = 4
_TRIAL_BUDGET = 0.25
"""A trial pools this share of the final model's runs."""
_HANDICAP = 1.03
"""A smaller size must win clearly, since the richest loses most by a trial's fewer cases and runs."""


@dataclass(frozen=True, eq=False)
class _Choice:
    size: Size
    calibration: FittedEvidence
    use_unlabelled: bool = False


def fit(cases: PastCases, settings: TrainingSettings = DEFAULT_TRAINING, progress: Progress = SILENT) -> Model:
    """A model with the cases' questions and diagnoses, in their order. Without diagnoses, it finds groups."""
    if not len(cases.questionnaire):
        raise TableError("No column can serve as a question. Switch at least one on, or choose another table.")
    with threads_for(cases):
        return (_fit_diagnoses if cases.diagnoses else fit_groups)(cases, settings, progress)


def _fit_diagnoses(cases: PastCases, settings: TrainingSettings, progress: Progress) -> Model:
    rng = np.random.default_rng(settings.seed)
    choice = _choose(cases, settings, rng, progress.part(0, 0.8))
    last = progress.part(0.8, 1, Stage.LEARNING)
    learner = Learner(cases, settings.calibrate, rng, last.part(0, 0.2))
    model = learner.learn(choice.size, choice.calibration.evidence, last.part(0.2, 0.5 if choice.use_unlabelled else 1))
    if choice.use_unlabelled:
        model = learner.with_unlabelled(model, choice.size, last.part(0.5, 1))
    labelled = int(cases.counts.sum())
    record = replace(
        model.training,
        seed=settings.seed,
        cases=labelled,
        unlabelled=len(cases) - labelled,
        unlabelled_used=choice.use_unlabelled,
        other_columns=cases.other_columns,
        holds_patient_data=bool(((cases.patient_counts > 0) & (cases.patient_counts < FEW_PATIENTS)).any()),
    )
    progress.report(1)
    return replace(model, training=record)


def _choose(cases: PastCases, settings: TrainingSettings, rng: np.random.Generator, progress: Progress) -> _Choice:
    sizes, some_unlabelled = sizes_to_try(settings), bool((cases.labels < 0).any())
    folds = stratified_folds(cases, np.flatnonzero(cases.labels >= 0), _FOLDS, rng)
    if len(folds) < 2 or not (settings.calibrate or some_unlabelled or len(sizes) > 1):
        return _Choice(sizes[0], FittedEvidence(EvidenceWeights.exact(len(cases.questionnaire)), np.inf))
    wanted = _REPLAYED_CELLS // (len(cases.diagnoses) * len(cases.questionnaire))
    wanted = min(max(wanted, _LEAST_HELD_OUT), _HELD_OUT_CASES)
    folds = folds[: -(-wanted // len(folds[0]))]
    each = int(np.clip(2 * _HELD_OUT_CASES // sum(min(len(fold), wanted) for fold in folds) - 1, 1, _MOST_PREFIXES))
    trials = []
    for done, fold in enumerate(folds):
        part = progress.part(0, 0.55, Stage.TRYING_SIZES).step(done, len(folds))
        held_out = cases.take(np.sort(rng.permutation(fold)[:wanted]))
        learner = Learner(cases.take(training_places(cases, fold)), settings.calibrate, rng, part.part(0, 0.15))
        guess = (first_guess if settings.calibrate else EvidenceWeights.exact)(len(cases.questionnaire))
        models = {
            size: learner.learn(size.reduced(_TRIAL_BUDGET), guess, part.part(0.15, 0.6).step(place, len(sizes)))
            for place, size in enumerate(sizes)
        }
        trials.append(
            _Trial(learner, models, interview_prefixes(models[sizes[0]], held_out, each, rng, part.part(0.6, 1)))
        )

    weighing = progress.part(0.55, 0.9 if some_unlabelled else 1, Stage.WEIGHING)
    choices: list[_Choice] = []
    for place, size in enumerate(reversed(sizes)):
        mixtures = [(trial.models[size].mixture, trial.prefixes) for trial in trials]
        part = weighing.part((place / len(sizes)) ** 2, ((place + 1) / len(sizes)) ** 2)
        start = choices[-1].calibration.point if choices else None
        choices.append(_Choice(size, calibrate(mixtures, part, settings.calibrate, start)))
    best = min(choices, key=lambda choice: choice.calibration.loss * (1 if choice.size == sizes[0] else _HANDICAP))
    if not some_unlabelled:
        return best
    return _try_unlabelled(best, trials, settings, progress.part(0.9, 1, Stage.TRYING_UNLABELLED))


@dataclass(frozen=True, eq=False)
class _Trial:
    """One fold's models, and the held-out interviews that judge them all."""

    learner: Learner
    models: dict[Size, Model]
    prefixes: Prefixes


def _try_unlabelled(best: _Choice, trials: list[_Trial], settings: TrainingSettings, progress: Progress) -> _Choice:
    mixtures = []
    for done, trial in enumerate(trials):
        model = replace(trial.models[best.size], evidence=best.calibration.evidence)
        part = progress.step(done, len(trials) + 1)
        mixtures.append(
            (trial.learner.with_unlabelled(model, best.size.reduced(_TRIAL_BUDGET), part).mixture, trial.prefixes)
        )
    calibration = calibrate(
        mixtures, progress.step(len(trials), len(trials) + 1), settings.calibrate, best.calibration.point
    )
    return _Choice(best.size, calibration, use_unlabelled=True) if calibration.loss < best.calibration.loss else best
