"""Cells that arrive as numbers, dates and truth values, written as a CSV would hold them."""

import datetime
from collections.abc import Sequence

import numpy as np

from core.tables.table import ColumnBuilder


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell + 0.0:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def add_cells(builder: ColumnBuilder, cells: Sequence[object]) -> None:
    # True equals 1 and would take its text, and a spreadsheet's error cannot be a key.
    if not set(map(type, cells)) <= {str, int, float, type(None)}:
        cells = list(map(cell_text, cells))
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    builder.add(map(cell_text, places), np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)))
