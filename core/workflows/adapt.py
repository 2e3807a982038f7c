"""A model recalibrated on a few confirmed local cases: what `nextdx adapt` and the app share."""

from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError, TableError
from core.facts import Adaptation
from core.model import Model
from core.progress import SILENT, Progress
from core.support import case_columns
from core.support.phrases import plural, share
from core.tables.apply.matching import match_cases
from core.tables.decisions import require_settled
from core.tables.dictionary.exports import find_column
from core.tables.plan.suggestion import patient_column
from core.tables.table import Table
from core.training.adaptation import log_losses, recalibrate
from core.workflows.evaluate import target_of

FEWEST_PATIENTS = 20


@dataclass(frozen=True)
class LocalShare:
    """Of the local cases, for one diagnosis. The model's are means of its probabilities."""

    diagnosis: str
    cases: int
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Adapted:
    model: Model
    """The one that was given, if adapting does not help."""
    changed: bool
    figures: Adaptation
    shares: tuple[LocalShare, ...]
    notes: tuple[str, ...]
    """How the table was matched, and which rows were left out."""

    @property
    def verdict(self) -> str:
        if self.changed:
            return "Adapting makes the probabilities truer here."
        return "Adapting brings no clear gain here, so the model is left as it is."

    @property
    def evidence(self) -> str:
        figures = self.figures
        return (
            f"On {plural(figures.cases, 'local case')}, cross-validated, the model is right in "
            f"{share(figures.accuracy_before)} as it is and in {share(figures.accuracy_after)} when adapted. "
            f"Its log loss, where lower is better, goes from {figures.log_loss_before:.2f} to "
            f"{figures.log_loss_after:.2f}."
        )


def adapt(
    model: Model,
    table: Table,
    target: str | None = None,
    patient: str | None = None,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Adapted:
    """Without a `target`, the column that holds the model's diagnoses is used."""
    if model.training.grouped:
        raise InputError("This model finds groups, which have no right answer to adapt to. Use one with diagnoses.")
    if table.interviews is not None:
        raise TableError("Adapting takes whole forms or exports of saved cases, not both at once. Give one kind.")
    require_settled(table.decisions)
    target = find_column(table, target or target_of(table, model)).name
    patient = patient_column(table, target, patient, progress.part(0, 0.1))
    match = match_cases(table, model, target, patient, progress=progress.part(0.1, 0.2))
    notes, labels = list(match.notes), match.cases.labels
    usable = (labels >= 0) & (labels < len(model.diagnoses))
    if (confirmed := table.find(case_columns.CONFIRMED)) and (provisional := usable & confirmed.holds("no")).any():
        notes.append(f"Left out {plural(int(provisional.sum()), 'case')} whose diagnosis is not yet confirmed.")
        usable &= ~provisional
    if undiagnosed := int((labels < 0).sum()):
        notes.append(f"Left out {plural(undiagnosed, 'case')} without a diagnosis.")
    cases = match.cases.take(np.flatnonzero(usable))
    if cases.patient_count < FEWEST_PATIENTS:
        raise TableError(
            f"{table.path.name} has {plural(cases.patient_count, 'patient')} with a confirmed diagnosis that the "
            f"model knows. Adapting needs {FEWEST_PATIENTS}, and does well with 100."
        )
    found, labels = recalibrate(model, cases, seed, progress.part(0.2, 1)), cases.labels
    right = [float((each.argmax(axis=1) == labels).mean()) for each in (found.before, found.after)]
    losses = [float(log_losses(each, labels).mean()) for each in (found.before, found.after)]
    figures = Adaptation(table.path.name, len(cases), right[0], right[1], losses[0], losses[1])
    counts = np.bincount(labels, minlength=len(model.diagnoses)).tolist()
    means = (each.mean(axis=0).tolist() for each in (found.before, found.after))
    shares = sorted(map(LocalShare, model.diagnosis_names, counts, *means), key=lambda each: -each.cases)
    if found.helps:
        record = replace(model.training, adaptations=(*model.training.adaptations, figures))
        # So that the library and the reports tell it from the model that it came from.
        version = ", ".join(filter(None, (model.facts.version, "" if model.training.adaptations else "adapted")))
        model = replace(found.model, training=record, facts=replace(model.facts, version=version))
    return Adapted(model, found.helps, figures, tuple(shares), tuple(notes))
