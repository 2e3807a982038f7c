from dataclasses import replace

import numpy as np
import pytest

from core.errors import TableError
from core.facts import POOLED
from core.question import Answer, Scale
from core.tables.apply.building import build_cases
from core.tables.apply.preparing import read_cases
from core.tables.loading import read_table
from core.tables.plan.diagnoses import count_diagnoses, suggest_target
from core.tables.plan.editing import (
    blank_means,
    change_type,
    mark_known,
    mark_unknown,
    merge_answers,
    parse_cuts,
    set_use,
    split_answer,
)
from core.tables.plan.notes import plan_notes
from core.tables.plan.suggestion import set_roles
from core.tables.plan.tallies import histogram, tally
from core.training.cut_points import with_cut_points
from tests.core.tables.samples import clinic, planned, with_column, write


@pytest.mark.parametrize(
    ("header", "target"),
    [
        (["Final Dx", "b", "c"], "Final Dx"),
        (["diagnosis code", "Diagnosis", "c"], "Diagnosis"),
        (["heart disease", "outcome", "c"], "outcome"),
        (["a", "b", "c"], "c"),
    ],
)
def test_the_diagnosis_column_is_suggested(tmp_path, header, target):
    rows = [
        [*header, "notes"],
        *([f"p{n % 3}", f"q{n % 2}", f"r{n % 4}", f"seen on day {n} at home"] for n in range(30)),
    ]
    assert suggest_target(read_table(write(tmp_path, rows))) == target


def test_a_table_of_ratings_has_no_diagnosis_column(tmp_path):
    assert suggest_target(read_table(write(tmp_path, "A,B,C\n1,2,2\n2,1,1\n1,1,2\n"))) is None


@pytest.mark.parametrize(
    ("rare", "counts", "rows"),
    [
        ("keep", {"flu": 9, "cold": 5, "gout": 3, "mumps": 3}, 22),
        ("pool", {"flu": 9, POOLED: 6, "cold": 5}, 22),
        ("drop", {"flu": 9, "cold": 5}, 16),
    ],
)
def test_rare_diagnoses(tmp_path, rare, counts, rows):
    names = ["mumps"] * 3 + ["cold"] * 5 + ["gout"] * 3 + ["flu"] * 8 + ["FLU ", "", "NA"]
    table, plan = planned(tmp_path, [["a", "diagnosis"], *([str(n % 2), name] for n, name in enumerate(names))])
    found = count_diagnoses(table, plan)
    assert (found.rare, found.unlabelled) == (("gout", "mumps"), 2)
    cases = build_cases(table, replace(plan, rare=rare))
    assert list(zip(cases.diagnoses, cases.counts.tolist(), strict=True)) == list(counts.items())
    assert (len(cases), cases.rows[-1]) == (rows, 23)


def test_without_a_diagnosis_column(tmp_path):
    cases = read_cases(write(tmp_path, clinic()), None)
    assert (cases.diagnoses, set(cases.labels.tolist()), len(cases.questionnaire)) == ((), {-1}, 6)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["1", "flu"], ["0", "flu"]], 'only the diagnosis "flu"'),
        ([[("yes", "no")[n % 2], f"p{n}"] for n in range(40)], "different in nearly every row"),
        ([["1", "flu"], ["1", "cold"]], "No column can be used"),
    ],
)
def test_tables_that_cannot_be_trained_on(tmp_path, rows, message):
    with pytest.raises(TableError, match=message):
        read_cases(write(tmp_path, [["a", "diagnosis"], *rows]), "diagnosis")


def test_new_roles_keep_the_edits_and_judge_give_aways_again(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "dx copy", lambda n, row: row[-1]))
    plan = plan.with_question(replace(plan.entry("fever").question, wording="Feverish?"))
    assert not plan.entry("dx copy").use
    plan = set_roles(table, plan, "COUGH", None, "grade")
    assert [q.wording for q in plan.used] == ["Dx copy", "Age", "Température", "Feverish?", "Diagnosis"]
    assert len(set(build_cases(table, plan).sites.tolist())) == 4
    with pytest.raises(TableError, match="column of their own"):
        set_roles(table, plan, "cough", "cough", None)


def test_a_private_column_holds_cells_only_while_it_is_on(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "name", ["Voss", "Quill", "Zarn"] * 20))
    on = set_use(table, plan, "name", True)
    assert build_cases(table, on).questionnaire["name"].labels == ("Quill", "Voss", "Zarn")
    assert set_use(table, on, "name", False) == plan


def test_changing_the_type(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "pain", ["a|b", "a", "b", "c"] * 15))
    number = change_type(table, plan, "grade", "number")
    assert number.entry("grade").question.value_of("2.5") == 2.5
    assert change_type(table, number, "grade", "choice") == plan
    whole = change_type(table, plan, "pain: b", "choice")
    assert whole.entry("pain").question.labels == ("a", "a|b", "b", "c")
    assert change_type(table, whole, "pain", "option") == plan
    for kind in ("number", "option"):
        with pytest.raises(TableError, match='"cough"'):
            change_type(table, plan, "cough", kind)


def test_merging_answers_and_marking_unknowns(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "x", ["no", "mild", "slight", "NA", "", "no"] * 10))
    question = plan.entry("x").question
    merged = merge_answers(question, ["mild", "slight"])
    assert (merged.labels, tally(table, merged).answers) == (("no", "mild"), (20, 20))
    assert split_answer(merged, "mild") == question
    known = mark_known(question, "NA")
    assert (tally(table, known).answers, known.unknown) == ((20, 10, 10, 10), ())
    assert mark_unknown(known, "NA") == question
    assert tally(table, mark_unknown(merged, "mild")).unknown == {"mild": 10, "slight": 10, "NA": 10}
    assert tally(table, blank_means(question, "NO")).answers == (30, 10, 10)


def test_a_code_can_be_made_a_number_again(tmp_path):
    question = planned(tmp_path, with_column(clinic(), "x", ["34", "61", "999"] * 20))[1].entry("x").question
    assert mark_known(question, "999").value_of("999") == 999
    with pytest.raises(TableError, match="not a number"):
        mark_known(question, "NA")


def test_a_cell_that_is_no_answer_is_named_with_its_row(tmp_path):
    rows = clinic()
    _, plan = planned(tmp_path, rows)
    rows[13][2] = "maybe"
    with pytest.raises(TableError, match='Row 14, fever: "maybe" is not one of no, yes'):
        build_cases(read_table(write(tmp_path, rows)), plan)


@pytest.mark.parametrize(
    "fields", [{"cost": 0}, {"scale": Scale(method="own")}, {"scale": Scale(cuts=(2, 1))}, {"blank": "old"}]
)
def test_settings_that_could_not_be_trained_on(tmp_path, fields):
    table, plan = planned(tmp_path, clinic())
    with pytest.raises(TableError, match='"age"'):
        build_cases(table, plan.with_question(replace(plan.entry("age").question, **fields)))


@pytest.mark.parametrize("name", ["age", "température"])
def test_the_histogram_counts_each_case_and_shows_training_s_cuts(tmp_path, name):
    table, plan = planned(tmp_path, clinic())
    cases, shown = build_cases(table, plan), histogram(table, plan, plan.entry(name).question)
    values = cases.columns[cases.questionnaire.place(name)].values
    for label, counts in enumerate(shown.counts):
        own = values[(cases.labels == label) & ~np.isnan(values)]
        assert counts.tolist() == np.histogram(own, shown.edges)[0].tolist()
    assert shown.scale == with_cut_points(cases)[name].scale


@pytest.mark.parametrize(
    ("text", "cuts"),
    [("40; 18", (18, 40)), ("18, 40, 65", (18, 40, 65)), ("1,2,3", (1, 2, 3)), ("37,5 38,5", (37.5, 38.5)), ("", ())],
)
def test_cut_points_as_typed(text, cuts):
    assert parse_cuts(text) == cuts


def diagnosed(folder, names):
    return planned(folder, [["a", "diagnosis"], *([str(n % 2), name] for n, name in enumerate(names))])


def test_a_pool_that_is_itself_rare_is_set_aside_and_listed(tmp_path):
    table, plan = diagnosed(tmp_path, ["flu"] * 6 + ["cold"] * 5 + ["gout"] * 2 + ["mumps"] * 2)
    cases = build_cases(table, replace(plan, complete=True))
    assert (cases.diagnoses, len(cases), cases.complete) == (("flu", "cold"), 11, False)
    assert 'Set aside, with under 5 patients each: "gout" and "mumps".' in plan_notes(table, plan)


def test_several_diagnoses_are_one_in_any_order(tmp_path):
    names = ["a; b"] * 4 + ["B;a", "b, a", "b + a", "a", "HER2+", "HER2"]
    assert count_diagnoses(*diagnosed(tmp_path, names)).cases == {"a; b": 7, "a": 1, "HER2": 1, "HER2+": 1}


def test_codes_for_missing_data_are_no_diagnoses_but_initials_can_be(tmp_path):
    assert count_diagnoses(*diagnosed(tmp_path, ["1", "2", "NI", "MSK", "ASKU"] * 5)).cases == {"1": 5, "2": 5}
    assert set(count_diagnoses(*diagnosed(tmp_path, ["RF", "MSK", "Flu", "NASK"] * 5)).cases) == {"RF", "MSK", "Flu"}


def test_a_remark_in_place_of_a_diagnosis_is_none_and_is_not_stored(tmp_path):
    table, plan = diagnosed(tmp_path, ["flu", "cold"] * 5 + ["NA (ask Quill)"])
    assert count_diagnoses(table, plan).unlabelled == 1 and "Quill" not in repr(plan)


def test_a_column_s_odd_cells_are_one_note(tmp_path):
    rows = with_column(clinic(), "crp", lambda n, row: f"lost {'abcdef'[n]}" if n < 6 else f"{n}.5")
    notes = [note for note in plan_notes(*planned(tmp_path, rows)) if note.startswith("Took")]
    assert notes == ['Took "lost a", "lost b", "lost c" and 3 more as unknown in 6 cells of "crp".']


def test_the_cases_know_their_diagnoses_codes(tmp_path):
    table, plan = diagnosed(tmp_path, ["1"] * 5 + ["2"] * 6)
    cases = build_cases(table, replace(plan, diagnosis_labels=(Answer("1", "Cold"), Answer("2", "Flu"))))
    assert (cases.diagnoses, cases.spellings) == (("Flu", "Cold"), (("2",), ("1",)))
