"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.errors import TableError
from core.limits import MOST_WORKBOOK_BYTES
from core.progress import SILENT, Progress
from core.support.phrases import listing
from core.tables.formats.extents import open_document_merges, without_strays
from core.tables.shapes.gathering import cell_text, check_size, plain_cells
from core.tables.shapes.merged import Merge
from core.tables.shapes.sheet import Keep, Sheet, table_of
from core.tables.table import ReadOptions, Table
from core.tables.vocabulary import quoted

_REPORT_ROWS = 500


@dataclass(frozen=True)
class _Book:
    cells: CalamineWorkbook
    strays: Sequence[str] = ()
    merges: dict[str, list[Merge]] | None = None
    """None where the library gives them."""

    def sheet(self, name: str) -> CalamineSheet:
        return self.cells.get_sheet_by_name(name, load_merged_cells=self.merges is None)


def read_workbook(path: Path, options: ReadOptions, progress: Progress, keep: Keep) -> Table:
    with _opened(path, progress.part(0, 0.15)) as book:
        sheet = _choose_sheet(path, book, options.sheet, progress.part(0.15, 0.5))
        merges = sheet.merged_cell_ranges if book.merges is None else book.merges.get(sheet.name, [])
    check_size(path, sheet.height, sheet.width)
    understood = replace(options, sheet=sheet.name, separator=None, encoding=None)
    table = table_of(Sheet(path, _rows(sheet, progress.part(0.5, 1)), understood, merges), keep)
    names = tuple(book.cells.sheet_names)
    notes = [f'Read the sheet "{sheet.name}".'] if options.sheet is None and len(names) > 1 else []
    if book.strays:
        notes.append(f"Skipped as stray, far outside the table: cell {listing(book.strays)}.")
    return replace(table, sheets=names, notes=(*notes, *table.notes))


def named_sheets(path: Path, names: Collection[str]) -> dict[str, list[list[str]]]:
    with _opened(path, SILENT) as book:
        found = {key: book.sheet(name) for name in book.cells.sheet_names if (key := name.strip().lower()) in names}
    return {key: [[cell_text(cell).strip() for cell in row] for row in _rows(found[key], SILENT)] for key in found}


@contextmanager
def _opened(path: Path, progress: Progress) -> Iterator[_Book]:
    try:
        mended, strays, merges, size = None, list[str](), None, path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
                if size <= MOST_WORKBOOK_BYTES:
                    mended, strays = without_strays(path, archive, progress)
                    merges = open_document_merges(path, archive) if "content.xml" in archive.namelist() else None
        if size > MOST_WORKBOOK_BYTES:
            raise TableError(
                f"{path.name} unpacks to over the limit of {MOST_WORKBOOK_BYTES >> 20:,} MB. Save it as CSV."
            )
        with mended or path.open("rb") as file:
            cells = CalamineWorkbook.from_filelike(file)
        yield _Book(cells, strays, merges)
    except PasswordError:
        raise TableError(f"{path.name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, UnicodeError, EOFError) as error:
        raise TableError(
            f"{path.name} could not be read as a workbook ({error}). "
            "Copy the table's own cells into a new workbook, or save them as CSV."
        ) from None


def _choose_sheet(path: Path, book: _Book, name: str | None, progress: Progress) -> CalamineSheet:
    """Unless one is named, the first visible sheet that is not much smaller than another: covers and keys are."""
    if name is not None:
        if name not in book.cells.sheet_names:
            raise TableError(f'{path.name} has no sheet "{name}". Choose one of {quoted(book.cells.sheet_names)}.')
        return book.sheet(name)
    visible = [about.name for about in book.cells.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    best = None
    for place, candidate in enumerate(visible):
        progress.report(place / len(visible))
        sheet = book.sheet(candidate)
        if best is None or sheet.height * sheet.width > 2 * best.height * best.width:
            best = sheet
    if best is None:
        raise TableError(f"{path.name} has no visible sheet. Show the sheet that holds the cases, and save it.")
    return best


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Sequence[Hashable]]:
    """From cell A1, so that rows and columns keep the numbers and letters that the analyst sees."""
    if sheet.start is not None:
        margin = [""] * sheet.start[1]
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for place, row in enumerate(rows):
            if place % _REPORT_ROWS == 0:
                progress.report(place / (sheet.total_height + 1))
            yield [*margin, *plain_cells(row)]
