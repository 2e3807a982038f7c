"""From cells, as any format yields them, to columns of text."""

import datetime
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from operator import itemgetter
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from core.tables.table import Column, index_type

_PLAIN = frozenset({str, int, float})


class ColumnBuilder:
    """Gathers a column from batches of cells. Each different cell is turned into text once."""

    def __init__(self) -> None:
        self._places: dict[Hashable, int] = defaultdict(count().__next__)
        self._index = array("B")

    def add(self, cells: Sequence[Hashable]) -> None:
        # This looks up every cell of the table, and itemgetter does so quickest.
        places = itemgetter(*cells)(self._places) if len(cells) > 1 else [self._places[cell] for cell in cells]
        if len(self._places) <= 1 << 8:
            self._index.frombytes(bytes(places))
            return
        if (kind := index_type(len(self._places))) != self._index.typecode:
            self._index = array(kind, self._index)
        self._index.fromlist(list(places))

    def build(self, name: str = "") -> Column:
        """Empties the builder, so that a large table is never held twice."""
        cells = tuple(self._places)
        self._places.clear()
        texts = tuple(cell_text(cell).strip() for cell in cells)
        column = Column(name, texts, np.asarray(self._index))
        return column if texts == cells else column.respelled(texts)


def cell_text(cell: object) -> str:
    """As a CSV would hold it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell + 0.0:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def plain_cells(cells: Iterable[object]) -> list[Hashable]:
    """Fit to be looked up: True would equal 1, NaN equals nothing, and a spreadsheet's error has no hash."""
    return [cell if type(cell) in _PLAIN and cell == cell else cell_text(cell) for cell in cells]


def check_size(path: Path, rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise TableError(f"{path.name} has more than the limit of {MOST_ROWS:,} rows. Use a sample of them.")
    if columns > MOST_COLUMNS:
        raise TableError(f"{path.name} has more than the limit of {MOST_COLUMNS:,} columns. Remove some of them.")
    if rows * columns > MOST_CELLS:
        raise TableError(f"{path.name} has more than the limit of {MOST_CELLS:,} cells. Use a sample of its rows.")
