"""Writing tables for people to open in a spreadsheet, where no cell may run as a formula."""

import csv
import re
import zipfile
from collections.abc import Iterable, Sequence
from html import escape
from os import PathLike
from pathlib import Path

from core.errors import FileError
from core.support.storage import replacing

Rows = Iterable[Sequence[str | int | float]]

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+@-])")
_PLAIN_NUMBER = re.compile(r"-\d+(?:\.\d+)?")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MOST_SHEET_ROWS = 1 << 20
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_LINK = (
    f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="r1" Type="{_RELATION}/{{}}" Target="{{}}"/></Relationships>'
)
_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}officedocument.spreadsheetml.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.worksheet+xml"/></Types>'
    ),
    "_rels/.rels": _LINK.format("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _LINK.format("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets><sheet name="NextDx" sheetId="1" r:id="r1"/></sheets>'
        "</workbook>"
    ),
}
_SHEET_START = (
    f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="22" defaultRowHeight="15"/><sheetData>'
)


def write_spreadsheet(path: str | PathLike[str], rows: Rows, private: bool = False) -> None:
    """An Excel workbook if the name ends in .xlsx, and otherwise CSV. The first row is the header."""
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
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _PARTS.items():
            archive.writestr(name, content)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(_SHEET_START.encode())
            for number, row in enumerate(rows, 1):
                if number > _MOST_SHEET_ROWS:
                    raise FileError(f"{path}: a workbook holds at most {_MOST_SHEET_ROWS:,} rows. Save it as CSV.")
                sheet.write(f'<row r="{number}">{"".join(map(_cell_xml, row))}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")


def _cell_xml(cell: str | int | float) -> str:
    if not isinstance(cell, str):
        return f"<c><v>{cell}</v></c>"
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(cell, quote=False))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>' if cell else "<c/>"
