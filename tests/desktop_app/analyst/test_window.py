import threading
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

import core
from core.files.model_file import fingerprint
from core.validation.sentences import method_text
from core.workflows import project as workflow
from core.workflows.train import train_and_validate
from desktop_app.analyst.parts.activity import time_left
from desktop_app.analyst.wizard.window import WizardWindow
from resources.examples import EXAMPLES
from tests.desktop_app.analyst.analyst import DIAGNOSES, Analyst, ward_rows, write_rows
from tests.desktop_app.clinic import table


def job_threads():
    return [thread for thread in threading.enumerate() if thread.name == "NextDx job"]


def test_from_a_dropped_file_to_an_interview(launch, qtbot, replies, ward, tmp_path):
    clinic = launch()
    clinic.click(clinic.window.header.build)
    [wizard] = [each for each in QApplication.topLevelWidgets() if isinstance(each, WizardWindow) and each.isVisible()]
    qtbot.addWidget(wizard)
    analyst = Analyst(qtbot, wizard, replies)
    assert not wizard.next.isEnabled()
    analyst.drop(ward)
    seen = []
    while wizard.page is not wizard.save:
        seen.append((wizard.page.name, wizard.next.text()))
        analyst.click(wizard.next)
    assert seen == [
        ("Data", "Next"),
        ("Diagnosis", "Next"),
        ("Questions", "Next"),
        ("Train", "Train"),
        ("Review", "Next"),
    ]
    analyst.type(wizard.save.facts["name"], "Ward fevers", enter=False)
    analyst.click(wizard.next, tmp_path / "ward.nextdx")
    assert wizard.next.text() == "Try it now"
    analyst.click(wizard.next)
    clinic.settle()
    clinic.give(temp="39.6", rash="none")
    interview = clinic.consultation.interview
    assert interview.model.facts.name == "Ward fevers"
    assert interview.posterior["Flu"] > 0.8
    assert wizard.close() and replies.asked == []


def test_the_defaults_give_the_same_model_as_core_train(start, ward):
    model = start(ward).train().model
    assert fingerprint(replace(model, validation=None)) == fingerprint(core.train(ward, target="diagnosis"))


def test_an_example_comes_with_its_wording_and_says_that_it_is_a_demonstration(start):
    analyst = start()
    analyst.click(analyst.window.data.examples[1])
    shipped, draft = core.load(EXAMPLES[1].model), analyst.window.draft
    assert [q.wording for q in draft.plan.used] == [q.wording for q in shipped.questions]
    assert draft.project.facts == shipped.facts


def test_without_a_diagnosis_it_finds_groups(start, ward, tmp_path):
    analyst = start(ward)
    window = analyst.window
    analyst.pick(analyst.go(window.diagnosis).target, "None")
    analyst.train()
    findings = window.review.results
    assert findings.headline.text().startswith("Found ") and findings.tabs.currentWidget() is window.review.subtypes
    assert len(table(window.review.subtypes.answers)) > 1
    assert core.load(analyst.save_model(tmp_path / "groups.nextdx")).training.grouped
    assert not window.save.report.isEnabled()


def test_the_save_step_writes_facts_notes_and_the_report(start, ward, tmp_path):
    analyst = start(ward)
    analyst.train()
    page = analyst.go(analyst.window.save)
    analyst.type(page.facts["intended_use"], "Triage on the ward", enter=False)
    measles = [row[0] for row in table(page.grid)].index("Measles")
    analyst.type_in_cell(page.grid, measles, 1, "B05")
    analyst.type_in_cell(page.grid, measles, 2, "Notifiable")
    analyst.tick(page.grid, measles, 3)
    assert table(page.grid)[measles][4] == "10"
    analyst.type_in_cell(page.grid, measles, 4, "0")
    assert "Give a number from 1" in analyst.error
    analyst.type_in_cell(page.grid, measles, 4, "25")
    with analyst.qtbot.waitSignal(analyst.window.model_ready) as ready:
        analyst.click(page.other, tmp_path / "ward.nextdx")
    model = core.load(ready.args[0])
    saved = model.diagnoses[measles]
    assert (saved.code, saved.note, saved.miss_cost, saved.cases) == ("B05", "Notifiable", 25, 50)
    analyst.click(page.report, tmp_path / "report.pdf")
    text = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages).split())
    assert model.facts.intended_use == "Triage on the ward" and model.facts.intended_use in text


def test_a_change_after_saving_must_be_saved_before_it_is_tried(start, ward, tmp_path):
    analyst = start(ward)
    analyst.train()
    analyst.save_model(tmp_path / "ward.nextdx")
    analyst.type(analyst.window.save.facts["version"], "2")
    assert analyst.window.next.text() == "Save the model…"


def test_saving_never_replaces_the_table_and_survives_a_bad_folder(start, ward, tmp_path):
    analyst, before = start(ward), ward.read_bytes()
    analyst.train()
    analyst.save_model(ward)
    assert "the table itself" in analyst.error and ward.read_bytes() == before
    analyst.save_model(tmp_path / "gone" / "ward.nextdx")
    assert "could not be saved" in analyst.error and analyst.window.draft.model_file is None
    assert analyst.save_model(tmp_path / "ward.nextdx").exists()


def test_going_back_never_leaves_a_stale_model_to_be_saved(start, ward, tmp_path):
    analyst = start(ward)
    window, first = analyst.window, analyst.train()
    for page in (window.train, window.questions, window.diagnosis, window.data):
        analyst.click(window.back)
        assert window.page is page
    assert window.draft.trained is first
    analyst.click(analyst.edit("ache").use)
    assert [step.isEnabled() for step in window.steps] == [True] * 4 + [False] * 2
    window.go(window.save)
    assert window.page is window.train and window.train.outdated.isVisible()
    analyst.click(analyst.go(window.questions).undo)
    assert window.draft.trained is first
    analyst.click(analyst.edit("ache").use)
    analyst.train()
    assert "ache" not in core.load(analyst.save_model(tmp_path / "ward.nextdx")).questionnaire
    analyst.click(analyst.go(window.train).show_advanced)
    window.train.advanced.seed.setValue(7)
    assert window.draft.trained is None and window.draft.model_file is None


def test_new_words_need_no_new_training_but_a_new_save(start, ward, tmp_path):
    analyst = start(ward)
    window, first = analyst.window, analyst.train()
    analyst.save_model(tmp_path / "before.nextdx")
    editor = analyst.edit("rash")
    analyst.type(editor.wording, "Is there a rash?")
    analyst.type_in_cell(editor.answers.grid, 0, 0, "No rash")
    analyst.type(analyst.edit("rash", "Asking").asking.help, "Look behind the ears.")
    assert window.draft.trained.model.mixture is first.model.mixture and window.draft.model_file is None
    rash = core.load(analyst.save_model(tmp_path / "after.nextdx")).questionnaire["rash"]
    assert (rash.wording, rash.labels[0], rash.help) == ("Is there a rash?", "No rash", "Look behind the ears.")
    analyst.click(analyst.go(window.questions).undo)
    assert window.draft.trained.model.questionnaire["rash"].help == ""
    analyst.type(analyst.edit("rash", "Asking").asking.cost, "3")
    assert window.draft.trained is None


def test_new_words_do_not_stop_a_training_and_reach_its_model(start, ward):
    analyst = start(ward)
    draft = analyst.window.draft
    analyst.go(analyst.window.train).start()
    draft.set_plan(draft.plan.with_question(replace(analyst.question("rash"), wording="Is there a rash?")))
    assert draft.training
    analyst.settle()
    assert draft.trained.model.questionnaire["rash"].wording == "Is there a rash?"


def begin_training(analyst):
    window = analyst.window
    analyst.go(window.train)
    analyst.click(window.next, settle=False)
    analyst.qtbot.waitUntil(window.activity.cancel.isVisible)


def test_training_shows_its_curve_and_can_be_cancelled(start, ward, endless_training, monkeypatch):
    analyst = start(ward)
    window = analyst.window
    begin_training(analyst)
    analyst.qtbot.waitUntil(lambda: "0.750" in window.train.chart.accessibleDescription())
    assert set(window.train.chart.figure.axes[0].lines[0].get_ydata()) == {0.75}
    assert 450 < window.activity.bar.value() < 550 and not window.next.isEnabled()
    analyst.click(window.activity.cancel)
    analyst.qtbot.waitUntil(lambda: not job_threads())
    assert "stopped" in analyst.notice[1] and window.draft.trained is None and window.next.text() == "Train"
    monkeypatch.setattr(workflow, "train_and_validate", train_and_validate)
    assert set(analyst.train().model.diagnosis_names) == set(DIAGNOSES)


def test_looking_back_during_training_is_harmless_and_an_edit_stops_it(start, ward, endless_training, replies):
    analyst = start(ward)
    window = analyst.window
    begin_training(analyst)
    analyst.click(window.back, settle=False)
    assert window.page is window.questions and window.activity.busy
    replies.buttons.append("Cancel")
    analyst.drop(ward, settle=False)
    analyst.qtbot.waitUntil(lambda: bool(replies.asked))
    assert "Training has not finished" in replies.asked[0] and window.draft.training
    window.go(window.questions)
    analyst.click(window.questions.editor.use)
    assert not window.activity.busy and "stopped" in analyst.notice[1]


def test_closing_in_mid_training_asks_and_leaves_no_thread(start, ward, endless_training, replies):
    analyst = start(ward)
    begin_training(analyst)
    replies.buttons.append("Cancel")
    assert not analyst.window.close() and analyst.window.activity.busy
    assert analyst.window.close() and job_threads() == []
    assert all("Training has not finished" in question for question in replies.asked) and len(replies.asked) == 2


def test_an_unsaved_model_is_not_lost_without_a_question(start, ward, replies):
    analyst = start(ward)
    window, trained = analyst.window, analyst.train()
    replies.buttons += ["Cancel"] * 3
    assert not window.close()
    analyst.drop(ward)
    analyst.pick(window.data.options.encoding, "Western")
    assert window.draft.trained is trained and window.data.options.encoding.currentText().startswith("Found")
    assert ["not been saved" in question for question in replies.asked] == [True] * 3


def test_a_failed_training_names_the_remedy_and_can_be_mended(start, ward):
    analyst = start(ward)
    window = analyst.window
    analyst.click(analyst.go(window.train).show_advanced)
    analyst.pick(window.train.advanced.kind, "By site")
    analyst.click(window.next)
    assert "needs a site column" in analyst.error and window.page is window.train and window.next.isEnabled()
    analyst.pick(analyst.go(window.diagnosis).site, "ward")
    assert "2 sites" in method_text(analyst.train().model.validation.method)


def test_an_unexpected_failure_frees_the_window(start, ward, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(workflow, "train_and_validate", fail)
    analyst = start(ward)
    analyst.go(analyst.window.train)
    with analyst.qtbot.captureExceptions() as caught:
        analyst.click(analyst.window.next)
    assert [kind for kind, *_ in caught] == [MemoryError]
    assert analyst.error and analyst.window.next.isEnabled()


def test_advanced_settings_and_a_test_file_reach_the_model(start, ward, tmp_path):
    rows = ward_rows(60, seed=1)
    rows[0] |= {"temp": "40.5", "rash": "none", "cough": "no", "sputum": "", "diagnosis": "Measles"}
    analyst = start(ward)
    advanced = analyst.go(analyst.window.train).advanced
    analyst.click(analyst.window.train.show_advanced)
    advanced.components.setValue(1)
    advanced.runs.setValue(1)
    advanced.seed.setValue(5)
    analyst.click(advanced.calibrate)
    analyst.pick(advanced.kind, "A separate test file")
    analyst.click(analyst.window.next)
    assert "No test file" in analyst.error
    analyst.click(advanced.test_file, write_rows(tmp_path / "test.csv", rows))
    model = analyst.train().model
    assert (model.training.seed, model.training.calibrated, model.validation.cases) == (5, False, 60)
    assert model.mixture.sizes.tolist() == [1, 1, 1]
    mistakes = analyst.open_tab(analyst.window.review.results.tabs, "Confident mistakes")
    analyst.click_cell(mistakes.mistakes, [row[0] for row in table(mistakes.mistakes)].index("2"))
    assert ["patient_id", "P100000"] in table(mistakes.cells)


def test_every_control_has_a_name(start, ward):
    window = start(ward).window
    kinds = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider)
    owned = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView)

    def is_a_part(widget):
        return widget.parent() is not None and (isinstance(widget.parent(), owned) or is_a_part(widget.parent()))

    controls = [each for each in window.findChildren(QWidget) if not is_a_part(each)]
    assert [each for each in controls if isinstance(each, kinds) and not each.accessibleName()] == []
    assert [each for each in controls if isinstance(each, QAbstractButton) and not each.text()] == []


@pytest.mark.parametrize(
    ("elapsed", "fraction", "words"),
    [
        (0.5, 0.5, ""),
        (10, 0.001, ""),
        (9, 0.9, "A few seconds left"),
        (10, 0.25, "About 30 seconds left"),
        (60, 0.5, "About 1 minute left"),
        (600, 0.05, "About 3 hours left"),
    ],
)
def test_time_left(elapsed, fraction, words):
    assert time_left(elapsed, fraction) == words


def test_the_keyboard_turns_the_pages(start, ward):
    analyst = start(ward)
    window, seen = analyst.window, []
    for keys in ("Alt+Left", "Ctrl+Return", "Ctrl+Return", "Alt+Left"):
        QTest.keySequence(window, QKeySequence(keys))
        analyst.settle()
        seen.append(window.page.name)
    assert seen == ["Data", "Diagnosis", "Questions", "Diagnosis"]
