"""A table as people save or type it gives the same cases as the clean one."""

import gzip
import random

import numpy as np
import pytest

import core
from tests.core.tables.samples import clinic, csv_text, essence, planned, with_column, write


def each_cell(change, *columns):
    def habit(rows):
        header, *body = rows
        return [
            header,
            *(
                [change(c, n) if h in columns else c for h, c in zip(header, r, strict=True)]
                for n, r in enumerate(body)
            ),
        ]

    return habit


CELL_HABITS = {
    "letter case": each_cell(lambda c, n: (c, c.upper(), f" {c.lower()} ")[n % 3], "fever", "cough", "diagnosis"),
    "y for yes": each_cell(lambda c, n: c.strip()[:1] if n % 5 == 0 else c, "fever"),
    "1.0 for 1": each_cell(lambda c, n: f"{c}.0" if c and n % 2 else c, "grade", "age"),
    "decimal comma": each_cell(lambda c, n: c.replace(".", ","), "température"),
    "R's NA": each_cell(lambda c, n: c or "NA", "age", "fever"),
    "999": each_cell(lambda c, n: c or "999", "age", "fever"),
    "negative codes": each_cell(lambda c, n: c or ("-1", "-9", "-99")[n % 3], "age", "fever"),
    "spreadsheet errors": each_cell(lambda c, n: c or ("?", "n/a", "#VALUE!")[n % 3], "age"),
}
COLUMN_HABITS = {
    "R's row numbers": lambda rows: with_column(rows, "", lambda place, row: str(place + 1)),
    "pandas' index": lambda rows: with_column(rows, "Unnamed: 0", lambda place, row: str(place)),
    "empty columns": lambda rows: [["", *row[:2], "", *row[2:], "", ""] for row in rows],
    "padded headers": lambda rows: [[f" {name} " for name in rows[0]], *rows[1:]],
    "decomposed accents": lambda rows: [[name.replace("é", "e\u0301") for name in rows[0]], *rows[1:]],
}
ROW_HABITS = {
    "repeated header": lambda rows: [*rows[:20], rows[0], *rows[20:]],
    "footnotes": lambda rows: [*rows, [], ["Source: ward 4"], ["* estimated"]],
    "empty rows": lambda rows: [*rows[:9], [], [""] * len(rows[0]), *rows[9:], [], []],
    "title": lambda rows: [["Clinic export"], ["Printed", "2024-05-01"], [], *rows],
}
OTHER_HABITS = {
    "units row": lambda rows: [rows[0], ["years", "°C", "", "", "", ""], *rows[1:]],
    "ruled header": lambda rows: [rows[0], ["-" * len(name) for name in rows[0]], *rows[1:]],
    "totals": lambda rows: [*rows, ["Total", "2250", "", "", "91", ""]],
    "upper-case headers": lambda rows: [[name.upper() for name in rows[0]], *rows[1:]],
    "reversed columns": lambda rows: [row[::-1] for row in rows],
    "double spacing": lambda rows: [line for row in rows for line in (row, [])],
}
SAVED_AS = {
    "semicolons": lambda rows: csv_text(rows, delimiter=";"),
    "tabs": lambda rows: csv_text(rows, delimiter="\t"),
    "sep line": lambda rows: "sep=;\r\n" + csv_text(rows, delimiter=";", lineterminator="\r\n"),
    "all quoted": lambda rows: csv_text(rows, quoting=1),
    "old Mac lines": lambda rows: csv_text(rows, lineterminator="\r"),
    "byte-order mark": lambda rows: csv_text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: csv_text(rows, delimiter="\t").encode("utf-16"),
    "gzip": lambda rows: gzip.compress(csv_text(rows).encode()),
    "Windows-1252": lambda rows: csv_text(rows).replace("e\u0301", "é").encode("cp1252"),
}
HABITS = CELL_HABITS | COLUMN_HABITS | ROW_HABITS | OTHER_HABITS


@pytest.fixture
def clean(tmp_path):
    found = essence(*planned(tmp_path, clinic(), name="clean.csv"))
    assert list(found[0]) == ["age", "température", "fever", "cough", "grade"]
    assert found[1] == ["flu", "none", "ménière, left"]
    return found


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
@pytest.mark.parametrize("habit", HABITS)
def test_one_habit(tmp_path, clean, habit, name):
    assert essence(*planned(tmp_path, HABITS[habit](clinic()), name=name)) == clean


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_one_way_of_saving(tmp_path, clean, saved_as):
    assert essence(*planned(tmp_path, SAVED_AS[saved_as](clinic()))) == clean


def with_habits(seed):
    rng, rows = random.Random(seed), clinic()
    for habits in (CELL_HABITS, COLUMN_HABITS, ROW_HABITS):
        for habit in habits.values():
            rows = habit(rows) if rng.random() < 0.5 else rows
    # Among mixed capitals, two accented words do not tell Windows-1252 from Windows-1250.
    return rng.choice([save for name, save in SAVED_AS.items() if name != "Windows-1252"])(rows)


@pytest.mark.parametrize("seed", range(40))
def test_several_habits_at_once(tmp_path, clean, seed):
    assert essence(*planned(tmp_path, with_habits(seed))) == clean


def test_the_model_is_the_same_too(tmp_path):
    clean, messy = core.train(write(tmp_path, clinic())), core.train(write(tmp_path, with_habits(1), "messy.csv"))
    np.testing.assert_array_equal(clean.mixture.theta, messy.mixture.theta)


def test_row_names_without_a_header_cell(tmp_path, clean):
    header, *body = clinic()
    rows = [header, *([str(place + 1), *row] for place, row in enumerate(body))]
    assert essence(*planned(tmp_path, csv_text(rows, delimiter=" ", quoting=1))) == clean


def test_row_order_changes_no_question(tmp_path):
    header, *body = clinic()
    assert planned(tmp_path, [header, *body])[1] == planned(tmp_path, [header, *body[::-1]])[1]
