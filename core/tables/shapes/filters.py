"""The analyst's choice of rows, such as `age >= 18` or `site = North|South`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags
from core.support.cell_text import parse_number, spelling_key
from core.support.phrases import plural
from core.tables.table import Column, Table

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


def filtered(table: Table, text: str) -> Table:
    rule = _parse(table, text)
    column = table.column(rule.column)
    kept = _meeting(column, rule, text)[column.index]
    if not kept.any():
        raise TableError(f'No row of {table.path.name} has {text}. Check it against the cells of "{column.name}".')
    return table.take(kept).noting(f"Kept {int(kept.sum()):,} of {plural(len(table), 'row')}, where {text}.")


def _parse(table: Table, text: str) -> _Rule:
    """A column's name may hold a sign of its own."""
    rules = [_Rule(_bare(text[: sign.start()]), sign[0], text[sign.end() :]) for sign in _SIGN.finditer(text)]
    if not rules:
        raise TableError(f'"{text}" does not say which rows to keep. Write it like age >= 18, or site = North|South.')
    return next((rule for rule in rules if table.find(rule.column)), rules[0])


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''", "[]") else text


def _meeting(column: Column, rule: _Rule, text: str) -> Flags:
    """For each of the column's texts."""
    if (order := _ORDERS.get(rule.sign)) is None:
        wanted = {spelling_key(_bare(value)) for value in rule.value.split("|")}
        labels = (spelling_key(column.value_labels.get(cell, cell)) for cell in column.texts)
        equal = np.array([key in wanted or label in wanted for key, label in zip(column.keys, labels, strict=True)])
        return ~equal if rule.sign in _UNEQUAL else equal
    if _DATE.fullmatch(bound := _bare(rule.value)):
        return np.array([bool(_DATE.match(cell)) and order(cell[:10], bound) for cell in column.texts])
    if (number := parse_number(bound)) is None:
        raise TableError(f'"{text}" compares with "{bound}". Write a number there, or a date like 2024-12-31.')
    met: Flags = order(column.numbers, number) & np.array([cell not in column.missing for cell in column.texts])
    return met
