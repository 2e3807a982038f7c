"""The kinds of case within each diagnosis, told by their answers."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import Floats
from core.training.fit import fit
from core.training.folds import stratified_folds, training_places
from core.training.settings import TrainingSettings

_MOST_SUBTYPES = 3
_MOST_ANSWERS = 4
_MOST_CASES = 20_000
_FOLDS = 3
_CLEAR_GAIN = 0.02
"""Nats a case."""
_LEAST_DIFFERENCE = 0.1


@dataclass(frozen=True)
class TellingAnswer:
    question: str
    answer: str
    share: float
    """Of the subtype's cases that give this answer."""
    elsewhere: float
    """The same among the diagnosis's other subtypes or, where it has none, among the other diagnoses."""
    question_id: str
    code: int


@dataclass(frozen=True)
class Subtype:
    diagnosis: str
    share: float
    """Of the diagnosis's cases."""
    answers: tuple[TellingAnswer, ...]


def find_subtypes(cases: PastCases, seed: int = 0, progress: Progress = SILENT) -> tuple[Subtype, ...]:
    """From small models of their own, since the real one pools many runs whose components overlap.

    A diagnosis is split only as far as that clearly explains its held-out cases better.
    """
    rng = np.random.default_rng(seed)
    cases = cases.take(rng.permutation(np.flatnonzero(cases.labels >= 0))[:_MOST_CASES])
    fold = stratified_folds(cases, np.arange(len(cases)), _FOLDS, rng)[0]
    known, held_out = cases.take(training_places(cases, fold)), cases.take(fold)

    def learn(some: PastCases, size: int, stage: int) -> Model:
        part = progress.step(stage, 2).step(size - 1, _MOST_SUBTYPES)
        return fit(some, TrainingSettings(seed, size, runs=1, calibrate=False), part)

    sizes = np.ones(len(cases.diagnoses), dtype=int)
    if len(known):
        fits = [_log_likelihoods(learn(known, size, 0), held_out) for size in range(1, _MOST_SUBTYPES + 1)]
        for place, by_size in enumerate(zip(*fits, strict=True)):
            for size in range(2, _MOST_SUBTYPES + 1):
                gains = by_size[size - 1] - by_size[sizes[place] - 1]
                if len(gains) > 2 and gains.mean() > _CLEAR_GAIN + 2 * gains.std() / np.sqrt(len(gains)):
                    sizes[place] = size
    places = {name: place for place, name in enumerate(cases.diagnoses)}
    found = [
        subtype
        for size in np.unique(sizes).tolist()
        for subtype in subtypes_of(learn(cases, size, 1))
        if sizes[places[subtype.diagnosis]] == size
    ]
    return tuple(sorted(found, key=lambda subtype: places[subtype.diagnosis]))


def subtypes_of(model: Model) -> tuple[Subtype, ...]:
    """By diagnosis, and the largest first within each."""
    mixture, layout = model.mixture, model.mixture.layout
    masses = mixture.theta * mixture.weights[:, None]
    class_masses = np.add.reduceat(masses, mixture.class_starts)
    everything, subtypes = class_masses.sum(axis=0), []
    for component in np.lexsort((-mixture.weights, mixture.class_of)):
        place, theta = mixture.class_of[component], mixture.theta[component]
        around = class_masses[place] if mixture.sizes[place] > 1 else everything
        elsewhere = layout.normalise(np.maximum(around - masses[component], 0) + 1e-12 * theta + 1e-30)
        difference = theta - elsewhere
        columns = np.argsort(-difference, kind="stable")
        columns = columns[np.sort(np.unique(layout.question_of[columns], return_index=True)[1])][:_MOST_ANSWERS]
        answers = []
        for column in columns[difference[columns] >= _LEAST_DIFFERENCE]:
            question = model.questions[layout.question_of[column]]
            label = question.labels[layout.code_of[column]]
            answers.append(
                TellingAnswer(
                    question.wording,
                    label,
                    float(theta[column]),
                    float(elsewhere[column]),
                    question.id,
                    int(layout.code_of[column]),
                )
            )
        share = float(mixture.weights[component] / mixture.priors[place])
        subtypes.append(Subtype(model.diagnosis_names[place], share, tuple(answers)))
    return tuple(subtypes)


def _log_likelihoods(model: Model, cases: PastCases) -> list[Floats]:
    """For each diagnosis, of each of its cases."""
    found = model.mixture.log_likelihoods(cases.codes(model.questionnaire))
    return [found[cases.labels == place, place] for place in range(len(model.diagnoses))]
