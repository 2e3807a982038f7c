"""NextDx without its screens. docs/api.md describes these names."""

from dataclasses import replace
from os import PathLike, fspath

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
    progress: Progress = SILENT,
) -> Model:
    """Learn from a table of past cases whose `target` column holds the diagnoses. With None, find groups."""
    # Imported here, so that opening a model loads no training code.
    from core.files.project_file import Project
    from core.tables.apply.preparing import Overrides
    from core.training.settings import TrainingSettings
    from core.workflows.project import open_unattended, train_project

    project = Project(fspath(path), training=TrainingSettings(seed, components, runs, calibrate))
    prepared = open_unattended(project, Overrides(target, target is None, dictionary, patient), progress.part(0, 0.1))
    project = replace(project, plan=prepared.plan)
    return train_project(prepared.table, project, progress.part(0.1, 1), validate=False).trained.model
