"""Totals, counts and footnotes under the last case."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from core.support.answer_words import vocabulary
from core.tables.shapes.header import MOST_NOTE_ROWS, is_figure
from core.tables.table import Column, Table

_TOTALS = vocabulary("total, totals, grand total, sum, mean, average, count, summe, gesamt, 合计")
_FEW_ANSWERS = 12


def without_foot(table: Table) -> Table:
    places = range(len(table) - 1, 0, -1)[:MOST_NOTE_ROWS]
    foot = list(takewhile(lambda place: _is_footnote(table, place) or _is_summary(table, place), places))
    if not foot:
        return table
    note = f"Skipped as notes or totals: row {', '.join(map(str, table.rows[foot[::-1]]))}."
    table = table.take(np.arange(len(table)) < foot[-1]).noting(note)
    return replace(table, columns=tuple(column for column in table.columns if not column.unnamed or any(column.texts)))


def _filled_cells(table: Table, place: int) -> list[tuple[Column, str]]:
    return [(column, text) for column in table.columns if (text := column.texts[column.index[place]])]


def _occur_once(cells: list[tuple[Column, str]]) -> bool:
    return all(column.holds(text).sum() == 1 for column, text in cells)


def _is_footnote(table: Table, place: int) -> bool:
    cells, width = _filled_cells(table, place), sum(not column.unnamed for column in table.columns)
    first = cells[0][1]
    if first.casefold().rstrip(":") in _TOTALS:
        return _occur_once(cells[:1])
    written = len({text for _, text in cells})  # a merged cell fills several
    few = written <= width // 3 or written == 1 < width
    return few and (" " in first or not any(map(str.isdigit, first))) and _occur_once(cells)


def _is_summary(table: Table, place: int) -> bool:
    """Counts or means without a word to say so: figures in columns whose cases give other answers."""
    cases = len(table) - min(MOST_NOTE_ROWS, len(table) // 4)
    if place < cases or cases <= _FEW_ANSWERS:
        return False
    like = unlike = 0
    for column, text in _filled_cells(table, place):
        if len(column.texts) > _FEW_ANSWERS + MOST_NOTE_ROWS:
            continue
        # Texts are in the order of their first rows, so the cases' own come first.
        answers = column.texts[: int(column.index[:cases].max()) + 1]
        if len(answers) <= min(_FEW_ANSWERS, cases / 3) and any(answers):
            like += text in answers
            unlike += text not in answers and is_figure(text) and column.holds(text).sum() <= 2
    set_apart = table.rows[place] - table.rows[cases - 1] > place - cases + 1
    only_figures = all(is_figure(text) for _, text in _filled_cells(table, place)[1:])
    return unlike > max(like, 1) or bool(set_apart and only_figures and unlike >= like)
