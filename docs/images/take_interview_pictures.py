"""Retakes the pictures of the clinician's window, from the examples: python docs/images/take_interview_pictures.py"""

import csv
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from core.consultation.prompts import Kind, Prompt, recommended
from core.interview.state import Interview
from core.interview.stopping import Phase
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
    if (popup := QApplication.activePopupWidget()) and (field := popup.focusProxy()):
        with QPainter(picture) as painter:
            painter.drawPixmap(field.mapTo(widget or window, QPoint(0, field.height())), popup.grab())
    picture.convertToFormat(QImage.Format.Format_RGB888).save(str(Path(__file__).with_name(f"{name}.png")))
    if sheet := QApplication.activeModalWidget():
        sheet.close()
        window.activateWindow()


def reach(window: MainWindow, example: Example, wanted: Callable[[Interview], bool]) -> dict[str, str]:
    """Answer as the first past case does whose interview comes to such a point."""
    window.consultation.draft.clear()
    window.open(example.model)
    settle(window)
    with example.table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            interview, screens = window.consultation.interview, []
            while (
                not wanted(interview) and interview.next_questions and interview.standing.phase is not Phase.CONFIRMED
            ):
                screens.append({question_id: row[question_id] or None for question_id in interview.next_questions})
                interview = interview.answer_all(screens[-1])
            if wanted(interview):
                for answers in screens:
                    window.consultation.answer_all(answers)
                return row
    raise LookupError(f"No case of {example.table.name} comes to that point.")


def take_all() -> None:
    theme().choose("light")
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    consultation, screen, (skin, heart) = window.consultation, window.interview_screen, EXAMPLES
    card = screen.question

    reach(window, skin, lambda _: True)
    card.search.resume("scaling moderate, no itch, age 45")
    take(window, "interview-opening", card)

    QTest.keyClick(card.search, Qt.Key.Key_Return)
    consultation.amend(reference="Clinic 2, 09:40")
    settle(window)
    card.ticks.take_key("2")
    take(window, "interview")
    consultation.pick(consultation.question_id)
    screen.show_why()
    QApplication.activeModalWidget().resize(980, 450)  # the screen that Qt makes up is narrower
    take(window, "interview-why")

    row = reach(window, skin, lambda each: recommended(each).kind is Kind.PROPOSAL and each.probabilities.max() < 0.7)
    take(window, "interview-test", card)
    results = consultation.prompt.questions
    consultation.put_off(*results)
    consultation.draft.update({question_id: row[question_id] for question_id in results[:5]})
    consultation.bring(Prompt(Kind.RESULTS, results))
    take(window, "interview-results", card)
    consultation.answer_all({question_id: row[question_id] for question_id in results})
    take(window, "interview-advice", screen.diagnoses)

    reach(window, heart, lambda each: len(each.replies) > 2 and 0.6 < each.posterior["Coronary artery disease"] < 0.85)
    consultation.amend(reference="Bed 4")
    screen.details.tabs.setCurrentIndex(HISTORY)
    theme().choose("dark")
    take(window, "interview-dark")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NEXTDX_HOME=folder, NEXTDX_SITE=folder, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        application = QApplication([])
        take_all()
