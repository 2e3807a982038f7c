"""Validating a way of training, and checking a finished model on a new table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.cases import PastCases
from core.errors import InputError
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.support.arrays import Ints
from core.training.fit import fit, learn, tuning_for
from core.training.folds import training_places
from core.training.settings import DEFAULT_TRAINING, TrainingSettings
from core.training.threads import side_by_side, threads_for
from core.training.tuning import Tuning
from core.validation import measures
from core.validation.conclusion import conclude
from core.validation.profile import profile_of
from core.validation.result import Validation
from core.validation.schemes import DEFAULT_SCHEME, TEST_TABLE, Scheme, make_folds, scorable
from core.validation.sites import site_fits, with_unseen_sites
from core.validation.trial import MOST_STEPS, Sample, Trial, join, try_model

MOST_SCORED = 50_000
MOST_REPLAYED = 3_000
MOST_PROBED = 400
_LEFT_OUT_OF_ONE_MODEL = 8
_MOST_PROBABILITIES = 1 << 24
_UNSEEN_WEIGHT = 1e-20


def validate(
    cases: PastCases,
    settings: TrainingSettings = DEFAULT_TRAINING,
    scheme: Scheme = DEFAULT_SCHEME,
    progress: Progress = SILENT,
    tuning: Tuning | None = None,
) -> Validation:
    """Train on part of the cases and interview the rest, in turn. `tuning` is that of all the cases, if it is known.

    Each fold learns its own cut points and components. Its evidence weights come from the whole table's inner folds,
    less its own cases, which saves an inner cross-validation for each. A held-out site has no say in anything.
    """
    if not cases.diagnoses:
        raise InputError("Validation needs each case's diagnosis. Name the diagnosis column.")
    folds = make_folds(cases, scheme, settings.seed)
    samples = zip(folds.held_out, _samples(cases, folds.held_out, settings.seed), strict=True)
    tried = [(held_out, sample) for held_out, sample in samples if len(sample.scored)]
    split = len(tried) / (len(tried) + site_fits(cases, scheme))
    if tuning is None and scheme.kind != "site":
        tuning, progress = tuning_for(cases, settings, progress.part(0, 0.2)), progress.part(0.2, 1)

    def train(some: PastCases, part: Progress) -> Model:
        return _without_the_unseen(fit(some, settings, muted(part)))

    def try_fold(number: int, part: Progress) -> Trial:
        held_out, sample = tried[number]
        known = training_places(cases, held_out)
        training, rng = cases.take(known), np.random.default_rng([settings.seed, number])
        if tuning is None or scheme.kind == "site":
            model = train(training, part.part(0, 0.4))
        else:
            own = tuning.without(np.setdiff1d(np.arange(len(cases)), known), part.part(0, 0.2))
            model = _without_the_unseen(learn(training, own, settings, part.part(0.2, 0.4)))
        any_model[:] = [model]
        return try_model(model, cases, sample, training, rng, part.part(0.4, 1))

    def loss_so_far(trials: list[Trial]) -> float:
        losses.extend(measures.outcomes(trials[-1].posteriors, cases.labels[trials[-1].scored])[:, 1].tolist())
        return sum(losses) / len(losses)

    any_model: list[Model] = []
    losses: list[float] = []
    with threads_for(cases):
        trials = side_by_side(
            try_fold, range(len(tried)), cases, progress.part(0, split, Stage.VALIDATING), loss_so_far
        )
    found = conclude(join(trials), cases, any_model[0], folds.method, profile_of(cases).diagnoses)
    return with_unseen_sites(found, cases, train, progress.part(split, 1, Stage.VALIDATING))


def evaluate(
    model: Model, cases: PastCases, progress: Progress = SILENT, training: PastCases | None = None, brief: bool = False
) -> Validation:
    """The same measures on new cases that have the model's questions. The histogram baseline needs `training`.

    `brief` leaves out the baselines' interviews, the screens and the stress tests.
    """
    refuse_groups(model)
    if not (cases.labels >= 0).any():
        raise InputError("No row of the table has a diagnosis to check against. Name the diagnosis column.")
    cases = _in_model_order(cases, model)
    if not cases.counts[: len(model.diagnoses)].any():
        raise InputError(
            f"None of the table's diagnoses, such as \"{cases.diagnoses[-1]}\", is one of the model's, such as "
            f'"{model.diagnosis_names[0]}". Check the diagnosis column and its spelling.'
        )
    [sample] = _samples(cases, [np.flatnonzero(cases.labels >= 0)], model.training.seed)
    sample = sample._replace(probed=sample.probed[:0]) if brief else sample
    with threads_for(cases):
        rng, checking = np.random.default_rng(model.training.seed), progress.part(0, 1, Stage.CHECKING)
        trial = try_model(model, cases, sample, training, rng, checking, _LEFT_OUT_OF_ONE_MODEL, not brief)
    trained_on = tuple((diagnosis.name, diagnosis.cases) for diagnosis in model.diagnoses)
    found = conclude(trial, cases, model, TEST_TABLE, trained_on)
    summary = found.summary.stopping_at(model.validation.threshold) if model.validation else found.summary
    return replace(found, summary=summary)


def refuse_groups(model: Model) -> None:
    if model.training.grouped:
        raise InputError(
            "This model places cases in groups, so it has no diagnoses to check. Use it to predict instead."
        )


def muted(progress: Progress) -> Progress:
    """For a side training: the stage keeps its name, and that training's losses stay off the live curve."""
    listener = progress.listener
    if listener is None:
        return progress
    return replace(
        progress,
        listener=lambda update: listener(replace(update, stage=progress.stage, fold=progress.in_fold, loss=None)),
    )


def _without_the_unseen(model: Model) -> Model:
    """A fold keeps a place for a diagnosis that it has no case of, but may get no credit for naming it."""
    seen = np.array([diagnosis.cases > 0 for diagnosis in model.diagnoses])
    if seen.all():
        return model
    weights = np.where(seen[model.mixture.class_of], model.mixture.weights, _UNSEEN_WEIGHT)
    return replace(model, mixture=replace(model.mixture, weights=weights / weights.sum()))


def _in_model_order(cases: PastCases, model: Model) -> PastCases:
    present = [name for name, count in zip(cases.diagnoses, cases.counts, strict=True) if count]
    places = {name: place for place, name in enumerate(dict.fromkeys([*model.diagnosis_names, *present]))}
    moved = np.array([*(places.get(name, -1) for name in cases.diagnoses), -1])
    return replace(cases, diagnoses=tuple(places), labels=moved[cases.labels])


def _samples(cases: PastCases, held_out: Sequence[Ints], seed: int) -> list[Sample]:
    """Each fold's cases to score and to replay: all, or a random sample where time and memory call for one."""
    kept = scorable(cases)
    labelled = [places[kept[places]] for places in held_out]
    ends = np.cumsum([len(places) for places in labelled])
    lots = np.split(np.random.default_rng(seed).permutation(ends[-1]), ends[:-1])
    room = _MOST_PROBABILITIES // len(cases.diagnoses)
    replayed = min(MOST_REPLAYED, room // (MOST_STEPS + 1))
    most = min(MOST_SCORED, room), replayed, min(MOST_PROBED, replayed // 4)
    return [Sample(*(places[lot < size] for size in most)) for places, lot in zip(labelled, lots, strict=True)]
