"""Several rows for one record, each filling some of the columns, as REDCap exports events and repeating forms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.support.arrays import Flags, Ints
from core.tables.shapes import topics
from core.tables.shapes.grouping import cases_of, cells_at, groups_of, row_of_each
from core.tables.shapes.names import may_be_diagnosis
from core.tables.table import Column, Table

_EVENT, _FORM = ("redcap_event_name", "Event Name"), ("redcap_repeat_instrument", "Repeat Instrument")
_INSTANCE = ("redcap_repeat_instance", "Repeat Instance")


def row_markers(table: Table) -> list[Column]:
    """REDCap's columns that say which part of a record a row is."""
    return _found(table, *_EVENT, *_FORM, *_INSTANCE)


def records_as_cases(table: Table, key: Sequence[Column] | None, every_row: bool) -> Table:
    """`key` is the analyst's: None to go by REDCap's columns, or empty to leave the rows as they are."""
    markers, as_rows = row_markers(table), key is not None and not key
    key = key or (table.columns[:1] if markers else ())
    if not key or (records := cases_of(key)).max() + 1 == len(table):
        return table
    kinds = groups_of(np.zeros_like(records), *(column.index for column in _found(table, *_EVENT, *_FORM)))
    filled = {column: _filled(column, kinds) for column in table.columns if column not in (*key, *markers)}
    again = {column: int((np.bincount(records[rows]) > 1).sum()) for column, rows in filled.items()}
    repeated = [column for column in filled if again[column]]
    # Where the diagnosis is recorded again and again, it belongs to the visit.
    per_visit = any(may_be_diagnosis(c) and again[c] > (np.bincount(records) > 1).sum() / 2 for c in repeated)
    all_repeat = all(again[column] or not rows.any() for column, rows in filled.items())
    usual = "each" if repeated and (per_visit or all_repeat or every_row) else "first"
    visits = (table.options.visits or usual) if repeated else "first"
    names = tuple(column.name for column in key)
    choices: topics.Choices = {"rows": {"case_columns": ()}}
    for code in ("first", "last", "each") if repeated else ("first",):
        choices[code] = {"case_columns": names, "visits": code}
    values = {"rows": len(table), "cases": int(records.max()) + 1, "repeated": len(repeated)}
    table = topics.decided(table, topics.RECORDS, names, "rows" if as_rows else visits, True, choices, **values)
    if as_rows:
        return table
    cases = _visits(table, records) if visits == "each" else records
    firsts = row_of_each(cases)
    places = dict.fromkeys((*key, *(markers if visits == "each" else ())), firsts)
    for column, rows in filled.items():
        if again[column]:
            places[column] = row_of_each(cases, rows, visits == "last")
        else:
            places[column] = row_of_each(records, rows)[records[firsts]]
    # A row that held only what its record's visits now share is no case of its own.
    kept = np.any([places[column] >= 0 for column in repeated] or [firsts >= 0], axis=0)
    kept[row_of_each(records[firsts])[np.bincount(records[firsts], kept) == 0]] = True
    columns = tuple(cells_at(column, places[column][kept]) for column in table.columns if column in places)
    options = replace(table.options, **choices[visits])
    return replace(table, columns=columns, rows=table.rows[firsts[kept]], options=options)


def _found(table: Table, *names: str) -> list[Column]:
    return [column for name in names if (column := table.find(name))]


def _filled(column: Column, kinds: Ints) -> Flags:
    """REDCap may write 0 for a box even in the rows of other forms, where it is never ticked."""
    filled = ~column.holds("")
    ticked = column.holds("1") | column.holds("Checked")
    if ("___" in column.name or "(choice=" in column.name) and ticked.any():
        filled &= np.isin(kinds, kinds[ticked])
    return filled


def _visits(table: Table, records: Ints) -> Ints:
    """The forms of one event that have the same instance number. A form that does not repeat goes with the first."""
    if not row_markers(table):
        return np.arange(len(table))
    instances = [c.respelled(text or "1" for text in c.texts) for c in _found(table, *_INSTANCE)]
    return groups_of(records, *(column.index for column in (*_found(table, *_EVENT), *instances)))
