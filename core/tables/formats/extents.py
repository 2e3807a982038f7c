"""Where a workbook's cells lie, found before it is loaded: a sheet takes memory out to its furthest cell."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from core.errors import TableError
from core.progress import Progress
from core.tables.shapes.merged import Merge
from core.tables.shapes.names import column_letters

_SPARE_CELLS = 500_000
_ROW_GAP, _COLUMN_GAP, _MOST_STRAYS = 1000, 20, 100
_FILLED = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
_CELL = re.compile(rb'<((?:\w+:)?c) [^>]*?(?<= )r="([A-Z]+)(\d+)"[^>/]*>.*?</\1>', re.DOTALL)
_OPEN_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_BLOCK = 1 << 22


def without_strays(path: Path, archive: zipfile.ZipFile, progress: Progress) -> tuple[io.BytesIO | None, list[str]]:
    """A copy of an Excel workbook without the few cells that lie far outside its tables, if any do, and their names."""
    mended, strays = {}, list[str]()
    parts = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    for place, name in enumerate(parts):
        rows, letters = set[bytes](), set[bytes]()
        with archive.open(name) as part:
            for block in _blocks(part):
                progress.step(place, len(parts)).report(part.tell() / archive.getinfo(name).file_size)
                if found := _FILLED.findall(block):
                    letters.update(letter for letter, _ in found)
                    rows.update(row for _, row in found)
        if bounds := _bounds(set(map(int, rows)), set(map(_column_number, letters))):
            mended[name] = _cut(path, archive.read(name), bounds, strays)
    if not mended:
        return None, []
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in dict.fromkeys(archive.namelist()):
            written.writestr(name, mended.get(name) or archive.read(name))
    return io.BytesIO(copy.getvalue()), strays


def open_document_merges(path: Path, archive: zipfile.ZipFile) -> dict[str, list[Merge]]:
    """For each sheet of an ODS file, whose merged cells the library does not give. A far cell is refused."""
    merges: dict[str, list[Merge]] = {}
    own, rows, columns, row = list[Merge](), set[int](), set[int](), 0
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_OPEN_TABLE}table-row":
                at = 0
                for cell in element:
                    if len(cell):
                        rows.add(row + 1)
                        columns.add(at + 1)
                    down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    if down * across > 1:
                        own.append(((row, at), (row + down - 1, at + across - 1)))
                    at += _count(cell, "columns-repeated")
                row += _count(element, "rows-repeated")
                element.clear()
            elif element.tag == f"{_OPEN_TABLE}table":
                if _bounds(rows, columns):
                    raise _too_far(path, f"{column_letters(max(columns) - 1)}{max(rows)}")
                merges[element.get(f"{_OPEN_TABLE}name", "")] = own
                own, rows, columns, row = [], set(), set(), 0
    return merges


def _count(element: ElementTree.Element, what: str) -> int:
    number = element.get(f"{_OPEN_TABLE}number-{what}", "")
    return int(number) if number.isdecimal() else 1


def _blocks(part: IO[bytes]) -> Iterator[bytes]:
    """Each ends between two tags."""
    rest = b""
    while block := part.read(_BLOCK):
        whole, mark, last = (rest + block).rpartition(b"<")
        yield whole
        rest = mark + last


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _bounds(rows: Collection[int], columns: Collection[int]) -> tuple[int, int] | None:
    """The last row and column before a wide gap, if the sheet is mostly such gaps."""
    if max(rows, default=0) * max(columns, default=0) <= _SPARE_CELLS + 4 * len(rows) * len(columns):
        return None

    def last(numbers: Collection[int], gap: int) -> int:
        return next((before for before, after in pairwise(sorted(numbers)) if after - before > gap), max(numbers))

    bounds = last(rows, _ROW_GAP), last(columns, _COLUMN_GAP)
    return None if bounds == (max(rows), max(columns)) else bounds


def _cut(path: Path, sheet: bytes, bounds: tuple[int, int], strays: list[str]) -> bytes:
    def kept(cell: re.Match[bytes]) -> bytes:
        if int(cell[3]) <= bounds[0] and _column_number(cell[2]) <= bounds[1]:
            return cell[0]
        strays.append((cell[2] + cell[3]).decode())
        if len(strays) > _MOST_STRAYS:
            raise _too_far(path, strays[-1])
        return b""

    return _CELL.sub(kept, sheet)


def _too_far(path: Path, cell: str) -> TableError:
    return TableError(
        f"{path.name} has stray cells far outside its table, out to {cell}. "
        "Delete them, or copy the table's own cells into a new workbook."
    )
