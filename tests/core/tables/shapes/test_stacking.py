import numpy as np
import pandas as pd
import pyreadstat
import pytest

import core
from core.errors import TableError
from core.tables.apply.building import build_cases
from core.tables.loading import read_table, read_tables
from core.tables.plan.suggestion import suggest_plan
from core.tables.table import ReadOptions
from tests.core.tables.samples import clinic, csv_text, essence, planned, with_column, write


def test_two_halves_in_other_formats_are_the_whole(tmp_path):
    header, *rows = clinic()
    second = [row[::-1] for row in [[name.upper() for name in header], *rows[25:]]]
    table = read_tables([write(tmp_path, [header, *rows[:25]], "a.csv"), write(tmp_path, second, "b.xlsx")])
    assert essence(table, suggest_plan(table, "diagnosis")) == essence(*planned(tmp_path, clinic()))
    assert table.cells(table.places_of([28])) == [rows[25]] and "Its row 2 is row 28" in table.notes[0]


def test_a_column_that_one_table_lacks_is_unknown_there_and_never_no(tmp_path):
    ticked = write(tmp_path, with_column(clinic(), "rash", ["x", ""] * 30), "a.csv")
    table = read_tables([ticked, write(tmp_path, clinic(seed=1), "b.csv")])
    rash = build_cases(table, suggest_plan(table, "diagnosis")).columns[0].values
    assert rash[:60].tolist() == [1, 0] * 30 and np.isnan(rash[60:]).all()


def test_labels_join_tables_whose_codes_differ(tmp_path):
    for name, labels in (("a.sav", {1: "Flu", 2: "Cold"}), ("b.sav", {1: "Cold", 2: "Mumps"})):
        pyreadstat.write_sav(pd.DataFrame({"dx": [1, 2]}), tmp_path / name, variable_value_labels={"dx": labels})
    dx = read_tables([tmp_path / "a.sav", tmp_path / "b.sav", write(tmp_path, "dx\nflu\n")]).column("dx")
    assert [dx.value_labels.get(cell, cell) for cell in dx.cells()] == ["Flu", "Cold", "Cold", "Mumps", "Flu"]


def test_unrelated_tables_are_refused(tmp_path):
    with pytest.raises(TableError, match=r"b\.csv has no column of a\.csv"):
        read_tables([write(tmp_path, clinic(), "a.csv"), write(tmp_path, "x,y\n1,2\n", "b.csv")])


def export(folder, name, rows):
    header = ["nextdx.case", "nextdx.saved", "rash", "where: arm", "where: leg", "diagnosis"]
    return write(folder, csv_text([header, *rows]).encode("utf-8-sig"), name)


def test_interviews_are_read_with_the_studys_questions_and_each_counts_once(tmp_path):
    rows = [[("x", "")[n % 2], ("arm|leg", "arm", "leg")[n % 3], ("Flu", "Coléra")[n % 2]] for n in range(30)]
    study = write(tmp_path, csv_text([["rash", "where", "dx"], *rows]).encode("cp1252"))
    monday = [
        ["a", "2027-01-04", "unknown", "unknown", "unknown", ""],
        ["b", "2027-01-04", "unknown", "no", "yes", "flu"],
    ]
    mumps = [[f"m{n}", "2027-01-05", "unknown", "yes", "unknown", "Mumps"] for n in range(5)]
    friday = [["a", "2027-01-08", "x", "yes", "unknown", "Coléra"], monday[1], *mumps]
    sources = [study, export(tmp_path, "friday.csv", friday), export(tmp_path, "monday.csv", monday)]
    table = read_tables(sources, ReadOptions(encoding="cp1252"))
    plan = suggest_plan(table, "dx")
    cases = build_cases(table, plan)
    assert plan == suggest_plan(read_table(study, ReadOptions(encoding="cp1252")), "dx")
    assert cases.whole.tolist() == [True] * 30 + [False] * 7
    added = zip(cases.labels[30:], cases.codes(cases.questionnaire)[30:].tolist(), strict=True)
    assert sorted((cases.diagnoses[label], codes) for label, codes in added) == [
        ("Coléra", [1, 1, -1]),
        ("Flu", [-1, 0, 1]),
        *[("Mumps", [-1, 1, -1])] * 5,
    ]
    assert len(read_tables(sources[1:])) == 7
    for rule, sizes in (("rash = x", (15, 1)), ("nextdx.saved < 2027-01-05", (30, 1))):
        table = read_tables(sources, ReadOptions(encoding="cp1252", where=(rule,)))
        assert (len(table), len(table.interviews)) == sizes
    with pytest.raises(TableError, match='no column "ward"'):
        read_tables(sources, ReadOptions(encoding="cp1252", where=("ward = A",)))


def test_provisional_outcomes_are_pointed_out_and_can_be_left_out(tmp_path):
    saved = "nextdx.case,nextdx.confirmed,age,diagnosis\na,no,30,Flu\nb,yes,40,Flu\n"
    sources = [write(tmp_path, clinic()), write(tmp_path, saved, "saved.csv")]
    assert "In 1 the diagnosis is not confirmed" in read_tables(sources).notes[-1]
    assert read_tables(sources, ReadOptions(where=("nextdx.confirmed != no",))).interviews.column("age").texts == (
        "40",
    )


def test_diagnosis_columns_of_two_names_are_one(tmp_path):
    table = read_tables([write(tmp_path, "a,diagnosis\n1,flu\n", "a.csv"), write(tmp_path, "Dx,a\ncold,2\n", "b.csv")])
    assert table.cells([0, 1]) == [["1", "flu"], ["2", "cold"]]


def test_a_data_frame_gives_the_model_of_its_csv(tmp_path):
    path = write(tmp_path, clinic())
    frame = pd.read_csv(path, keep_default_na=False, na_values=[""]).astype({"cough": "category", "age": "Int64"})
    ours, theirs = (core.train(source, components=1, calibrate=False) for source in (frame, path))
    assert ours.questions == theirs.questions
    np.testing.assert_array_equal(ours.mixture.theta, theirs.mixture.theta)
    assert read_table(frame.rename_axis("patient")).names[0] == "patient"
    with pytest.raises(TableError, match="ndarray is not a table"):
        read_table(np.ones((3, 3)))
