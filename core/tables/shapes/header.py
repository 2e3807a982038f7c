"""Finding the header among a sheet's first rows: where it starts, and how many rows it takes."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

import numpy as np

from core.errors import TableError
from core.support.answer_words import says_unknown
from core.support.cell_text import parse_number
from core.tables.table import ReadOptions

TOP_ROWS = 100
"""The header is looked for among this many rows."""
MOST_HEADER_ROWS = 3
MOST_NOTE_ROWS = 12
_FEW_ANSWERS = 6
_FIGURES = re.compile(r"(?:[nN] ?=)?[<>≤≥(\s.,+-]*\d[\d\s.,:/+%()-]*")

Rows = list[list[str]]


def is_figure(text: str) -> bool:
    """A number, a share, a date or a time."""
    return bool(_FIGURES.fullmatch(text))


def find_header(path: Path, top: Sequence[Sequence[str]], options: ReadOptions) -> range:
    """The header's places among the first rows. Without a header, an empty range at the first case."""
    rows = [[cell.strip() for cell in row] for row in top]
    if not any(map(any, rows)):
        raise TableError(f"{path.name} is empty. Choose a table with a header row, and a row for each case.")
    chosen, count = options.header_row, options.header_rows
    if chosen == 0:
        return range(0)
    if chosen is not None and not (1 <= chosen <= len(rows) and any(rows[chosen - 1])):
        raise TableError(f"Row {chosen} of {path.name} is empty. Choose the row that holds the column names.")
    if count is not None and not 1 <= count <= MOST_HEADER_ROWS:
        raise TableError(f"A header takes from 1 to {MOST_HEADER_ROWS} rows. Choose one of those numbers.")
    start = last = _fullest(rows) if chosen is None else chosen - 1
    if chosen is None:
        if _is_a_case(rows, start):
            # A header of groups, or over unnamed slots, may fill fewer cells than a case does.
            while start and any(rows[start - 1]) and _is_a_case(rows, start - 1):
                start -= 1
            above = [cell for cell in rows[start - 1] if cell] if start else []
            if len(above) < 2 or any(map(is_figure, above)):
                return range(start, start)
            start = last = start - 1
        while 0 < start > last + 1 - (count or MOST_HEADER_ROWS) and _completes(rows, range(start, last + 1)):
            start -= 1
    if count is not None:
        return range(start, start + count)
    if rows[start] in rows[last + 1 :]:  # the header comes again on each page
        rows = rows[: rows.index(rows[start], last + 1)]
    for place in [place for place in range(last + 1, len(rows)) if any(rows[place])][: MOST_HEADER_ROWS - 1]:
        if not _is_a_heading(rows, place, rows[start]):
            break
        last = place
    return range(start, last + 1)


def has_row_names(rows: Rows) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    header, *body = [row for row in rows if any(row)]
    numbered = all(len(row) == len(header) + 1 and row[0].isdecimal() and len(row[0]) < 10 for row in body)
    rising = numbered and all(int(above[0]) < int(below[0]) for above, below in pairwise(body))
    return rising and len(body) > 2 and any(row[-1] for row in body)


def _fullest(rows: Rows) -> int:
    """Titles, notes and numbering above the names fill fewer cells than they do."""
    filled = [sum(map(bool, row)) for row in rows]
    most = max(filled)
    header = first = next(place for place, count in enumerate(filled) if count > most / 2)
    for place in range(first + 1, min(first + MOST_NOTE_ROWS, len(rows) - 1)):
        after_gap = filled[place] == filled[header] and not filled[place - 1]
        numbering = filled[place] == filled[header] and all(map(is_figure, filter(None, rows[header])))
        if not (filled[place] > filled[header] or after_gap or numbering):
            continue
        if _could_be_names(rows, place) and not (after_gap and _could_be_names(rows, header)):
            header = place
    return header


def _below(rows: Rows, place: int, at: int) -> list[str]:
    return [row[at] for row in rows[place + 1 :] if at < len(row) and row[at]]


def _recurring(rows: Rows, place: int) -> dict[int, set[str]]:
    """What a column holds, where this row's cell is found again further down it. A repeated header is no finding."""
    rows = [rows[place], *(row for row in rows[place + 1 :] if row != rows[place])]
    columns = {at: set(_below(rows, 0, at)) for at, cell in enumerate(rows[0]) if cell}
    return {at: held for at, held in columns.items() if rows[0][at] in held}


def _could_be_names(rows: Rows, place: int) -> bool:
    cells = [cell for cell in rows[place] if cell]
    return len(set(cells)) > len(cells) / 2 and not any(map(is_figure, cells)) and not _recurring(rows, place)


def _is_a_case(rows: Rows, place: int) -> bool:
    cells = [cell for cell in rows[place] if cell]
    # Items may be numbered 1, 2, 3…, and a tick may be written as its column's name.
    numbers = [number for cell in cells if is_figure(cell) and (number := parse_number(cell)) is not None]
    recurring = _recurring(rows, place)
    answers = [rows[place][at] for at, held in recurring.items() if len(held) > 1]
    rising = len(numbers) > 2 and (np.diff(numbers) > 0).all() and all(number.is_integer() for number in numbers)
    if rising and all(map(is_figure, answers)):
        return False
    measures = sum(is_figure(cell) and at not in recurring for at, cell in enumerate(rows[place]))
    return len(numbers) > max(2, len(cells) / 2) or (bool(answers) and len(answers) + measures > len(cells) / 2)


def _gaps(rows: Rows, header: range) -> set[int]:
    """The columns that hold answers, and that these rows give no name, or the name of another."""
    names = list(zip_longest(*(rows[place] for place in header), fillvalue=""))
    first = {name: at for at, name in reversed(list(enumerate(names)))}
    unnamed = {at for at, name in enumerate(names) if not any(name) and _below(rows, header[-1], at)}
    return unnamed | {at for at, name in enumerate(names) if any(name) and first[name] != at}


def _completes(rows: Rows, header: range) -> bool:
    """Whether the row above names what this header leaves unnamed, or groups the names that it repeats."""
    above = {at: cell for at, cell in enumerate(rows[header.start - 1]) if cell}
    gaps = _gaps(rows, header)
    if any(map(is_figure, above.values())) or above.keys() == {0}:
        return False
    return bool(gaps & above.keys())


def _is_a_heading(rows: Rows, place: int, upper: list[str]) -> bool:
    """Like no case below it: words over numbers, or anything else over answers that all the cases share."""
    if all(not cell.strip("-=_ ") for cell in rows[place]):
        return True  # ruled, or with no units to give
    grouped = len(set(upper)) < len(upper) or "" in upper
    like = unlike = 0
    for at, cell in enumerate(rows[place]):
        below = _below(rows, place, at) if cell and not says_unknown(cell) else []
        if not below:
            continue
        numeric = sum(map(is_figure, below)) > len(below) / 2
        closed = len(set(below)) <= min(len(below) / 3, _FEW_ANSWERS if numeric else TOP_ROWS)
        unnamed = at < len(upper) and not upper[at]
        if grouped and set(below) == {cell} and len(cell) > 1:
            unlike += unnamed  # an option, which is ticked by writing its name
        elif cell in below or (not closed and (is_figure(cell) or (numeric and cell[0].isdigit()))):
            like += 1
        elif numeric and not cell[0].isdigit():
            unlike += 2 if len(below) > 3 else 1
        else:
            unlike += unnamed or closed
    return unlike >= 2 and like <= (unlike // 5 if grouped else 0)
