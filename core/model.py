"""A trained model, and the one path from coded answers to probabilities."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.errors import AnswerError
from core.facts import Diagnosis, Facts, TrainingRecord
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import Mixture
from core.progress import SILENT, Progress
from core.question import Question
from core.questionnaire import Questionnaire
from core.summary import Summary
from core.support.arrays import Floats, Ints

if TYPE_CHECKING:
    from core.consultation.interview import AdvisedInterview

_LEAST_PROBABILITY = 1e-12
_BATCH_CELLS = 1 << 21


@dataclass(frozen=True, eq=False)
class Model:
    questionnaire: Questionnaire
    diagnoses: tuple[Diagnosis, ...]
    mixture: Mixture
    evidence: EvidenceWeights
    training: TrainingRecord = field(default_factory=TrainingRecord)
    facts: Facts = field(default_factory=Facts)
    validation: Summary | None = None

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.questionnaire.questions

    @cached_property
    def diagnosis_names(self) -> tuple[str, ...]:
        return tuple(diagnosis.name for diagnosis in self.diagnoses)

    def diagnosis_place(self, name: str) -> int:
        if name not in self.diagnosis_names:
            raise AnswerError(f'The model has no diagnosis "{name}". Choose one from its list.')
        return self.diagnosis_names.index(name)

    def interview(self, answers: Mapping[str, str | None] | None = None) -> AdvisedInterview:
        from core.consultation.interview import AdvisedInterview  # a layer above, named for the caller's convenience

        return AdvisedInterview(self).answer_all(answers or {})

    def log_evidence(self, codes: Ints) -> Floats:
        """(cases, questions) → (cases, components): the weighted log-likelihood of each case's answers."""
        return self.mixture.log_products(codes, self.evidence.question)

    def evidence_of(self, places: Ints, codes: Ints) -> Floats:
        """(answers, components) float32: what each answer adds to the log evidence. Nothing, if it is UNANSWERED."""
        return self.mixture.log_factors(places, codes) * self.evidence.question[places].astype(np.float32)[:, None]

    def log_odds(self, log_evidence: Floats, answered: Ints, priors: Floats | None = None) -> Floats:
        """(cases, diagnoses): log posteriors up to a constant for each case, exact however unlikely the diagnosis."""
        return self.evidence.believe(self.mixture, log_evidence, answered, priors).log_odds

    def weigh(self, log_evidence: Floats, answered: Ints, priors: Floats | None = None) -> Floats:
        """(cases, components): W, from the evidence and the number of answers. `priors` replace the training mix."""
        return self.evidence.believe(self.mixture, log_evidence, answered, priors).weights

    def component_weights(self, codes: Ints, priors: Floats | None = None) -> Floats:
        return self.weigh(self.log_evidence(codes), (codes >= 0).sum(axis=1), priors)

    def posterior_from(self, weights: Floats) -> Floats:
        """(cases, components) → (cases, diagnoses). No diagnosis is ever impossible or certain."""
        posterior: Floats = self.mixture.sum_classes(weights).astype(float) + _LEAST_PROBABILITY
        posterior /= posterior.sum(axis=1, keepdims=True)
        return posterior

    def posteriors(self, codes: Ints, priors: Floats | None = None, progress: Progress = SILENT) -> Floats:
        """(cases, questions) → (cases, diagnoses), in batches of bounded memory."""
        result = np.empty((len(codes), len(self.diagnoses)))
        size = max(1, _BATCH_CELLS // max(self.mixture.theta.shape))
        for start in range(0, len(codes), size):
            progress.report(start / len(codes))
            batch = slice(start, start + size)
            result[batch] = self.posterior_from(self.component_weights(codes[batch], priors))
        return result
