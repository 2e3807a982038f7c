"""Answers that are typed: a number, or a few letters of one answer among many."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.consultation.search import matching_labels
from core.consultation.typed_numbers import Meaning, check_number
from core.errors import AnswerError
from core.question import Question
from desktop_app.clinician.cards.keys import DONT_KNOW_KEY, LATER_KEY, SEARCH_KEY, key_of
from desktop_app.widgets.controls import button, column, row
from desktop_app.widgets.notice import Notice, announce
from desktop_app.widgets.table_model import Index
from desktop_app.widgets.text import Line, Text, caption, tooltip


class AnswerField(QLineEdit):
    """Leaves Undo to the interview until it has typing of its own to undo, and ignores a key held since before."""

    def __init__(self, *passes_on: str) -> None:
        """Until something is typed, the keys `passes_on` keep their meaning in the interview."""
        super().__init__()
        self._passes_on = passes_on

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undoing = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
            if undoing and not self._has_typing():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entering = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.isAutoRepeat() and (entering or not self.isModified()):
            return
        if key_of(event) in self._passes_on and not self._has_typing():
            event.ignore()
        else:
            super().keyPressEvent(event)
            event.setAccepted(entering or event.isAccepted())

    def _has_typing(self) -> bool:
        return bool(self.text()) and self.isModified()


class NumberAnswer(QWidget):
    answered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._question = Question("", "")
        self._meanings: Sequence[Meaning] = ()
        self.field = AnswerField(DONT_KNOW_KEY, LATER_KEY, SEARCH_KEY)
        self.field.setProperty("role", "large")
        self.field.returnPressed.connect(self._check)
        self.field.textEdited.connect(lambda: self._query(""))
        self.unit = Line(role="large")
        self.enter = button("Enter", self._check, "primary")
        self.notice = Notice()
        self.confirmations = [button("", lambda: self._confirm(0)), button("", lambda: self._confirm(1))]
        line = row(self.field, self.unit, self.enter, *self.confirmations, None, spacing=12)
        layout = column(self, spacing=6)
        layout.addWidget(self.notice)
        layout.addLayout(line)

    def offer(self, question: Question, given: str, doubted: bool = False) -> None:
        self._question = question
        unit = question.scale.unit if question.scale else ""
        self.unit.setText(unit)
        self.unit.setVisible(bool(unit))
        self.field.setAccessibleName(f"{question.wording} {unit}".strip())
        self.field.setText(given)
        self.field.selectAll()
        self._query("")
        if doubted:
            self._check(record=False)

    def _check(self, record: bool = True) -> None:
        if not self.field.text().strip():
            return
        try:
            typed = check_number(self._question, self.field.text())
        except AnswerError as error:
            self._query("")
            self.notice.say(str(error), "error")
        else:
            if record and not typed.query:
                self.answered.emit(typed.meanings[0].text)
                return
            self._query(typed.query, typed.meanings if typed.query else ())
        self.field.setFocus()
        self.field.selectAll()

    def _query(self, query: str, meanings: Sequence[Meaning] = ()) -> None:
        self._meanings = meanings
        self.notice.say(query, "warning")
        self.enter.setVisible(not meanings)
        for place, confirmation in enumerate(self.confirmations):
            confirmation.setVisible(place < len(meanings))
            if place < len(meanings):
                confirmation.setText(caption(f"Use {meanings[place].label}"))

    def _confirm(self, place: int) -> None:
        self.answered.emit(self._meanings[place].text)


class _Labels(QStringListModel):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return tooltip(super().data(index)) if role == Qt.ItemDataRole.ToolTipRole else super().data(index, role)


class _Tile(QStyledItemDelegate):
    def __init__(self, tiles: QListView) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._tiles.gridSize()


class _Tiles(QListView):
    """As many to a row as their wording allows."""

    def __init__(self) -> None:
        super().__init__()
        self._widest = 0
        self.setProperty("role", "tiles")
        self.setAccessibleName("Answers")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Tile(self))

    def fit(self, labels: Sequence[str]) -> None:
        self._widest = self.fontMetrics().horizontalAdvance(max(labels, key=len))
        self._divide()

    def _divide(self) -> None:
        width, line = self.width() - self.verticalScrollBar().sizeHint().width() - 6, self.fontMetrics().height()
        columns = min(6, max(1, width // (self._widest + 2 * line)))
        self.setGridSize(QSize(width // columns, line + 16))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._divide()
        super().resizeEvent(event)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class ManyAnswers(QWidget):
    """For a question with more answers than there are number keys."""

    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._labels: Sequence[str] = ()
        self._places: list[int] = []
        self._given: int | None = None
        self._shown = _Labels(self)
        self.field = AnswerField(DONT_KNOW_KEY, SEARCH_KEY)
        self.field.textEdited.connect(self._narrow)
        self.none = Text("No answer matches.", "muted")
        self.tiles = _Tiles()
        self.field.returnPressed.connect(lambda: self._choose(self.tiles.currentIndex()))
        self.tiles.setModel(self._shown)
        self.tiles.clicked.connect(self._choose)
        layout = column(self, spacing=4)
        layout.addWidget(self.field)
        layout.addWidget(self.none)
        layout.addWidget(self.tiles, 1)

    def offer(self, question: Question, given: int | None) -> None:
        self._labels, self._given = question.labels, given
        self.field.setPlaceholderText(f"Type to narrow the {len(self._labels)} answers, or choose one below")
        self.field.setAccessibleName(question.wording)
        self.field.setText("")
        self.tiles.fit(self._labels)
        self._narrow("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._places:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            current = self._shown.index((self.tiles.currentIndex().row() + step) % len(self._places))
            self.tiles.setCurrentIndex(current)
            announce(self, current.data())
        else:
            event.ignore()

    def _narrow(self, typed: str) -> None:
        labels = self._labels
        self._places = matching_labels(labels, typed)
        self._shown.setStringList([labels[at] + "  ✓" * (at == self._given) for at in self._places])
        self.none.setVisible(not self._places)
        if typed.strip():
            self.tiles.setCurrentIndex(self._shown.index(0))

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.answered.emit(self._places[index.row()])
