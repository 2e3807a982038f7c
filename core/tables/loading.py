"""The one reader behind the wizard, the commands and `core.train`."""

from os import PathLike
from pathlib import Path

from core.errors import FileError, TableError
from core.limits import MOST_TABLE_BYTES
from core.progress import SILENT, Progress, Stage
from core.tables.formats.delimited import read_delimited
from core.tables.formats.thousands import without_thousands_marks
from core.tables.table import AUTOMATIC, ReadOptions, Table

_PROGRAMS = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata", ".sas7bdat": "SAS"}
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".gz", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *_PROGRAMS)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: str | PathLike[str], options: ReadOptions = AUTOMATIC, progress: Progress = SILENT) -> Table:
    progress = progress.part(0, 1, Stage.READING)
    table = read_cells(Path(path), options, progress.part(0, 0.97), MOST_TABLE_BYTES, as_written=False)
    return without_thousands_marks(table, progress.part(0.97, 1))


def read_cells(path: Path, options: ReadOptions, progress: Progress, most_bytes: int, as_written: bool = True) -> Table:
    """Everything under the header, as it is written."""
    progress.report(0)
    try:
        if path.stat().st_size > most_bytes:
            raise TableError(f"{path.name} is larger than the limit of {most_bytes >> 20:,} MB. Use a smaller file.")
        return _read(path, options, progress, as_written)
    except OSError as error:
        raise FileError(
            f"{path} could not be opened: {error.strerror or error}. Check the name and the folder."
        ) from error


def _read(path: Path, options: ReadOptions, progress: Progress, as_written: bool) -> Table:
    if program := _PROGRAMS.get(path.suffix.lower()):
        from core.tables.formats.labelled_files import read_labelled

        return read_labelled(path, program, options, progress)
    if path.suffix.lower() == ".sas7bcat":
        raise TableError(f"{path.name} holds only SAS value labels. Open the .sas7bdat file beside it.")
    # Hospital systems often call a text file .xls, so the content decides.
    with path.open("rb") as file:
        is_workbook = file.read(4) in _WORKBOOK_SIGNATURES
    if is_workbook:
        from core.tables.formats.workbooks import read_workbook

        return read_workbook(path, options, progress, as_written)
    return read_delimited(path, options, progress, as_written)
