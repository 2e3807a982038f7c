"""ARFF, the dates of statistical packages, and workbooks with far cells."""

import datetime
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from core.errors import TableError
from core.tables.loading import read_sheets, read_table
from tests.core.tables.samples import clinic, write

ARFF = """% A comment
@RELATION 'a ward'
@ATTRIBUTE 'chest pain' { 'none', "sharp, left"}
@attribute temp REAL

@attribute class{flu,cold}
@data
'sharp, left', 38.5, flu
% another
?,?,'it\\'s a cold'
{1 37, 2 cold}
"""


def test_arff(tmp_path):
    table = read_table(write(tmp_path, ARFF, "ward.txt"))
    assert (table.names, table.rows.tolist()) == (("chest pain", "temp", "class"), [8, 10, 11])
    assert table.cells([0, 1, 2]) == [["sharp, left", "38.5", "flu"], ["?", "?", "it's a cold"], ["none", "37", "cold"]]


def test_every_stata_date_format(tmp_path):
    day = (datetime.date(2020, 7, 1) - datetime.date(1960, 1, 1)).days
    values = {
        "%tdnn/dd/CCYY": day,
        "%dM_d,_CY": day,
        "%tc": day * 864e5,
        "%tm": 726,
        "%tq": 242,
        "%th": 121,
        "%tw": 3146,
    }
    formats = {f"v{place}": kind for place, kind in enumerate([*values, "%9.0g"])}
    frame = pd.DataFrame([[*values.values(), day]], columns=list(formats), dtype=float)
    pyreadstat.write_dta(frame, tmp_path / "cases.dta", variable_format=formats)
    assert read_table(tmp_path / "cases.dta").cells([0]) == [[*["2020-07-01"] * 7, str(day)]]


def test_an_spss_date_with_a_missing_code(tmp_path):
    seconds = (datetime.datetime(2020, 7, 1) - datetime.datetime(1582, 10, 14)).total_seconds()
    frame = pd.DataFrame({"onset": [seconds, 99, 1e30], "at": [3660.0] * 3})
    formats = {"onset": "ADATE10", "at": "TIME5"}
    pyreadstat.write_sav(frame, tmp_path / "cases.sav", variable_format=formats, missing_ranges={"onset": [99]})
    table = read_table(tmp_path / "cases.sav")
    assert (table.column("onset").cells(), table.column("at").texts) == (["2020-07-01", "", ""], ("01:01:00",))


def workbook(folder, far):
    book = openpyxl.Workbook()
    for row in clinic():
        book.active.append(row)
    for cell in far:
        book.active[cell] = "x"
    book.save(folder / "far.xlsx")
    return folder / "far.xlsx"


@pytest.mark.parametrize("far", [["XFD1048576"], ["A1048576"], ["XFD3", "B900000"]])
def test_stray_far_cells_are_cut_before_the_sheet_is_loaded(tmp_path, far):
    table = read_table(workbook(tmp_path, far))
    assert [list(table.names), *table.cells(range(len(table)))] == clinic()
    assert all(cell in table.notes[0] for cell in far)
    assert read_sheets(table.path, ["sheet"], 1 << 20) == {"sheet": clinic()}


def test_a_second_table_far_away_is_not_cut(tmp_path):
    with pytest.raises(TableError, match="far outside its table, out to CQ"):
        read_table(workbook(tmp_path, [f"CQ{row}" for row in range(900_000, 900_200)]))


def open_document(path, rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cell(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def line(*cells):
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


def test_an_opendocument_spreadsheet_with_merged_and_far_cells(tmp_path):
    rows = line(cell("fever"), cell("ward")) + line(cell("yes"), cell("A", 'table:number-rows-spanned="2"'))
    rows += line(cell("no"), "<table:covered-table-cell/>")
    assert read_table(open_document(tmp_path / "a.ods", rows)).cells([0, 1]) == [["yes", "A"], ["no", "A"]]
    rows += '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    rows += line('<table:table-cell table:number-columns-repeated="25"/>', cell("x"))
    with pytest.raises(TableError, match="out to Z900004"):
        read_table(open_document(tmp_path / "b.ods", rows))
