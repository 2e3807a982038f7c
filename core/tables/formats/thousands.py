"""Whether `1,234` and `1.234` are over a thousand, which only the cells around them can tell."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from core.progress import Progress
from core.support.cell_text import decimal_mark, doubtful_mark
from core.tables.table import Column, Table

_SAMPLE = 2000


def without_thousands_marks(table: Table, progress: Progress) -> Table:
    """Such marks are removed, so that any mark left in a number is a decimal one."""
    chosen, shown = table.options.decimal, []
    for place, column in enumerate(table.columns):
        progress.report(place / len(table.columns) / 2)
        shown.append(set(map(decimal_mark, _marked(column))) - {""})
    everywhere = set().union(*shown)
    columns, notes = list(table.columns), list(table.notes)
    for place, column in enumerate(table.columns):
        progress.report(0.5 + place / len(columns) / 2)
        decimals: set[str] = {chosen} if chosen else shown[place] or everywhere
        examples = {mark: text for text in _marked(column) if (mark := doubtful_mark(text))}
        for mark, example in examples.items():
            if mark in shown[place] and not chosen:
                continue
            thousands = mark not in decimals if len(decimals) == 1 else _groups_thousands(table, column, mark)
            if not (chosen or shown[place] or (not thousands and (mark == "." or decimals == {mark}))):
                notes.append(
                    f'In "{column.name}", "{example}" was read as {example.replace(mark, "" if thousands else ".")}. '
                    "If that is wrong, choose the decimal mark, or save the numbers without thousands separators."
                )
            if thousands:
                texts = (t.replace(mark, "", 1) if doubtful_mark(t) == mark else t for t in columns[place].texts)
                columns[place] = columns[place].respelled(texts)
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def _marked(column: Column) -> Iterator[str]:
    """Where each of many different numbers has a mark, the first of them tell enough."""
    return islice((text for text in column.texts if "." in text or "," in text), _SAMPLE)


def _groups_thousands(table: Table, column: Column, mark: str) -> bool:
    """Beside 987, `1,020` is the next number up. Otherwise, semicolons between the cells go with decimal commas."""
    plain = column.numbers[[text.isdecimal() for text in column.texts]]
    if ((plain >= 100) & (plain < 997)).sum() > len(plain) / 2:
        return True
    return mark == "," and table.options.separator != ";" and not np.nanmax(column.numbers) < 2
