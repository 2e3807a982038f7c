from dataclasses import replace

import pytest

from core.tables.apply.building import build_cases
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.editing import mark_known, set_use
from core.tables.plan.snapshots import snapshot
from tests.core.tables.samples import clinic, planned, with_column, write


@pytest.fixture
def last(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(120), "rash", ["no"] * 120))
    plan = set_use(table, plan, "grade", False)
    plan = plan.with_question(replace(plan.entry("cough").question, wording="Coughing?", cost=3))
    return plan, snapshot(table, plan)


def next_month(folder, last, rows):
    table = read_table(write(folder, rows, "next.csv"))
    again = reapply_plan(table, *last)
    build_cases(table, again.plan)
    return again.plan, "\n".join(again.changes)


def test_more_of_the_same_changes_nothing(tmp_path, last):
    plan, changes = next_month(tmp_path, last, with_column(clinic(150, seed=1), "rash", ["no"] * 150))
    assert (plan, changes) == (last[0], "150 rows, 30 more than last time.")


def test_every_kind_of_change_is_listed(tmp_path, last):
    header, *rows = clinic(120)
    for place, row in enumerate(rows):
        row[1] = f"{float(row[1]) * 1.8 + 32:.1f}"
        row[0] = "999" if place % 2 else row[0]
        row[5] = row[5].replace("None", "Gout")
    for row in rows[:5]:
        row[3] = "Moderate"
    rows = [row[:2] + row[3:] for row in (header, *rows)]
    rows = with_column(with_column(rows, "rash", ["no", "yes", "no", "no"] * 30), "ward", ["a", "b"] * 60)
    plan, changes = next_month(tmp_path, last, rows)
    assert [question.id for question in plan.used] == ["rash", "age", "température", "cough"]
    cough = plan.entry("cough").question
    assert (cough.wording, cough.cost, cough.labels) == ("Coughing?", 3, ("None", "Mild", "Moderate", "Severe"))
    for sentence in (
        'No longer in the table: "fever"',
        'New, and switched off: "ward"',
        '"cough" has new answers: "Moderate"',
        '"age" has new texts, which count as unknown: "999"',
        '"age" is known in 50% of cases, from 90%',
        '"rash" now has different answers',
        'New diagnoses: "Gout"',
        'no case any more, or very few: "None"',
        'The median of "température"',
    ):
        assert sentence in changes


def test_a_column_that_is_coded_anew(tmp_path, last):
    header, *rows = clinic(120)
    plan, changes = next_month(tmp_path, last, [header, *([*r[:3], r[4], *r[4:]] for r in rows)])
    cough = plan.entry("cough").question
    assert (cough.wording, cough.labels) == ("Coughing?", ("0", "1", "2", "3"))
    assert '"cough" is written in another way' in changes


def test_a_code_that_the_analyst_kept_as_a_number_stays_one(tmp_path):
    rows = with_column(clinic(), "count", ["34", "61", "999", "40", "52"] * 12)
    table, plan = planned(tmp_path, rows)
    plan = plan.with_question(mark_known(plan.entry("count").question, "999"))
    assert next_month(tmp_path, (plan, snapshot(table, plan)), rows)[0] == plan


def test_a_renamed_diagnosis_column(tmp_path, last):
    header, *rows = clinic(120)
    plan, changes = next_month(tmp_path, last, [[*header[:-1], "dx"], *rows])
    assert plan.target == "dx" and '"dx" is suggested instead' in changes
