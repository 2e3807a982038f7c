from dataclasses import replace

import pytest

from core.files.model_file import fingerprint
from core.tables.apply.building import build_cases
from core.tables.dictionary.conditions import parse_condition
from core.tables.loading import read_table
from core.tables.plan.editing import set_use
from core.tables.plan.suggestion import suggest_plan
from core.workflows.rewording import only_reworded, reworded
from core.workflows.train import train_and_validate


@pytest.fixture
def table(tmp_path):
    lines = ["temp,rash,cough,sputum,diagnosis", "37,odd,no,none,Cold"]
    for n in range(90):
        flu, cough = n % 2, n % 5 > 1
        rash, sputum = ("none", "mild")[(n % 7 > 0) == flu], ("clear", "green")[n % 3 > 0] if cough else "none"
        lines.append(f"{36.5 + flu + n % 17 / 10:.1f},{rash},{('no', 'yes')[cough]},{sputum},{('Cold', 'Flu')[flu]}")
    (tmp_path / "ward.csv").write_text("\n".join(lines))
    return read_table(tmp_path / "ward.csv")


def changed(plan, name, labels=None, **fields):
    question = plan.entry(name).question
    answers = tuple(replace(a, label=(labels or {}).get(a.code, a.label)) for a in question.answers)
    return plan.with_question(replace(question, **{"answers": answers, **fields}))


@pytest.mark.parametrize("target", ["diagnosis", None])
def test_rewording_gives_what_training_again_would(table, target):
    before = suggest_plan(table, target)
    after = changed(before, "rash", {"odd": "Unusual", "mild": "Slight"}, wording="Any rash?", help="Look closely.")
    after = changed(changed(after, "temp", wording="Temperature?"), "cough", {"yes": "Often"}, wording="Coughs?")
    first, again = (train_and_validate(build_cases(table, plan)) for plan in (before, after))
    assert only_reworded(table, before, after)
    quick = reworded(first, after)
    assert fingerprint(quick.model) == fingerprint(again.model)
    assert quick.model.questions == again.model.questions != first.model.questions
    assert quick.subtypes == again.subtypes != first.subtypes
    assert quick.model.validation == again.model.validation


def test_whatever_may_change_a_number_is_more_than_rewording(table):
    plan = suggest_plan(table, "diagnosis")
    plan = changed(plan, "sputum", condition=parse_condition("[cough] = 'yes'", plan, "sputum"))
    for other in (
        changed(plan, "rash", cost=2),
        changed(plan, "rash", ask_first=True),
        changed(plan, "rash", answers=plan.entry("rash").question.answers[::-1]),
        changed(plan, "sputum", {"none": "Not applicable"}),
        set_use(table, plan, "rash", False),
        replace(plan, rare="drop"),
    ):
        assert not only_reworded(table, plan, other)
    assert not only_reworded(table, plan, changed(plan, "rash", {"mild": "Slight"}), labels_matter=True)


def test_a_label_that_cells_are_read_by_is_more_than_rewording(table):
    plan = suggest_plan(table, "diagnosis")
    no, yes = plan.entry("cough").question.answers
    coded = changed(plan, "cough", answers=(replace(no, code="0"), replace(yes, code="1")))
    assert not only_reworded(table, coded, changed(coded, "cough", {"0": "yes", "1": "no"}))
    assert not only_reworded(table, coded, changed(coded, "cough", {"0": "never"}))
