"""The clinic's day: the worklist, outcomes, and cases that change hands."""

import csv
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLabel, QLineEdit

import core
from core.consultation.case import Case, CaseOutcome
from core.consultation.prompts import Kind
from core.facts import Facts
from core.files.case_file import read_case, save_case
from core.questionnaire import Questionnaire
from core.workstation.case_store import CaseStore
from desktop_app.clinician import exports
from desktop_app.clinician import window as main_window
from desktop_app.clinician.sheets import case_sheets, worklist
from desktop_app.widgets.sheet import Sheet
from resources.examples import EXAMPLES
from tests.desktop_app.clinic import table, ward_model

SIGNS = ("cough", "fever", "rash", "itch", "wheeze", "ache", "crp", "wbc")
TYPICAL = {"Measles": "fever rash ache", "Eczema": "rash itch", "Bronchitis": "cough fever wheeze"}
TYPICAL["Pneumonia"] = f"{TYPICAL['Bronchitis']} crp wbc"


def patient(diagnosis):
    return {sign: "yes" if sign in TYPICAL[diagnosis].split() else "no" for sign in SIGNS}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Only the blood panel tells pneumonia from bronchitis."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("clinic") / "past.csv"
    other = {"yes": "no", "no": "yes"}
    rows = [
        [*(other[answer] if random.random() < 0.03 else answer for answer in patient(name).values()), name]
        for name in [*TYPICAL] * 60
    ]
    path.write_text("\n".join(map(",".join, [[*SIGNS, "diagnosis"], *rows])))
    model = core.train(path, target="diagnosis", components=1, calibrate=False)
    questions = [replace(q, test="Blood panel", cost=20) if q.id in ("crp", "wbc") else q for q in model.questions]
    return replace(model, questionnaire=Questionnaire(tuple(questions)), facts=Facts("Clinic"))


def top_sheet(clinic):
    return [each for each in clinic.window.findChildren(Sheet) if each.isVisible()][-1]


def lines(rows):
    """Each row with its second lines."""
    return [" | ".join(cell.in_words.replace("\n", ", ") for cell in worklist._cells(item)[:3]) for item in rows.items]


def see(clinic, reference, answers):
    """Until the advice is to stop, or a result is awaited."""
    clinic.press("Ctrl+N", "Ctrl+S")
    clinic.type(f"{reference}\n")
    for _ in SIGNS:
        if not (clinic.consultation.interview.advice.stop or clinic.consultation.interview.put_off):
            clinic.answer_from(answers)


def test_a_clinic_morning_by_keyboard(launch, model):
    clinic = launch(model)
    see(clinic, "Room 1", patient("Pneumonia"))
    assert clinic.consultation.interview.put_off == {"crp", "wbc"}
    assert (clinic.window.header.reference.text(), clinic.window.header.state.text()) == (
        "Room 1",
        "Waiting for results",
    )

    see(clinic, "Room 2", patient("Eczema"))
    assert next(iter(clinic.consultation.interview.posterior)) == "Eczema"
    assert not {"crp", "wbc"} & {*clinic.answers, *clinic.consultation.interview.put_off}
    clinic.press("Ctrl+Shift+F")
    clinic.type("Scabies\n")
    assert clinic.window.offers.next_patient.text() == "This case is finished: Scabies, provisional."

    see(clinic, "Room 3", patient("Measles") | {"rash": "no"})
    assert clinic.answers["rash"] == "no"
    clinic.press("Ctrl+F")
    clinic.type("rash yes\n")
    assert (clinic.answers["rash"], next(iter(clinic.consultation.interview.posterior))) == ("yes", "Measles")
    clinic.press("Ctrl+Shift+F", "Return", "Ctrl+Shift+O")
    third, second, first = lines(clinic.sheet.rows)
    assert third.startswith("Room 3 | Finished") and "No diagnosis yet, Model: Measles" in third
    assert second.startswith("Room 2 | Finished") and second.endswith("Scabies, Provisional")
    assert first.startswith("Room 1 | Waiting for results, Blood panel")

    clinic.type("blood\n")
    clinic.type("1")
    assert clinic.kind is Kind.RESULTS
    clinic.fill(crp="yes", wbc="yes")
    assert next(iter(clinic.consultation.interview.posterior)) == "Pneumonia"
    clinic.press("Ctrl+Shift+F")
    clinic.type("pneu")
    clinic.press("Tab", "Space", "Tab", "Return", "Ctrl+N")

    clinic.window.close()
    clinic = launch()
    assert not clinic.window.offers.last_case.isVisible()
    clinic.press("Ctrl+Shift+O")
    clinic.type("room 3")
    clinic.press("Ctrl+Shift+F")
    clinic.type("meas")
    clinic.press("Tab", "Space", "Return")
    outcomes = {case.title: case.heading.outcome for case in CaseStore().find()}
    assert {title: (each.diagnosis, each.confirmed) for title, each in outcomes.items()} == {
        "Room 1": ("Pneumonia", True),
        "Room 2": ("Scabies", False),
        "Room 3": ("Measles", True),
    }
    assert len(CaseStore().find()) == 3


def test_the_worklist_sorts_by_state_finishes_the_open_case_and_exports(launch, monkeypatch, tmp_path):
    model = ward_model()
    CaseStore().save(Case(model.interview({"cough": "no"}).putting_off("rash"), "Waits"))
    CaseStore().save(Case(model.interview({"cough": "no"}), "Done", outcome=CaseOutcome("Flu")))
    clinic = launch(model)
    clinic.give(cough="yes")
    clinic.choose("Saved cases…")
    sheet = clinic.sheet
    for tab, expected in ((2, "Waits"), (3, "Done"), (1, "Case of")):
        sheet.tabs.setCurrentIndex(tab)
        assert [row[0][: len(expected)] for row in table(sheet.rows)] == [expected]
    clinic.click(sheet.finish)
    clinic.type("cold\n")
    assert (clinic.consultation.case.outcome.diagnosis, len(CaseStore().find()), table(sheet.rows)) == ("Cold", 3, [])

    monkeypatch.setattr(worklist, "ask_to_save", lambda *_: tmp_path / "out.csv")
    clinic.click(sheet.export)
    clinic.click(top_sheet(clinic).export)
    assert "3 cases, 2 with" in top_sheet(clinic).notice.text()
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert [row["diagnosis"] for row in csv.DictReader(text.splitlines())] == ["Cold", "Flu", ""]
    assert "Waits" not in text


@pytest.mark.parametrize("at_launch", [False, True])
def test_a_colleague_reads_and_finishes_a_case_without_its_model(launch, monkeypatch, tmp_path, at_launch):
    path = tmp_path / "sent.nextdx-case"
    save_case(Case(ward_model().interview({"throat": "yes"}).putting_off("rash"), "Bed <b>4", "Call back"), path)
    clinic = launch(path if at_launch else None)
    if not at_launch:
        clinic.window.open(path)
        clinic.settle()
    assert all(words in clinic.sheet.page.toPlainText() for words in ("Sore throat", "Rash", "Call back", "Measles"))
    assert clinic.consultation.case.is_empty
    monkeypatch.setattr(exports, "ask_to_save", lambda *_: tmp_path / "out.pdf")
    clinic.click(clinic.sheet.pdf)
    clinic.click(clinic.sheet.copy)
    assert "throat" in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()
    assert "Sore throat — yes" in QApplication.clipboard().text()
    clinic.click(clinic.sheet.finish)
    clinic.type("meas\n")
    assert (read_case(CaseStore().latest()).outcome.diagnosis, read_case(path).outcome) == ("Measles", None)


@pytest.mark.parametrize(("chosen", "note", "stays"), [(0, "Fell", False), (1, "", False), (None, "", True)])
def test_a_typed_note_is_never_discarded_unasked(launch, monkeypatch, chosen, note, stays):
    clinic = launch(ward_model())
    clinic.press("Ctrl+S", "Tab")
    clinic.type("Fell")
    monkeypatch.setattr(case_sheets, "choose", lambda *_: chosen)
    clinic.press("Esc")
    assert (clinic.consultation.case.note, QApplication.activeModalWidget() is not None) == (note, stays)
    clinic.window.close()
    assert [case.heading.note for case in CaseStore().find()] == ["Fell"] * (chosen != 1)


def test_confirming_ones_own_diagnosis_later_does_not_turn_it_into_the_models(launch):
    clinic = launch(ward_model(names=("Lichen planus", "Eczema")))
    clinic.press("Ctrl+Shift+F")
    clinic.type("Lichen")
    clinic.press("Down", "Return", "Ctrl+Shift+F", "Tab", "Space", "Return")
    outcome = clinic.consultation.case.outcome
    assert (outcome.diagnosis, outcome.confirmed) == ("Lichen", True)
    clinic.press("Ctrl+Shift+F")
    clinic.type("ecz")
    assert not clinic.sheet.confirmed.isChecked()
    clinic.click(clinic.sheet.reopen)
    assert (clinic.consultation.case.outcome, clinic.window.offers.next_patient.isVisible()) == (None, False)


def test_words_that_fit_two_diagnoses_record_neither_until_one_is_chosen(launch):
    clinic = launch(ward_model(names=("Atopic dermatitis", "Contact dermatitis")))
    clinic.press("Ctrl+Shift+F")
    clinic.type("dermatitis\n")
    assert (clinic.consultation.case.outcome, "Choose one" in clinic.sheet.notice.text()) == (None, True)
    first = clinic.sheet.rows.items[0].name
    clinic.press("Down", "Return")
    assert clinic.consultation.case.outcome.diagnosis == first


def test_entries_that_are_not_recorded_yet_hold_the_case(launch, monkeypatch):
    clinic = launch(ward_model())
    case, clinic.consultation.draft["cough"] = clinic.consultation.case, "yes"
    monkeypatch.setattr(main_window, "confirm", lambda *_: False)
    clinic.press("Ctrl+Shift+F", "Ctrl+Shift+C")
    assert (QApplication.activeModalWidget(), "not recorded" in clinic.window.notice.text()) == (None, True)
    for leave in (False, True):
        monkeypatch.setattr(main_window, "confirm", lambda *_, leave=leave: leave)
        clinic.press("Ctrl+N")
        assert (clinic.consultation.case.id != case.id) == leave


def test_a_case_survives_a_switch_of_language(launch):
    model = core.load(EXAMPLES[0].model)
    other, question, clinic = model.in_language(model.languages[1]), model.questions[0], launch()
    clinic.give(**{question.id: question.answers[1].code})
    clinic.consultation.focus_on(model.diagnosis_names[1])
    clinic.consultation.use_prevalence({name: 1 + place for place, name in enumerate(model.diagnosis_names)})
    languages = clinic.window.menus.languages.menu()
    languages.aboutToShow.emit()
    languages.actions()[1].trigger()
    interview = clinic.consultation.interview
    assert interview.focus == other.diagnosis_names[1]
    clinic.press("Ctrl+Shift+F")
    clinic.type(f"{other.diagnosis_names[2]}\n")
    assert read_case(CaseStore().latest()).outcome.diagnosis == model.diagnosis_names[2] != other.diagnosis_names[2]
    clinic.press("Ctrl+N")
    assert clinic.consultation.model.language == other.language
    clinic.press("Ctrl+Shift+O", "Return", "Ctrl+Shift+C")
    resumed = clinic.consultation.interview
    assert (resumed.posterior, resumed.focus) == (pytest.approx(interview.posterior), interview.focus)
    assert f"diagnosis: {other.diagnosis_names[2]}" in QApplication.clipboard().text()
    assert (clinic.window.notice.text(), len(CaseStore().find())) == ("", 1)


def test_a_local_prevalence_survives_retraining_or_every_new_case_says_that_it_did_not(launch):
    clinic = launch(ward_model())
    clinic.choose("Local prevalence…")
    for place, figure in enumerate(("12", "44", "44")):
        clinic.sheet.table.item(place, 2).setText(figure)
    clinic.sheet.table.reset()
    clinic.click(clinic.sheet.use)
    clinic = launch(ward_model(seed=1))
    assert clinic.consultation.interview.posterior["Flu"] == pytest.approx(0.12, abs=0.02)
    assert "keeps your figures" in clinic.window.offers.prevalence.text()

    clinic = launch(ward_model(names=("Flu", "Cold", "Measles", "Mumps")))
    clinic.press("Ctrl+N")
    assert "not in use" in clinic.window.offers.prevalence.text()
    clinic.click(clinic.window.offers.prevalence.action)
    assert [clinic.sheet.table.item(place, 2).text() for place in range(4)] == ["12", "44", "44", ""]
    clinic.click(clinic.sheet.restore)
    clinic.press("Ctrl+N")
    assert not clinic.window.offers.prevalence.isVisible()


def crowded(holder, window):
    """Controls that overlap, leave the window, or are narrower than their words."""
    kinds = (QAbstractButton, QLabel, QLineEdit, QAbstractItemView)
    parts = [each for each in holder.children() if isinstance(each, kinds) and each.isVisible()]
    areas = {each: QRect(each.mapTo(window, QPoint()), each.size()) for each in parts}
    cut = [each for each in parts if isinstance(each, QAbstractButton) and each.width() < each.sizeHint().width()]
    outside = [each for each in parts if each.width() and not window.rect().contains(areas[each])]
    return [*cut, *outside, *(pair for pair in combinations(parts, 2) if areas[pair[0]].intersects(areas[pair[1]]))]


def test_the_strips_and_sheets_fit_a_laptop_at_150_percent(launch):
    clinic = launch(replace(ward_model(), facts=Facts("A model with a very long name " * 4)))
    window = clinic.window
    clinic.give(cough="yes")
    clinic.consultation.amend(reference="A long reference " * 5, outcome=CaseOutcome("Flu"))
    window.setFixedSize(911, 450)
    clinic.settle()
    assert crowded(window.header, window) == crowded(window.footer, window) == []
    assert min(window.header.model.width(), window.header.reference.width()) > 100
    for wording in (
        "Saved cases…",
        "Finish the case…",
        "Save with a reference…",
        "Choose a model…",
        "Local prevalence…",
    ):
        clinic.choose(wording)
        clinic.sheet.resize(clinic.sheet.size().boundedTo(window.size()))
        clinic.settle()
        assert window.rect().contains(clinic.sheet.rect()), wording
        assert crowded(clinic.sheet, clinic.sheet) == [], wording
        clinic.press("Esc")
