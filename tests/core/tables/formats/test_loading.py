import datetime
import gzip

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from core.errors import FileError, TableError
from core.progress import Cancelled, Progress
from core.tables import loading
from core.tables.apply.building import build_cases
from core.tables.formats import delimited, workbooks
from core.tables.loading import read_table
from core.tables.plan.suggestion import suggest_plan
from core.tables.shapes import gathering
from core.tables.table import ReadOptions
from tests.core.tables.samples import clinic, csv_text, planned, write


def test_cells_stay_as_typed(tmp_path):
    cells = ["(1,999, 20]", "010", "A10", "咳嗽", "None", "NA", "<b>x</b>", 'say "ah"', "two\nlines", "=1+1"]
    table = read_table(write(tmp_path, [["x", "diagnosis"], *([cell, "flu"] for cell in cells)]))
    assert table.column("x").cells() == cells


def test_semicolons_with_a_decimal_comma(tmp_path):
    assert read_table(write(tmp_path, "id;temp\n1;37,5\n")).column("temp").numbers.tolist() == [37.5]


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_rows_keep_the_numbers_that_the_analyst_sees(tmp_path, name):
    rows = [[], [None, "Title"], [None, "a", "b", "c"], [None, "1", "x", "p"], [], [None, "2", "y", "p"]]
    table = read_table(write(tmp_path, rows, name))
    assert (table.options.header_row, table.rows.tolist()) == (3, [4, 6])
    assert table.cells(table.places_of([6])) == [["2", "y", "p"]]


def test_the_analyst_overrules_the_reader(tmp_path):
    path = write(tmp_path, "a|b|c\nkašel|x,y|řez\nano|1,2|ne\n".encode("cp1250"))
    options = ReadOptions(header_row=2, header_rows=1, separator="|", encoding="cp1250")
    table = read_table(path, options)
    assert (table.names, table.options) == (("kašel", "x,y", "řez"), options)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file(tmp_path, encoding):
    text = "fever,diagnosis\n" + "yes,flu\nno,cold\n" * 20_000 + "no,Ménière\n"
    assert read_table(write(tmp_path, text.encode(encoding))).column("diagnosis").texts[-1] == "Ménière"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["bolest břicha", "kašel a horečka", "žádné potíže", "zánět průdušek"]),
        ("cp1251", ["боль в животе", "кашель", "нет жалоб", "воспаление лёгких"]),
        ("gb18030", ["腹部疼痛", "咳嗽和发烧", "没有症状", "支气管炎"]),
    ],
)
def test_encodings_are_recognised(tmp_path, encoding, words):
    rows = [["complaint", "n"], *([word, "1"] for word in words * 5)]
    assert read_table(write(tmp_path, csv_text(rows).encode(encoding))).column("complaint").texts == tuple(words)


def test_numbered_items_and_ticks_that_repeat_their_header_are_a_header(tmp_path):
    assert read_table(write(tmp_path, "1,2,3,dx\n1,2,3,a\n2,2,1,b\n")).names == ("1", "2", "3", "dx")
    assert len(read_table(write(tmp_path, "fever,cough,dx\nfever,,a\n,cough,b\nfever,,b\n"))) == 3


def test_rows_that_habitually_end_early_or_with_a_separator(tmp_path):
    table = read_table(write(tmp_path, "a,b,c\n1,x\n2,y,late\n3,x\n4,y\n"))
    assert (table.column("c").cells(), "3 rows ended early" in table.notes[0]) == (["", "late", "", ""], True)
    assert read_table(write(tmp_path, "a,b\n1,x,\n2,y,\n3,x\n")).column("b").cells() == ["x", "y", "x"]


def test_a_guessed_encoding_is_shown_by_a_word(tmp_path):
    table = read_table(write(tmp_path, csv_text(clinic()).encode("cp1252")))
    assert 'which gives "Ménière, left"' in table.notes[0]


def test_a_sparse_last_case_is_no_footnote(tmp_path):
    rows = [list("abcdef"), *[["x", "", "", "", "", "flu"]] * 5, ["", "", "", "", "", "flu"], ["P17", *[""] * 5]]
    assert len(read_table(write(tmp_path, rows))) == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,x\n2,y,z\n3,x\n", "Line 3 .* more cells than the header"),
        ("Title\n\na,b\n" + "1,x\n" * 300 + "2,y,z\n", "Line 304 .* more cells"),
        ("a,b\n" + "1,x\n" * 300 + "2,y,z,z,z\n", "Line 302 .* more cells"),
        ("t,dx,note\n37,a,\n37,5,b,\n38,a,\n", "Line 3 .* more cells"),
        ("a,b,c\n1,x,p\n2,p\n3,x,p\n", "Line 3 .* fewer cells"),
        ('a,b,c\n1,"x\ny, z",p\n1,x,p\n3,x', "Line 4 .* fewer cells"),
        ("é,b\n1,x\n2," + "x" * (1 << 22), "Line 3 .* longer than the limit"),
        ('a,b\n1,x\n2,"y\n3,x\n', "Line 3 .* quotation mark"),
        ('a,b,c\n1,x,p\n2,"y,p\n3,x,p\n4,y",p\n5,x,p\n', "Line 3 .* quotation mark"),
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("<html><table>", "not a table"),
        (b"PK\x03\x04 broken", "could not be read as a workbook"),
        (gzip.compress(b"a,b\n1,2\n" * 50)[:-12], "damaged"),
        ('a,b\n1,x\n2,"y\n' + "3,x\n" * 40_000, "Line 3 .* quotation mark"),
    ],
    ids=range(15),
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        read_table(write(tmp_path, content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (ReadOptions(header_row=900), "Row 900"),
        (ReadOptions(header_rows=9), "from 1 to 3 rows"),
        (ReadOptions(separator="::"), "cannot separate"),
        (ReadOptions(encoding="klingon"), "not an encoding"),
        (ReadOptions(encoding="ascii"), "not ascii text throughout"),
    ],
)
def test_impossible_options(tmp_path, options, message):
    with pytest.raises(TableError, match=message):
        read_table(write(tmp_path, clinic()), options)


def test_a_missing_file_and_a_missing_column(tmp_path):
    with pytest.raises(FileError, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(TableError, match='Did you mean "diagnosis"'):
        planned(tmp_path, clinic(), target="diagnosys")


@pytest.mark.parametrize(
    ("text", "first", "noted"),
    [
        ('n,t\n"1,234",37.5\n"12,000",38.1\n', 1234, True),
        ('n,t\n"1,234",a\n987,b\n', 1234, True),
        ('n,t\n"1,234",a\n"1,234,567",b\n', 1234, False),
        ("n;t\n1.234;37,5\n12.000;38,1\n", 1234, True),
        ("n;t\n1,020;37,5\n1,015;38,1\n", 1.02, False),
        ("n;t\n1,020;a\n1,015;b\n", 1.02, True),
        ("n,t\n1.234,a\n2.345,b\n", 1.234, False),
    ],
)
def test_thousands_are_told_from_decimals_and_a_doubt_is_stated(tmp_path, text, first, noted):
    table = read_table(write(tmp_path, text))
    assert table.column("n").numbers[0] == first
    assert any("decimal mark" in note for note in table.notes) == noted


def test_the_decimal_mark_can_be_chosen(tmp_path):
    table = read_table(write(tmp_path, "n;t\n1,020;a\n1,015;b\n"), ReadOptions(decimal="."))
    assert (table.column("n").cells(), table.notes) == (["1020", "1015"], ())


def test_a_workbook_gives_its_data_sheet_and_cells_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Cases")
    for row in [["n", "ok", "day"], [101, True, datetime.date(2024, 1, 31)], [0.1 + 0.2, 1, "#DIV/0!"]]:
        sheet.append(row)
    book.save(tmp_path / "book.csv")  # the content decides, not the name
    table = read_table(tmp_path / "book.csv")
    assert (table.sheets, table.options.sheet) == (("Sheet", "Cases"), "Cases")
    assert table.cells([0, 1]) == [["101", "TRUE", "2024-01-31"], ["0.3", "1", "#DIV/0!"]]
    with pytest.raises(TableError, match=r'no sheet "Old".*"Cases"'):
        read_table(tmp_path / "book.csv", ReadOptions(sheet="Old"))


def test_spss_labels_and_declared_missing_codes(tmp_path):
    frame = pd.DataFrame({"age": [34, 61, 50, 45] * 5, "pain": [1, 2, 8, 2] * 5, "dx": [1, 1, 2, 2] * 5})
    pyreadstat.write_sav(
        frame,
        tmp_path / "cases.sav",
        column_labels={"age": "Age (years)", "pain": "How bad is the pain?"},
        variable_value_labels={"pain": {1: "mild", 2: "bad", 3: "worst", 8: "refused"}, "dx": {1: "Flu", 2: "Cold"}},
        missing_ranges={"age": [50], "pain": [{"lo": 7, "hi": 9}]},
    )
    table = read_table(tmp_path / "cases.sav")
    cases = build_cases(table, suggest_plan(table, "dx"))
    age, pain = cases.questionnaire
    assert (age.wording, age.scale.unit, age.unknown) == ("Age", "years", ("50",))
    assert (pain.wording, pain.labels, pain.unknown) == ("How bad is the pain?", ("mild", "bad", "worst"), ("8",))
    assert cases.diagnoses == ("Cold", "Flu")


def test_a_stata_file_in_several_batches(tmp_path, monkeypatch):
    monkeypatch.setattr("core.tables.formats.labelled_files._BATCH_CELLS", 14)
    pd.DataFrame({"t": [37.1 + n for n in range(50)]}, dtype="float32").to_stata(tmp_path / "cases.dta")
    assert read_table(tmp_path / "cases.dta").column("t").cells() == [f"{37 + n}.1" for n in range(50)]


def test_batches_join_up_and_can_be_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_REPORT_CHARACTERS", 300)
    rows = [["id", "diagnosis"], *([f"p{n}", f"d{n % 3}"] for n in range(1000))]
    path, heard = write(tmp_path, rows), []
    assert read_table(path, progress=Progress(lambda u: heard.append(u.fraction))).cells(range(1000)) == rows[1:]
    assert len(heard) > 10 and heard == sorted(heard)

    def cancel(update):
        if update.fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, progress=Progress(cancel))


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (loading, "MOST_TABLE_BYTES", "cases.csv"),
        (delimited, "MOST_TABLE_BYTES", "cases.csv.gz"),
        (workbooks, "MOST_WORKBOOK_BYTES", "cases.xlsx"),
        (gathering, "MOST_ROWS", "cases.csv"),
        (gathering, "MOST_ROWS", "cases.xlsx"),
        (gathering, "MOST_COLUMNS", "cases.csv"),
    ],
)
def test_limits(tmp_path, monkeypatch, module, limit, name):
    path = write(tmp_path, gzip.compress(csv_text(clinic()).encode()) if name.endswith("gz") else clinic(), name)
    monkeypatch.setattr(module, limit, 5)
    monkeypatch.setattr(delimited, "_REPORT_CHARACTERS", 300)
    with pytest.raises(TableError, match="limit"):
        read_table(path)
