"""NextDx without its screens. docs/api.md describes these names."""

from dataclasses import replace
from os import PathLike, fspath
from typing import Any, Literal

from core.files.model_file import load, save
from core.model import Model
from core.progress import SILENT, Progress

__all__ = ["load", "save", "train"]


def train(
    path: str | PathLike[str],
    target: str | None = "diagnosis",
    seed: int = 0,
    *,
    components: int | None = None,
    runs: int | None = None,
    calibrate: bool = True,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    rare: Literal["pool", "drop", "keep"] | None = None,
    complete: bool | None = None,
    separate_rows: bool = False,
    progress: Progress = SILENT,
    **reading: Any,
) -> Model:
    """Learn from a table of past cases whose `target` column holds the diagnoses. With None, find groups."""
    # Imported here, so that opening a model loads no training code.
    from core.files.project_file import Project
    from core.tables.apply.preparing import Overrides
    from core.tables.table import ReadOptions
    from core.training.settings import TrainingSettings
    from core.workflows.project import open_unattended, train_project

    project = Project(
        fspath(path), ReadOptions(**reading), training=TrainingSettings(seed, components, runs, calibrate)
    )
    given = Overrides(
        target, target is None, dictionary, patient, site, rare, False if separate_rows else None, complete
    )
    prepared = open_unattended(project, given, progress.part(0, 0.1))
    project = replace(project, plan=prepared.plan)
    return train_project(prepared.table, project, progress.part(0.1, 1), validate=False).trained.model
