"""The one reader behind the wizard, the commands and `core.train`."""

import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from core.errors import FileError, TableError
from core.limits import MOST_TABLE_BYTES
from core.progress import SILENT, Progress, Stage
from core.support import case_columns
from core.tables.formats.delimited import read_delimited, read_lines
from core.tables.formats.thousands import without_thousands_marks
from core.tables.shapes.filters import filtered_column
from core.tables.shapes.reshaping import as_cases
from core.tables.shapes.sheet import Keep
from core.tables.shapes.stacking import as_one
from core.tables.table import AUTOMATIC, ReadOptions, Table
from core.tables.vocabulary import quoted

_PROGRAMS = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata", ".sas7bdat": "SAS"}
_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".data", ".arff", ".gz")
TABLE_SUFFIXES = (*_TEXTS, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *_PROGRAMS)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class DataFrame(Protocol):
    """pandas' own, which need not be installed."""

    @property
    def index(self) -> Any: ...

    def to_csv(self, *arguments: Any, **settings: Any) -> Any: ...


TableSource = str | PathLike[str] | DataFrame


def read_table(
    source: TableSource,
    options: ReadOptions = AUTOMATIC,
    progress: Progress = SILENT,
    *,
    every_row: bool = False,
    known: Iterable[str] = (),
) -> Table:
    """With a row for each case.

    For a trained model's table, `known` are the model's columns. With `every_row`, no row is skipped as a note or
    a copy, and none is multiplied by a count.
    """
    progress, keep = progress.part(0, 1, Stage.READING), Keep.EVERY_ROW if every_row else Keep.CASES
    if isinstance(source, str | PathLike):
        table = read_cells(Path(source), options, progress.part(0, 0.95), MOST_TABLE_BYTES, keep)
    else:
        table = _read_frame(source, options, keep)
    if rounded := [column.name for column in table.columns if column.rounded]:
        table = table.noting(f"To save memory, digits too fine to matter were dropped from {quoted(rounded, 3)}.")
    table = without_thousands_marks(table, progress.part(0.95, 0.98))
    return as_cases(replace(table, headers=table.names), every_row, known)


def read_tables(
    sources: Sequence[TableSource],
    options: ReadOptions = AUTOMATIC,
    progress: Progress = SILENT,
    *,
    known: Collection[str] = (),
) -> Table:
    """Several as one. Exports of saved cases become its `interviews`, unless there is nothing else."""
    if len(sources) == 1:
        return read_table(sources[0], options, progress, known=known)

    def read(rules: tuple[str, ...]) -> list[Table]:
        # The options describe the study's files, and would garble an export.
        own = (AUTOMATIC if _starts_as_export(source) else replace(options, where=rules) for source in sources)
        parts = (progress.step(place, len(sources)) for place in range(len(sources)))
        return [read_table(*each, known=known) for each in zip(sources, own, parts, strict=True)]

    tables = read(())
    # A rule may be about the rows of a sheet, in a column that its cases no longer have.
    if early := tuple(rule for rule in options.where if not any(filtered_column(table, rule) for table in tables)):
        tables = read(early)
    table = as_one(tables, [rule for rule in options.where if rule not in early])
    return replace(table, options=replace(table.options, where=options.where))


def read_cells(
    path: Path, options: ReadOptions, progress: Progress, most_bytes: int, keep: Keep = Keep.AS_WRITTEN
) -> Table:
    """What is under the header, in the sheet's own shape."""
    progress.report(0)
    with _opening(path, most_bytes):
        if program := _PROGRAMS.get(path.suffix.lower()):
            from core.tables.formats.labelled_files import read_labelled

            return read_labelled(path, program, options, progress)
        if path.suffix.lower() == ".sas7bcat":
            raise TableError(f"{path.name} holds only SAS value labels. Open the .sas7bdat file beside it.")
        if _is_workbook(path):
            from core.tables.formats.workbooks import read_workbook

            return read_workbook(path, options, progress, keep)
        return read_delimited(path, options, progress, keep)


def read_sheets(path: Path, names: Collection[str], most_bytes: int) -> dict[str, list[list[str]]]:
    """The rows, from A1, of the sheets that have these names in lower case. Nothing, if it is no workbook."""
    with _opening(path, most_bytes):
        if not _is_workbook(path):
            return {}
        from core.tables.formats.workbooks import named_sheets

        return named_sheets(path, names)


@contextmanager
def _opening(path: Path, most_bytes: int) -> Iterator[None]:
    try:
        if path.stat().st_size > most_bytes:
            raise TableError(f"{path.name} is larger than the limit of {most_bytes >> 20:,} MB. Use a smaller file.")
        yield
    except OSError as error:
        raise FileError(
            f"{path} could not be opened: {error.strerror or error}. Check the name and the folder."
        ) from error


def _is_workbook(path: Path) -> bool:
    """Hospital systems often call a text file .xls, so the content decides."""
    with path.open("rb") as file:
        return file.read(4) in _WORKBOOK_SIGNATURES


def _read_frame(frame: DataFrame, options: ReadOptions, keep: Keep) -> Table:
    """By way of its CSV, so that both give one model. An index is a column only if it has a name."""
    if not hasattr(frame, "to_csv"):
        raise TableError(f"A {type(frame).__name__} is not a table. Give a file's path, or a pandas DataFrame.")
    lines = io.StringIO(frame.to_csv(index=any(frame.index.names)), newline=None)
    return read_lines(Path("DataFrame"), lines, replace(options, header_row=1, separator=",", encoding=None), keep)


def _starts_as_export(source: TableSource) -> bool:
    if not isinstance(source, str | PathLike):
        return False
    with _opening(path := Path(source), MOST_TABLE_BYTES), path.open("rb") as file:
        return case_columns.CASE.encode() in file.readline(1 << 20)
