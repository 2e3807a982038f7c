"""The .nextdx-project file: an analyst's settings, without any case. docs/tables.md describes the format."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from core.errors import InputError
from core.facts import Diagnosis, Facts
from core.files.documents import Document, read_document, write_document
from core.files.migrations import FORMAT_VERSION
from core.summary import Summary
from core.support.estimates import Share
from core.tables.plan.choices import NO_PLAN, Plan
from core.tables.plan.snapshots import Snapshot
from core.tables.table import ReadOptions
from core.training.settings import TrainingSettings
from core.validation.schemes import Scheme

SUFFIX = ".nextdx-project"
_NEWEST = Document("NextDx project", FORMAT_VERSION)


@dataclass(frozen=True)
class Project:
    data: str
    """The table's path."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """As the analyst chose them, so that the rest is worked out afresh for each export."""
    plan: Plan = NO_PLAN
    training: TrainingSettings = field(default_factory=TrainingSettings)
    scheme: Scheme = field(default_factory=Scheme)
    facts: Facts = field(default_factory=Facts)
    diagnoses: tuple[Diagnosis, ...] = ()
    """Codes, notes and costs of a miss."""
    threshold: Share | None = None
    """For stopping; None leaves it to validation."""
    last_table: Snapshot | None = None
    last_validation: Summary | None = None
    more_data: tuple[str, ...] = ()
    """Further tables, whose rows follow those of the first."""

    @property
    def tables(self) -> tuple[str, ...]:
        return self.data, *self.more_data


@dataclass(frozen=True)
class _ProjectDocument(Document):
    project: Project

    def __post_init__(self) -> None:
        project, questions = self.project, [entry.question for entry in self.project.plan.entries]
        if "\0" in "".join([*project.tables, project.scheme.test_file]):
            raise InputError("impossible path")
        if len({q.id for q in questions}) < len(questions):
            raise InputError("impossible questions")
        for question in questions:
            if question.width or question.answers:
                question.check()
        if not all(0 < diagnosis.miss_cost < math.inf for diagnosis in project.diagnoses):
            raise InputError("impossible cost of a miss")


def is_project(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_project(project: Project, path: str | PathLike[str], private: bool = False) -> None:
    """A table in the project's folder, or under it, is named from there, so that the folder can be moved."""
    folder = Path(path).absolute().parent

    def from_folder(name: str) -> str:
        table = Path(name).absolute()
        return table.relative_to(folder).as_posix() if table.is_relative_to(folder) else str(table)

    write_document(Path(path), _ProjectDocument(_NEWEST.format, _NEWEST.version, _moved(project, from_folder)), private)


def load_project(path: str | PathLike[str]) -> Project:
    project, folder = read_document(Path(path), _ProjectDocument, _NEWEST).project, Path(path).absolute().parent
    return _moved(project, lambda name: str(folder / name))


def _moved(project: Project, move: Callable[[str], str]) -> Project:
    test_file, data, *more = (name and move(name) for name in (project.scheme.test_file, *project.tables))
    return replace(project, data=data, more_data=tuple(more), scheme=replace(project.scheme, test_file=test_file))
