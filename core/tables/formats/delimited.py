"""CSV and its relatives, packed with gzip or not."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import chardet

from core.errors import TableError
from core.limits import MOST_LINE_CHARACTERS, MOST_TABLE_BYTES
from core.progress import Progress
from core.tables.formats.arff import arff_rows, is_arff
from core.tables.shapes.header import TOP_ROWS
from core.tables.shapes.sheet import Keep, Sheet, table_of
from core.tables.table import ReadOptions, Table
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
_SAMPLE_BYTES = 1 << 24
_REPORT_CHARACTERS = 1 << 18
_ACCENT = re.compile(r"[^\0-\x7f]")
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)


def read_delimited(path: Path, options: ReadOptions, progress: Progress, keep: Keep) -> Table:
    with _open_lines(path, options.encoding, progress) as (lines, encoding):
        table = read_lines(path, lines, replace(options, encoding=encoding), keep)
    if options.encoding or encoding.startswith("utf"):
        return table
    # The analyst can tell at a glance what no detector can: whether this is a word.
    texts = chain(table.names, *(column.texts[:TOP_ROWS] for column in table.columns))
    example = max(texts, key=lambda text: len(set(_ACCENT.findall(text[:40]))))
    note = (
        f"The text was read as {ENCODINGS.get(encoding, encoding)}, which gives {quoted([example])}. "
        "If accents look wrong, choose its encoding."
    )
    return table.noting(note)


def read_lines(path: Path, lines: Iterator[str], options: ReadOptions, keep: Keep) -> Table:
    top = list(islice(lines, TOP_ROWS))
    _check_text(path, "".join(top))
    if is_arff(top) or path.suffix.lower() == ".arff":
        header_row, rows = arff_rows(chain(top, lines))
        understood = replace(options, sheet=None, separator=",", header_row=header_row, header_rows=1)
        return table_of(Sheet(path, rows, understood), keep)
    separator = options.separator or _detect_separator(top)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise TableError(f'"{separator}" cannot separate cells. Choose one character, such as a comma.')
    if top and _DECLARED_SEPARATOR.match(top[0]):
        top[0] = "\n"
    rows = _rows(path, chain(top, lines), separator)
    return table_of(Sheet(path, rows, replace(options, sheet=None, separator=separator)), keep)


@contextmanager
def _open_lines(path: Path, encoding: str | None, progress: Progress) -> Iterator[tuple[Iterator[str], str]]:
    def lines(text: io.TextIOWrapper) -> Iterator[str]:
        number = characters = reported = 0
        while line := text.readline(MOST_LINE_CHARACTERS):
            number, characters = number + 1, characters + len(line)
            if characters - reported > _REPORT_CHARACTERS:
                _check_length(path, number, len(line), characters)
                progress.report(file.tell() / path.stat().st_size)
                reported = characters
            yield line

    try:
        with path.open("rb") as file:
            content = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            if encoding is None:
                found = chardet.detect(content.read(_SAMPLE_BYTES), max_bytes=_SAMPLE_BYTES, compat_names=False)
                encoding = "utf-8" if found["encoding"] in (None, "ascii", "utf-8-sig") else str(found["encoding"])
                content.seek(0)
            try:
                text = io.TextIOWrapper(content, "utf-8-sig" if encoding == "utf-8" else encoding)
            except LookupError:
                raise TableError(f'"{encoding}" is not an encoding. Choose another, such as utf-8.') from None
            with text:
                yield lines(text), encoding
    except UnicodeError:
        raise TableError(
            f"{path.name} is not {encoding} text throughout. Choose its encoding, or save it again as CSV UTF-8."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise TableError(f"{path.name} is damaged and cannot be unpacked. Copy or export it again.") from None


def _check_length(path: Path, line: int, length: int, so_far: int) -> None:
    if length == MOST_LINE_CHARACTERS:
        raise TableError(
            f"Line {line} of {path.name} is longer than the limit of {MOST_LINE_CHARACTERS:,} characters. "
            "Export the table again, with a line for each case."
        )
    if so_far > MOST_TABLE_BYTES:
        raise TableError(f"{path.name} unpacks to over the limit of {MOST_TABLE_BYTES >> 30} GB. Use fewer rows.")


def _check_text(path: Path, start: str) -> None:
    if "\0" in start:
        raise TableError(f"{path.name} holds bytes that are not text. Choose its encoding, or save it again as CSV.")
    if start.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf", '{"')):
        raise TableError(f"{path.name} is not a table that NextDx can read. Save it as CSV or as an Excel workbook.")


def _detect_separator(top: list[str]) -> str:
    """The one that the file declares, or that cuts the most rows into the same number of cells."""

    def regular_rows(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # an endless cell: reading the whole file will name its row
            widths.update(len(row) for row in csv.reader(top, delimiter=separator, skipinitialspace=True))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    first = top[0] if top else ""
    if declared := _DECLARED_SEPARATOR.match(first):
        return declared[1]
    # Spaces compete only as R writes them, between quoted names. Otherwise they are the last resort.
    candidates = [separator for separator in SEPARATORS if separator != " " or re.match(r'"[^"]*" "', first)]
    scores = {separator: regular_rows(separator) for separator in candidates}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return " " if regular_rows(" ") >= len(top) - 1 > 3 else ","


def _rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    number, broken = 0, False

    def rest_of_cell() -> Iterator[str]:
        """Lines are asked for only while a quotation mark is open."""
        nonlocal broken
        broken = True
        while line := next(lines, ""):
            yield line
        raise _open_quote(path, number)

    try:
        for line in lines:
            number, broken = number + 1, False
            if '"' not in line and separator != " ":  # nothing to parse, and a third quicker
                yield line.removesuffix("\n").split(separator)
                continue
            row = next(csv.reader(chain([line], rest_of_cell()), delimiter=separator, skipinitialspace=True))
            if broken and any(_holds_rows(cell, separator, len(row)) for cell in row):
                raise _open_quote(path, number)
            yield row
    except csv.Error:
        raise TableError(
            f"Line {number} of {path.name} has a cell past the limit of {csv.field_size_limit():,} characters. "
            "Close or remove any quotation mark that is left open, or shorten the cell."
        ) from None


def _open_quote(path: Path, row: int) -> TableError:
    return TableError(f"Line {row} of {path.name} opens a quotation mark that it does not close. Close or remove it.")


def _holds_rows(text: str, separator: str, width: int) -> bool:
    """Two stray quotation marks make one cell of all the rows between them."""
    breaks = text.count("\n")
    return breaks > 0 and width > 2 and text.count(separator) == breaks * (width - 1) and f"{separator} " not in text
