"""Files that release 0.1.0 wrote. `then.json` holds what that release showed for them."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

import core
from core.facts import Facts
from core.files.case_file import read_case
from core.files.model_file import fingerprint
from core.files.project_file import load_project, save_project
from core.files.resuming import resume
from core.tables.concerns import explain
from core.tables.dictionary.conditions import format_condition
from core.validation.cautions import warning_texts
from core.validation.sentences import method_text
from core.workflows.project import open_unattended, train_project

FOLDER = Path(__file__).parents[2] / "fixtures/format-1/rich"
THEN = json.loads((FOLDER / "then.json").read_bytes())
FACTS = Facts("Fevers", "3", "Triage", "Made-up patients", "A random generator", "Not for care")


@pytest.fixture(params=["as it was written", "saved in format 2"])
def model(request, tmp_path):
    model = core.load(FOLDER / "fevers.nextdx")
    if request.param == "as it was written":
        return model
    core.save(replace(model), tmp_path / "m.nextdx")
    assert (tmp_path / "m.nextdx").read_bytes()[8] == 2
    return core.load(tmp_path / "m.nextdx")


def conditions_of(questions):
    return {question.id: format_condition(question.condition) for question in questions if question.condition}


def check_summary(summary):
    assert (summary.scores.accuracy.value, summary.threshold) == (THEN["accuracy"], 0.9)
    assert method_text(summary.method) == THEN["method"]
    assert "86" in warning_texts(summary)[0]


def test_a_model_gives_the_probabilities_and_offers_the_questions_that_it_did(model):
    for then in THEN["interviews"]:
        interview = model.interview(then["answers"])
        assert interview.posterior == pytest.approx(then["posterior"], rel=1e-6)
        assert sorted(question for question, _ in interview.ranking) == then["offered"]


def test_a_model_opens_whole_and_knows_its_age(model):
    asked, sepsis = model.questionnaire, model.diagnoses[model.diagnosis_place("Sepsis")]
    assert (model.facts, model.training.first_format, model.training.seed) == (FACTS, 1, 2)
    assert (sepsis.cases, sepsis.code, sepsis.note, sepsis.miss_cost) == (3, "A41", "Refer now.", 10)
    assert conditions_of(model.questions) == THEN["conditions"]
    assert (asked["sex"].labels, asked["sex"].ask_first) == (("Male", "Female"), True)
    assert (asked["age"].scale.cuts, asked["age"].scale.unit, asked["age"].unknown) == ((12, 50), "years", ("999",))
    assert (asked["temp"].wording, asked["blood"].cost, asked["pregnant"].help) == ("体温", 5, "Ask in private.")
    assert asked["signs: rash"].column == "signs"
    check_summary(model.validation)
    _, once, rare, lone = warning_texts(model.validation)
    assert ("Rabies" in once, "Sepsis (3)" in rare, "stool" in lone) == (True,) * 3


def test_a_case_still_knows_its_model_after_that_is_saved_again(tmp_path):
    core.save(core.load(FOLDER / "fevers.nextdx"), tmp_path / "m.nextdx")
    model = core.load(tmp_path / "m.nextdx")
    assert fingerprint(model) == THEN["fingerprint"]
    resumed = resume(read_case(FOLDER / "fevers.nextdx-case"), model)
    case, interview = resumed.case, resumed.case.interview
    assert (resumed.differences, case.reference, case.note) == ((), "Bed 4", "Seen twice.")
    assert (interview.answers, interview.focus) == (THEN["case"]["answers"], "Typhoid")
    assert interview.put_off == {"signs: rash"}
    assert interview.posterior == pytest.approx(THEN["case"]["posterior"], rel=1e-6)


def test_a_project_opens_whole_and_trains_again(tmp_path):
    project = load_project(FOLDER / "fevers.nextdx-project")
    save_project(project, tmp_path / "p.nextdx-project")
    assert load_project(tmp_path / "p.nextdx-project") == project
    assert {e.question.id: explain(e.reason) for e in project.plan.entries if not e.use} == THEN["reasons"]
    assert conditions_of(project.plan.used) == THEN["conditions"]
    check_summary(project.last_validation)
    assert "pale" not in repr(project.last_validation)
    prepared = open_unattended(project)
    assert prepared.changes == ("88 rows, as last time.",)
    model = train_project(prepared.table, replace(project, plan=prepared.plan), validate=False).trained.model
    assert (model.facts, model.training.first_format) == (FACTS, 2)
    assert conditions_of(model.questions) == THEN["conditions"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_model_that_holds_patient_data_is_saved_for_its_user_alone(model, tmp_path):
    core.save(replace(model, training=replace(model.training, holds_patient_data=True)), tmp_path / "held.nextdx")
    assert (tmp_path / "held.nextdx").stat().st_mode & 0o777 == 0o600
