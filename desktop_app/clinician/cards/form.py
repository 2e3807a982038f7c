"""Several questions on one form: what is always known, or a test's results. Nothing counts until it is confirmed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from core.consultation.prompts import text_of
from core.question import Question
from desktop_app.clinician.cards.answer_buttons import MOST_BUTTONS
from desktop_app.clinician.cards.form_rows import ChoiceRow, ManyRow, NumberRow, Row
from desktop_app.clinician.steps import Draft
from desktop_app.widgets.controls import column, scrolling
from desktop_app.widgets.text import Text


class AnswerForm(QScrollArea):
    entered = Signal()
    """Enter, in the last row."""
    left_at_the_end = Signal()
    left_at_the_top = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.rows: list[Row] = []
        self._filled: list[Row] = []
        self.setAccessibleName("Form")
        self._sheet = QWidget()
        self._lines = column(self._sheet, spacing=0)
        self._lines.addStretch()
        scrolling(self._sheet, self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def offer(self, questions: Sequence[Question], with_help: bool) -> None:
        """Without `with_help`, a question's help shows on hover."""
        self._filled = []
        for old in self.rows:
            old.hide()
            old.deleteLater()  # it may be handling the key that led here
        self.rows = [
            (NumberRow if each.scale else ManyRow if each.width > MOST_BUTTONS else ChoiceRow)(each, self._draft)
            for each in questions
        ]
        for place, each in enumerate(self.rows):
            each.moved.connect(lambda step, place=place: self._move(place + step))
            each.entered.connect(self.entered if each is self.rows[-1] else partial(self._move, place + 1))
            if with_help and each.question.help:
                each.lines.addWidget(Text(each.question.help, "small"))
            each.refresh()
            self._lines.insertWidget(place, each)
            each.show()
            QWidget.setTabOrder(self.rows[place - 1] if place else self, each)
        self.verticalScrollBar().setValue(0)

    def start(self) -> None:
        """At the first row that is still blank."""
        self._move(
            next((at for at, each in enumerate(self.rows) if each.question.id not in self._draft), len(self.rows))
        )

    def fill_blanks(self, no: bool) -> None:
        """With "no" where there is such an answer, or else all with "don't know"."""
        self._filled = []
        for each in self.rows:
            if each.question.id not in self._draft and (not no or each.question.no is not None):
                self._draft[each.question.id] = text_of(each.question, each.question.no) if no else None
                each.refresh()
                self._filled.append(each)
        self.start()

    def unfill(self) -> None:
        while self._filled:
            each = self._filled.pop()
            self._draft.pop(each.question.id, None)
            each.refresh()

    def checked(self) -> dict[str, str | None] | None:
        """The answers, or None while a row has something to settle."""
        for each in self.rows:
            if not each.is_sound():
                self.ensureWidgetVisible(each)
                return None
        return {
            each.question.id: self._draft[each.question.id] for each in self.rows if each.question.id in self._draft
        }

    def _move(self, place: int) -> None:
        if place < 0:
            self.left_at_the_top.emit()
        elif place < len(self.rows):
            self.rows[place].setFocus()
            self.ensureWidgetVisible(self.rows[place], 0, 2 * self.fontMetrics().height())
        else:
            self.left_at_the_end.emit()
