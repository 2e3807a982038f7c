"""Finding the table among a sheet's cells: its header, and the rows that are cases."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.support.cell_text import parse_number
from core.tables.table import Column, Table
from core.tables.vocabulary import vocabulary

TOP_ROWS = 100
"""The header is looked for among this many rows."""
_MOST_NOTE_ROWS = 12
_TOTALS = vocabulary("total, totals, grand total, sum, mean, average, count, summe, gesamt, 合计")
_FIGURES = re.compile(r"[\d\s.,:/+-]+")


def find_header(path: Path, top: Sequence[Sequence[str]], chosen: int | None) -> int:
    """The header's place among the first rows. Titles and notes above it fill fewer cells than it does."""
    rows = [[cell.strip() for cell in row] for row in top]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise TableError(f"{path.name} is empty. Choose a table with a header row, and a row for each case.")
    if chosen is not None:
        if not 1 <= chosen <= len(rows) or not filled[chosen - 1]:
            raise TableError(f"Row {chosen} of {path.name} is empty. Choose the row that holds the column names.")
        return chosen - 1
    most = max(filled)
    header = first = next(place for place, count in enumerate(filled) if count > most / 2)
    for place in range(first + 1, min(first + _MOST_NOTE_ROWS, len(rows) - 1)):
        after_gap = filled[place] == filled[header] and not filled[place - 1]
        if not (filled[place] > filled[header] or after_gap):
            continue
        if _could_be_names(rows, place) and not (after_gap and _could_be_names(rows, header)):
            header = place
    if _is_a_case(rows, header):
        raise TableError(
            f"Row {header + 1} of {path.name} looks like a case, not like column names. "
            "Add a header row above the cases, or choose the row that holds the names."
        )
    return header


def _recurring(rows: list[list[str]], place: int) -> int:
    """How many of a row's cells are found again further down their columns."""
    cells = [(at, cell) for at, cell in enumerate(rows[place]) if cell]
    below = [row for row in rows[place + 1 :] if row != rows[place]]
    return sum(any(at < len(row) and row[at] == cell for row in below) for at, cell in cells)


def _could_be_names(rows: list[list[str]], place: int) -> bool:
    cells = [cell for cell in rows[place] if cell]
    return len(set(cells)) == len(cells) and not any(map(_FIGURES.fullmatch, cells)) and not _recurring(rows, place)


def _is_a_case(rows: list[list[str]], place: int) -> bool:
    cells = [cell for cell in rows[place] if cell]
    # Items may be numbered 1, 2, 3…, and a tick may be written as its column's name.
    numbers = [number for cell in cells if (number := parse_number(cell)) is not None]
    numbered = len(numbers) > 2 and bool((np.diff(numbers) > 0).all())
    if len(numbers) > max(2, len(cells) / 2):
        return not numbered
    ticked = sum(
        all(row[at] in ("", cell) for row in rows[place:] if at < len(row))
        for at, cell in enumerate(rows[place])
        if cell
    )
    return not numbered and _recurring(rows, place) - ticked > len(cells) / 2


def has_row_names(rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    header, *body = [row for row in rows if row]
    numbered = all(len(row) == len(header) + 1 and row[0].isdecimal() and len(row[0]) < 10 for row in body)
    rising = numbered and all(int(above[0]) < int(below[0]) for above, below in pairwise(body))
    return rising and len(body) > 2 and any(row[-1] for row in body)


def without_remarks(table: Table) -> Table:
    """Without units or second headings under the header, and totals or footnotes under the last case."""
    first = takewhile(lambda place: _is_subheading(table, place), range(min(2, len(table) - 4)))
    last = takewhile(lambda place: _is_footnote(table, place), range(len(table) - 1, 0, -1)[:_MOST_NOTE_ROWS])
    kept = np.ones(len(table), dtype=bool)
    kept[[*first, *last]] = False
    if kept.all() or not kept.any():
        return table
    note = f"Skipped as units, notes or totals: row {', '.join(map(str, table.rows[~kept]))}."
    table = table.take(kept)
    remaining = tuple(column for column in table.columns if not column.unnamed or any(column.texts))
    return replace(table, columns=remaining, notes=(*table.notes, note))


def _filled_cells(table: Table, place: int) -> list[tuple[Column, str]]:
    return [(column, text) for column in table.columns if (text := column.texts[column.index[place]])]


def _occur_once(cells: list[tuple[Column, str]]) -> bool:
    return all(column.holds(text).sum() == 1 for column, text in cells)


def _is_subheading(table: Table, place: int) -> bool:
    """It has no number, shares no cell with any case, and has words where the cases have numbers."""
    cells = _filled_cells(table, place)
    if any(_FIGURES.fullmatch(text) and text.strip("-") for _, text in cells) or not _occur_once(cells):
        return False
    return any(column.counts[~np.isnan(column.numbers)].sum() > len(table) / 2 for column, _ in cells)


def _is_footnote(table: Table, place: int) -> bool:
    cells, width = _filled_cells(table, place), sum(not column.unnamed for column in table.columns)
    if cells[0][1].casefold().rstrip(":") in _TOTALS:
        return _occur_once(cells[:1])
    few = len(cells) <= width // 3 or len(cells) == 1 < width
    return few and _reads_as_words(cells[0][1]) and _occur_once(cells)


def _reads_as_words(text: str) -> bool:
    return " " in text or not any(map(str.isdigit, text))
