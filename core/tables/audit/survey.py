"""A first look at every column: what it holds, and any reason not to look further."""

from collections.abc import Collection

from core.progress import SILENT, Progress
from core.tables.audit.bookkeeping import bookkeeping
from core.tables.audit.screening import privacy_reason, sample_rows
from core.tables.columns.contents import Contents
from core.tables.concerns import EMPTY, UNNAMED, Concern
from core.tables.table import Table

Survey = list[tuple[Contents, Concern | None]]


def survey(table: Table, leaving: Collection[str], progress: Progress = SILENT) -> Survey:
    samples = []
    for place, column in enumerate(table.columns):
        progress.report(place / len(table.columns))
        if column.name not in leaving:
            contents = Contents.of(sample_rows(column))
            samples.append((contents, _reason(contents)))
    kept = bookkeeping([contents for contents, _ in samples], table.names)
    # -1 beside 0 and 1 may be an answer, unless it marks gaps elsewhere in the table.
    codes = {code for c, _ in samples for code in c.column.numbers[c.unknown].tolist() if code < 0}
    surveyed: Survey = []
    for contents, reason in samples:
        column = table.column(contents.column.name)
        reason = kept.get(column.name, reason)
        again = not reason and (contents.column is not column or (codes and (contents.numbers < 0).any()))
        surveyed.append((Contents.of(column, codes) if again else contents, reason))
    return surveyed


def _reason(contents: Contents) -> Concern | None:
    if not contents.keys:
        return EMPTY
    reason = None if contents.column.listed else privacy_reason(contents)
    return reason or (UNNAMED if contents.column.unnamed else None)
