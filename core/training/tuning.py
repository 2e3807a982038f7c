"""Choosing the size and the evidence weights on held-out cases."""

from dataclasses import dataclass, replace

import numpy as np

from core.cases import PastCases
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import Mixture
from core.model import Model
from core.progress import Progress, Stage
from core.support.arrays import Ints
from core.training.calibration import FittedEvidence, Prefixes, calibrate, first_guess, interview_prefixes
from core.training.folds import stratified_folds, training_places
from core.training.learner import Learner
from core.training.settings import TrainingSettings
from core.training.sizes import Size, sizes_to_try
from core.training.threads import side_by_side

_FOLDS = 4
_HELD_OUT_CASES = 2400
"""Enough to fit a weight for each question. A larger table needs fewer folds to supply them."""
_REPLAYED_CELLS, _LEAST_HELD_OUT = 80_000_000, 300
"""Replaying a case costs diagnoses × questions, so the largest forms hold out fewer."""
_MOST_PREFIXES = 4
_TRIAL_BUDGET = 0.25
"""A trial pools this share of the final model's runs."""
_FOLD_BUDGET, _FOLD_STEPS = 0.5, 7
_HANDICAP = 1.03
"""A smaller size must win clearly, since the richest loses most by a trial's fewer cases and runs."""


@dataclass(frozen=True, eq=False)
class Tuning:
    size: Size
    fitted: FittedEvidence
    use_unlabelled: bool = False
    trials: tuple[tuple[Mixture, Prefixes], ...] = ()
    """What the weights were fitted on."""

    def without(self, places: Ints, progress: Progress) -> "Tuning":
        """For a fold of validation: with the weights fitted again, as if these cases had never been held out.

        It pools fewer runs and stops sooner, which halves the time and can only make the fold's model a little worse.
        """
        trials = [(mixture, prefixes.without(places)) for mixture, prefixes in self.trials]
        trials = [(mixture, prefixes) for mixture, prefixes in trials if len(prefixes.labels)]
        if self.fitted.point is None or not trials:
            return self
        return replace(
            self,
            size=self.size.reduced(_FOLD_BUDGET),
            fitted=calibrate(trials, progress, True, self.fitted.shared_part, _FOLD_STEPS),
        )


@dataclass(frozen=True, eq=False)
class _Trial:
    """One fold's models, and the held-out interviews that judge them all."""

    learner: Learner
    models: dict[Size, Model]
    prefixes: Prefixes


def tune(cases: PastCases, settings: TrainingSettings, rng: np.random.Generator, progress: Progress) -> Tuning:
    sizes, some_unlabelled = sizes_to_try(settings), bool((cases.labels < 0).any())
    folds = stratified_folds(cases, np.flatnonzero(cases.labels >= 0), _FOLDS, rng)
    if len(folds) < 2 or not (settings.calibrate or some_unlabelled or len(sizes) > 1):
        return Tuning(sizes[0], FittedEvidence(EvidenceWeights.exact(len(cases.questionnaire)), np.inf))
    trials = _trials(cases, folds, sizes, settings.calibrate, rng, progress.part(0, 0.55, Stage.TRYING_SIZES))
    weighing = progress.part(0.55, 0.9 if some_unlabelled else 1, Stage.WEIGHING)
    choices: list[Tuning] = []
    for place, size in enumerate(reversed(sizes)):
        mixtures = [(trial.models[size].mixture, trial.prefixes) for trial in trials]
        part = weighing.part((place / len(sizes)) ** 2, ((place + 1) / len(sizes)) ** 2)
        start = choices[-1].fitted.point if choices else None
        choices.append(Tuning(size, calibrate(mixtures, part, settings.calibrate, start), trials=tuple(mixtures)))
    best = min(choices, key=lambda choice: choice.fitted.loss * (1 if choice.size == sizes[0] else _HANDICAP))
    if not some_unlabelled:
        return best
    return _try_unlabelled(best, trials, settings, progress.part(0.9, 1, Stage.TRYING_UNLABELLED))


def _trials(
    cases: PastCases,
    folds: list[Ints],
    sizes: list[Size],
    calibrated: bool,
    rng: np.random.Generator,
    progress: Progress,
) -> list[_Trial]:
    wanted = _REPLAYED_CELLS // (len(cases.diagnoses) * len(cases.questionnaire))
    wanted = min(max(wanted, _LEAST_HELD_OUT), _HELD_OUT_CASES)
    folds = folds[: -(-wanted // len(folds[0]))]
    each = int(np.clip(2 * _HELD_OUT_CASES // sum(min(len(fold), wanted) for fold in folds) - 1, 1, _MOST_PREFIXES))
    guess = (first_guess if calibrated else EvidenceWeights.exact)(len(cases.questionnaire))

    def trial(item: tuple[Ints, np.random.Generator], part: Progress) -> _Trial:
        fold, rng = item
        held_out = np.sort(rng.permutation(fold)[:wanted])
        learner = Learner(cases.take(training_places(cases, fold)), calibrated, rng, part.part(0, 0.15))
        models = {
            size: learner.learn(size.reduced(_TRIAL_BUDGET), guess, part.part(0.15, 0.6).step(place, len(sizes)))
            for place, size in enumerate(sizes)
        }
        return _Trial(
            learner, models, interview_prefixes(models[sizes[0]], cases, held_out, each, rng, part.part(0.6, 1))
        )

    return side_by_side(trial, list(zip(folds, rng.spawn(len(folds)), strict=True)), cases, progress)


def _try_unlabelled(best: Tuning, trials: list[_Trial], settings: TrainingSettings, progress: Progress) -> Tuning:
    mixtures = []
    for done, trial in enumerate(trials):
        model = replace(trial.models[best.size], evidence=best.fitted.evidence)
        part = progress.step(done, len(trials) + 1)
        mixtures.append(
            (trial.learner.with_unlabelled(model, best.size.reduced(_TRIAL_BUDGET), part).mixture, trial.prefixes)
        )
    fitted = calibrate(mixtures, progress.step(len(trials), len(trials) + 1), settings.calibrate, best.fitted.point)
    return Tuning(best.size, fitted, True, tuple(mixtures)) if fitted.loss < best.fitted.loss else best
