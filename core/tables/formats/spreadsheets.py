"""Writing tables for people to open in a spreadsheet, where no cell may run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import FileError
from core.support.storage import replacing

Rows = Iterable[Sequence[str | int | float]]

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+@-])")
_PLAIN_NUMBER = re.compile(r"-\d+(?:\.\d+)?")
_MOST_SHEET_ROWS = 1 << 20
_COLUMN_WIDTH = 22


def write_spreadsheet(path: str | PathLike[str], rows: Rows, private: bool = True) -> None:
    """An Excel workbook if the name ends in .xlsx, and otherwise CSV. The first row is the header.

    Unless it is said not to be `private`, it is taken to hold patients' rows, and only this user can read it.
    """
    path = Path(path)
    with replacing(path, private) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(draft, rows, path)
            return
        # Without the byte-order mark, Excel would garble accents.
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            writer.writerows([_defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def as_typed(cell: str) -> str:
    """A CSV's cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _write_workbook(draft: Path, rows: Rows, path: Path) -> None:
    import xlsxwriter

    # XlsxWriter keeps the rows in files of its own until it is closed. They stay beside the draft, and go with it.
    with TemporaryDirectory(prefix=draft.stem, dir=draft.parent) as folder:
        settings = {"constant_memory": True, "tmpdir": folder}
        try:
            with xlsxwriter.Workbook(draft, settings) as book:
                sheet = book.add_worksheet("NextDx")
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, sheet.xls_colmax - 1, _COLUMN_WIDTH)
                for place, row in enumerate(rows):
                    if place == _MOST_SHEET_ROWS:
                        raise FileError(f"{path}: a workbook holds at most {place:,} rows. Save it as CSV.")
                    for at, cell in enumerate(row):
                        if cell != "":
                            (sheet.write_string if isinstance(cell, str) else sheet.write_number)(place, at, cell)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(str(error)) from error
