"""One cell that stands for several: merged in a workbook, or written once with blanks below it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.tables.shapes import topics
from core.tables.shapes.names import may_be_diagnosis
from core.tables.table import Column, Table

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first and last cells, counted from 0."""
_LONGEST_LABEL = 60
_NUMBERED = re.compile(r"(\D*)(\d{1,18})")


def with_merges_filled(
    rows: Iterator[Sequence[Hashable]], merges: Sequence[Merge], first: int, width: int
) -> Iterator[Sequence[Hashable]]:
    """`rows` start at row `first`. A cell across the whole table is a heading or a note, and is blanked."""
    if not merges:
        yield from rows
        return
    starting: dict[int, list[Merge]] = defaultdict(list)
    for merge in merges:
        starting[merge[0][0]].append(merge)
    running: list[tuple[Merge, Hashable]] = []
    for place, row in enumerate(map(list, rows), first):
        running = [(merge, cell) for merge, cell in running if merge[1][0] >= place]
        for merge in starting.get(place, ()):
            (_, left), (_, right) = merge
            if left < len(row):
                across = right - left + 1 > max(2, width / 2) and not any(row[:left] + row[right + 1 :])
                running.append((merge, "" if across else row[left]))
        for ((_, left), (_, right)), cell in running:
            row[left : right + 1] = [cell] * len(row[left : right + 1])
        yield row


def filled_down(table: Table, chosen: Sequence[Column] | None) -> Table:
    """As a table with merged cells is saved as CSV. `chosen` is None where the analyst has not said."""
    found: list[Column] = []
    for place, column in enumerate(table.columns):
        if (place == len(found) or may_be_diagnosis(column)) and _heads_blocks(column):
            found.append(column)
    # Any other column may hold a few patients' own remarks, which must not be copied to the next ones.
    taken = [c for c in found if may_be_diagnosis(c) or _holds_ids(c)] if chosen is None else chosen
    if not (names := tuple(column.name for column in taken or found)):
        return table
    columns = tuple(_filled(column) if column in taken else column for column in table.columns)
    table = replace(table, columns=columns, options=replace(table.options, fill_down=names if taken else ()))
    choices: topics.Choices = {"above": {"fill_down": names}, "blank": {"fill_down": ()}}
    return topics.decided(table, topics.FILL_DOWN, names, "above" if taken else "blank", True, choices)


def _heads_blocks(column: Column) -> bool:
    """Mostly blank, yet filled in the first row, with short labels that never come again."""
    if not column.texts[column.index[0]] or column.blanks <= len(column.index) / 2:
        return False
    labels = [text for text in column.texts if text]
    if not 2 <= len(labels) == len(column.index) - column.blanks:
        return False
    return max(map(len, labels)) <= _LONGEST_LABEL


def _holds_ids(column: Column) -> bool:
    """Such as P1, P2, P7: one pattern, with rising numbers."""
    parts = [_NUMBERED.fullmatch(text) for text in column.texts if text]
    numbers = [int(part[2]) for part in parts if part]
    alike = len(numbers) == len(parts) > 4 and len({part[1] for part in parts if part}) == 1
    return alike and numbers == sorted(numbers)


def _filled(column: Column) -> Column:
    return column.take(np.maximum.accumulate(np.where(column.holds(""), 0, np.arange(len(column.index)))))
