"""The wizard's long work, as chains of calls into the core. Each runs in a job."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.files.project_file import Project
from core.progress import Progress
from core.tables.apply.building import build_cases
from core.tables.dictionary.own import import_dictionary
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import suggest_target
from core.tables.plan.snapshots import Snapshot, snapshot
from core.tables.plan.suggestion import suggest_plan
from core.tables.table import Table
from core.validation.schemes import DEFAULT_SCHEME
from core.workflows.rewording import only_reworded, reworded
from core.workflows.train import Trained, match_test_table, train_and_validate

NO_PLAN = Plan(None, ())


@dataclass(frozen=True)
class Source:
    """A table to read, and the settings to give it. With NO_PLAN, a plan is suggested."""

    project: Project
    file: Path | None = None
    """Where the project is saved."""
    unsaved: bool = False
    dictionary: Path | None = None

    @property
    def path(self) -> Path:
        return Path(self.project.data)


@dataclass(frozen=True, eq=False)
class OpenedTable:
    source: Source
    table: Table
    plan: Plan
    changes: tuple[str, ...] = ()
    """How the table differs from the one that the settings were made for."""


@dataclass(frozen=True, eq=False)
class Result:
    table: Table
    project: Project
    trained: Trained
    snapshot: Snapshot
    tested: Table
    """The table that the validation's row numbers refer to."""
    notes: tuple[str, ...]
    """How a separate test table was matched."""

    def follows_from(self, table: Table | None, project: Project) -> bool:
        return table is self.table and recipe(project) == recipe(self.project)

    def worded_as(self, project: Project) -> "Result":
        """Takes over the project's wording, if nothing else that training reads has changed."""
        if project.plan == self.project.plan or not trains_alike(self.table, self.project, project):
            return self
        trained = reworded(self.trained, project.plan)
        return replace(self, project=project, trained=trained) if trained else self


def recipe(project: Project) -> tuple[object, ...]:
    """The settings that training reads."""
    return project.plan, project.training, project.scheme


def trains_alike(table: Table, before: Project, after: Project) -> bool:
    same_settings = (before.training, before.scheme) == (after.training, after.scheme)
    return same_settings and only_reworded(table, before.plan, after.plan, after.scheme.kind == "test-file")


def open_source(source: Source, progress: Progress) -> OpenedTable:
    project, planning = source.project, progress.part(0.8, 1)
    table = read_table(source.path, project.options, progress.part(0, 0.8))
    if project.plan != NO_PLAN:
        again = reapply_plan(table, project.plan, project.last_table, planning)
        return OpenedTable(source, table, again.plan, tuple(again.changes))
    plan = suggest_plan(table, suggest_target(table), planning)
    if source.dictionary:
        plan = import_dictionary(source.dictionary, table, plan).plan
    return OpenedTable(source, table, plan)


def train(table: Table, project: Project, progress: Progress) -> Result:
    plan, tested, test, notes = project.plan, table, None, tuple[str, ...]()
    scheme = project.scheme if plan.target else DEFAULT_SCHEME
    cases = build_cases(table, plan, progress.part(0, 0.01))
    if scheme.kind == "test-file":
        if not scheme.test_file:
            raise InputError("No test file is chosen. Choose one under Advanced, or use another scheme.")
        tested = read_table(scheme.test_file, progress=progress.part(0.01, 0.015))
        match = match_test_table(tested, cases, plan, progress.part(0.015, 0.02))
        test, notes = match.cases, tuple(f"{tested.path.name}: {note}" for note in match.notes)
    trained = train_and_validate(cases, project.training, scheme, progress.part(0.02, 0.99), test)
    return Result(table, project, trained, snapshot(table, plan, progress.part(0.99, 1)), tested, notes)
