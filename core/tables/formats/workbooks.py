"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.errors import TableError
from core.limits import MOST_WORKBOOK_BYTES
from core.progress import Progress
from core.tables.formats.typed_cells import add_cells, cell_text
from core.tables.shapes.header import TOP_ROWS, assemble, check_size, find_header
from core.tables.table import ColumnBuilder, ReadOptions, Table
from core.tables.vocabulary import quoted

_BATCH_CELLS = 1 << 18


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Table:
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
    table = _read_sheet(path, sheet, options, progress.part(0.4, 1))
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


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """From cell A1, so that rows and columns keep the numbers and letters that the analyst sees."""
    if sheet.start is not None:
        margin = [""] * sheet.start[1]
        yield from ([*margin, *row] for row in sheet.iter_rows(preserve_errors=True))


def _read_sheet(path: Path, sheet: CalamineSheet, options: ReadOptions, progress: Progress) -> Table:
    check_size(path, sheet.height, sheet.width)
    top_count = TOP_ROWS + max(options.header_row or 0, 0)
    top = [list(map(cell_text, row)) for row in islice(_rows(sheet), top_count)]
    place = find_header(path, top, options.header_row)
    builders = [ColumnBuilder() for _ in top[place]]
    rows, done = islice(_rows(sheet), place + 1, None), 0
    while batch := list(islice(rows, _BATCH_CELLS // len(builders))):
        for builder, cells in zip(builders, zip(*batch, strict=True), strict=True):
            add_cells(builder, cells)
        done += len(batch)
        progress.report(min(0.9, 0.9 * done / sheet.height))
    columns = [builder.build() for builder in builders]
    return assemble(path, top[place], columns, ReadOptions(sheet.name, place + 1), progress.part(0.9, 1))
