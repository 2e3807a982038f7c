"""A finished model on a new table: what `nextdx evaluate` and the app's check share."""

from dataclasses import dataclass

from core.cases import PastCases
from core.errors import TableError
from core.model import Model
from core.progress import SILENT, Progress
from core.tables.apply.matching import find_target, match_cases
from core.tables.table import Table
from core.validation.result import Validation
from core.validation.run import evaluate, refuse_groups


@dataclass(frozen=True, eq=False)
class Checked:
    validation: Validation
    notes: tuple[str, ...]
    """Columns that are missing or unused, and cells that were taken as unknown."""


def check_model(
    model: Model,
    table: Table,
    target: str | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
) -> Checked:
    """Without a `target`, the column that holds the model's diagnoses is used."""
    refuse_groups(model)
    column = target or target_of(table, model)
    match = match_cases(table, model, column, patient, site, progress.part(0, 0.1))
    guessed = () if target else (f'The diagnoses were taken from the column "{column}".',)
    return Checked(evaluate(model, match.cases, progress.part(0.1, 1)), (*guessed, *match.notes))


def target_of(table: Table, model: Model | PastCases) -> str:
    if target := find_target(table, model):
        return target
    raise TableError(
        f"No column of {table.path.name} holds the model's diagnoses. Add one, with the same names as in training."
    )
