"""CSV and its relatives, packed with gzip or not."""

import csv
import gzip
import io
import locale
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import numpy as np

from core.errors import TableError
from core.limits import MOST_TABLE_BYTES
from core.progress import Progress
from core.support.arrays import Ints
from core.tables.formats.lines import count_cells, open_quote, refuse_long_rows, too_many_cells
from core.tables.shapes.header import TOP_ROWS, assemble, check_size, find_header
from core.tables.table import Column, ColumnBuilder, ReadOptions, Table
from core.tables.vocabulary import quoted

SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar", " ": "Space"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_LIKELY_ENCODINGS = frozenset(
    ENCODINGS.keys() - {"mac-roman", "cp1250", "cp1254", "cp1257"}
    | {"ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"}
)
"""With the other Latin alphabets among them, Ménière would often be taken for Méničre."""
_BLOCK = 1 << 16
_TOP_CHARACTERS = 1 << 22
_BATCH_CELLS = 1 << 22
_ACCENT = re.compile(r"[^\0-\x7f]")
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)


def read_delimited(path: Path, options: ReadOptions, progress: Progress) -> Table:
    encoding = options.encoding
    try:
        _check_unpacked(path, progress.part(0, 0.01))
        encoding = encoding or _detect_encoding(path, progress.part(0.01, 0.02))
        table = _read(path, options, encoding, progress)
    except UnicodeError:
        raise TableError(
            f"{path.name} is not {encoding} text throughout. Choose its encoding, or save it again as CSV UTF-8."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise TableError(f"{path.name} is damaged and cannot be unpacked. Copy or export it again.") from None
    if options.encoding or encoding.startswith("utf"):
        return table
    # The analyst can tell at a glance what no detector can: whether this is a word.
    texts = chain(table.names, *(column.texts[:TOP_ROWS] for column in table.columns))
    example = max(texts, key=lambda text: len(set(_ACCENT.findall(text[:40]))))
    note = (
        f"The text was read as {ENCODINGS.get(encoding, encoding)}, which gives {quoted([example])}. "
        "If accents look wrong, choose its encoding."
    )
    return replace(table, notes=(*table.notes, note))


def _read(path: Path, options: ReadOptions, encoding: str, progress: Progress) -> Table:
    with _open_text(path, encoding) as (text, _):
        start = text.read(_TOP_CHARACTERS)
    if "\0" in start:
        raise TableError(f"{path.name} holds bytes that are not text. Choose its encoding, or save it again as CSV.")
    if start.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf", '{"')):
        raise TableError(f"{path.name} is not a table that NextDx can read. Save it as CSV or as an Excel workbook.")
    declared = _DECLARED_SEPARATOR.match(start)
    if declared:
        start = start[declared.end() :]
    separator = options.separator or (declared[1] if declared else _detect_separator(start))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise TableError(f'"{separator}" cannot separate cells. Choose one character, such as a comma.')
    top = _top_rows(start, separator, TOP_ROWS + max(options.header_row or 0, 0))
    place = find_header(path, top, options.header_row)
    header = ["", *top[place]] if _has_row_names(top[place:]) else top[place]
    # One column more than the header has, to catch the cells that spill over.
    width = max(len(header), *map(len, top[place:])) + 1
    check_size(path, 0, width)
    widths = _row_widths(path, encoding, separator, width, progress.part(0.02, 0.15))[place + 1 :]
    columns = _read_columns(path, encoding, separator, place + 1, width, progress.part(0.15, 0.95))
    _check_rows(path, columns, len(header), separator, place + 2)
    refuse_long_rows(path, widths, len(header), separator, place + 2)
    named = max(at for at, name in enumerate(header, 1) if name.strip())
    short_rows = np.flatnonzero((widths > 0) & (widths < named)) + place + 2
    understood = ReadOptions(None, place + 1, separator, encoding)
    table = assemble(path, header, columns[: len(header)], understood, progress.part(0.95, 1))
    return replace(table, short_rows=tuple(short_rows.tolist()))


@contextmanager
def _open_bytes(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The content, and the file under it."""
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if packed else file, file


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[tuple[TextIO, BinaryIO]]:
    with _open_bytes(path) as (content, file):
        try:
            text = io.TextIOWrapper(content, "utf-8-sig" if encoding == "utf-8" else encoding)
        except LookupError:
            raise TableError(f'"{encoding}" is not an encoding. Choose another, such as utf-8.') from None
        with text:
            yield text, file


def _detect_encoding(path: Path, progress: Progress) -> str:
    """Judged where the file first has more than ASCII, which may be far from its start."""
    import chardet

    with _open_bytes(path) as (content, file):
        sample = block = content.read(_BLOCK) + content.readline(_BLOCK)
        while block and block.isascii():
            progress.report(file.tell() / path.stat().st_size)
            block = content.read(_BLOCK) + content.readline(_BLOCK)
    candidates = _LIKELY_ENCODINGS | ({locale.getencoding()} & ENCODINGS.keys())
    found = chardet.detect(block or sample, compat_names=False, include_encodings=candidates)["encoding"]
    return "utf-8" if found in (None, "ascii", "utf-8-sig") else str(found)


def _check_unpacked(path: Path, progress: Progress) -> None:
    """A gzip file does not say its size. Unpacking alone is several times quicker than reading it as text."""
    with _open_bytes(path) as (content, file):
        while content is not file and content.read(_BLOCK):
            progress.report(file.tell() / path.stat().st_size)
            if content.tell() > MOST_TABLE_BYTES:
                raise TableError(
                    f"{path.name} unpacks to over the limit of {MOST_TABLE_BYTES >> 30} GB. Use fewer rows."
                )


def _top_rows(start: str, separator: str, count: int) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # an endless cell: reading the whole file will name its row
        rows.extend(islice(csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True), count))
    return rows


def _detect_separator(start: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def regular_rows(separator: str) -> int:
        widths = Counter(len(row) for row in _top_rows(start, separator, TOP_ROWS) if len(row) > 1)
        return max(widths.values(), default=0)

    start = start[: _TOP_CHARACTERS // 16]
    # Spaces separate cells only as R writes them, between quoted names.
    candidates = [separator for separator in SEPARATORS if separator != " " or re.match(r'"[^"]*" "', start)]
    scores = {separator: regular_rows(separator) for separator in candidates}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _has_row_names(rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    header, *body = [row for row in rows if row]
    numbered = all(len(row) == len(header) + 1 and row[0].isdecimal() and len(row[0]) < 10 for row in body)
    rising = numbered and all(int(above[0]) < int(below[0]) for above, below in pairwise(body))
    return rising and len(body) > 2 and any(row[-1] for row in body)


def _row_widths(path: Path, encoding: str, separator: str, width: int, progress: Progress) -> Ints:
    """A file past a limit is refused here, before any of its cells is held in memory."""
    with _open_text(path, encoding) as (text, file):

        def report(rows: int) -> None:
            check_size(path, rows, width)
            progress.report(file.tell() / path.stat().st_size)

        return count_cells(path, text, separator, report)


def _read_columns(
    path: Path, encoding: str, separator: str, skipped: int, width: int, progress: Progress
) -> list[Column]:
    import pandas as pd

    builders, rows, size = [ColumnBuilder() for _ in range(width)], 0, path.stat().st_size
    with _open_text(path, encoding) as (text, file), warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.ParserWarning)
        for _ in islice(csv.reader(text, delimiter=separator, skipinitialspace=True), skipped):
            pass
        try:
            batches = pd.read_csv(
                text,
                sep=separator,
                header=None,
                names=range(width),
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=_BATCH_CELLS // width,
            )
            for batch in batches:
                rows += len(batch)
                for builder, (_, cells) in zip(builders, batch.items(), strict=True):
                    index, texts = pd.factorize(cells.to_numpy())
                    builder.add(texts.tolist(), index)
                progress.report(0.9 * file.tell() / size)
        except pd.errors.ParserError as error:
            if spilled := re.search(r"fields in line (\d+)", str(error)):
                raise too_many_cells(path, int(spilled[1]) + skipped, separator) from None
            quote = re.search(r"starting at row (\d+)", str(error))
            raise open_quote(path, skipped + 1 + (int(quote[1]) if quote else rows)) from None
    columns = []
    for place, builder in enumerate(builders):
        progress.report(0.9 + 0.1 * place / width)
        columns.append(builder.build())
    return columns


def _check_rows(path: Path, columns: list[Column], named: int, separator: str, first_row: int) -> None:
    spilled = [int(column.holds("").argmin()) for column in columns[named:] if any(column.texts)]
    if spilled:
        raise too_many_cells(path, first_row + min(spilled), separator)
    for column in columns:
        for text in column.texts:
            if "\n" in text and _holds_rows(text, separator, named):
                raise open_quote(path, first_row + int(column.holds(text).argmax()))


def _holds_rows(text: str, separator: str, width: int) -> bool:
    """Two stray quotation marks make one cell of all the rows between them."""
    lines = text.split("\n")
    return width > 2 and text.count(separator) == (len(lines) - 1) * (width - 1) and f"{separator} " not in text
