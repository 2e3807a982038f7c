"""Rows that belong together, and columns made of their cells."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.support.arrays import Flags, Ints
from core.tables.table import Column, index_type

ABSENT = "not recorded"
"""For a cell that a table does not give. A blank might be read as "no"."""


def groups_of(*codes: Ints) -> Ints:
    """(rows,) equal where all the codes are, and numbered in the order of their first rows."""
    combined, size = np.zeros(len(codes[0]), dtype=np.int64), 1
    for each in codes:
        width = int(each.max(initial=0)) + 1
        if size * width >= 1 << 62:
            combined, size = np.unique(combined, return_inverse=True)[1], len(combined)
        combined, size = combined * width + each, size * width
    _, firsts, groups = np.unique(combined, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]


def cases_of(key: Sequence[Column]) -> Ints:
    """Groups of the rows that agree in these columns. A row that is blank in the first belongs to no other."""
    alone = key[0].holds("")
    return groups_of(*(column.index for column in key), np.where(alone, np.cumsum(alone), 0))


def row_of_each(groups: Ints, among: Flags | None = None, last: bool = False) -> Ints:
    """(groups,) the first or last of its rows that are `among`, or -1."""
    rows = np.arange(len(groups)) if among is None else np.flatnonzero(among)
    rows = rows if last else rows[::-1]
    order = np.full(int(groups.max()) + 1, -1)
    np.maximum.at(order, groups[rows], np.arange(len(rows)))
    found: Ints = np.append(rows, -1)[order]
    return found


def cells_at(column: Column, places: Ints, otherwise: str = "") -> Column:
    """The column of these rows' cells, with `otherwise` for -1."""
    found = places >= 0
    taken = column.take(places[found])
    if found.all():
        return taken
    texts = taken.texts if otherwise in taken.texts else (*taken.texts, otherwise)
    index = np.full(len(places), texts.index(otherwise), dtype=index_type(len(texts)))
    index[found] = taken.index
    return replace(taken, texts=texts, index=index)


def combined(columns: Sequence[Column], join: Callable[[list[str]], str]) -> Column:
    """The first column, with each cell made of its row's cells in all of them."""
    groups = groups_of(*(column.index for column in columns))
    firsts = row_of_each(groups)
    texts = [join(list(cells)) for cells in zip(*(column.cells(firsts) for column in columns), strict=True)]
    return replace(columns[0], index=groups).respelled(texts)


def chance_of_a_match(codes: Ints) -> float:
    """That two rows drawn at random have the same code."""
    return float(np.square(np.bincount(codes) / len(codes)).sum())
