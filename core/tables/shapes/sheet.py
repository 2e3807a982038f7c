"""From a sheet's rows to the table under its header, in one pass."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain, islice
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags, Ints
from core.support.phrases import listing, plural
from core.tables.shapes import topics
from core.tables.shapes.foot import without_foot
from core.tables.shapes.gathering import cell_text, gather
from core.tables.shapes.header import TOP_ROWS, find_header, has_row_names
from core.tables.shapes.merged import Merge, with_merges_filled
from core.tables.shapes.names import column_letters, distinct, headings
from core.tables.shapes.ragged import too_many_cells, with_ragged_rows_settled
from core.tables.table import Column, ReadOptions, Table

_REDCAP_STATUS = "Complete?"
"""Heads a column of each form in an export with labels."""


class Keep(Enum):
    CASES = auto()
    """Without totals and footnotes."""
    EVERY_ROW = auto()
    """Even one that says nothing."""
    AS_WRITTEN = auto()
    """Whatever is under one header row, as a dictionary needs it."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: Iterator[Sequence[Hashable]]
    """From the first, read as they are taken."""
    options: ReadOptions
    """The analyst's, with what the format has worked out."""
    merges: Sequence[Merge] = ()


def table_of(sheet: Sheet, keep: Keep) -> Table:
    path, options = sheet.path, sheet.options
    top = [list(map(cell_text, row)) for row in islice(sheet.rows, TOP_ROWS + max(options.header_row or 0, 0))]
    places = find_header(path, top, replace(options, header_rows=1) if keep is Keep.AS_WRITTEN else options)
    header = top[places.start : places.stop]
    if len(header) == 1 and has_row_names(top[places.start :]):
        header = [["", *header[0]]]
    width = max(map(len, header)) if header else Counter(len(row) for row in top if any(row)).most_common(1)[0][0]
    body = with_merges_filled(chain(top[places.stop :], sheet.rows), sheet.merges, places.stop, width)
    columns, widths = _gather(replace(sheet, rows=body), width, places.stop + 1)
    filled = ~_rows_reading(columns, [""] * width)
    repeated = np.zeros(len(filled), dtype=bool)
    for row in header if width > 1 else ():
        repeated |= filled & _rows_reading(columns, [cell.strip() for cell in row] + [""] * (width - len(row)))
    if not (filled & ~repeated).any():
        raise TableError(f"{path.name} has no rows under its header. Choose a table with a row for each case.")
    if keep is Keep.EVERY_ROW:
        filled |= widths > 1
    understood = replace(options, header_row=places.start + 1 if header else 0, header_rows=len(header) or None)
    table = Table(path, tuple(columns), np.arange(len(filled)) + places.stop + 1, understood, notes=_said(places))
    if repeated.any():
        table = table.noting(f"Skipped {plural(int(repeated.sum()), 'row')} in which the header is repeated.")
    names = headings(header, width) if header else [(f"Column {at + 1}", "") for at in range(width)]
    table = _named(table.take(filled & ~repeated), names)
    if keep is Keep.CASES:
        table = without_foot(table)
    named = 0 if keep is Keep.AS_WRITTEN else max((at for at, (name, _) in enumerate(names, 1) if name), default=0)
    return with_ragged_rows_settled(table, widths[table.rows - places.stop - 1], width, named, keep is Keep.EVERY_ROW)


def _said(header: range) -> tuple[str, ...]:
    if not header:
        return ("There is no header row, so the columns are numbered.",)
    rows = f"row {header.stop}" if len(header) == 1 else f"rows {listing([str(place + 1) for place in header])}"
    return (f"The column names were taken from {rows}.",) if header.stop > 1 else ()


def _gather(sheet: Sheet, width: int, first_row: int) -> tuple[list[Column], Ints]:
    """The columns, and how many cells each row had."""
    widths, blanks = array("i"), [""] * width

    def evened() -> Iterator[Sequence[Hashable]]:
        for row in sheet.rows:
            widths.append(len(row))
            if len(row) > width and any(cell_text(cell).strip() for cell in row[width:]):
                raise too_many_cells(sheet.path, first_row + len(widths) - 1, sheet.options.separator)
            yield row if len(row) == width else [*row, *blanks][:width]

    return gather(sheet.path, evened(), width, sheet.options.every_digit), np.asarray(widths)


def _named(table: Table, names: list[tuple[str, str]]) -> Table:
    """Without the columns that have neither a name nor a cell."""
    used = [at for at, column in enumerate(table.columns) if names[at][0] or any(column.texts)]
    wanted = [names[at][0] or f"Column {column_letters(at)}" for at in used]
    columns = []
    for at, name in zip(used, distinct(wanted), strict=True):
        column = replace(table.columns[at], name=name, label=names[at][1], unnamed=not names[at][0])
        ticks = [text for text in column.texts if text]
        # An option is ticked by writing its name, which is only the end of this column's.
        own = len(ticks) == 1 and name.endswith((f"? {ticks[0]}", f": {ticks[0]}"))
        columns.append(column.respelled(text and "yes" for text in column.texts) if own else column)
    table = replace(table, columns=tuple(columns))
    twins = tuple(name for name, uses in Counter(wanted).items() if uses > 1 and name != _REDCAP_STATUS)
    if not twins:
        return table
    letters = listing([column_letters(at) for at, name in zip(used, wanted, strict=True) if name in twins])
    choices: topics.Choices = {"number": {"number_twins": True}}
    return topics.decided(
        table, topics.TWINS, twins, "number", bool(table.options.number_twins), choices, letters=letters
    )


def _rows_reading(columns: list[Column], texts: list[str]) -> Flags:
    found = np.ones(len(columns[0].index), dtype=bool)
    for column, text in zip(columns, texts, strict=True):
        found &= column.holds(text)
        if not found.any():
            break
    return found
