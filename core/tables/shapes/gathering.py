"""From cells, as any format yields them, to columns of text."""

import datetime
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count, islice
from operator import itemgetter
from pathlib import Path
from struct import Struct

import numpy as np

from core.errors import TableError
from core.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from core.support.arrays import Floats, Ints
from core.tables.shapes.fine_numbers import coarsened, fine_number
from core.tables.table import Column, index_type

_PLAIN = frozenset({str, int, float})
_BATCH_CELLS, _BATCH_TEXTS, _FEWEST_BATCH_ROWS = 1 << 19, 1 << 16, 500
_MANY_TEXTS = 4096
_FINE = object()
"""Stands in a column for each of its full-precision numbers, until all are known."""


def gather(path: Path, rows: Iterator[Sequence[Hashable]], width: int, every_digit: bool = False) -> list[Column]:
    """The columns of rows that all have `width` cells. Each different cell is turned into text once."""
    check_size(path, 0, width)
    builders, pack, done = [_ColumnBuilder(every_digit) for _ in range(width)], Struct(f"{width}i").pack, 0
    while True:
        # This looks up every cell of the table. Row by row, in one dictionary, it all stays in the processor's cache.
        places: dict[Hashable, int] = defaultdict(count().__next__)
        coded = []
        for row in islice(rows, max(_FEWEST_BATCH_ROWS, _BATCH_CELLS // width)):
            coded.append(pack(*itemgetter(*row)(places)) if width > 1 else pack(places[row[0]]))
            if len(places) > _BATCH_TEXTS and len(coded) > _FEWEST_BATCH_ROWS / 10:
                break
        if not coded:
            return [builders.pop(0).build() for _ in range(width)]
        check_size(path, done := done + len(coded), width)
        cells, order, first = list(places), np.arange(len(coded)), np.full(len(places), len(coded))
        columns = np.frombuffer(b"".join(coded), np.int32).reshape(-1, width).T.astype(np.intp, order="C")
        for builder, codes in zip(builders, columns, strict=True):
            np.minimum.at(first, codes, order)
            own = codes[first[codes] == order]
            first[own] = order[: len(own)]
            builder.add([cells[code] for code in own.tolist()], first[codes])
            first[own] = len(coded)


class _ColumnBuilder:
    def __init__(self, every_digit: bool) -> None:
        self._most_texts = math.inf if every_digit else _MANY_TEXTS
        self._places: dict[Hashable, int] = defaultdict(count().__next__)
        self._indexes: list[Ints] = [np.zeros(0, np.uint8)]
        self._fine: list[Floats] | None = None

    def add(self, cells: list[Hashable], index: Ints) -> None:
        """`index` gives each further row's place in `cells`."""
        if self._fine is None and len(self._places) > self._most_texts and _mostly_fine(cells):
            earlier, earlier_index = list(self._places), np.concatenate(self._indexes)
            self._places, self._indexes, self._fine = defaultdict(count().__next__), [], []
            self.add(earlier, earlier_index)
        if self._fine is not None:
            numbers = np.array(list(map(fine_number, cells)))
            cells = [cell if other else _FINE for cell, other in zip(cells, np.isnan(numbers).tolist(), strict=True)]
            self._fine.append(numbers[index][~np.isnan(numbers)[index]])
        places = list(map(self._places.__getitem__, cells))
        self._indexes.append(np.array(places, index_type(len(self._places)))[index])

    def build(self) -> Column:
        cells, index = tuple(self._places), np.concatenate(self._indexes)
        texts = tuple(cell_text(cell).strip() for cell in cells)
        if self._fine is None:
            return Column("", texts, index) if texts == cells else Column("", texts, index).respelled(texts)
        more, places = coarsened(np.concatenate(self._fine))
        index = index.astype(np.int32)
        index[index == self._places[_FINE]] = len(texts) + places
        return Column("", (*texts, *more), index, rounded=True).respelled((*texts, *more)).take(np.arange(len(index)))


def _mostly_fine(cells: list[Hashable]) -> bool:
    return sum(not math.isnan(fine_number(cell)) for cell in cells[:100]) > 80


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
