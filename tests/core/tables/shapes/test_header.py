"""Headers of several rows or none, what lies under the last case, and cells that stand for several."""

import openpyxl
import pytest

from core.errors import TableError
from core.tables.loading import read_table
from core.tables.table import ReadOptions
from tests.core.tables.samples import clinic, csv_text, write

NAMES, *CASES = clinic()


def read(folder, rows, name="cases.csv", **options):
    return read_table(write(folder, rows, name), ReadOptions(**options))


def cells(table):
    return table.cells(range(len(table)))


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
@pytest.mark.parametrize(
    "header",
    [
        [["age", "Signs", "", "", "", "diagnosis"], ["", *NAMES[1:5], ""]],
        [["age", *["Signs"] * 4, "diagnosis"], NAMES],
        [["Study 7"], [], ["age", "Signs", "", "", "grade", "diagnosis"], ["years", *NAMES[1:4], "", ""]],
        [NAMES, ["", "Response", "Response", "Response", "Response", "Response"]],
        [NAMES, ["numeric", "numeric", "text", "text", "numeric", "text"]],
        [NAMES, ["", "", "n=51", "n=60", "60", "60"]],
        [NAMES, ["-", "-", "", "", "-", ""]],
        [["", "", "1", "2", "3", "4"], NAMES],
        [["How old are you?", "Measured in the ear", "Any fever?", "Any cough?", "How bad?", "Verdict"], NAMES],
        [["", "At the bedside", "", "", "", "diagnosis"], ["age", "Vital", "", "Chest", "", ""], ["", *NAMES[1:5], ""]],
    ],
    ids=range(10),
)
def test_one_header_from_several_rows(tmp_path, header, name):
    table = read(tmp_path, [*header, *CASES], name)
    assert (list(table.names), cells(table)) == (NAMES, CASES)


def test_a_second_row_is_the_wording(tmp_path):
    ids, wording = [f"Q{n}" for n in range(1, 7)], ["Age?", "Temperature?", "Fever?", "Cough?", "Grade?", "Verdict"]
    for count in (60, 2):
        table = read(tmp_path, [ids, wording, [f'{{"ImportId":"{q}"}}' for q in ids], *CASES[:count]])
        assert [(c.name, c.label) for c in table.columns] == list(zip(ids, wording, strict=True))
        assert (cells(table), table.column("verdict").name) == (CASES[:count], "Q6")
    assert read(tmp_path, [NAMES, ["years", "°C"], *CASES]).columns[1].label == "Température (°C)"


def test_options_under_their_questions(tmp_path):
    upper = ["id", "Where is the pain?", "", "", "Where is the rash?", "", "", "diagnosis"]
    lower = ["", "Head", "Back", "Chest", "Head", "Arms", "Legs", "Response"]
    rows = [[n, *(text * (n % step == 0) for step, text in enumerate(lower[1:7], 2)), "ab"[n % 2]] for n in range(40)]
    table = read(tmp_path, [upper, lower, *rows])
    assert table.names == (
        "id",
        "Where is the pain? Head",
        "Back",
        "Chest",
        "Where is the rash? Head",
        *lower[5:7],
        "diagnosis",
    )
    assert (table.column("Back").label, len(table)) == ("Where is the pain? Back", 40)
    assert table.columns[1].texts == ("yes", "")


def test_an_unusual_first_case_is_no_header(tmp_path):
    for first in (["unknown", "n/a", "", "", "", "Rabies"], ["forty", "37.2", "maybe", "Dry", "1", "Rabies"]):
        assert len(read(tmp_path, [NAMES, first, *CASES])) == 61


def test_a_first_case_that_only_its_copies_are_like_is_no_header(tmp_path):
    assert len(read(tmp_path, [["rash", "diagnosis"], *[["yes", "measles"], ["no", "flu"]] * 20])) == 40


def test_the_analyst_says_how_many_rows_the_header_takes(tmp_path):
    assert len(read(tmp_path, [NAMES, ["years", "°C", "", "", "", ""], *CASES], header_rows=1)) == 61


def test_without_a_header_the_columns_are_numbered(tmp_path):
    table = read(tmp_path, CASES)
    assert (cells(table), table.column("6").name, table.rows[0]) == (CASES, "Column 6", 1)
    with pytest.raises(TableError, match=r'no header row.*"Column 6".*--header-row'):
        table.column("diagnosis")
    assert len(read(tmp_path, [NAMES, *CASES], header_row=0)) == 61


def test_two_columns_of_one_name_wait_for_the_analyst(tmp_path):
    rows = [["age", "pulse", "pulse", *NAMES[3:]], *CASES]
    [decision] = read(tmp_path, rows).decisions
    assert not decision.safe and '"pulse"' in decision.text and "B and C" in decision.text
    table = read_table(tmp_path / "cases.csv", decision.settle(ReadOptions(), "number"))
    assert table.names[1:3] == ("pulse", "pulse (2)") and table.decisions[0].safe


@pytest.mark.parametrize(
    "foot",
    [
        [["55", "60", "51", "60", "60", "60"]],
        [[], ["5", "0", "9", "0", "0", "0"], ["8.3%", "0%", "15%", "0%", "0%", "0%"], ["Blanks, by column"]],
        [[], ["44.1", "37.6", "", "", "1.52", ""]],
    ],
)
def test_counts_at_the_foot(tmp_path, foot):
    assert cells(read(tmp_path, [NAMES, *CASES, *foot])) == CASES


def test_last_cases_of_a_rare_diagnosis_are_no_counts(tmp_path):
    last = [["70", "39.5", "yes", "Mild", "4", "7"], ["71", "39.9", "no", "None", "5", "8"]]
    assert len(read(tmp_path, [NAMES, *CASES, [], *last])) == 62


def test_predicting_keeps_every_row(tmp_path):
    rows = [NAMES, *CASES, [""] * 6, *([f"{age} years", *[""] * 5] for age in (17, 16)), [""] * 6]
    assert len(read(tmp_path, rows)) == 60
    assert read_table(tmp_path / "cases.csv", every_row=True).rows.tolist() == list(range(2, 66))
    short = read_table(write(tmp_path, [NAMES, *CASES, CASES[0][1:], CASES[0][:2]]), every_row=True)
    assert short.cells([60, 61]) == [[CASES[0][1], *["not recorded"] * 5], [*CASES[0][:2], *[""] * 4]]


def test_a_stray_separator_at_the_end_of_a_few_rows(tmp_path):
    for order in (slice(None), slice(None, None, -1)):  # the last column then has blanks
        header, *rows = [row[2:][order] for row in clinic()]
        lines = [[*row, ""] if place in (4, 31) else row for place, row in enumerate(rows)]
        assert cells(read(tmp_path, csv_text([header, *lines]))) == rows


def test_a_stray_separator_after_answers_that_are_all_alike(tmp_path):
    rows = [["flu", "no", "yes"], ["cold", "yes", ""], ["flu", "yes", "no"]] * 9
    assert cells(read(tmp_path, [["dx", "a", "b"], *rows, [*rows[0], ""]])) == [*rows, rows[0]]
    with pytest.raises(TableError, match="Line 29"):
        read(tmp_path, [["dx", "a", "b"], *rows, ["flu", "mild", "yes", ""]])


def blocks():
    """Sorted by the diagnosis, which comes first."""
    return sorted([row[-1], *row[:-1]] for row in CASES)


def test_a_merged_cell_fills_its_range(tmp_path):
    rows, book = blocks(), openpyxl.Workbook()
    rows[3][4] = rows[4][4] = rows[3][3] = rows[4][3] = "not done"
    for row in [["diagnosis", *NAMES[:-1]], *rows[:30], ["Second ward"], *rows[30:], ["", "See the key"]]:
        book.active.append(row)
    for merged in ("A2:A16", "A17:A31", "A32:F32", "A33:A42", "D5:E6", "B63:D63"):
        book.active.merge_cells(merged)
    book.save(tmp_path / "cases.xlsx")
    assert cells(read_table(tmp_path / "cases.xlsx")) == rows


def test_a_value_written_once_above_its_block(tmp_path):
    rows = blocks()
    once = [[row[0] * (place == 0 or row[0] != rows[place - 1][0]), *row[1:]] for place, row in enumerate(rows)]
    assert cells(read(tmp_path, [["Dx", *NAMES[:-1]], *once])) == rows
    assert cells(read(tmp_path, [["Dx", *NAMES[:-1]], *once], fill_down=())) == once
    remarks = read(tmp_path, [["remark", *NAMES[:-1]], *once])
    assert cells(remarks) == once
    assert cells(read_table(remarks.path, remarks.decisions[0].settle(ReadOptions(), "above"))) == rows
    ids = [[f"P{n // 4}" * (n % 4 == 0), *row] for n, row in enumerate(CASES)]
    assert read(tmp_path, [["who", *NAMES], *ids]).columns[0].cells() == [f"P{n // 4}" for n in range(60)]
