"""Whose row each is. One grouping serves the folds and every floor on how few patients may stand behind something."""

from weakref import WeakKeyDictionary

import numpy as np

from core.progress import SILENT, Progress
from core.support.answer_words import says_unknown
from core.support.arrays import Flags, Ints
from core.support.case_columns import CASE, is_reserved
from core.tables.audit.copies import MOST_COMPARED, find_copies, link_groups
from core.tables.audit.roles import without_visit_numbers
from core.tables.plan.choices import Plan
from core.tables.shapes.grouping import row_of_each
from core.tables.table import Column, Table

_LEVELS = 8
_SAMPLE_ROWS = 5_000
_COPIES: WeakKeyDictionary[Table, dict[tuple[str | None, str | None, bool], Ints]] = WeakKeyDictionary()


def patients_of(table: Table, plan: Plan, progress: Progress = SILENT) -> Ints:
    """(rows,) numbered from 0 as they first appear. It does not depend on the questions, and is worked out once."""
    known, key = _COPIES.setdefault(table, {}), (plan.target, plan.patient, plan.copies)
    if key not in known:
        groups: Ints = np.arange(len(table))
        if plan.patient is not None:
            column = table.column(plan.patient)
            names = key_codes(without_visit_numbers(column, table.column(plan.target).index) if plan.target else column)
            groups = np.where(names, row_of_each(names)[names], groups)
        if plan.copies and not table.counted:
            # Interviews are alike because they were asked alike. Of a known patient, one row is enough to compare.
            compared = (groups == np.arange(len(table))) & ~interviews_in(table)
            rows = np.flatnonzero(compared)
            groups = link_groups(groups, rows, rows[_copies(table.take(compared), plan, progress)])
        known[key] = (np.cumsum(groups == np.arange(len(table))) - 1)[groups]
    return known[key]


def once_each(labels: Ints, patients: Ints) -> Ints:
    """Only a patient's first row keeps its label, so that copies are no evidence."""
    first = np.zeros(len(labels), dtype=bool)
    first[np.unique(patients, return_index=True)[1]] = True
    return np.where(first, labels, -1)


def interviews_in(table: Table) -> Flags:
    """(rows,) true for a recorded interview, which holds only the answers that were asked for."""
    column = table.find(CASE)
    return np.zeros(len(table), dtype=bool) if column is None else key_codes(column) > 0


def key_codes(column: Column) -> Ints:
    return _text_codes(column)[column.index]


def _text_codes(column: Column) -> Ints:
    """For each text: 0 if it says nothing, and equal for spellings of one."""
    # A word for unknown that occurs once joins no rows.
    repeated = (column.keys[place] for place in np.flatnonzero(column.counts > 1).tolist())
    places = dict.fromkeys(("", *(key for key in repeated if not key[-1:].isdecimal() and says_unknown(key))), 0)
    return np.array([places.setdefault(key, len(places)) for key in column.keys], dtype=np.int32)


def _copies(table: Table, plan: Plan, progress: Progress) -> Ints:
    """For each row, the first of its patient's."""
    rows = np.arange(len(table))
    columns = [c for c in table.columns if c.name not in (plan.target, plan.patient) and not is_reserved(c.name)]
    # A row's number or time stamp differs in its copies too.
    telling = (
        c
        for c in columns
        if 1 < len(c.texts) < len(table) or (len(c.texts) > 1 and "." in c.texts[0] and _is_measured(c))
    )
    varied = set(sorted(telling, key=_sameness)[:MOST_COMPARED])
    if not (columns := [column for column in columns if column in varied]):
        return rows
    labels = key_codes(table.column(plan.target)) if plan.target else np.zeros_like(rows)
    codes = np.stack([_bytes(_text_codes(column)).take(column.index) for column in columns])
    groups = link_groups(rows, rows, find_copies(codes, labels, progress.part(0, 0.5)))
    measured = {place: column for place, column in enumerate(columns) if _is_measured(column)}
    if len(measured) > len(columns) / 6:
        for place, column in measured.items():
            codes[place] = _levels(column).take(column.index)
        groups = link_groups(groups, rows, find_copies(codes, labels, progress.part(0.5, 1)))
    return groups


def _sameness(column: Column) -> float:
    counts = np.bincount(column.index[:: len(column.index) // _SAMPLE_ROWS + 1])
    return float(counts @ counts)


def _bytes(codes: Ints) -> Ints:
    return np.where(codes, codes % 255 + 1, 0).astype(np.uint8)


def _is_measured(column: Column) -> bool:
    return int(np.isfinite(column.numbers).sum()) > 2 * _LEVELS


def _levels(column: Column) -> Ints:
    """For each text. A patient's measurements are seldom the same twice, but they stay in their eighth of the range."""
    numbers = column.numbers[column.index[:: len(column.index) // _SAMPLE_ROWS + 1]]
    cuts = np.nanquantile(np.append(numbers, 0), np.arange(1, _LEVELS) / _LEVELS)
    return np.where(np.isnan(column.numbers), 0, np.searchsorted(cuts, column.numbers) + 1).astype(np.uint8)
