"""Rows of a text file that have more or fewer cells than the others, so that answers may have slipped a column."""

import csv
from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TextIO

import numpy as np

from core.errors import TableError
from core.limits import MOST_LINE_CHARACTERS
from core.support.arrays import Ints
from core.support.phrases import plural
from core.tables.table import Table

_REPORT_CHARACTERS = 1 << 20


def count_cells(path: Path, text: TextIO, separator: str, report: Callable[[int], None]) -> Ints:
    """Of each row, or 0 where all are empty. It holds one row at a time, and `report` hears how many it has seen."""
    widths = array("i")

    def read_lines() -> Iterator[str]:
        unreported = 0
        while line := text.readline(MOST_LINE_CHARACTERS):
            if len(line) == MOST_LINE_CHARACTERS:
                raise TableError(
                    f"Line {len(widths) + 1} of {path.name} is longer than the limit of {MOST_LINE_CHARACTERS:,} "
                    "characters. Export the table again, with a line for each case."
                )
            if (unreported := unreported + len(line)) > _REPORT_CHARACTERS:
                unreported = 0
                report(len(widths))
            yield line

    lines, nothing = read_lines(), f'{separator} "\n'
    try:
        for line in lines:
            if '"' in line:
                cells = next(csv.reader(chain([line], lines), delimiter=separator, skipinitialspace=True))
                widths.append(len(cells) if any(cells) else 0)
            else:
                widths.append(line.count(separator) + 1 if line.lstrip(nothing) else 0)
    except csv.Error:
        raise TableError(
            f"Line {len(widths) + 1} of {path.name} opens a quotation mark that it does not close within the limit of "
            f"{csv.field_size_limit():,} characters. Close or remove it, or shorten the cell."
        ) from None
    report(len(widths))
    return np.asarray(widths)


def refuse_long_rows(path: Path, widths: Ints, named: int, separator: str, first_row: int) -> None:
    """Even where the extra cell is blank, unless the program that wrote the file ends most rows that way."""
    usual = int(np.bincount(widths[widths >= named], minlength=1).argmax())
    if (long := widths > max(named, usual)).any():
        raise too_many_cells(path, first_row + int(long.argmax()), separator)


def with_short_rows_settled(table: Table) -> Table:
    """Some programs and typists leave out the blanks at the end of rows. In only a few rows, a cell was lost."""
    short = np.intersect1d(table.short_rows, table.rows)
    if not len(short):
        return table
    if len(short) < max(3, len(table) / 20):
        raise TableError(
            f"Line {short[0]} of {table.path.name} has fewer cells than the header, so its answers may be in the "
            f'wrong columns. Add a "{table.options.separator}" for each empty cell, or remove the line.'
        )
    note = f"{plural(len(short), 'row')} end early, as row {short[0]} does. Their last cells were taken as blank."
    return replace(table, notes=(*table.notes, note))


def too_many_cells(path: Path, row: int, separator: str) -> TableError:
    return TableError(
        f"Line {row} of {path.name} has more cells than the header. "
        f'Put quotation marks around any cell that contains "{separator}", or name the extra column.'
    )


def open_quote(path: Path, row: int) -> TableError:
    return TableError(f"Line {row} of {path.name} opens a quotation mark that it does not close. Close or remove it.")
