"""NextDx without its screens. docs/api.md describes these names."""

from os import PathLike
from pathlib import Path

from core.files.model_file import load, save
from core.model import Model
from core.progress import SILENT, Progress, Stage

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
    from core.tables.apply.preparing import read_cases
    from core.training.fit import fit
    from core.training.settings import TrainingSettings

    settings = TrainingSettings(seed, components, runs, calibrate)
    reading = progress.part(0, 0.1, Stage.READING)
    cases = read_cases(Path(path), target, Path(dictionary) if dictionary else None, patient, progress=reading)
    return fit(cases, settings, progress.part(0.1, 1))
