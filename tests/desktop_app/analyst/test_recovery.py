"""Projects, and the settings that never became one."""

import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from core.files.project_file import load_project
from core.workstation.folders import user_folder
from tests.desktop_app.analyst.analyst import ward_rows, write_rows

CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from core.workstation.folders import user_folder
from desktop_app.analyst.wizard.window import WizardWindow

application = QApplication([])
window = WizardWindow(Path(sys.argv[1]))
while window.activity.busy:
    application.processEvents()
window.go(window.questions)
window.questions.select("rash")
window.questions.editor.use.click()
while not any(user_folder().rglob("*.nextdx-project")):
    application.processEvents()
os._exit(9)
"""


def offer_button(analyst, text):
    [offer] = analyst.window.data.offers
    return next(each for each in offer.findChildren(QPushButton) if each.text().startswith(text))


def test_settings_are_recovered_after_a_crash(start, ward):
    crashed = subprocess.run([sys.executable, "-c", CRASH, ward], cwd=Path(__file__).parents[3], timeout=120)
    assert crashed.returncode == 9
    [kept] = user_folder().rglob("*.nextdx-project")
    assert b"P000001" not in kept.read_bytes() and (os.name != "posix" or not kept.stat().st_mode & 0o077)
    analyst = start()
    analyst.click(offer_button(analyst, "Continue"))
    assert analyst.window.draft.table.path == ward and not analyst.window.draft.plan.entry("rash").use
    assert analyst.window.data.offers == []


def test_closing_keeps_unsaved_settings_until_they_are_discarded(start, ward):
    first = start(ward)
    first.type(first.edit("rash").wording, "Any rash?")
    first.qtbot.waitUntil(lambda: any(user_folder().rglob("*.nextdx-project")))
    assert start().window.data.offers == []  # the first wizard is still at work on them
    first.type(first.edit("cough").wording, "Coughing?", enter=False)
    first.window.close()
    second = start(ward)
    second.click(offer_button(second, "Continue"))
    assert second.question("cough").wording == "Coughing?"
    second.window.close()
    third = start()
    third.click(offer_button(third, "Discard"))
    assert not any(user_folder().rglob("*.nextdx-project"))


def test_starting_afresh_keeps_the_earlier_settings_on_offer(start, ward, replies):
    analyst = start(ward)
    analyst.type(analyst.edit("rash").wording, "Any rash?")
    replies.buttons.append("Start afresh")
    analyst.drop(ward)
    assert analyst.question("rash").wording == "Rash"
    analyst.click(offer_button(analyst, "Continue"))
    assert analyst.question("rash").wording == "Any rash?"


def test_next_months_export_retrains_with_the_same_settings_and_shows_what_changed(start, ward, tmp_path, replies):
    project, first = tmp_path / "ward.nextdx-project", start(ward)
    first.type(first.edit("rash").wording, "Any rash?")
    first.click(first.window.save_project, project)
    first.train()
    first.type(first.go(first.window.save).facts["name"], "Ward fevers")
    first.save_model(tmp_path / "january.nextdx")
    assert first.window.close() and replies.asked == [] and not any(user_folder().rglob("*.nextdx-project"))
    rows = [row | {"travel": "yes" if n % 4 else "no"} for n, row in enumerate(ward_rows(180, seed=2))]
    second = start(project)
    replies.buttons.append("Keep the settings")
    second.drop(write_rows(tmp_path / "february.csv", rows))
    assert "travel" in " ".join(second.window.data.changes.sentences)
    model = second.train().model
    assert (model.questionnaire["rash"].wording, model.facts.name) == ("Any rash?", "Ward fevers")
    changes = second.open_tab(second.window.review.results.tabs, "What changed").toPlainText()
    assert "180 cases, against 150 before" in changes and "travel" in changes
    second.save_model(tmp_path / "february.nextdx")
    assert Path(load_project(project).data).name == "february.csv"


def test_a_project_whose_table_has_moved_takes_another(start, ward, tmp_path):
    project, first = tmp_path / "ward.nextdx-project", start(ward)
    first.type(first.edit("rash").wording, "Any rash?")
    first.click(first.window.save_project, project)
    moved = ward.rename(tmp_path / "moved.csv")
    second = start(project)
    assert "ward.csv" in second.error and not second.window.next.isEnabled()
    second.drop(moved)
    assert "Use the present settings for moved.csv?" in second.replies.asked[0]
    assert second.question("rash").wording == "Any rash?" and second.window.draft.file == project


def test_a_damaged_project_is_refused(start, tmp_path):
    project = tmp_path / "ward.nextdx-project"
    project.write_text('{"format": "NextDx project", "vers', encoding="utf-8")
    analyst = start(project)
    assert "damaged" in analyst.error and analyst.window.data.drop_zone.isVisible()


def test_closing_asks_when_the_settings_cannot_be_kept(start, ward, replies):
    user_folder().mkdir(parents=True, exist_ok=True)
    (user_folder() / "unfinished").write_text("not a folder", encoding="utf-8")
    analyst = start(ward)
    analyst.type(analyst.edit("rash").wording, "Any rash?")
    replies.buttons.append("Cancel")
    assert not analyst.window.close() and "will be lost" in replies.asked[0]
