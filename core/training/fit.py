"""Training, start to finish: choose the size and the evidence weights on held-out cases, then learn from all."""

from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS, PastCases
from core.errors import TableError
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.training.groups import fit_groups
from core.training.learner import Learner
from core.training.settings import DEFAULT_TRAINING, TrainingSettings
from core.training.threads import threads_for
from core.training.tuning import Tuning, tune

TUNING_SHARE = 0.8
"""Of a training's time."""


def fit(cases: PastCases, settings: TrainingSettings = DEFAULT_TRAINING, progress: Progress = SILENT) -> Model:
    """A model with the cases' questions and diagnoses, in their order. Without diagnoses, it finds groups."""
    if cases.diagnoses:
        tuning = tuning_for(cases, settings, progress.part(0, TUNING_SHARE))
        return learn(cases, tuning, settings, progress.part(TUNING_SHARE, 1, Stage.LEARNING))
    _require_questions(cases)
    with threads_for(cases):
        return fit_groups(cases, settings, progress)


def tuning_for(cases: PastCases, settings: TrainingSettings, progress: Progress) -> Tuning:
    _require_questions(cases)
    with threads_for(cases):
        return tune(cases, settings, np.random.default_rng(settings.seed), progress)


def learn(cases: PastCases, tuning: Tuning, settings: TrainingSettings, progress: Progress) -> Model:
    with threads_for(cases):
        learner = Learner(cases, settings.calibrate, np.random.default_rng([settings.seed, 1]), progress.part(0, 0.2))
        model = learner.learn(
            tuning.size, tuning.fitted.evidence, progress.part(0.2, 0.5 if tuning.use_unlabelled else 1)
        )
        if tuning.use_unlabelled:
            model = learner.with_unlabelled(model, tuning.size, progress.part(0.5, 1))
    labelled, patients = int(cases.counts.sum()), cases.patient_counts
    record = replace(
        model.training,
        seed=settings.seed,
        cases=labelled,
        unlabelled=len(cases) - labelled,
        unlabelled_used=tuning.use_unlabelled,
        other_columns=cases.other_columns,
        holds_patient_data=bool(((patients > 0) & (patients < FEW_PATIENTS)).any()),
    )
    progress.report(1)
    return replace(model, training=record)


def _require_questions(cases: PastCases) -> None:
    if not len(cases.questionnaire):
        raise TableError("No column can serve as a question. Switch at least one on, or choose another table.")
