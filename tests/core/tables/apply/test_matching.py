from dataclasses import replace

import numpy as np
import pytest

from core.errors import TableError
from core.questionnaire import Questionnaire
from core.tables.apply.building import build_cases
from core.tables.apply.matching import find_target, match_cases
from core.tables.loading import read_table
from core.tables.plan.choices import Plan
from core.training.cut_points import with_cut_points
from tests.core.tables.samples import clinic, planned, with_column, write


@pytest.fixture
def trained(tmp_path):
    cases = build_cases(*planned(tmp_path, clinic()))
    return replace(cases, questionnaire=with_cut_points(cases))


def matched(folder, trained, content, target=None):
    return match_cases(read_table(write(folder, content, "new.csv")), trained, target)


def test_columns_reordered_missing_and_extra(tmp_path, trained):
    rows = [row[:0:-1] for row in clinic()]
    rows[0] = [name.upper() for name in rows[0]]
    rows = with_column(with_column(rows, "ward", ["a", "b"] * 30), "patient_id", lambda n, row: f"P{n}")
    match = matched(tmp_path, trained, rows, "diagnosis")
    assert (match.missing, match.unused, match.identifiers) == (("age",), ("patient_id", "ward"), ("patient_id",))
    expected = trained.codes(trained.questionnaire)
    expected[:, 0] = -1
    np.testing.assert_array_equal(match.cases.codes(trained.questionnaire), expected)
    np.testing.assert_array_equal(match.cases.labels, trained.labels)
    assert all(name in " ".join(match.notes) for name in ('"age"', '"ward"'))


def test_other_spellings_new_answers_and_new_codes(tmp_path, trained):
    match = matched(tmp_path, trained, "fever,cough,age\nY,mild,999\nN,barking,61\nNA,Severe,34\n")
    age, _, fever, cough, _ = (np.nan_to_num(r.values, nan=-1).tolist() for r in match.cases.columns)
    assert (age, fever, cough) == ([-1, 61, 34], [1, 0, -1], [1, -1, 2])
    assert 'Took "barking" as unknown in 1 cell of "cough", as in row 3.' in match.notes


def test_a_row_means_the_same_alone_as_in_a_batch(tmp_path, trained):
    for rows in ("999,yes\n", "999,yes\n34,no\n61,no\n"):
        assert np.isnan(matched(tmp_path, trained, "age,fever\n" + rows).cases.columns[0].values[0])
    assert (
        matched(tmp_path, trained, "age,fever\n77,yes\n77,no\n77,no\n20,no\n21,no\n").cases.columns[0].values[0] == 77
    )


def test_diagnoses_that_the_model_lacks_follow_its_own(tmp_path, trained):
    table = read_table(write(tmp_path, "truth,fever\nFLU,yes\ngout,no\n,no\n"))
    match = match_cases(table, trained, find_target(table, trained))
    assert (match.cases.diagnoses[3:], match.cases.labels.tolist()) == (("gout",), [0, 3, -1])
    assert 'The model does not know the diagnosis in 1 row: "gout".' in match.notes


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        ("a,b\n1,2\n", None, "none of the model's columns"),
        ("fever,age\n" + "1,30\n2,40\n" * 5, None, 'Row 2, fever: "1" is not one of no, yes'),
        ("température,age\n" + "98.6,30\n101.2,40\n" * 3, None, "far outside .* 98.6 in row 2. Convert"),
        ("fever,dx\nyes,1\nno,2\n", "dx", "none of the model's diagnoses"),
    ],
)
def test_a_table_that_is_coded_in_another_way_is_refused(tmp_path, trained, content, target, message):
    with pytest.raises(TableError, match=message):
        matched(tmp_path, trained, content, target)


def test_several_answers_in_a_cell_of_a_new_table(tmp_path):
    trained = build_cases(*planned(tmp_path, with_column(clinic(), "pain", ["a|b, c", "a", "b, c"] * 20)))
    for cell, codes in (("b, c", [0, 1]), ("A|z", [1, -1])):
        match = matched(tmp_path, trained, [["pain", "age"], [cell, "30"]])
        assert match.cases.codes(trained.questionnaire)[0, :2].tolist() == codes


def test_a_few_far_numbers_count_and_are_pointed_out(tmp_path, trained):
    match = matched(tmp_path, trained, "age,fever\n34,yes\n340,no\n")
    assert match.cases.columns[0].values.tolist() == [34, 340]
    assert any("340 in row 3" in note for note in match.notes)


def test_options_that_are_unknown_or_written_in_another_way_are_no_denials(tmp_path):
    trained = build_cases(*planned(tmp_path, with_column(clinic(), "pain", ["a|b", "a", "b"] * 20)))
    match = matched(tmp_path, trained, "pain,age\nNA,30\na|z,40\n")
    assert match.cases.codes(trained.questionnaire)[:, :2].tolist() == [[-1, -1], [1, -1]]
    assert any('the model has no option "z"' in note for note in match.notes)
    with pytest.raises(TableError, match="none of the model's options"):
        matched(tmp_path, trained, "pain,age\n" + "1|2,30\n2,40\n" * 15)


def test_a_table_that_went_through_r_or_a_spreadsheet(tmp_path):
    rows = with_column(with_column(clinic(), "rash", ["x", ""] * 30), "ward", ["01", "02", "10", "10"] * 15)
    trained = build_cases(*planned(tmp_path, rows))
    match = matched(tmp_path, trained, "ward,rash\n2,NA\n1,x\n10,NA\n")
    assert match.cases.codes(trained.questionnaire)[:, :2].tolist() == [[1, 0], [0, 1], [2, 0]]


def test_diagnoses_are_found_by_the_codes_that_training_knew(tmp_path, trained):
    coded = replace(trained, spellings=(("7",), ("8",), ("9",)))
    table = read_table(write(tmp_path, "fever,ward,result\nyes,7,9\nno,2,7\nno,3,8\n"))
    assert match_cases(table, coded, find_target(table, coded)).cases.labels.tolist() == [2, 0, 1]


@pytest.mark.parametrize("subgroup", ["visit-cough", "cough"])
def test_a_forms_export_matches_by_its_names(tmp_path, trained, subgroup):
    form = replace(trained, questionnaire=Questionnaire(tuple(replace(q, form="visit") for q in trained.questionnaire)))
    header, *rows = clinic()
    table = read_table(write(tmp_path, [[f"visit-{name}" for name in header], *rows]))
    match = match_cases(table, form, "diagnosis", plan=Plan(None, (), subgroups=(subgroup,)))
    np.testing.assert_array_equal(match.cases.codes(form.questionnaire), trained.codes(trained.questionnaire))
    assert [each.names for each in match.cases.subgroups] == [("None", "Mild", "Severe")]
