"""Models of any size from one set of cases, with everything learned from those cases alone."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from core.cases import PastCases
from core.facts import Diagnosis, TrainingRecord
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import draw
from core.model import Model
from core.progress import Progress
from core.support.arrays import Ints
from core.training.coded import CodedCases
from core.training.components import ComponentLearner
from core.training.cut_points import with_cut_points
from core.training.folds import units
from core.training.sizes import Size

SLIPS = 0.02
"""The share of answers taken to be misheard or mistyped."""
_GUESSING_ROUNDS = 3


class Learner:
    def __init__(self, cases: PastCases, calibrated: bool, rng: np.random.Generator, progress: Progress) -> None:
        self._slips, self._record = SLIPS * calibrated, TrainingRecord(calibrated=calibrated, complete=cases.complete)
        self._questionnaire = with_cut_points(cases, progress.part(0, 0.6))
        self._codes = cases.codes(self._questionnaire, progress.part(0.6, 0.8))
        self._labels, self._patients, self._rng = cases.labels, units(cases), rng
        self._diagnoses = tuple(
            Diagnosis(name, count, spellings=spellings or ())
            for name, count, spellings in zip_longest(cases.diagnoses, cases.counts.tolist(), cases.spellings)
        )
        self._components = self._component_learner(cases.labels, progress.part(0.8, 1))

    def learn(self, size: Size, evidence: EvidenceWeights, progress: Progress) -> Model:
        """From the cases that have a diagnosis."""
        return Model(
            self._questionnaire,
            self._diagnoses,
            self._components.learn(size, progress).with_slips(self._slips),
            evidence,
            self._record,
        )

    def with_unlabelled(self, model: Model, size: Size, progress: Progress) -> Model:
        """Stochastic EM: each row without a diagnosis draws one from its posterior, and the mixture is learned anew."""
        labels, unlabelled = self._labels.copy(), np.flatnonzero(self._labels < 0)
        for done in range(_GUESSING_ROUNDS):
            part = progress.step(done, _GUESSING_ROUNDS)
            posteriors = model.posteriors(self._codes[unlabelled], progress=part.part(0, 0.3))
            labels[unlabelled] = draw(posteriors, self._rng)
            components = self._component_learner(labels, part.part(0.3, 0.4))
            model = replace(model, mixture=components.learn(size, part.part(0.4, 1)).with_slips(self._slips))
        return model

    def _component_learner(self, labels: Ints, progress: Progress) -> ComponentLearner:
        coded = CodedCases(self._codes, self._questionnaire.layout, labels, self._patients)
        return ComponentLearner(coded, len(self._diagnoses), self._rng, progress)
