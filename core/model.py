"""A trained model, and the one path from coded answers to probabilities."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from core.errors import AnswerError
from core.facts import Diagnosis, Facts, TrainingRecord
from core.languages import language_among, languages_of, translated_diagnoses, translated_questions
from core.mixture.evidence import EvidenceWeights
from core.mixture.look_alikes import with_look_alikes
from core.mixture.parameters import Mixture
from core.mixture.posterior import Posterior
from core.progress import SILENT, Progress
from core.question import Question
from core.questionnaire import Questionnaire
from core.summary import Summary
from core.support.arrays import Floats, Ints

if TYPE_CHECKING:
    from core.consultation.interview import AdvisedInterview

_CAUTION = 0.3
"""The prior of "something else". It is a level of caution, and no prevalence."""
_CAUTION_IF_COMPLETE = 0.003
"""Too low to cost a question, and enough to notice answers that make no sense."""
_BATCH_CELLS, _LEAST_BATCH, _MOST_BATCH = 1 << 19, 128, 2048

_Built = TypeVar("_Built")


@dataclass(frozen=True, eq=False)
class Model:
    questionnaire: Questionnaire
    diagnoses: tuple[Diagnosis, ...]
    mixture: Mixture
    evidence: EvidenceWeights
    training: TrainingRecord = field(default_factory=TrainingRecord)
    facts: Facts = field(default_factory=Facts)
    validation: Summary | None = None
    original: Model | None = field(default=None, repr=False)
    """The model as it is stored, if this is a translation."""

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.questionnaire.questions

    @cached_property
    def diagnosis_names(self) -> tuple[str, ...]:
        return tuple(diagnosis.name for diagnosis in self.diagnoses)

    def diagnosis_place(self, name: str) -> int:
        if name in self.diagnosis_names:
            return self.diagnosis_names.index(name)
        if self.original:
            return self.original.diagnosis_place(name)
        raise AnswerError(f'The model has no diagnosis "{name}". Choose one from its list.')

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """Codes, the default first."""
        return self.original.languages if self.original else languages_of(self.questions, self.diagnoses)

    @property
    def language(self) -> str:
        return self.questions[0].language or self.languages[0]

    def in_language(self, code: str) -> Model:
        stored = self.original or self
        code = language_among(stored.languages, code)
        if code == stored.languages[0]:
            return stored
        questionnaire = stored.questionnaire.reworded(translated_questions(stored.questions, code))
        diagnoses = translated_diagnoses(stored.diagnoses, code)
        return replace(stored, questionnaire=questionnaire, diagnoses=diagnoses, original=stored)

    def interview(self, answers: Mapping[str, object] | None = None) -> AdvisedInterview:
        from core.consultation.interview import AdvisedInterview  # a layer above, named for the caller's convenience

        return AdvisedInterview(self).answer_all({} if answers is None else dict(answers))

    @cached_property
    def open_mixture(self) -> Mixture:
        """With "something else" as its first class. All inference runs on this one."""
        return self.original.open_mixture if self.original else with_look_alikes(self.mixture)

    def log_evidence(self, codes: Ints) -> Floats:
        """(cases, questions) → (cases, open components): the weighted log-likelihood of each case's answers."""
        return self.open_mixture.log_products(codes, self.evidence.question)

    def evidence_of(self, places: Ints, codes: Ints) -> Floats:
        """(answers, open components) float32: what each answer adds to the log evidence."""
        return self.open_mixture.log_factors(places, codes) * self.evidence.question[places].astype(np.float32)[:, None]

    def infer(self, log_evidence: Floats, answered: Ints, priors: Floats | None = None) -> Posterior:
        """From the evidence and the number of answers. `priors` replace the training mix."""
        known = self.mixture.priors if priors is None else priors / priors.sum()
        caution = _CAUTION if self.training.calibrated and not self.training.complete else _CAUTION_IF_COMPLETE
        open_priors = np.append(caution / (1 - caution), known)
        return Posterior(self._open_evidence.believe(self.open_mixture, log_evidence, answered, open_priors), known)

    def posterior_of(self, codes: Ints, priors: Floats | None = None) -> Posterior:
        return self.infer(self.log_evidence(codes), (codes >= 0).sum(axis=1), priors)

    @property
    def batch_size(self) -> int:
        """As many cases as fit the processor's cache."""
        return min(max(_LEAST_BATCH, _BATCH_CELLS // max(self.open_mixture.theta.shape)), _MOST_BATCH)

    def posteriors(self, codes: Ints, priors: Floats | None = None, progress: Progress = SILENT) -> Floats:
        """(cases, questions) → (cases, diagnoses), in batches of bounded memory."""
        result = np.empty((len(codes), len(self.diagnoses)))
        size = self.batch_size
        for start in range(0, len(codes), size):
            progress.report(start / len(codes))
            result[start : start + size] = self.posterior_of(codes[start : start + size], priors).probabilities
        return result

    @cached_property
    def _open_evidence(self) -> EvidenceWeights:
        offsets = np.broadcast_to(self.evidence.offsets, len(self.diagnoses))
        return replace(self.evidence, offsets=np.append(self.mixture.priors @ offsets, offsets))


def once_per_model(build: Callable[[Model], _Built]) -> Callable[[Model], _Built]:
    """What is built lasts as long as its model, and serves the model's translations too."""
    built: WeakKeyDictionary[Model, _Built] = WeakKeyDictionary()

    def remembered(model: Model) -> _Built:
        model = model.original or model
        if model not in built:
            built[model] = build(model)
        return built[model]

    return remembered
