"""What the analyst is shown about a question."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.errors import TableError
from core.question import Question, Scale
from core.support.arrays import Floats, Ints
from core.tables.columns.values import column_values, values_of
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import read_diagnoses
from core.tables.table import Table
from core.training.cut_points import learn_scale

_BARS = 40


@dataclass(frozen=True)
class Tally:
    answers: tuple[int, ...]
    """Cases with each answer, including the blanks that stand for it. Empty for a number."""
    known: int
    unknown: dict[str, int]
    """Texts that are taken as unknown, commonest first."""
    blank: int


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    counts: Ints
    """(diagnoses, bars). Far outliers are counted in the end bars."""
    diagnoses: tuple[str, ...]
    scale: Scale
    """With the cut points that training would learn from the whole table."""


def tally(table: Table, question: Question) -> Tally:
    column = table.column(question.column)
    if not question.width:
        return Tally((), len(table) - column.blanks, {}, column.blanks)
    values, _ = values_of(question, column)
    known = ~np.isnan(values)
    answers = () if question.scale else np.bincount(values[known].astype(int), column.counts[known], question.width)
    unknown = Counter({column.texts[place]: int(column.counts[place]) for place in np.flatnonzero(~known)})
    del unknown[""]
    return Tally(tuple(map(int, answers)), int(column.counts[known].sum()), dict(unknown.most_common()), column.blanks)


def histogram(table: Table, plan: Plan, question: Question) -> Histogram:
    held = column_values(table, question)
    diagnoses, labels = read_diagnoses(table, plan)
    values = held.values
    shown = ~np.isnan(values) & ((labels >= 0) | (not diagnoses))
    if question.scale is None or not shown.any():
        raise TableError(f'"{question.id}" holds no numbers. Make it a choice, or switch it off.')
    scale = learn_scale(question.scale, held, labels)
    values = values[shown]
    edges = _edges(values, scale)
    bars = np.clip(np.searchsorted(edges, values, side="right") - 1, 0, len(edges) - 2)
    names, width = diagnoses or ("All cases",), len(edges) - 1
    counts = np.bincount(np.maximum(labels[shown], 0) * width + bars, minlength=len(names) * width)
    return Histogram(edges, counts.reshape(len(names), width), names, scale)


def _edges(values: Floats, scale: Scale) -> Floats:
    low, high = np.quantile(values, [0.005, 0.995], method="nearest").tolist()
    low, high = min([low, *scale.cuts]), max([high, *scale.cuts])
    if low == high or (values == values.round()).all():
        # Bars that hold equally many whole numbers, or the histogram would look like a comb.
        step = max(1.0, np.ceil((high - low + 1) / _BARS))
        return np.arange(np.floor(low), high + 1.001 * step, step, dtype=float)
    return np.linspace(low, high, _BARS + 1)
