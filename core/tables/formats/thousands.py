"""Whether `1,234` and `1.234` are over a thousand, which only the cells around them can tell."""

import re
from dataclasses import replace

import numpy as np

from core.progress import Progress
from core.tables.table import Column, Table

_OTHER = {".": ",", ",": "."}
_SIGN = r"^[<>=≤≥ ]*[+−-]?"
_DOUBTFUL = {mark: re.compile(rf"{_SIGN}[1-9]\d{{0,2}}[{mark}]\d{{3}}$", re.MULTILINE) for mark in _OTHER}
_MILLIONS = {mark: re.compile(rf"{_SIGN}\d{{1,3}}(?:[{mark}]\d{{3}}){{2,}}$", re.MULTILINE) for mark in _OTHER}
_DECIMAL = {
    mark: re.compile(
        rf"{_SIGN}(?:\d*[{mark}](?:\d\d?|\d{{4,}})|(?:0?|\d{{4,}})[{mark}]\d+"
        rf"|\d+(?:[{other}]\d{{3}})+[{mark}]\d+)$",
        re.MULTILINE,
    )
    for mark, other in _OTHER.items()
}


def without_thousands_marks(table: Table, progress: Progress) -> Table:
    """Such marks are removed, so that any mark left in a number is a decimal one."""
    shown, decimal = [], table.options.decimal
    for place, column in enumerate(table.columns):
        progress.report(place / len(table.columns) / 2)
        shown.append(_decimal_marks(column))
    everywhere = {decimal} if decimal else set().union(*shown)
    columns, notes = list(table.columns), list(table.notes)
    for place, column in enumerate(table.columns):
        progress.report(0.5 + place / len(columns) / 2)
        cells = "\n".join(column.texts)
        for mark, pattern in _DOUBTFUL.items():
            if mark not in cells or (mark in shown[place] and not decimal) or not (example := pattern.search(cells)):
                continue
            decimals = everywhere if decimal else shown[place] or everywhere
            thousands = mark not in decimals if len(decimals) == 1 else _groups_thousands(table, column, mark)
            sure = decimal or shown[place] or (not thousands and (mark == "." or decimals == {mark}))
            if not sure:
                reading = example[0].replace(mark, "" if thousands else ".")
                notes.append(
                    f'In "{column.name}", "{example[0]}" was read as {reading}. '
                    "If that is wrong, choose the decimal mark, or save the numbers without thousands separators."
                )
            if thousands:
                texts = columns[place].texts
                columns[place] = columns[place].respelled(t.replace(mark, "") if pattern.match(t) else t for t in texts)
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def _decimal_marks(column: Column) -> set[str]:
    """The marks that some cell of this column can only be using as a decimal one."""
    cells = "\n".join(column.texts)
    present = [mark for mark in _OTHER if mark in cells]
    decimal = {mark for mark in present if _DECIMAL[mark].search(cells)}
    return decimal or {_OTHER[mark] for mark in present if _MILLIONS[mark].search(cells)}


def _groups_thousands(table: Table, column: Column, mark: str) -> bool:
    """Beside 987, `1,020` is the next number up. Otherwise, semicolons between the cells go with decimal commas."""
    plain = column.numbers[[text.isdecimal() for text in column.texts]]
    if ((plain >= 100) & (plain < 997)).sum() > len(plain) / 2:
        return True
    return mark == "," and table.options.separator != ";" and not np.nanmax(column.numbers) < 2
