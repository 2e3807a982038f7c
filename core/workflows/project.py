"""From a project to a model: the one way that `core.train`, `nextdx train` and the wizard share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

from core.cases import FEW_PATIENTS, PastCases
from core.errors import InputError, TableError
from core.facts import HOLDS_PATIENT_DATA, named_after
from core.files.project_file import Project, is_project, load_project
from core.model import Model
from core.progress import SILENT, Progress
from core.tables.apply.matching import match_cases
from core.tables.apply.preparing import NO_OVERRIDES, Overrides, Prepared, plan_table, settled_cases
from core.tables.loading import DataFrame, TableSource, read_table, read_tables
from core.tables.plan.choices import NO_PLAN, Plan
from core.tables.plan.diagnoses import diagnosis_key
from core.tables.table import AUTOMATIC, Table
from core.tables.vocabulary import quoted
from core.training.fit import fit
from core.validation.dossier import Dossier, Provenance, origin_of
from core.validation.profile import profile_of
from core.workflows.evaluate import target_of
from core.workflows.train import Trained, train_and_validate


@dataclass(frozen=True, eq=False)
class Built:
    trained: Trained
    tested: Table
    """The table that the validation's row numbers refer to."""
    notes: tuple[str, ...]
    """How a separate test table was matched."""
    origin: Provenance

    @property
    def dossier(self) -> Dossier:
        return Dossier(self.trained.model, self.trained.validation, self.origin)


def project_of(sources: Sequence[TableSource]) -> Project:
    """A new project for these tables. If the first is a saved project, any others take the place of its tables."""
    paths = [fspath(source) if isinstance(source, str | PathLike) else "" for source in sources]
    if not paths:
        raise InputError("No table was given. Give one or more, or a project.")
    project = load_project(paths.pop(0)) if is_project(paths[0]) else Project("")
    if misplaced := [path for path in paths if is_project(path)]:
        raise InputError(f"{misplaced[0]} is a project. Give only one, and give it before any tables.")
    return replace(project, data=paths[0], more_data=tuple(paths[1:])) if paths else project


def open_project(
    project: Project, given: Overrides = NO_OVERRIDES, progress: Progress = SILENT, frames: Sequence[DataFrame] = ()
) -> Prepared:
    """Reads the project's tables, and fits its plan to them. `frames` stand for those that have no path, in turn."""
    waiting = list(frames)
    sources = [path or (waiting.pop(0) if waiting else path) for path in project.tables]
    table = read_tables(sources, project.options, progress.part(0, 0.8))
    return plan_table(table, given, project.plan, project.last_table, progress.part(0.8, 1))


def open_unattended(
    project: Project, given: Overrides = NO_OVERRIDES, progress: Progress = SILENT, frames: Sequence[DataFrame] = ()
) -> Prepared:
    """Stops where the wizard would make a guess for the analyst to check."""
    prepared = open_project(project, given, progress, frames)
    table, plan = prepared.table, project.plan
    named = (given.groups or given.target, given.patient, given.site)
    for name, replaced in zip((plan.target, plan.patient, plan.site), named, strict=True):
        if name and replaced is None:
            table.column(name)
    if plan != NO_PLAN and not any(table.find(question.column) for question in plan.used):
        raise TableError(f"{table.path.name} has none of the project's questions. Check that it is the right table.")
    return prepared


def train_project(
    table: Table, project: Project, progress: Progress = SILENT, validate: bool = True, with_subtypes: bool = False
) -> Built:
    """The project's plan must be the one that opening it gave for this table, or an edit of that."""
    plan, scheme = project.plan, project.scheme.kind if validate and project.plan.target else None
    if scheme == "patient" and plan.patient is None:
        raise InputError("Validation by patient needs a patient column. Name one, or use another scheme.")
    cases, training = settled_cases(table, plan, progress.part(0, 0.01)), progress.part(0.02, 1)
    tested, test, notes = table, None, tuple[str, ...]()
    if scheme == "test-file":
        tested, test, notes = _read_test_file(project, cases, progress.part(0.01, 0.02))
    if validate:
        trained = train_and_validate(cases, project.training, project.scheme, training, test, with_subtypes)
    else:
        trained = Trained(fit(cases, project.training, training), None, ())
    return Built(described_by(project, _completed(trained, plan, cases)), tested, notes, origin_of(table, plan, tested))


def model_warnings(model: Model, project: Project) -> tuple[str, ...]:
    """What the analyst must know before handing the model on."""
    known = set(map(diagnosis_key, model.diagnosis_names))
    lost = [each.name for each in project.diagnoses if each.cant_miss and diagnosis_key(each.name) not in known]
    lacking = (
        f"Marked as can't-miss, but not in this model, which will never warn of it: {quoted(lost)}. "
        f"A diagnosis needs {FEW_PATIENTS} patients, unless rare diagnoses are kept."
    )
    return (HOLDS_PATIENT_DATA,) * model.training.holds_patient_data + (lacking,) * bool(lost)


def described_by(project: Project, trained: Trained) -> Trained:
    """With the settings that need no new training."""
    return trained.described(named_after(project.facts, project.data), project.diagnoses, project.threshold)


def _completed(trained: Trained, plan: Plan, cases: PastCases) -> Trained:
    """With what training itself has no use for: the diagnoses' translations, and the number of interviews."""
    names = {answer.label: answer.translations for answer in plan.diagnosis_labels}
    diagnoses = tuple(replace(each, translations=names.get(each.name, ())) for each in trained.model.diagnoses)
    record = replace(trained.model.training, interviews=profile_of(cases).interviews)
    return replace(trained, model=replace(trained.model, diagnoses=diagnoses, training=record))


def _read_test_file(project: Project, cases: PastCases, progress: Progress) -> tuple[Table, PastCases, tuple[str, ...]]:
    """With the training table's options and plan. Its sheet and header may lie elsewhere, in a file of another kind."""
    plan, path, options = project.plan, project.scheme.test_file, project.options
    if not path:
        raise InputError("No test file is chosen. Choose one, or use another validation scheme.")
    if Path(path).suffix.lower() != Path(project.data).suffix.lower():
        options = replace(options, sheet=None, header_row=None, header_rows=None)
    known = [question.column for question in cases.questionnaire]
    table = read_table(path, options, progress.part(0, 0.7), known=known)
    target, patient, site = (
        name if name and table.find(name) else None for name in (plan.target, plan.patient, plan.site)
    )
    try:
        match = match_cases(table, cases, target or target_of(table, cases), patient, site, progress.part(0.7, 1), plan)
    except TableError as error:
        if options == AUTOMATIC:
            raise
        raise TableError(f"{error} It was read with the settings of the training table.") from None
    return table, match.cases, tuple(f"{table.path.name}: {note}" for note in match.notes)
