"""Habits of published tables that could lose a question, or flatter a model."""

import numpy as np
import pytest

from core.tables import build_cases, plan_notes, read_table
from core.tables.concerns import GIVE_AWAY
from core.tables.plan.deciding import plan_decisions
from tests.core.tables.samples import planned, write

RNG = np.random.default_rng(0)
ILL = np.arange(200) % 2


def table_with(folder, diagnoses=ILL, **columns):
    rng = np.random.default_rng(1)
    signs = {f"sign_{name}": rng.choice(["yes", "no"], len(diagnoses)) for name in "abcd"}
    columns = signs | columns | {"diagnosis": np.where(diagnoses, "flu", "cold")}
    return planned(folder, [list(columns), *zip(*(map(str, cells) for cells in columns.values()), strict=True)])


def test_an_age_stays_a_number_when_each_patient_has_several_rows(tmp_path):
    rows = np.repeat(np.arange(100), 5)
    ages = np.random.default_rng(2).integers(20, 80, 100)
    _, plan = table_with(tmp_path, ILL[rows], patient_id=[f"P{row:03}" for row in rows], age=ages[rows])
    assert plan.entry("age").kind == "number"


@pytest.mark.parametrize(
    ("diagnoses", "patients"), [(np.arange(200) // 5 % 2, 40), (ILL, 200)], ids=["visits", "sites"]
)
def test_a_number_after_an_identifier_is_a_visit_only_if_the_diagnosis_stays(tmp_path, diagnoses, patients):
    table, plan = table_with(tmp_path, diagnoses, subject_id=[f"S{row // 5:03}_{row % 5}" for row in range(200)])
    assert build_cases(table, plan).patient_count == patients


def test_a_perfect_copy_of_one_of_two_diagnoses_starts_off(tmp_path):
    _, plan = table_with(tmp_path, biopsy=ILL, rash=ILL ^ (np.arange(200) < 4))
    assert (plan.entry("biopsy").reason, plan.entry("rash").use) == (GIVE_AWAY, True)


def test_zeros_that_are_nearly_half_of_a_column_are_real(tmp_path):
    _, plan = table_with(tmp_path, stenosis=(np.arange(200) % 20 < 11) * RNG.integers(50, 100, 200))
    assert plan.entry("stenosis").question.value_of("0") == 0


def test_a_scale_keeps_its_negative_half(tmp_path):
    _, plan = table_with(tmp_path, sedation=np.arange(200) % 7 - 2)
    assert plan.entry("sedation").question.width == 7


def test_a_list_may_end_with_and(tmp_path):
    names = ["cough", "fever", "rash", "chills", "nausea", "ache", "thirst"]
    forms = ["{}", "{} and {}", "{}, {} and {}"]
    lists = [forms[row % 3].format(*RNG.choice(names, 3, replace=False)) for row in range(200)]
    _, plan = table_with(tmp_path, complaints=lists)
    assert sorted(each.option_of[1] for each in plan.used if each.option_of) == sorted(names)


def test_a_third_answer_that_starts_with_no_is_put_to_the_analyst(tmp_path):
    table, plan = table_with(tmp_path, tos=RNG.choice(["sí", "no", "No evaluable"], 200))
    assert any("No evaluable" in each.text for each in plan_decisions(table, plan))


def test_a_few_answers_under_a_header_with_note_are_a_question(tmp_path):
    _, plan = table_with(tmp_path, **{"Percussion note": RNG.choice(["dull", "resonant", "stony dull"], 200)})
    assert plan.entry("Percussion note").use


def test_reshaping_is_listed(tmp_path):
    rows = [
        [f"P{case}", sign, RNG.choice(["yes", "no"]), "ab"[case % 2]]
        for case in range(40)
        for sign in ("cough", "rash", "fever")
    ]
    table, plan = planned(tmp_path, [["patient_id", "symptom", "value", "diagnosis"], *rows])
    assert len(table) == 40
    assert table.decisions and {each.text for each in table.decisions} <= set(plan_notes(table, plan))


def test_plain_spaces_separate_cells_where_nothing_else_does(tmp_path):
    table = read_table(write(tmp_path, "fever cough diagnosis\n" + "yes no flu\nno yes cold\n" * 10))
    assert table.names == ("fever", "cough", "diagnosis")
