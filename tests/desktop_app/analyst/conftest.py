import time

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from core.progress import Stage
from core.workflows import project
from desktop_app.analyst.wizard.window import WizardWindow
from tests.desktop_app.analyst.analyst import Analyst, Replies, ward_rows, write_rows


@pytest.fixture
def replies(monkeypatch):
    """Without a reply in waiting, a file dialog is cancelled and a question gets its first action."""
    replies = Replies()

    def answer(box):
        replies.asked.append(box.text())
        wanted = replies.buttons.pop(0) if replies.buttons else None
        actions = [each for each in box.buttons() if box.buttonRole(each) == QMessageBox.ButtonRole.AcceptRole]
        next(each for each in (box.buttons() if wanted else actions) if wanted in (None, each.text())).click()

    monkeypatch.setattr(QMessageBox, "exec", answer)
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: bool(replies.files))
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(replies.files.pop(0))])
    return replies


@pytest.fixture
def show(qtbot, replies):
    def show(window):
        qtbot.addWidget(window)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        analyst = Analyst(qtbot, window, replies)
        analyst.settle()
        return analyst

    return show


@pytest.fixture
def start(show):
    return lambda path=None: show(WizardWindow(path))


@pytest.fixture
def ward(tmp_path):
    return write_rows(tmp_path / "ward.csv", ward_rows())


@pytest.fixture
def endless_training(monkeypatch):
    """Training that lasts until it is cancelled, however fast the machine."""

    def train(cases, settings, scheme, progress, *_):
        while True:
            progress.part(0, 1, Stage.TRAINING).report(0.5, loss=0.75)
            time.sleep(0.02)

    monkeypatch.setattr(project, "train_and_validate", train)
