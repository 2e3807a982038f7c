"""NextDx without its screens. docs/api.md describes these names."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from core.files.model_file import load, save
from core.model import Model
from core.progress import SILENT, Progress

if TYPE_CHECKING:
    from core.tables.loading import TableSource
    from core.tables.plan.choices import Rare

__all__ = ["load", "save", "train"]


def train(
    path: TableSource | list[TableSource] | tuple[TableSource, ...],
    target: str | None = "diagnosis",
    seed: int | None = None,
    *,
    components: int | None = None,
    runs: int | None = None,
    calibrate: bool | None = None,
    dictionary: str | PathLike[str] | None = None,
    codebook: dict[str, str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    rare: Rare | None = None,
    complete: bool | None = None,
    separate_rows: bool = False,
    progress: Progress = SILENT,
    **reading: Any,
) -> Model:
    """Learn from past cases whose `target` column holds the diagnoses. With None, find groups.

    `path` is a table's file, a DataFrame, a list of them, or a saved project. `reading` sets fields of ReadOptions.
    """
    # Imported here, so that opening a model loads no training code.
    from core.tables.apply.preparing import Overrides, checked, overridden
    from core.tables.dictionary.codebook import Codebook
    from core.workflows.project import open_unattended, project_of, train_project

    sources = path if isinstance(path, list | tuple) else [path]
    project = project_of(sources)
    saved = bool(project.plan.entries)  # its threshold for stopping lives in a validation
    project = replace(project, options=checked(project.options, reading))
    training = overridden(project.training, seed=seed, components=components, runs=runs, calibrate=calibrate)
    # A DataFrame's columns may be numbered.
    target, patient, site = (None if name is None else str(name) for name in (target, patient, site))
    named = None if saved and target == "diagnosis" else target  # a project knows its own
    copies = False if separate_rows else None
    headings = checked(Codebook(""), codebook) if codebook else None
    given = Overrides(named, target is None, dictionary, patient, site, rare, copies, complete, codebook=headings)
    frames = [source for source in sources if not isinstance(source, str | PathLike)]
    prepared = open_unattended(project, given, progress.part(0, 0.1), frames)
    project = replace(project, plan=prepared.plan, training=training)
    return train_project(prepared.table, project, progress.part(0.1, 1), validate=saved).trained.model
