import csv
import os
from dataclasses import replace

import pytest

import core
from core.consultation.case import Case, CaseOutcome
from core.errors import FileError
from core.files.resuming import resume
from core.question import Answer
from core.tables.loading import read_table
from core.workflows.export_cases import export_cases
from core.workflows.predict import predict
from core.workstation.case_store import CaseStore
from core.workstation.library import install
from desktop_app.cli.main import main
from tests.builders import choice, numbered_questions
from tests.consultations import QUESTIONS, busy_case, clinic_model

MODEL = clinic_model()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "cases.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(out, *cases, **options):
    for case in cases:
        CaseStore().save(case)
    export_cases(out, CaseStore(), **options)
    return rows_of(out)


def installed(model, folder):
    core.save(model, folder / "model.nextdx")
    return install(folder / "model.nextdx")


def test_only_evidence_is_written_and_all_else_is_unknown(out):
    case = busy_case()
    (row,) = exported(out, case, model=MODEL)
    assert {question.id: row[question.id] for question in QUESTIONS} == {
        **dict.fromkeys(["fever", "sputum", "rash", "xray"], "unknown"),
        **{"temp": "38.5", "cough": "0", "itch": "3", "crp": "<5"},
    }
    leader, probability = next(iter(case.interview.posterior.items()))
    assert (row["nextdx.leader"], row["nextdx.asked"], row["diagnosis"]) == (leader, "6", "")
    assert float(row["nextdx.probability"]) == pytest.approx(probability, abs=1e-6)
    assert row["nextdx.advice"] == case.interview.advice.verdict
    assert os.name != "posix" or out.stat().st_mode & 0o777 == 0o600


def test_a_case_without_its_model_is_written_as_it_was_saved(out):
    (row,) = exported(out, busy_case())
    assert [row[name] for name in ("temp", "fever", "sputum", "itch")] == ["38.5", "unknown", "unknown", "3"]


def test_references_and_notes_are_left_out_unless_asked_for(out):
    exported(out, replace(busy_case(), note="=cmd()"))
    assert not any(text in out.read_text("utf-8") for text in ("Jiří", "cmd"))
    (row,) = exported(out, identifiable=True)
    assert (row["nextdx.reference"], row["nextdx.note"]) == ("Jiří 007", "'=cmd()")


def test_names_that_would_be_misread_are_avoided(out):
    model = clinic_model([choice("diagnosis"), choice("cause", "known", "Unknown")])
    (row,) = exported(out, Case(model.interview({"diagnosis": "yes"})), model=model)
    assert (row["diagnosis"], row["diagnosis (question)"], row["cause"]) == ("", "yes", "not asked")


@pytest.mark.parametrize("names_its_original", [True, False])
def test_copies_count_once_with_the_latest_answers_and_the_diagnosis_of_any(out, names_its_original):
    store, case = CaseStore(), replace(busy_case(), outcome=CaseOutcome("Gout", True))
    store.save(case)
    copy = resume(store.open(store.latest()), clinic_model(seed=1)).case
    copy = replace(copy, interview=copy.interview.answer("rash", "yes"), outcome=None)
    twin = replace(busy_case(), started=case.started)
    rows = exported(out, twin, copy if names_its_original else replace(copy, copy_of=None), model=MODEL)
    assert len(rows) == 2
    assert [rows[0][name] for name in ("rash", "diagnosis", "nextdx.confirmed")] == ["yes", "Gout", "yes"]
    assert not names_its_original or rows[0]["nextdx.case"] == str(case.id)
    assert exported(out, model=MODEL) == rows


def test_two_builds_that_code_an_answer_differently_share_one_code(out, tmp_path):
    backwards = tuple(map(Answer, "3210", ("None", "Mild", "Moderate", "Severe")))
    other = clinic_model([replace(q, answers=backwards) if q.id == "itch" else q for q in QUESTIONS[:-1]])
    installed(MODEL, tmp_path)
    installed(other, tmp_path)
    rows = exported(
        out, Case(MODEL.interview({"itch": "severe", "xray": "clear"})), Case(other.interview({"itch": "severe"}))
    )
    assert [(row["itch"], row["xray"]) for row in rows] == [("0", "unknown"), ("0", "clear")]


def test_the_command_exports_all_cases_or_one_models(out, tmp_path, capsys):
    assert main(["cases", "-o", str(out)]) == 1
    assert "no saved cases" in capsys.readouterr().err
    joints = clinic_model(numbered_questions([2, 2]), ("Gout", "Sprain"))
    for case in (
        busy_case(),
        Case(clinic_model(seed=1).interview({"rash": "no"})),
        Case(joints.interview({"q0": "1"})),
    ):
        CaseStore().save(case)
    path = installed(MODEL, tmp_path)
    assert main(["cases", "-o", str(out)]) == 0
    assert (len(rows_of(out)), "2 different models" in capsys.readouterr().err) == (3, True)
    assert main(["cases", "-o", str(out), "--model", str(path)]) == 0
    assert (len(rows_of(out)), "q0" in rows_of(out)[0], "Left out: 1 case" in capsys.readouterr().err) == (
        2,
        False,
        True,
    )


def test_what_was_not_asked_of_a_tick_sheet_or_a_list_of_options_is_read_back_as_unknown(out, tmp_path):
    lists = ["cough; fever", "cough", "rash; fever", "rash", "fever; ache", "ache; cough"]
    lines = [
        f"{lists[n % 6]},{'x' * (n % 2)},{'x' * (n % 5 < 2)},{'x' * (n % 7 < 3)},{'AB'[n % 4 < 2]}" for n in range(120)
    ]
    (tmp_path / "study.csv").write_text("\n".join(["symptoms,itch,pain,faint,diagnosis", *lines]))
    model = core.train(tmp_path / "study.csv", target="diagnosis", components=1, calibrate=False)
    options = [question.id for question in model.questions if question.option_of]
    assert len(options) == 4 and model.questionnaire["itch"].blank
    interviews = [model.interview({options[0]: "yes", options[1]: "no"}), model.interview({"pain": "no"})]
    exported(out, *map(Case, reversed(interviews)), model=model)
    predictions = predict(model, read_table(out), leaders=1)
    expected = [max(interview.posterior.values()) for interview in interviews]
    assert predictions.probabilities[:, 0] == pytest.approx(expected, rel=1e-6)


def test_a_damaged_case_is_counted_and_stops_nothing(out):
    store = CaseStore()
    store.save(busy_case())
    store.latest().write_bytes(b"{")
    with pytest.raises(FileError, match="no saved cases"):
        export_cases(out, store)
    store.save(busy_case())
    assert "1 damaged case" in export_cases(out, store).text
