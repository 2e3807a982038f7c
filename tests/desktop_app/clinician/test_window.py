import errno
import gc
import json
import os
import threading
from collections import Counter

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QFileOpenEvent
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QLabel

import core
from core.files import model_file
from core.support.phrases import percent
from core.workstation.case_store import CaseStore
from core.workstation.folders import site_folder, user_folder
from desktop_app.clinician import exports
from desktop_app.clinician import window as main_window
from desktop_app.clinician.sheets import library_sheet, worklist
from resources.examples import EXAMPLES
from tests.desktop_app.clinic import LEFT, table, ward_model


def drop(clinic, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    event = QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    clinic.window.dropEvent(event)
    clinic.settle()


def test_the_first_launch_asks_about_skin_and_says_it_is_a_demonstration(launch):
    clinic = launch()
    assert clinic.consultation.question_id == core.load(EXAMPLES[0].model).interview().next_question
    assert "demonstration" in clinic.window.footer.message.text()
    assert not clinic.window.notice.isVisible()


def test_after_a_relaunch_the_last_case_is_only_offered(launch):
    clinic = launch(ward_model())
    clinic.give(cough="yes", rash="mild")
    clinic.consultation.amend(reference="Novák")
    answers, questions = clinic.answers, clinic.consultation.interview.next_questions
    clinic.window.close()
    clinic = launch(opening=True)
    assert clinic.window.offers.last_case.isVisible()
    assert not any("Novák" in label.text() for label in clinic.window.findChildren(QLabel))
    clinic.type("cough\n")
    assert clinic.answers and not clinic.window.offers.last_case.isVisible()
    clinic.press("Ctrl+Shift+R")
    assert (clinic.answers, clinic.consultation.interview.next_questions) == (answers, questions)
    assert "Resumed" in clinic.window.footer.message.text()
    clinic.press("Ctrl+Z")
    assert len(clinic.answers) == 1


def test_a_new_case_keeps_the_last(launch):
    clinic = launch(ward_model())
    clinic.give(cough="yes", rash="mild")
    clinic.click(clinic.window.header.new_case)
    clinic.press("Ctrl+Z")
    assert (clinic.answers, [case.heading.answered for case in CaseStore().find()]) == ({}, [2])


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_it_starts_and_says_so_when_the_last_model_is_gone_or_damaged(launch, damage):
    clinic = launch(ward_model())
    clinic.give(cough="yes")
    clinic.window.close()
    damage(clinic.window.model_path)
    clinic = launch()
    assert "model.nextdx" in clinic.window.notice.text()
    assert (clinic.window.model_path, clinic.answers) == (EXAMPLES[0].model, {})
    assert len(CaseStore().find()) == 1


def test_it_starts_when_the_last_case_and_the_preferences_are_damaged(launch):
    clinic = launch(ward_model())
    clinic.give(cough="yes")
    clinic.window.close()
    CaseStore().latest().write_bytes(b"{")
    clinic = launch()
    assert "last case" in clinic.window.notice.text()
    clinic.window.close()
    (user_folder() / "windows.ini").write_bytes(b"[General]\ngeometry=7\ncase=,\nmodel=@Invalid()\n\xff\x00[")
    assert launch().consultation.question_id


def test_a_foreign_file_is_refused_and_the_case_goes_on(launch, tmp_path):
    clinic = launch(ward_model())
    clinic.give(cough="yes")
    (tmp_path / "letter.doc").write_bytes(b"Dear")
    drop(clinic, tmp_path / "letter.doc")
    assert "is not a NextDx model" in clinic.window.notice.text()
    assert len(clinic.answers) == 1


def test_the_window_works_while_a_model_loads_and_can_cancel(launch, monkeypatch):
    clinic, release, load = launch(ward_model()), threading.Event(), model_file.load
    monkeypatch.setattr(model_file, "load", lambda path: release.wait(20) and load(path))
    clinic.window.open(EXAMPLES[1].model)
    clinic.consultation.answer("cough", "yes")
    assert clinic.window.footer.activity.isVisible()
    clinic.window.footer.cancel.click()
    release.set()
    clinic.settle()
    assert (clinic.consultation.model.facts.name, len(clinic.answers)) == ("Ward", 1)


def test_cases_are_named_found_reopened_and_deleted(launch, monkeypatch):
    clinic = launch(ward_model())
    clinic.give(cough="yes")
    clinic.press("Ctrl+S")
    clinic.type("Bed 4")
    clinic.press("Return", "Ctrl+N")
    clinic.give(rash="mild")
    clinic.window.open(EXAMPLES[1].model)
    clinic.settle()
    clinic.click(clinic.window.header.cases)
    assert len(table(clinic.sheet.rows)) == 2
    clinic.type("bed")
    clinic.press("Return")
    assert (clinic.answers, clinic.window.header.model.text()) == ({"cough": "yes"}, "Ward")
    assert (clinic.window.header.reference.text(), clinic.window.footer.case.text()[:5]) == ("Bed 4", "Saved")
    monkeypatch.setattr(worklist, "confirm", lambda *_: True)
    clinic.click(clinic.window.header.cases)
    clinic.type("bed")
    clinic.click(clinic.sheet.delete)
    assert clinic.answers == {}
    assert [case.title.startswith("Case of") for case in CaseStore().find()] == [True]


def test_a_case_opened_with_another_model_says_what_differs(launch):
    clinic = launch(ward_model())
    clinic.give(cough="yes")
    clinic.window.open(EXAMPLES[1].model)
    clinic.settle()
    clinic.choose("Saved cases…")
    clinic.click(clinic.sheet.carry)
    assert "Ward" in clinic.window.notice.text()
    assert table(clinic.details.answers) == [["Cough", "Not counted: yes", ""]]


def test_a_full_disk_is_shown_holds_the_case_and_loses_nothing(launch, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    clinic = launch(ward_model())
    clinic.give(cough="yes")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        patch.setattr(main_window, "confirm", lambda *_: False)
        clinic.give(rash="mild")
        assert "No space left" in clinic.window.save_notice.text()
        clinic.press("Ctrl+N")
        assert not clinic.window.close()
        assert (len(clinic.answers), CaseStore().find()[0].heading.answered) == (2, 1)
    clinic.press("Ctrl+N")
    assert (clinic.answers, CaseStore().find()[0].heading.answered) == ({}, 2)
    assert not clinic.window.save_notice.isVisible()


def test_the_charts_are_painted_before_the_save_waits_for_the_disk(launch, monkeypatch):
    clinic, events = launch(ward_model()), []
    for chart in (clinic.screen.diagnoses.chart, clinic.screen.ranking.chart):
        monkeypatch.setattr(chart, "paintEvent", lambda _: events.append("paint"))
    monkeypatch.setattr(os, "fsync", lambda _: events.append("save"))
    clinic.consultation.answer("cough", "yes")
    assert events[:3] == ["paint", "paint", "save"]


def test_the_library_and_recent_files(launch, monkeypatch, tmp_path):
    clinic = launch(ward_model())
    monkeypatch.setattr(library_sheet, "ask_to_open", lambda *_: tmp_path / "model.nextdx")
    clinic.click(clinic.window.header.models)
    assert not clinic.sheet.remove.isEnabled()
    clinic.click(clinic.sheet.add)
    assert table(clinic.sheet.rows)[0] == ["Ward", "Installed by you"]
    assert clinic.sheet.remove.isEnabled()
    clinic.press("Down", "Return")
    assert clinic.window.model_path == EXAMPLES[0].model
    clinic.window.menus.recent.aboutToShow.emit()
    clinic.window.menus.recent.actions()[0].trigger()
    clinic.settle()
    assert clinic.window.model_path == tmp_path / "model.nextdx"


def test_every_export_shows_the_charts_numbers(launch, monkeypatch, tmp_path):
    clinic = launch(ward_model())
    clinic.give(cough="yes", rash="mild")
    leader = clinic.screen.diagnoses.chart.rows[0]
    monkeypatch.setattr(exports, "ask_to_save", lambda *asked: tmp_path / f"out.{asked[-1].split('.')[-1]}")
    for wording in ("Save as PDF…", "Export as FHIR…", "Save a copy as a file…", "Copy as text"):
        clinic.choose(wording)
    assert f"{leader.label}: {leader.value}" in QApplication.clipboard().text()
    assert leader.value in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()
    resources = [entry["resource"] for entry in json.loads((tmp_path / "out.json").read_bytes())["entry"]]
    [first] = [each["prediction"][0] for each in resources if each["resourceType"] == "RiskAssessment"]
    assert percent(first["probabilityDecimal"] / 100) == leader.value
    clinic.press("Ctrl+N")
    clinic.window.eventFilter(QApplication.instance(), QFileOpenEvent(str(tmp_path / "out.nextdx-case")))
    clinic.settle()
    assert clinic.answers == {"cough": "yes", "rash": "mild"}
    monkeypatch.setattr(exports, "ask_to_save", lambda *_: tmp_path / "gone" / "out.pdf")
    clinic.choose("Save as PDF…")
    assert "could not be saved" in clinic.window.notice.text()


def test_printing(launch, monkeypatch, tmp_path):
    def print_to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "paper.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", print_to_file)
    clinic = launch(ward_model())
    clinic.give(throat="yes")
    clinic.choose("Print…")
    [page] = PdfReader(tmp_path / "paper.pdf").pages
    assert "throat" in page.extract_text()


def test_a_dropped_table_opens_the_wizard_whose_model_comes_back(launch):
    clinic = launch(ward_model())
    drop(clinic, EXAMPLES[1].table)
    clinic.choose("Build a model from a table…")
    [wizard] = clinic.window.analyst.windows
    wizard.model_ready.emit(EXAMPLES[1].model)
    clinic.settle()
    assert clinic.window.model_path == EXAMPLES[1].model
    clinic.choose("Check this model on a table…")
    clinic.choose("Predict for a table…")
    clinic.choose("Adapt to this site…")
    opened = [type(each).__name__ for each in clinic.window.analyst.windows[1:]]
    assert opened == ["CheckWindow", "PredictWindow", "AdaptWindow"]
    clinic.window.analyst.windows[-1].model_ready.emit(EXAMPLES[0].model)
    clinic.settle()
    assert clinic.window.model_path == EXAMPLES[0].model


def test_a_site_can_hide_the_analysts_windows(launch):
    site_folder().mkdir()
    (site_folder() / "settings.toml").write_text("hide_wizard = true", encoding="utf-8")
    clinic = launch(EXAMPLES[1].table)
    assert "switched off" in clinic.window.notice.text()
    drop(clinic, EXAMPLES[1].table)
    assert clinic.window.analyst.windows == []
    assert not clinic.window.header.build.isVisible()
    assert not [wording for wording in clinic.window.menus.actions if "table" in wording]


def test_the_size_of_the_window_is_remembered(launch, qtbot):
    clinic = launch(ward_model())
    clinic.window.resize(1280, 640)
    clinic.window.close()
    again = main_window.MainWindow()
    qtbot.addWidget(again)
    assert again.height() == 640


def test_interviews_in_a_row_leave_nothing_behind(launch):
    """NEXTDX_INTERVIEWS=500 makes this the long run."""
    clinic, rounds = launch(ward_model()), int(os.environ.get("NEXTDX_INTERVIEWS", "10"))

    def held_after(interviews):
        for _ in range(interviews):
            clinic.give(cough="yes", rash="mild")
            clinic.press("Ctrl+D", "Esc", "Ctrl+N")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        kinds = map(type, [*gc.get_objects(), *clinic.window.findChildren(QObject)])
        return Counter(kind.__name__ for kind in kinds if "pytestqt" not in str(kind.__module__))  # it keeps Qt's log

    held_after(2)
    before = held_after(1)
    grown = {kind for kind, count in (held_after(rounds) - before).items() if count >= rounds}
    assert grown == set()
