"""The wizard's long work, as chains of calls into the core. Each runs in a job."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.files.project_file import Project
from core.progress import Progress
from core.tables.apply.preparing import Overrides
from core.tables.plan.choices import Plan
from core.tables.plan.snapshots import Snapshot, snapshot
from core.tables.table import Table
from core.workflows.project import Built, open_project, train_project
from core.workflows.rewording import only_reworded, reworded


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
class Result(Built):
    table: Table
    project: Project
    snapshot: Snapshot

    def follows_from(self, table: Table | None, project: Project) -> bool:
        return table is self.table and recipe(project) == recipe(self.project)

    def worded_as(self, project: Project) -> "Result":
        """Takes over the project's wording, if nothing else that training reads has changed."""
        if project.plan == self.project.plan or not trains_alike(self.table, self.project, project):
            return self
        return replace(self, project=project, trained=reworded(self.trained, project.plan))


def recipe(project: Project) -> tuple[object, ...]:
    """The settings that training reads."""
    return project.plan, project.training, project.scheme


def trains_alike(table: Table, before: Project, after: Project) -> bool:
    same_settings = (before.training, before.scheme) == (after.training, after.scheme)
    return same_settings and only_reworded(table, before.plan, after.plan, after.scheme.kind == "test-file")


def open_source(source: Source, progress: Progress) -> OpenedTable:
    prepared = open_project(source.project, Overrides(dictionary=source.dictionary), progress)
    return OpenedTable(source, prepared.table, prepared.plan, prepared.changes + prepared.problems)


def train(table: Table, project: Project, progress: Progress) -> Result:
    built = train_project(table, project, progress.part(0, 0.99), with_subtypes=True)
    last = snapshot(table, project.plan, progress.part(0.99, 1))
    return Result(**vars(built), table=table, project=project, snapshot=last)
