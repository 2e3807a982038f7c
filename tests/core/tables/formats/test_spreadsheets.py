import sys

import openpyxl
import pytest

from core.errors import FileError
from core.tables.formats import spreadsheets
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.loading import read_table

TEXTS = ["=1+1", "{=A1}", "http://example.org", "<r>x</r>", "007", "咳嗽", "a & b", "_x0041_", "two\nlines"]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_spreadsheet(tmp_path / "out.xlsx", [["text", "n"], *([text, 0.5] for text in TEXTS)])
    assert read_table(tmp_path / "out.xlsx").column("text").cells() == TEXTS
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert {(text.data_type, text.hyperlink, number.value) for text, number in rows} == {("s", None, 0.5)}
    assert [path.name for path in tmp_path.iterdir()] == ["out.xlsx"]


def test_too_many_rows_for_a_workbook_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "_MOST_SHEET_ROWS", 3)
    with pytest.raises(FileError, match="at most 3 rows"):
        write_spreadsheet(tmp_path / "out.xlsx", [["a"]] * 4)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_only_its_user_can_read_a_spreadsheet(tmp_path, name):
    write_spreadsheet(tmp_path / name, [["a"], ["b"]])
    assert (tmp_path / name).stat().st_mode & 0o077 == 0
