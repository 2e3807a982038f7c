"""Each row's leading diagnoses, for a whole table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.support.arrays import Flags, Floats, Ints
from core.support.case_columns import CASE
from core.tables.apply.matching import match_cases
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.loading import read_table
from core.tables.shapes.stacking import latest_of_each_case
from core.tables.table import Column, ReadOptions, Table
from core.training.threads import side_by_side, threads_for
from core.workflows.shares import Shares, shares_of

LEADERS = 3
_BATCH_PROBABILITIES = 1 << 22
_BATCH_ROWS = 10_000
_DIGITS = 6

Row = list[str | int | float]


@dataclass(frozen=True, eq=False)
class Predictions:
    kept: tuple[Column, ...]
    """The table's own columns that say whose row it is."""
    row_numbers: Ints
    answered: Ints
    names: tuple[str, ...]
    leaders: Ints
    """(rows, leaders) places in `names`, likeliest first."""
    probabilities: Floats
    totals: Floats
    """(diagnoses,) probabilities, summed over the rows that are `counted`."""
    counted: Flags
    """(rows,) it has an answer, and is no earlier copy of an exported case."""
    notes: tuple[str, ...]
    """Columns that are missing or unused, and cells that were taken as unknown."""

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def shares(self) -> Shares:
        return shares_of(self.names, self.totals, int(self.counted.sum()), int((self.answered == 0).sum()))

    @property
    def header(self) -> list[str]:
        kept = [column.name for column in self.kept]
        places = range(1, self.leaders.shape[1] + 1)
        own = [*(f"{what}_{place}" for place in places for what in ("diagnosis", "probability")), "answers", "row"]
        return [*kept, *(f"nextdx_{name}" if name in kept else name for name in own)]

    def rows(self, start: int = 0, stop: int | None = None) -> list[Row]:
        places = np.arange(*slice(start, stop).indices(len(self)))
        # Rounding must not make a diagnosis certain or impossible.
        shown = self.probabilities[places].clip(10.0**-_DIGITS, 1 - 10.0**-_DIGITS).round(_DIGITS)
        columns = [column.cells(places) for column in self.kept]
        for leaders, probabilities in zip(self.leaders[places].T.tolist(), shown.T.tolist(), strict=True):
            columns += [[self.names[leader] for leader in leaders], probabilities]
        columns += [self.answered[places].tolist(), self.row_numbers[places].tolist()]
        return list(map(list, zip(*columns, strict=True)))


def read_new_table(
    model: Model, path: Path, options: ReadOptions, progress: Progress = SILENT, every_row: bool = True
) -> Table:
    """Shaped as in training. With `every_row`, none is dropped as a footnote or multiplied by a count."""
    return read_table(path, options, progress, every_row=every_row, known=[q.column for q in model.questions])


def predict(
    model: Model, table: Table, progress: Progress = SILENT, leaders: int = LEADERS, keep: tuple[str, ...] = ()
) -> Predictions:
    """`keep` names columns to copy, besides those that look like identifiers."""
    if leaders < 1:
        raise InputError(f"The number of leading diagnoses is {leaders}. Give 1 or more.")
    wanted = {table.column(name).name for name in keep}
    match = match_cases(table, model, progress=progress.part(0, 0.2), lenient=True)
    codes, count = match.cases.codes(model.questionnaire), min(leaders, len(model.diagnoses))
    places, probabilities = np.empty((len(codes), count), dtype=np.int16), np.empty((len(codes), count))
    answered = (codes >= 0).sum(axis=1)
    latest = np.isin(table.rows, latest_of_each_case(table).rows) if table.find(CASE) else True
    counted = (answered > 0) & latest
    size = min(_BATCH_PROBABILITIES // len(model.diagnoses), _BATCH_ROWS)
    batches = [np.arange(start, min(start + size, len(codes))) for start in range(0, len(codes), size)]

    def fill(batch: Ints, part: Progress) -> Floats:
        posteriors = model.posteriors(codes[batch], progress=part)
        places[batch] = np.argsort(-posteriors, axis=1, kind="stable")[:, :count]
        probabilities[batch] = np.take_along_axis(posteriors, places[batch], axis=1)
        total: Floats = counted[batch] @ posteriors
        return total

    one_batch = match.cases.take(np.arange(min(size, len(codes))))
    with threads_for(one_batch):
        totals = np.sum(side_by_side(fill, batches, one_batch, progress.part(0.2, 1, Stage.PREDICTING)), axis=0)
    wanted |= {name for name in match.identifiers if not table.column(name).rounded}
    kept = tuple(column for column in table.columns if column.name in wanted)
    return Predictions(
        kept, table.rows, answered, model.diagnosis_names, places, probabilities, totals, counted, match.notes
    )


def save_predictions(predictions: Predictions, path: Path, progress: Progress = SILENT) -> None:
    def lines() -> Iterator[Row]:
        yield list(predictions.header)
        for start in range(0, len(predictions), _BATCH_ROWS):
            progress.part(0, 1, Stage.SAVING).report(start / len(predictions))
            yield from predictions.rows(start, start + _BATCH_ROWS)

    write_spreadsheet(path, lines(), private=True)
