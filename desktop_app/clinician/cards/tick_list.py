"""A few findings at once, of which most will be absent."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStyle, QWidget

from core.consultation.prompts import text_of
from core.question import Question
from desktop_app.clinician.cards.key_button import KeyButton, Look
from desktop_app.clinician.cards.keys import DONT_KNOW_KEY
from desktop_app.clinician.steps import TICKED, Draft

_MOST = 7
_GAP = 3


class TickList(QWidget):
    """It holds only the findings that fit in full, so that none becomes "no" unseen. The others come later."""

    changed = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._offered: Sequence[tuple[Question, str]] = ()
        self.questions: list[Question] = []
        self.rows = [KeyButton(Look.ROW) for _ in range(_MOST)]
        self.unknowns = [KeyButton(Look.ROW) for _ in range(_MOST)]
        for place, (row, unknown) in enumerate(zip(self.rows, self.unknowns, strict=True)):
            row.setParent(self)
            unknown.setParent(self)
            unknown.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.clicked.connect(lambda _=False, place=place: self._toggle(place))
            unknown.clicked.connect(lambda _=False, place=place: self._toggle(place, unknown=True))
        self.setAccessibleName("Findings to tick")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @property
    def ticked(self) -> list[Question]:
        return [question for question in self.questions if self._draft.get(question.id) is not None]

    @property
    def marked(self) -> list[Question]:
        """Ticked, or not known."""
        return [question for question in self.questions if question.id in self._draft]

    def offer(self, findings: Sequence[tuple[Question, str]]) -> None:
        """Each with the words for its row."""
        self._offered = findings[:_MOST]
        self._show()

    def take_key(self, key: str) -> bool:
        """A row's key ticks it, then makes it "don't know", then clears it."""
        for question, row in zip(self.questions, self.rows, strict=False):
            if row.key == key:
                self._toggle(self.rows.index(row), unknown=question.id in self._draft)
                return True
        return False

    def clear(self, keys: str) -> None:
        for question, row in zip(self.questions, self.rows, strict=False):
            if row.key in keys:
                self._draft.pop(question.id, None)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _toggle(self, place: int, unknown: bool = False) -> None:
        question = self.questions[place]
        if question.id in self._draft and (self._draft[question.id] is None) == unknown:
            del self._draft[question.id]
        else:
            self._draft[question.id] = None if unknown else text_of(question, question.yes) or TICKED
        self._show()

    def _show(self) -> None:
        side = self.unknowns[0].sizeHint().height()
        width, heights = self.width() - side - _GAP, list[int]()
        for place, (question, words) in enumerate(self._offered):
            row, mark = self.rows[place], self._draft.get(question.id, False)
            remark = "" if mark is False else "Don't know" if mark is None else "Yes ✓"
            row.offer(str(place + 1), words, isinstance(mark, str), remark)
            row.explain(question.help)
            self.unknowns[place].offer("", DONT_KNOW_KEY, mark is None)
            self.unknowns[place].setAccessibleName(f"Don't know: {words}")
            self.unknowns[place].explain(f"Don't know (press {place + 1} twice)")
            height = row.wrapped_height(width - self.fontMetrics().horizontalAdvance("Don't know") - 12)
            if heights and sum(heights) + len(heights) * _GAP + height > self.height():
                break
            heights.append(height)
        self.questions = [question for question, _ in self._offered[: len(heights)]]
        spare = (self.height() + _GAP - sum(heights)) // max(1, len(heights)) - _GAP
        top, extra = 0, max(0, min(spare, side // 3))
        for place, pair in enumerate(zip(self.rows, self.unknowns, strict=True)):
            for widget, left, span in zip(pair, (0, width + _GAP), (width, side), strict=True):
                widget.setVisible(place < len(heights))
                if place < len(heights):
                    area = self.rect()
                    area.setRect(left, top, span, heights[place] + extra)
                    widget.setGeometry(QStyle.visualRect(self.layoutDirection(), self.rect(), area))
            top += heights[place] + extra + _GAP if place < len(heights) else 0
        self.changed.emit()
