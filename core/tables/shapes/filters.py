"""The analyst's choice of rows, such as `age >= 18` or `site = North|South`."""

import operator
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags
from core.support.cell_text import spelling_key
from core.support.phrases import plural
from core.support.quantities import number_in, parse_quantity
from core.tables.shapes.names import is_named
from core.tables.table import Column, Table
from core.tables.vocabulary import AGE

_SIGN = re.compile(r"<=|>=|!=|<>|==|[=<>≠≤≥]")
_UNEQUAL = ("!=", "<>", "≠")
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {"<": operator.lt, ">": operator.gt}
_ORDERS |= dict.fromkeys(("<=", "≤"), operator.le) | dict.fromkeys((">=", "≥"), operator.ge)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class _Rule:
    column: str
    sign: str
    value: str


def filtered_column(table: Table, text: str) -> Column | None:
    return table.find(_parse(table, text).column)


def filtered(table: Table, text: str, may_be_empty: bool = False) -> Table:
    rule = _parse(table, text)
    column = table.column(rule.column)
    met, judged = _equal(column, rule) if rule.sign not in _ORDERS else _in_order(column, rule, text)
    kept = met[column.index]
    if not kept.any() and not may_be_empty:
        raise TableError(f'No row of {table.path.name} has {text}. Check it against the cells of "{column.name}".')
    note = f"Kept {int(kept.sum()):,} of {plural(len(table), 'row')}, where {text}."
    if unjudged := int(column.counts[~judged].sum()):
        note += f" Of the others, {unjudged:,} could not be compared."
    return table.take(kept).noting(note)


def _parse(table: Table, text: str) -> _Rule:
    """A column's name may hold a sign of its own."""
    rules = [_Rule(_bare(text[: sign.start()]), sign[0], text[sign.end() :]) for sign in _SIGN.finditer(text)]
    if not rules:
        raise TableError(f'"{text}" does not say which rows to keep. Write it like age >= 18, or site = North|South.')
    return next((rule for rule in rules if table.find(rule.column)), rules[0])


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''", "[]") else text


def _equal(column: Column, rule: _Rule) -> tuple[Flags, Flags]:
    """For each of the column's texts, whether it meets the rule, and whether it could be judged."""
    wanted = {spelling_key(_bare(value)) for value in rule.value.split("|")}
    labels = (spelling_key(column.value_labels.get(cell, cell)) for cell in column.texts)
    equal = np.array([key in wanted or label in wanted for key, label in zip(column.keys, labels, strict=True)])
    return ~equal if rule.sign in _UNEQUAL else equal, np.ones_like(equal)


def _in_order(column: Column, rule: _Rule, text: str) -> tuple[Flags, Flags]:
    order, bound = _ORDERS[rule.sign], _bare(rule.value)
    if _DATE.fullmatch(bound):
        dated = np.array([bool(_DATE.match(cell)) for cell in column.texts])
        return dated & np.array([order(cell[:10], bound) for cell in column.texts]), dated
    if (quantity := parse_quantity(bound)) is None:
        raise TableError(f'"{text}" compares with "{bound}". Write a number there, or a date like 2024-12-31.')
    numbers = column.numbers.copy()
    worded = np.flatnonzero(np.isnan(numbers)).tolist()
    units = Counter(found.unit for place in worded if (found := parse_quantity(column.texts[place])))
    usual = "years" if is_named(column, AGE) else max(units, key=units.__getitem__, default="")
    numbers[worded] = np.array([number_in(column.texts[place], quantity.unit or usual) for place in worded], float)
    judged = ~np.isnan(numbers) & np.array([cell not in column.missing for cell in column.texts])
    return order(numbers, quantity.number) & judged, judged
