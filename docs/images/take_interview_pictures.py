"""Retakes the pictures of the clinician's window, from the examples: python docs/images/take_interview_pictures.py"""

import csv
import os
import tempfile
import time
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from core.consultation.advice import advise
from core.interview.state import Interview
from desktop_app.clinician.cards.details_card import HISTORY
from desktop_app.clinician.window import MainWindow
from desktop_app.support.theme import theme
from resources.examples import EXAMPLES, Example


def settle(window: MainWindow) -> None:
    while not window.settled:
        time.sleep(0.01)
        QApplication.processEvents()
    for _ in range(5):
        QApplication.processEvents()


def take(window: MainWindow, name: str, widget: QWidget | None = None) -> None:
    settle(window)
    picture = (widget or QApplication.activeModalWidget() or window).grab().toImage()
    picture.convertToFormat(QImage.Format.Format_RGB888).save(str(Path(__file__).with_name(f"{name}.png")))
    if sheet := QApplication.activeModalWidget():
        sheet.close()
        window.activateWindow()


def replay(interview: Interview, row: dict[str, str], questions: int) -> Interview:
    while len(interview.replies) < questions and interview.next_question:
        interview = interview.answer(interview.next_question, row[interview.next_question])
    return interview


def open_a_close_call(window: MainWindow, example: Example, questions: int) -> dict[str, str]:
    """Answer as the past case does whose leading diagnosis is nearest 65% after that many questions."""
    window.open(example.model)
    settle(window)
    start = window.consultation.interview

    def distance(row: dict[str, str]) -> float:
        interview = replay(start, row, questions)
        return abs(float(interview.probabilities.max()) - 0.65) + bool(advise(interview).warning)

    with example.table.open(encoding="utf-8", newline="") as file:
        row = min(csv.DictReader(file), key=distance)
    for question_id, text in replay(start, row, questions).answers.items():
        window.consultation.answer(question_id, text)
    return row


def take_all() -> None:
    theme().choose("light")
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    consultation, screen = window.consultation, window.interview_screen

    row = open_a_close_call(window, EXAMPLES[0], questions=4)
    consultation.describe("Clinic 2, 09:40", "")
    take(window, "interview")
    screen.show_why()
    take(window, "interview-why")
    while not advise(consultation.interview).stop and (question_id := consultation.question_id):
        consultation.answer(question_id, row[question_id])
    take(window, "interview-advice", screen.diagnoses)

    open_a_close_call(window, EXAMPLES[1], questions=5)
    consultation.describe("Bed 4", "")
    unanswered = (
        question for question in consultation.model.questions if question.id not in consultation.interview.replies
    )
    consultation.pick(next(question.id for question in unanswered if question.scale))
    screen.details.tabs.setCurrentIndex(HISTORY)
    theme().choose("dark")
    take(window, "interview-dark")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NEXTDX_HOME=folder, NEXTDX_SITE=folder, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        application = QApplication([])
        take_all()
