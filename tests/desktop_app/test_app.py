"""The application as a process of its own."""

import subprocess
import sys

import pytest

import core
from core.files.case_file import read_case
from core.workstation.case_store import CaseStore
from tests.desktop_app.clinic import ward_model

ANSWER_ON_REQUEST = """
import faulthandler, sys
faulthandler.dump_traceback_later(60, exit=True)
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from desktop_app.app import run
from desktop_app.clinician.screen import InterviewScreen

def answer_and_wait(screen, event):
    loaded = [name for name in ("matplotlib", "jinja2", "core.tables") if name in sys.modules]
    window = screen.window()

    def answer():
        window.offers.resume()
        while window._opening.busy:
            QApplication.processEvents()
        window.consultation.answer(window.consultation.interview.next_question, None)
        print(loaded, flush=True)
        sys.stdin.read()

    InterviewScreen.paintEvent = lambda *_: None
    QTimer.singleShot(0, answer)

InterviewScreen.paintEvent = answer_and_wait
run(Path(sys.argv[1]) if sys.argv[1:] else None)
"""


def test_a_kill_between_any_two_answers_loses_nothing_and_the_question_comes_before_matplotlib(tmp_path):
    model = ward_model()
    core.save(model, tmp_path / "ward.nextdx")
    expected = model.interview()
    for arguments in ([str(tmp_path / "ward.nextdx")], [], []):
        command = [sys.executable, "-c", ANSWER_ON_REQUEST, *arguments]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            try:
                loaded_at_first_paint = process.stdout.readline()
            finally:
                process.kill()
        expected = expected.answer(expected.next_question, None)
        [case] = CaseStore().find()
        assert {answer.question: answer.text for answer in read_case(case.path).answers} == expected.answers
        assert loaded_at_first_paint == "[]\n"


FAIL_AT_LAUNCH = """
import faulthandler, sys
faulthandler.dump_traceback_later(60, exit=True)
from PySide6.QtCore import QTimer
from desktop_app.app import run
from desktop_app.support.faults import FaultReporter
from desktop_app.clinician.window import MainWindow

def read_and_close(reporter, message, show=FaultReporter._show):
    show(reporter, message)
    print(reporter.dialog.text())
    QTimer.singleShot(0, reporter.dialog.accept)

FaultReporter._show = read_and_close
setattr(MainWindow, sys.argv[1], lambda *_: 1 / 0)
sys.exit(run(None))
"""


@pytest.mark.parametrize("broken", ["_connect", "launch"])
def test_a_failed_launch_says_so_and_ends_when_that_is_read(broken):
    ended = subprocess.run([sys.executable, "-c", FAIL_AT_LAUNCH, broken], capture_output=True, text=True, check=False)
    assert (ended.returncode, "Timeout" in ended.stderr) == (1, False)
    assert ended.stdout.startswith("NextDx could not start.") and "errors.log" in ended.stdout
