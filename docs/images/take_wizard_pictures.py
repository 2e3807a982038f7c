"""Retakes the pictures of the analyst's windows, from the examples: python docs/images/take_wizard_pictures.py"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.analyst.wizard.window import WizardWindow
from desktop_app.support.jobs import Jobs
from desktop_app.support.theme import theme


def wait(until: Callable[[], bool]) -> None:
    while not until():
        time.sleep(0.005)
        QApplication.processEvents()


def settle(window: QWidget) -> None:
    wait(lambda: not any(jobs.busy for jobs in window.findChildren(Jobs)))
    drawn = time.monotonic() + 0.5
    wait(lambda: time.monotonic() > drawn)


def take(window: QWidget, name: str) -> None:
    settle(window)
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    picture.save(str(Path(__file__).with_name(f"wizard-{name}.png")))


def open_example(place: int) -> WizardWindow:
    window = WizardWindow()
    window.resize(1280, 720)
    window.show()
    window.data.examples[place].click()
    settle(window)
    return window


def take_all() -> None:
    theme().choose("light")
    window = open_example(0)
    take(window, "data")
    window.go(window.diagnosis)
    take(window, "diagnosis")
    window.go(window.train)
    window.next.click()
    take(window, "review")
    window.go(window.train)
    window.train.show_advanced.click()
    take(window, "train")
    window.go(window.save)
    take(window, "save")
    window.go(window.review)
    window.review.results.tabs.setCurrentWidget(window.review.results.stopping)
    theme().choose("dark")
    take(window, "stopping")

    theme().choose("light")
    window = open_example(1)
    window.go(window.questions)
    window.questions.select("max_heart_rate")
    take(window, "questions")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NEXTDX_HOME=folder, NEXTDX_SITE=folder, QT_QPA_PLATFORM="offscreen")
        application = QApplication([])
        take_all()
