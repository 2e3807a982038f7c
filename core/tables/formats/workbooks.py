"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.errors import TableError
from core.limits import MOST_WORKBOOK_BYTES
from core.progress import Progress
from core.tables.shapes.gathering import check_size, plain_cells
from core.tables.shapes.sheet import Sheet, table_of
from core.tables.table import ReadOptions, Table
from core.tables.vocabulary import quoted

_REPORT_ROWS = 500


def read_workbook(path: Path, options: ReadOptions, progress: Progress, as_written: bool) -> Table:
    try:
        _check_unpacked(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheet = _choose_sheet(path, book, options.sheet, progress.part(0, 0.4))
    except PasswordError:
        raise TableError(f"{path.name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise TableError(
            f"{path.name} could not be read as a workbook ({error}). "
            "Copy the table's own cells into a new workbook, or save them as CSV."
        ) from None
    check_size(path, sheet.height, sheet.width)
    understood = replace(options, sheet=sheet.name, separator=None, encoding=None)
    table = table_of(Sheet(path, _rows(sheet, progress.part(0.4, 1)), understood), as_written)
    chosen = (f'Read the sheet "{sheet.name}".',) if options.sheet is None and len(book.sheet_names) > 1 else ()
    return replace(table, sheets=tuple(book.sheet_names), notes=chosen + table.notes)


def _check_unpacked(path: Path) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
    if size > MOST_WORKBOOK_BYTES:
        raise TableError(f"{path.name} unpacks to over the limit of {MOST_WORKBOOK_BYTES >> 20:,} MB. Save it as CSV.")


def _choose_sheet(path: Path, book: CalamineWorkbook, name: str | None, progress: Progress) -> CalamineSheet:
    """Unless one is named, the first visible sheet that is not much smaller than another: covers and keys are."""
    if name is not None:
        if name not in book.sheet_names:
            raise TableError(f'{path.name} has no sheet "{name}". Choose one of {quoted(book.sheet_names)}.')
        return book.get_sheet_by_name(name, load_merged_cells=False)
    visible = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    best = None
    for place, candidate in enumerate(visible):
        progress.report(place / len(visible))
        sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
        if best is None or sheet.height * sheet.width > 2 * best.height * best.width:
            best = sheet
    if best is None:
        raise TableError(f"{path.name} has no visible sheet. Show the sheet that holds the cases, and save it.")
    return best


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Sequence[Hashable]]:
    """From cell A1, so that rows and columns keep the numbers and letters that the analyst sees."""
    if sheet.start is not None:
        margin = [""] * sheet.start[1]
        for place, row in enumerate(sheet.iter_rows(preserve_errors=True)):
            if place % _REPORT_ROWS == 0:
                progress.report(place / (sheet.total_height + 1))
            yield [*margin, *plain_cells(row)]
