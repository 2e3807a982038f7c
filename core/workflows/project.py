"""From a project to a model: the one way that `core.train`, `nextdx train` and the wizard share."""

from dataclasses import dataclass, replace

from core.cases import PastCases
from core.errors import InputError, TableError
from core.facts import named_after
from core.files.project_file import Project
from core.progress import SILENT, Progress
from core.tables.apply.matching import match_cases
from core.tables.apply.preparing import NO_OVERRIDES, NO_PLAN, Overrides, Prepared, plan_table, settled_cases
from core.tables.loading import read_table
from core.tables.plan.choices import Plan
from core.tables.table import Table
from core.training.fit import fit
from core.workflows.evaluate import target_of
from core.workflows.train import Trained, train_and_validate


@dataclass(frozen=True, eq=False)
class Built:
    trained: Trained
    tested: Table
    """The table that the validation's row numbers refer to."""
    notes: tuple[str, ...] = ()
    """How a separate test table was matched."""


def open_project(project: Project, given: Overrides = NO_OVERRIDES, progress: Progress = SILENT) -> Prepared:
    """Reads the project's table, and fits its plan to it."""
    table = read_table(project.data, project.options, progress.part(0, 0.8))
    return plan_table(table, given, project.plan, project.last_table, progress.part(0.8, 1))


def open_unattended(project: Project, given: Overrides = NO_OVERRIDES, progress: Progress = SILENT) -> Prepared:
    """Stops where the wizard would make a guess for the analyst to check."""
    prepared = open_project(project, given, progress)
    table, plan = prepared.table, project.plan
    overridden = (given.groups or given.target, given.patient, given.site)
    for name, replaced in zip((plan.target, plan.patient, plan.site), overridden, strict=True):
        if name and replaced is None:
            table.column(name)
    if plan != NO_PLAN and not any(table.find(question.column) for question in plan.used):
        raise TableError(f"{table.path.name} has none of the project's questions. Check that it is the right table.")
    return prepared


def train_project(table: Table, project: Project, progress: Progress = SILENT, validate: bool = True) -> Built:
    """The project's plan must be the one that opening it gave for this table, or an edit of that."""
    cases, training = settled_cases(table, project.plan, progress.part(0, 0.01)), progress.part(0.02, 1)
    tested, test, notes = table, None, tuple[str, ...]()
    if validate and project.plan.target and project.scheme.kind == "test-file":
        tested, test, notes = _read_test_file(project, cases, progress.part(0.01, 0.02))
    if validate:
        trained = train_and_validate(cases, project.training, project.scheme, training, test)
    else:
        trained = Trained(fit(cases, project.training, training), None, ())
    return Built(described_by(project, _translated(trained, project.plan)), tested, notes)


def described_by(project: Project, trained: Trained) -> Trained:
    """With the settings that need no new training."""
    return trained.described(named_after(project.facts, project.data), project.diagnoses, project.threshold)


def _translated(trained: Trained, plan: Plan) -> Trained:
    names = {answer.label: answer.translations for answer in plan.diagnosis_labels}
    diagnoses = tuple(replace(each, translations=names.get(each.name, ())) for each in trained.model.diagnoses)
    return replace(trained, model=replace(trained.model, diagnoses=diagnoses))


def _read_test_file(project: Project, cases: PastCases, progress: Progress) -> tuple[Table, PastCases, tuple[str, ...]]:
    """With the training table's options and plan."""
    if not project.scheme.test_file:
        raise InputError("No test file is chosen. Choose one, or use another validation scheme.")
    table, plan = read_table(project.scheme.test_file, project.options, progress.part(0, 0.7)), project.plan
    target, patient, site = (
        name if name and table.find(name) else None for name in (plan.target, plan.patient, plan.site)
    )
    match = match_cases(table, cases, target or target_of(table, cases), patient, site, progress.part(0.7, 1), plan)
    return table, match.cases, tuple(f"{table.path.name}: {note}" for note in match.notes)
