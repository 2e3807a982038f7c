"""Works the clinician's window as a clinician would, and reads it as they would."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.conditions import only_if
from core.facts import Facts
from core.question import Question, Scale
from desktop_app.support.theme import theme
from desktop_app.widgets.sheet import Sheet
from tests.builders import choice, random_model

LEFT = Qt.MouseButton.LeftButton
TEMPERATURE = Question("temp", "Température", scale=Scale("°C", cuts=(37.0, 38.0), seen=(35.0, 41.0)))


def ward_model(*more, seed=0, names=("Flu", "Cold", "Measles")):
    questions = (
        choice("cough", wording="Cough"),
        choice("rash", "none", "mild", "severe", wording="Rash", cost=20),
        choice("ache", wording="Headache"),
        choice("throat", wording="Sore throat"),
        choice("sputum", wording="Sputum", condition=only_if("cough", "=", "yes")),
        *more,
    )
    return replace(random_model(questions, (2,) * len(names), seed, names), facts=Facts("Ward"))


def pixels(widget):
    """(rows, columns) colours as 0xRRGGBB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF


def painted_lengths(chart):
    """Each bar's share of its scale, measured on the screen."""
    palette, picture = theme().palette, pixels(chart)
    inks = [int(colour[1:], 16) for colour in (palette.accent, palette.bar, palette.outline, palette.danger)]
    lengths = []
    for place in range(len(chart.rows)):
        track = chart.track_area(place).toRect()
        inked = np.flatnonzero(np.isin(picture[track.center().y(), track.left() : track.right() + 1], inks))
        lengths.append((inked.max() + 1) / track.width() if len(inked) else 0)
    return lengths


def table(rows):
    model = rows.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


class Clinic:
    def __init__(self, window):
        self.window = window
        self.consultation, self.screen = window.consultation, window.interview_screen
        self.card, self.details = self.screen.question, self.screen.details
        self.settle()

    @property
    def answers(self):
        return self.consultation.interview.answers

    @property
    def sheet(self):
        [sheet] = [each for each in self.window.findChildren(Sheet) if each.isVisible()]
        return sheet

    def settle(self):
        QApplication.processEvents()
        deadline = time.monotonic() + 60
        while not self.window.settled:  # qtbot.waitUntil would look only every 10 ms, and this runs after every key
            assert time.monotonic() < deadline
            time.sleep(0.001)
            QApplication.processEvents()
        if not QApplication.activePopupWidget():  # there is no window manager to do it
            (QApplication.activeModalWidget() or self.window).activateWindow()
        QApplication.processEvents()

    def type(self, text):
        for character in text:
            self.send(
                QKeyEvent(QEvent.Type.KeyPress, ord(character.upper()), Qt.KeyboardModifier.NoModifier, character)
            )

    def hold(self, key, text):
        self.send(QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text, True))

    def send(self, event):
        QApplication.sendEvent(self._target(), event)
        self.settle()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self._target(), keys.key(), keys.keyboardModifiers())
            self.settle()

    def click(self, widget, point=None):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())
        self.settle()

    def click_bar(self, chart, label):
        place = [row.label for row in chart.rows].index(label)
        self.click(chart, chart.row_area(place).center().toPoint())

    def click_row(self, rows, place):
        self.click(rows.viewport(), rows.visualRect(rows.model().index(place, 0)).center())

    def choose(self, wording):
        action = self.window.menus.actions[wording]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def give(self, **answers):
        for question_id, text in answers.items():
            self.consultation.answer(question_id, text)
        self.settle()

    def _target(self):
        target = QApplication.activePopupWidget() or QApplication.focusWidget()
        assert target, "nothing has the focus"
        return target
