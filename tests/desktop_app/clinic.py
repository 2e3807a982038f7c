"""Works the clinician's window as a clinician would, and reads it as they would."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.conditions import only_if
from core.consultation.prompts import Kind
from core.facts import Facts
from core.question import Question, Scale
from desktop_app.support.theme import theme
from desktop_app.widgets.sheet import Sheet
from tests.builders import choice, random_model

READING = 2.0
"""Seconds that it takes to read a question."""
LEFT = Qt.MouseButton.LeftButton
TEMPERATURE = Question("temp", "Température", scale=Scale("°C", cuts=(37.0, 38.0), seen=(35.0, 41.0)))


def ward_model(*more, seed=0, names=("Flu", "Cold", "Measles")):
    """Its findings are common, so they are asked one at a time."""
    questions = (
        choice("cough", wording="Cough"),
        choice("rash", "none", "mild", "severe", wording="Rash", cost=20),
        choice("ache", wording="Headache"),
        choice("throat", wording="Sore throat"),
        choice("sputum", wording="Sputum", condition=only_if("cough", "=", "yes")),
        *more,
    )
    model = random_model(questions, (2,) * len(names), seed, names)
    theta = model.mixture.theta.copy()
    for place, question in enumerate(questions):
        if question.no is not None:
            chances = theta[:, model.mixture.layout.span(place)]
            chances *= 0.49
            chances[:, question.no - 1] += 0.51
    return replace(model, mixture=replace(model.mixture, theta=theta), facts=Facts("Ward"))


def pixels(widget):
    """(rows, columns) colours as 0xRRGGBB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF


def painted_lengths(chart):
    """Each bar's share of its scale, measured on the screen."""
    palette, picture = theme().palette, pixels(chart)
    inks = [int(colour[1:], 16) for colour in (palette.accent, palette.bar, palette.outline, palette.danger)]
    picture, lengths = picture[:, ::-1] if chart.isRightToLeft() else picture, []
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
        self.keys = 0
        """How many have been pressed."""
        self._time = 0.0
        self.card.typing.clock = lambda: self._time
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

    @property
    def kind(self):
        return self.consultation.prompt.kind

    def type(self, text, pause=READING):
        """With `pause` seconds, on the window's clock, between one key and the next. A newline is Enter."""
        self._time += READING - pause
        for character in text:
            self._time, self.keys = self._time + pause, self.keys + 1
            key = Qt.Key.Key_Return if character == "\n" else ord(character.upper()[0])
            self.send(QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, character))

    def fill(self, complaint="", **answers):
        """The opening form or a test's results, by keyboard, leaving blank what is not given."""
        kind = self.kind
        assert self.consultation.prompt.is_form
        if kind is Kind.OPENING:
            self.type(f"{complaint}\n")
        for each in self.card.form.rows if self.kind is kind else ():
            question = each.question
            text = answers.get(question.id, "")
            if text is None:
                self.type("?")
            elif not text or question.scale or not hasattr(each, "buttons"):
                self.type(f"{text}\n")
            else:
                self.type(each.buttons[int(question.value_of(text))].key)
        if self.card.confirm.hasFocus() and self.kind is kind:
            self.type("\n")

    def answer_from(self, row):
        """Whatever is in front, by keyboard, from a patient's answers. A proposed test is ordered."""
        card, given = self.card, {question_id: text or None for question_id, text in row.items()}
        if self.consultation.prompt.is_form:
            self.fill(**{each.id: given.get(each.id) for each in card.questions})
        elif self.kind is Kind.TICK_LIST:
            for question, line in zip(card.ticks.questions, card.ticks.rows, strict=False):
                value = question.value_of(given.get(question.id))
                self.type(line.key * (2 if np.isnan(value) else int(value != question.no)))
            self.type("\n")
        elif self.kind is not Kind.QUESTION:
            self.type("2" if "Finish the case" in [each.label for each in card.buttons.buttons] else "1")
        elif np.isnan(value := card.question.value_of(given.get(card.question.id))):
            self.type("?")
        elif card.buttons.buttons:
            self.type(card.buttons.buttons[int(value)].key)
        else:
            self.type(f"{given[card.question.id] if card.question.scale else card.question.describe(value)}\n")

    def hold(self, key, text):
        self.send(QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text, True))

    def send(self, event):
        QApplication.sendEvent(self._target(), event)
        self.settle()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            self._time, self.keys = self._time + READING, self.keys + 1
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
