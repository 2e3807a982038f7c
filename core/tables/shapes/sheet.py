"""From a sheet's rows to the table under its header, in one pass."""

import unicodedata
from array import array
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags, Ints
from core.support.phrases import plural
from core.tables.shapes.gathering import ColumnBuilder, cell_text, check_size
from core.tables.shapes.header import TOP_ROWS, find_header, has_row_names, without_remarks
from core.tables.shapes.ragged import too_many_cells, with_ragged_rows_settled
from core.tables.table import Column, ReadOptions, Table

_BATCH_ROWS = 96
"""Few enough for their cells to stay in the processor's cache."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: Iterator[Sequence[Hashable]]
    """From the first, read as they are taken."""
    options: ReadOptions
    """The analyst's, with what the format has worked out."""


def table_of(sheet: Sheet, as_written: bool) -> Table:
    """`as_written` keeps units, totals and footnotes, and takes rows that end early as they are."""
    path, chosen = sheet.path, sheet.options.header_row
    top = [list(map(cell_text, row)) for row in islice(sheet.rows, TOP_ROWS + max(chosen or 0, 0))]
    place = find_header(path, top, chosen)
    header = ["", *top[place]] if has_row_names(top[place:]) else top[place]
    columns, widths = _gather(replace(sheet, rows=chain(top[place + 1 :], sheet.rows)), len(header), place + 2)
    table = _assemble(path, header, columns, replace(sheet.options, header_row=place + 1))
    named = 0
    if not as_written:
        table, named = without_remarks(table), max(at for at, name in enumerate(header, 1) if name.strip())
    return with_ragged_rows_settled(table, widths[table.rows - place - 2], len(header), named)


def column_letters(place: int) -> str:
    """A, B, … Z, AA, as a spreadsheet heads its columns."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _gather(sheet: Sheet, width: int, first_row: int) -> tuple[list[Column], Ints]:
    """The columns, and how many cells each row had."""
    check_size(sheet.path, 0, width)
    builders, widths, blanks = [ColumnBuilder() for _ in range(width)], array("i"), [""] * width
    while batch := list(islice(sheet.rows, _BATCH_ROWS)):
        for place, row in enumerate(batch):
            widths.append(len(row))
            if len(row) != width:
                if any(cell_text(cell).strip() for cell in row[width:]):
                    raise too_many_cells(sheet.path, first_row + len(widths) - 1, sheet.options.separator)
                batch[place] = [*row, *blanks][:width]
        check_size(sheet.path, len(widths), width)
        for builder, cells in zip(builders, zip(*batch, strict=True), strict=True):
            builder.add(cells)
    return [builder.build() for builder in builders], np.asarray(widths)


def _assemble(path: Path, header: Sequence[str], columns: list[Column], options: ReadOptions) -> Table:
    """Without empty rows and columns, and repeated headers."""
    header_row = options.header_row or 0
    columns = [replace(column, name=_tidy_name(name)) for name, column in zip(header, columns, strict=True)]
    repeats = _rows_reading(columns, [name.strip() for name in header]) & (len(columns) > 1)
    kept = ~_rows_reading(columns, [""] * len(columns)) & ~repeats
    if not kept.any():
        raise TableError(f"{path.name} has no rows under its header. Choose a table with a row for each case.")
    notes = [f"The column names were taken from row {header_row}."] if header_row > 1 else []
    if repeats.any():
        notes.append(f"Skipped {plural(int(repeats.sum()), 'row')} in which the header is repeated.")
    rows = np.arange(len(kept)) + header_row + 1
    return Table(path, _named(path, columns), rows, options, notes=tuple(notes)).take(kept)


def _tidy_name(name: str) -> str:
    lines = unicodedata.normalize("NFC", name).replace("\ufeff", "").replace("\xa0", " ").splitlines()
    return " ".join(line.strip() for line in lines).strip()


def _named(path: Path, columns: list[Column]) -> tuple[Column, ...]:
    places: dict[str, int] = {}
    for place, column in enumerate(columns):
        if column.name or any(column.texts):
            name = column.name or f"Column {column_letters(place)}"
            if places.setdefault(name, place) != place:
                raise TableError(
                    f"Columns {column_letters(places[name])} and {column_letters(place)} of {path.name} are both "
                    f'called "{name}". Rename one of them, or choose another header row.'
                )
    return tuple(replace(columns[place], name=name, unnamed=not columns[place].name) for name, place in places.items())


def _rows_reading(columns: list[Column], texts: list[str]) -> Flags:
    found = np.ones(len(columns[0].index), dtype=bool)
    for column, text in zip(columns, texts, strict=True):
        found &= column.holds(text)
        if not found.any():
            break
    return found
