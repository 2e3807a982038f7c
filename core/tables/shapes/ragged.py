"""Rows of a text file that have more or fewer cells than the others, so that answers may have slipped a column."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags, Ints
from core.support.phrases import listing, plural
from core.tables.shapes.grouping import ABSENT, cells_at
from core.tables.shapes.header import is_figure
from core.tables.table import Table

_FEW_ANSWERS = 12


def with_ragged_rows_settled(table: Table, widths: Ints, header: int, named: int, every_row: bool) -> Table:
    """`widths` counts the cells of each row. The header has `header` cells, and a name in the `named`th."""
    # An extra blank cell is harmless where the program that wrote the file ends most rows that way.
    usual = int(np.bincount(widths[widths >= header], minlength=1).argmax())
    long = widths > max(header, usual)
    if long.any() and (row := _first_slipped(table, long)):
        raise too_many_cells(table.path, row, table.options.separator)
    if not len(short := table.rows[widths < named]):
        return table
    # Some programs and typists leave out the blanks at the end of rows. In only a few rows, a cell was lost.
    few = len(short) < max(3, len(table) / 20)
    if few and every_row:
        table = _blanked(table, widths == named - 1)
        if not len(short := table.rows[widths < named - 1]):
            return table
    elif few:
        raise TableError(
            f"Line {short[0]} of {table.path.name} has fewer cells than the header, so its answers may be in the "
            f'wrong columns. Add a "{table.options.separator}" for each empty cell, or remove the line.'
        )
    note = f"{plural(len(short), 'row')} ended early, as row {short[0]} does. The last cells were taken as blank."
    return table.noting(note)


def _blanked(table: Table, lost: Flags) -> Table:
    """Any of these rows' answers may be in the wrong column. The first cell stays, since it may say whose they are."""
    if not lost.any():
        return table
    first, *others = table.columns
    places = np.where(lost, -1, np.arange(len(table)))
    rows = listing([str(row) for row in table.rows[lost]])
    note = f"A cell is missing from row {rows}, so its answers may be in the wrong columns, and were not read."
    return replace(table, columns=(first, *(cells_at(column, places, ABSENT) for column in others))).noting(note)


def _first_slipped(table: Table, long: Flags) -> int | None:
    """Of the rows with an extra blank cell, the first in which a stray separator may have pushed the answers along."""
    regular = table.take(~long).columns
    if len(regular[-1].texts) and "" not in regular[-1].texts:
        return None  # the blank would be that row's last answer, which no other row lacks
    answers = [set(column.texts) for column in regular]
    for place in np.flatnonzero(long).tolist():
        cells = table.cells([place])[0]
        at, last = max(((at, cell) for at, cell in enumerate(cells) if cell), default=(0, ""))
        # A cell that was cut in two leaves a piece that its column never holds.
        whole = not is_figure(last) and all(_fits(cell, own) for cell, own in zip(cells[:at], answers, strict=False))
        if last and (last not in answers[at] or (last in answers[at - 1] and not whole)):
            return int(table.rows[place])
    return None


def _fits(cell: str, answers: set[str]) -> bool:
    return bool(cell) and (cell in answers or len(answers) > _FEW_ANSWERS)


def too_many_cells(path: Path, row: int, separator: str | None) -> TableError:
    return TableError(
        f"Line {row} of {path.name} has more cells than the header. "
        f'Put quotation marks around any cell that contains "{separator}", or name the extra column.'
    )
