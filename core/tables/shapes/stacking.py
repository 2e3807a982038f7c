"""Several tables as one, and each exported case once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from core.errors import TableError
from core.support import case_columns
from core.support.phrases import listing, plural
from core.tables.shapes.filters import filtered, filtered_column
from core.tables.shapes.gathering import check_size
from core.tables.shapes.grouping import ABSENT, cases_of, row_of_each
from core.tables.shapes.names import may_be_diagnosis
from core.tables.table import Column, Table, name_key
from core.tables.vocabulary import quoted


def as_one(tables: Sequence[Table], rules: Sequence[str]) -> Table:
    """Exports become the studies' `interviews`, unless there is nothing else. A rule holds wherever its column is."""
    exports = [table for table in tables if table.find(case_columns.CASE)]
    studies = [table for table in tables if table not in exports]
    main, *more = ([_stacked(studies)] if studies else []) + (
        [latest_of_each_case(_stacked(exports))] if exports else []
    )
    for rule in rules:
        main = filtered(main, rule) if filtered_column(main, rule) else main
        more = [filtered(table, rule, may_be_empty=True) if filtered_column(table, rule) else table for table in more]
    if not more:
        return main
    [interviews], names = more, listing([export.path.name for export in exports])
    added = f"Added {plural(len(interviews), 'recorded interview')} from {names}, read with this table's questions."
    confirmed = interviews.find(case_columns.CONFIRMED)
    if provisional := int(confirmed.holds("no").sum()) if confirmed else 0:
        added += (
            f" In {provisional:,} the diagnosis is not confirmed, and may echo the model's own. "
            f'To leave those out, keep only rows where "{case_columns.CONFIRMED} != no" (--where).'
        )
    return replace(main, interviews=interviews if len(interviews) else None).noting(added)


def _stacked(tables: Sequence[Table]) -> Table:
    """Columns are matched by name. Rows are numbered on from one table to the next."""
    first, *others = tables
    if not others:
        return first
    others = [_with_diagnosis_of(first, table) for table in others]
    tables = [first, *others]
    names = {column.name: column for column in first.columns}
    keys = set(map(name_key, names))
    for table in others:
        if keys.isdisjoint(map(name_key, table.names)):
            raise TableError(
                f"{table.path.name} has no column of {first.path.name}. Choose tables of one questionnaire."
            )
        names |= {column.name: column for column in table.columns if name_key(column.name) not in keys}
        keys.update(map(name_key, table.names))
    check_size(first.path, sum(map(len, tables)), len(names))
    offsets = list(accumulate((int(table.rows[-1]) for table in tables[:-1]), initial=0))
    notes = []
    for table, offset in zip(tables, offsets, strict=True):
        notes += [f"{table.path.name}: {note}" for note in table.notes]
        if offset:
            notes.append(f"{table.path.name} adds {plural(len(table), 'row')}. Its row 2 is row {offset + 2} here.")
        if lacking := [name for name in names if not table.find(name) and not case_columns.is_reserved(name)]:
            notes.append(f"{table.path.name} lacks {quoted(lacking)}, which its rows leave unknown.")
    decisions = [d for table in reversed(tables) for d in table.decisions]
    return replace(
        first,
        columns=tuple(_stacked_column(column, tables) for column in names.values()),
        rows=np.concatenate([table.rows + offset for table, offset in zip(tables, offsets, strict=True)]),
        more_files=tuple(table.path for table in others),
        notes=tuple(notes),
        # Of one kind, the decision that still needs the analyst, or else the first table's.
        decisions=tuple({d.topic.code: d for d in sorted(decisions, key=lambda d: not d.safe)}.values()),
        counted=any(table.counted for table in tables),
    )


def latest_of_each_case(table: Table) -> Table:
    """Of an export's rows that are one saved case, the one that was saved last."""
    cases, saved = cases_of([table.column(case_columns.CASE)]), table.find(case_columns.SAVED)
    order = np.argsort(np.array(saved.cells()), kind="stable") if saved else np.arange(len(table))
    kept = np.sort(order[row_of_each(cases[order], last=True)])
    if len(kept) == len(table):
        return table
    return table.take(kept).noting(
        f"Skipped {plural(len(table) - len(kept), 'earlier copy', 'earlier copies')} of a case."
    )


def _with_diagnosis_of(first: Table, table: Table) -> Table:
    """Under the first table's name, if each has one diagnosis column that the other lacks."""
    ours, theirs = (
        [column for column in one.columns if may_be_diagnosis(column) and not other.find(column.name)]
        for one, other in ((first, table), (table, first))
    )
    if len(ours) != 1 or len(theirs) != 1 or any(may_be_diagnosis(c) and first.find(c.name) for c in table.columns):
        return table
    columns = tuple(replace(column, name=ours[0].name) if column in theirs else column for column in table.columns)
    return replace(table, columns=columns).noting(f'Its column "{theirs[0].name}" was taken for "{ours[0].name}".')


def _stacked_column(first: Column, tables: Sequence[Table]) -> Column:
    """In the first table's codes, where another has the same labels under other codes or as its cells."""
    absent = "" if case_columns.is_reserved(first.name) else ABSENT
    labels, missing = dict(first.value_labels), set(first.missing)
    codes = {name_key(label): code for code, label in labels.items()}
    texts: list[str] = []
    indexes = []
    for table in tables:
        column = table.find(first.name) or Column("", (absent,), np.zeros(len(table), int), missing=frozenset({absent}))
        indexes.append(column.index.astype(np.int32) + len(texts))
        missing |= column.missing - {""}
        if column is first or not (labels or column.value_labels):
            texts += column.texts
            continue
        for text in column.texts:
            label = column.value_labels.get(text, text)
            texts.append(text if text in column.missing else codes.get(name_key(label), label if labels else text))
    return replace(first, index=np.concatenate(indexes), missing=frozenset(missing)).respelled(texts)
