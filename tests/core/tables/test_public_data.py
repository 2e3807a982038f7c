"""Public data sets and other programs' sample files, where they lie beside the checkout."""

import csv
import gzip

import pytest

from core.conditions import questions_named
from core.tables.apply.preparing import prepare
from core.tables.concerns import CONSTANT
from core.tables.dictionary.reading import import_dictionary
from core.tables.dictionary.skip_logic import guess_skip_logic
from core.tables.loading import read_table
from core.tables.plan.diagnoses import suggest_target
from core.tables.plan.suggestion import suggest_plan
from core.tables.table import ReadOptions
from tests.core.tables.samples import SHARED, needs_shared

pytestmark = needs_shared
FORMATS = SHARED / "formats"
SETS = ["dermatology", "heart", "thyroid", "soybean", "gmd", "dxy", "autopsy_child", "autopsy_neonate", "pathfinder"]


@pytest.mark.parametrize("name", [*SETS, "ddxplus"])
def test_every_real_question_is_used_and_accepts_its_cells(name):
    path = SHARED / f"data/{name}.csv.gz"
    prepared = prepare(path, "diagnosis")
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert suggest_target(prepared.table) == "diagnosis"
    assert prepared.table.cells(range(0, len(rows), 7)) == rows[::7]
    assert {entry.reason for entry in prepared.plan.entries} <= {None, CONSTANT}
    cells = dict(zip(header, map(set, zip(*rows, strict=True)), strict=True))
    for question in (question for question in prepared.plan.used if not question.option_of):
        assert (question.blank is not None) == (name in ("gmd", "dxy"))
        for text in cells[question.id]:
            question.value_of(text)


def test_thyroid_s_laboratory_values_follow_their_measured_flags():
    prepared = prepare(SHARED / "data/thyroid.csv.gz", "diagnosis")
    guessed = {g.question: questions_named(g.condition)[0] for g in guess_skip_logic(prepared.table, prepared.plan)}
    assert guessed == {test: f"{test} measured" for test in ("TSH", "T3", "TT4", "T4U", "FTI", "TBG")}


@pytest.mark.parametrize("name", ["spss/sample.sav", "spss/sample.zsav", "stata/sample.dta", "sas/sample.sas7bdat"])
def test_one_table_in_four_formats(name):
    table, text = read_table(FORMATS / name), read_table(FORMATS / "spss/sample.csv")
    assert table.names == text.names
    for column in ("mychar", "mynum", "mydate", "mylabl", "myord"):
        assert table.column(column).cells() == text.column(column).cells()
    plan = suggest_plan(table, None)
    assert [question.id for question in plan.used] == ["mynum", "mylabl", "myord"][: 2 if "sas" in name else 3]
    assert "sas" in name or plan.entry("myord").question.labels == ("low", "medium", "high")


def test_declared_missing_values():
    plan = suggest_plan(read_table(FORMATS / "spss/sample_missing.sav"), None)
    assert set(plan.entry("mynum").question.unknown) == {"-1", "2500"}
    assert plan.entry("mylabl").question.labels == ("Male", "Female")
    assert read_table(FORMATS / "spss/missing_test.sav").column("var1").missing == {"1"}
    stata = read_table(FORMATS / "stata/missing_test.dta")
    assert ["".join(column.missing) for column in stata.columns] == [*"abcxyz", "", "", ""]


def test_labels_from_a_catalog_an_order_of_codes_and_a_hebrew_name():
    sas, text = read_table(FORMATS / "sas/test_data_linux.sas7bdat"), read_table(FORMATS / "sas/sas_formatted.csv")
    for column in sas.columns:
        assert [column.value_labels.get(cell, cell) for cell in column.cells()] == text.column(column.name).cells()
    assert suggest_plan(read_table(FORMATS / "spss/ordered_category.sav"), None).used[0].labels == (
        "high",
        "low",
        "medium",
    )
    hebrew = read_table(FORMATS / "spss/hebrews.sav")
    assert (hebrew.names, len(hebrew)) == (("ותק_ב",), 99)


@pytest.mark.parametrize("suffix", ["xls", "xlsx"])
def test_workbooks_with_notes_around_the_table_and_mixed_cells(suffix):
    for sheet in ("arts", "other"):
        table = read_table(FORMATS / f"excel/deaths.{suffix}", ReadOptions(sheet))
        assert (table.names[:3], table.rows.tolist()) == (("Name", "Profession", "Age"), list(range(6, 16)))
        assert [question.id for question in suggest_plan(table, "Profession").used] == ["Age", "Has kids"]
    path = FORMATS / f"excel/type-me.{suffix}"
    assert [len(read_table(path, ReadOptions(sheet))) for sheet in read_table(path).sheets] == [10, 7, 7, 6]
    assert read_table(path).columns[0].cells()[:7] == ["", "0", "1", "2016-01-01", "TRUE", "FALSE", "cabbage"]


@pytest.mark.parametrize(
    ("name", "wordings", "labels"),
    [
        ("simple", ["Age", "Gender", "Height", "Weight", "BMI"], ("Female", "Male")),
        ("checkboxes-1", ["check one: one", "check one: two"], ("No", "Yes")),
        ("survey", ["I currently have Type 2 Diabetes"], ("No", "Yes")),
    ],
)
def test_redcap_projects(name, wordings, labels):
    table = read_table(FORMATS / f"redcap/{name}/data.csv")
    imported = import_dictionary(FORMATS / f"redcap/{name}/dictionary.csv", table, suggest_plan(table, None))
    questions = imported.plan.questionnaire().questions
    assert ([q.wording for q in questions[: len(wordings)]], questions[1].labels) == (wordings, labels)
    assert imported.problems == ()
