"""From cases to a validated model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.cases import PastCases
from core.facts import Diagnosis, Facts
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.tables.plan.diagnoses import diagnosis_key
from core.training.fit import TUNING_SHARE, fit, learn, tuning_for
from core.training.settings import DEFAULT_TRAINING, TrainingSettings
from core.training.subtypes import Subtype, find_subtypes, subtypes_of
from core.validation.baselines import naive_bayes
from core.validation.result import Validation
from core.validation.run import evaluate, muted, validate
from core.validation.schemes import DEFAULT_SCHEME, Scheme, make_folds
from core.validation.sites import site_fits
from core.validation.stops import stopping_table

_SUBTYPES_START = 0.97


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    """With its validation's summary."""
    validation: Validation | None
    """None for groups, which have no right answer."""
    subtypes: tuple[Subtype, ...]

    def described(
        self, facts: Facts | None = None, diagnoses: Iterable[Diagnosis] | None = None, threshold: float | None = None
    ) -> "Trained":
        """With the analyst's facts, notes on diagnoses (matched by name) and threshold for stopping."""
        notes = {diagnosis_key(diagnosis.name): diagnosis for diagnosis in diagnoses or ()}
        noted = tuple(_noted(own, notes.get(diagnosis_key(own.name), own)) for own in self.model.diagnoses)
        model = replace(self.model, facts=facts or self.model.facts, diagnoses=noted)
        if self.validation is None:
            return replace(self, model=model)
        summary = self.validation.summary
        if [own.miss_cost for own in noted] != [own.miss_cost for own in self.model.diagnoses]:
            summary = replace(summary, stops=stopping_table(self.validation.interviews, noted))
        if threshold is not None:
            summary = summary.stopping_at(threshold)
        return Trained(replace(model, validation=summary), replace(self.validation, summary=summary), self.subtypes)


def train_and_validate(
    cases: PastCases,
    settings: TrainingSettings = DEFAULT_TRAINING,
    scheme: Scheme = DEFAULT_SCHEME,
    progress: Progress = SILENT,
    test: PastCases | None = None,
    with_subtypes: bool = True,
) -> Trained:
    """`test` holds the test file's cases, for the scheme that has one."""
    if not cases.diagnoses:
        model = fit(cases, settings, progress.part(0, 1, Stage.GROUPING))
        return Trained(model, None, subtypes_of(naive_bayes(model)))
    test = test if scheme.kind == "test-file" else None
    folds = 1 if test is not None else len(make_folds(cases, scheme, settings.seed).held_out)
    trained_at = _SUBTYPES_START / (1 + 0.7 * folds + site_fits(cases, scheme))
    tuning = tuning_for(cases, settings, progress.part(0, TUNING_SHARE * trained_at, Stage.TRAINING))
    model = learn(cases, tuning, settings, progress.part(TUNING_SHARE * trained_at, trained_at, Stage.LEARNING))
    checking = progress.part(trained_at, _SUBTYPES_START)
    found = (
        validate(cases, settings, scheme, checking, tuning) if test is None else evaluate(model, test, checking, cases)
    )
    finding = muted(progress.part(_SUBTYPES_START, 1, Stage.FINDING_SUBTYPES))
    subtypes = find_subtypes(cases, settings.seed, finding) if with_subtypes else ()
    return Trained(replace(model, validation=found.summary), found, subtypes)


def _noted(own: Diagnosis, analysts: Diagnosis) -> Diagnosis:
    return replace(own, code=analysts.code, note=analysts.note, miss_cost=analysts.miss_cost)
