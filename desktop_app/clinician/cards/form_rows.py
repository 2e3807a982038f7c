"""The rows of a form. Each keeps its entry in the draft."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from core.consultation.prompts import text_of
from core.consultation.search import matching_labels
from core.consultation.typed_numbers import Meaning, check_number
from core.errors import AnswerError
from core.question import Answer, Question
from desktop_app.clinician.cards.key_button import KeyButton, Look
from desktop_app.clinician.cards.keys import DONT_KNOW_KEY, ENTER_KEY, NO_KEY, YES_KEY, key_of, keys_for
from desktop_app.clinician.cards.typed_answers import AnswerField
from desktop_app.clinician.steps import Draft, keep_typed
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.notice import announce
from desktop_app.widgets.suggestions import Suggestions
from desktop_app.widgets.text import Line, Text, set_role, tooltip

_WORDING_SHARE = 36
"""Percent of a row."""


class Row(QFrame):
    moved = Signal(int)
    """On to the next row, or back."""
    entered = Signal()

    def __init__(self, question: Question, draft: Draft) -> None:
        super().__init__()
        self.question, self._draft = question, draft
        self.setAccessibleName(question.wording)
        self.wording = Text(question.wording)
        self.wording.setToolTip(tooltip(question.help))
        self.unknown = KeyButton(Look.ROW)
        self.unknown.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.unknown.setAccessibleName(f"Don't know: {question.wording}")
        self.unknown.setFixedWidth(self.unknown.sizeHint().height())
        self.unknown.clicked.connect(lambda: self.give(None))
        self.answers = QWidget()
        for widget in (self.wording, self.answers):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._grid.setColumnStretch(0, _WORDING_SHARE)
        self._grid.setColumnStretch(1, 100 - _WORDING_SHARE)
        self._place(is_beside=True)
        self.lines = QVBoxLayout(self)
        self.lines.setContentsMargins(6, 2, 2, 2)
        self.lines.setSpacing(2)
        self.lines.addLayout(self._grid)
        set_role(self, "form-row")

    def _place(self, is_beside: bool) -> None:
        """The answers go beside the wording, or under it."""
        for widget in (self.wording, self.answers, self.unknown):
            self._grid.removeWidget(widget)
        self._grid.addWidget(self.wording, 0, 0, 1, 1 if is_beside else 2)
        self._grid.addWidget(self.answers, *((0, 1, 1, 1) if is_beside else (1, 0, 1, 2)))
        self._grid.addWidget(self.unknown, 0 if is_beside else 1, 2)

    def give(self, text: str | None) -> None:
        self._draft[self.question.id] = text
        self.refresh()
        self.moved.emit(1)

    def refresh(self) -> None:
        self.unknown.offer("", DONT_KNOW_KEY, self._draft.get(self.question.id, "") is None)
        self.unknown.explain("Don't know")

    def is_sound(self) -> bool:
        """Whether what it holds can be recorded. If not, it says why."""
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_of(event)
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.moved.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif key == DONT_KNOW_KEY and not event.isAutoRepeat():
            self.give(None)
        else:
            event.ignore()


class ChoiceRow(Row):
    def __init__(self, question: Question, draft: Draft) -> None:
        super().__init__(question, draft)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.buttons = [KeyButton(Look.ROW) for _ in question.answers]
        self._keys = keys_for(question.labels)
        self._cells = QGridLayout(self.answers)
        self._cells.setContentsMargins(0, 0, 0, 0)
        self._cells.setSpacing(3)
        self._arrangement: tuple[bool, int] | None = None
        for each, answer in zip(self.buttons, question.answers, strict=True):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            each.clicked.connect(lambda _=False, code=answer.code: self.give(code))
        self._arrange(self.fontMetrics().height() * 100)
        self.setAccessibleDescription(", ".join(map(": ".join, zip(self._keys, question.labels, strict=True))))

    def refresh(self) -> None:
        """Only the row that the keys would answer shows them."""
        super().refresh()
        for each, key, answer in zip(self.buttons, self._keys, self.question.answers, strict=True):
            each.offer(key * self.hasFocus(), answer.label, self._draft.get(self.question.id) == answer.code)
            each.explain()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self.width() - self.unknown.width() - 20)

    def _arrange(self, width: int) -> None:
        """On as few lines as show every label in full."""
        metrics, count = self.fontMetrics(), len(self.buttons)
        needs = [metrics.horizontalAdvance(label) + metrics.height() + 20 for label in self.question.labels]

        def fits(is_beside: bool, across: int) -> bool:
            room = width * (100 - _WORDING_SHARE * is_beside) / 100
            return sum(max(needs[column::across]) for column in range(min(across, count))) <= room

        ways = [(True, count), (True, 2), (False, count), (False, 3), (False, 2)]
        is_beside, across = next((way for way in ways if fits(*way)), (False, 1))
        if (is_beside, across) != self._arrangement:
            self._arrangement = is_beside, across
            self._place(is_beside)
            for place, each in enumerate(self.buttons):
                self._cells.removeWidget(each)
                self._cells.addWidget(each, *divmod(place, across))
                self._cells.setColumnStretch(place, max(needs[place::across]) if place < across else 0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        question, key = self.question, key_of(event)
        codes = {YES_KEY: question.yes, NO_KEY: question.no} | {key: code for code, key in enumerate(self._keys)}
        if key and event.isAutoRepeat():
            return
        if codes.get(key) is not None:
            self.give(text_of(question, codes.get(key)))
        elif key == ENTER_KEY:
            self.entered.emit()
        elif event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._draft.pop(question.id, None)
            self.refresh()
        else:
            super().keyPressEvent(event)


class _TypedRow(Row):
    def __init__(self, question: Question, draft: Draft) -> None:
        super().__init__(question, draft)
        self._kept = ""
        self.field = AnswerField(DONT_KNOW_KEY)
        self.field.setAccessibleName(question.wording)
        self.field.textEdited.connect(self._note)
        self.field.returnPressed.connect(self._enter)
        self.setFocusProxy(self.field)
        self.problem = Text(role="caution")
        self._confirmations: list[QWidget] = []
        self._query = row(self.problem)
        self._query.setStretch(0, 1)
        self.lines.addLayout(self._query)

    def refresh(self) -> None:
        super().refresh()
        text = self._draft.get(self.question.id) or ""
        self.field.setText(next((answer.label for answer in self.question.answers if answer.code == text), text))
        self._say("")

    def is_sound(self) -> bool:
        typed = self.field.text().strip()
        if typed and typed != self._kept:
            self._read(typed)
        return self.problem.isHidden()

    def _read(self, typed: str) -> None:
        """Keep it, or say why not."""
        raise NotImplementedError

    def _enter(self) -> None:
        if self.is_sound():
            self.entered.emit()

    def _keep(self, text: str, move_on: bool = False) -> None:
        self._draft[self.question.id] = text
        self.refresh()
        self._kept = self.field.text()
        if move_on:
            self.moved.emit(1)

    def _note(self, typed: str) -> None:
        keep_typed(self._draft, self.question.id, typed)
        self._kept = ""
        super().refresh()
        self._say("")

    def _say(self, problem: str, meanings: Sequence[Meaning] = ()) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        if problem or any(each.hasFocus() for each in self._confirmations):
            announce(self, problem)
            self.field.setFocus()
            self.field.selectAll()
        for gone in self._confirmations:
            gone.hide()
            gone.deleteLater()
        self._confirmations = [button(f"Use {each.label}", partial(self._keep, each.text, True)) for each in meanings]
        for before, use in pairwise([self.field, *self._confirmations]):
            self._query.addWidget(use)
            QWidget.setTabOrder(before, use)


class NumberRow(_TypedRow):
    def __init__(self, question: Question, draft: Draft) -> None:
        super().__init__(question, draft)
        self.field.setMaximumWidth(7 * self.fontMetrics().height())
        self.answers.setLayout(row(self.field, Line(question.scale.unit if question.scale else "", "muted"), None))

    def _read(self, typed: str) -> None:
        try:
            number = check_number(self.question, typed)
        except AnswerError as error:
            self._say(str(error))
        else:
            self._say(number.query, number.meanings) if number.query else self._keep(number.meanings[0].text)


class ManyRow(_TypedRow):
    """One of more answers than there are number keys."""

    def __init__(self, question: Question, draft: Draft) -> None:
        super().__init__(question, draft)
        self.field.setPlaceholderText(f"One of {question.width}: type a few letters")
        self._suggestions = Suggestions(self.field, "Answers")
        self._suggestions.clicked.connect(lambda place: self._keep(self._fitting()[place].code, move_on=True))
        self._all = button("All", self._show_all, "link")
        self._all.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.answers.setLayout(row(self.field, self._all))

    def _fitting(self) -> list[Answer]:
        return [self.question.answers[place] for place in matching_labels(self.question.labels, self.field.text())]

    def _show_all(self) -> None:
        self.field.setFocus()
        self.field.clear()
        self._note("")
        self._suggest()

    def _suggest(self) -> None:
        labels = [answer.label for answer in self._fitting()]
        self._suggestions.offer(labels, ["No answer matches"] * (not labels), mark_first=bool(self.field.text()))

    def _note(self, typed: str) -> None:
        super()._note(typed)
        self._suggest() if typed.strip() else self._suggestions.close()

    def _enter(self) -> None:
        if (place := self._suggestions.marked) is not None:
            self._keep(self._fitting()[place].code)
        self._suggestions.close()
        super()._enter()

    def _read(self, typed: str) -> None:
        fitting = self._fitting()
        if len(fitting) == 1 or (fitting and fitting[0].label.casefold() == typed.casefold()):
            self._keep(fitting[0].code)
        else:
            self._say(f"{'Several answers match' if fitting else 'No answer matches'} “{typed}”.")
