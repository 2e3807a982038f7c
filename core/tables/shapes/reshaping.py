"""The one step from the rows of a sheet to a row for each case."""

from collections.abc import Iterable, Sequence

from core.support import case_columns
from core.tables.shapes.counts import counts_as_cases
from core.tables.shapes.filters import filtered, filtered_column
from core.tables.shapes.findings import find_listing, listing_as_cases
from core.tables.shapes.merged import filled_down
from core.tables.shapes.records import records_as_cases, row_markers
from core.tables.shapes.slots import slots_as_lists
from core.tables.shapes.stacking import latest_of_each_case
from core.tables.table import Column, Table, name_key


def as_cases(table: Table, every_row: bool, known: Iterable[str]) -> Table:
    """`known` are a trained model's columns. They show the shape of a table that is too small to show it itself."""
    options, keys = table.options, frozenset(map(name_key, known))

    def chosen(names: Sequence[str] | None) -> list[Column] | None:
        """A table for a trained model may lack what the training table had."""
        return None if names is None else [column for name in names for column in _called(table, name, bool(keys))]

    waiting = list(options.where)
    if table.find(case_columns.CASE):
        table = table if every_row else latest_of_each_case(table)
    else:
        table = filled_down(table, chosen(options.fill_down))
        for rule in options.where:
            # A column that only some of a case's rows fill is judged once they are together.
            column = filtered_column(table, rule)
            if column and (not column.blanks or column in row_markers(table)):
                table = filtered(table, waiting.pop(waiting.index(rule)))
        key = chosen(options.case_columns)
        listing = None if row_markers(table) else find_listing(table, key, keys)
        if listing and (listing.sure or options.finding_column or not key):
            table = listing_as_cases(table, listing, bool(options.finding_column) or (listing.sure and key != []))
        else:
            table = records_as_cases(table, key, every_row)
        table = slots_as_lists(table, chosen(options.slots), keys)
    for rule in waiting:
        table = filtered(table, rule)
    if every_row:
        return table
    counts = chosen([options.count_column] if options.count_column else [])
    return counts_as_cases(table, counts[0] if counts else None, keys)


def _called(table: Table, name: str, optional: bool) -> list[Column]:
    if name.endswith("*") and not table.find(name):
        starting = [column for column in table.columns if name_key(column.name).startswith(name_key(name[:-1]))]
        if starting:
            return starting
    return [] if optional and not table.find(name) else [table.column(name)]
