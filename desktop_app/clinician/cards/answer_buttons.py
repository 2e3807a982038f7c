"""Large buttons, each answering to one key."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QSize, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QStyle, QWidget

from desktop_app.clinician.cards.key_button import KeyButton
from desktop_app.widgets.controls import scrolling

MOST_BUTTONS = 9
_GAP = 8


class AnswerButtons(QScrollArea):
    """In the question's own order, in as few rows as their wording allows. What the card cannot hold, scrolls."""

    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._pool = [KeyButton() for _ in range(MOST_BUTTONS)]
        self.buttons: list[KeyButton] = []
        self._sheet = QWidget()
        scrolling(self._sheet, self)
        for place, button in enumerate(self._pool):
            button.setParent(self._sheet)
            button.clicked.connect(lambda _=False, place=place: self.answered.emit(place))
        self.setAccessibleName("Answers")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def offer(self, keys: Sequence[str], labels: Sequence[str], given: int | None = None) -> None:
        self.buttons = self._pool[: len(labels)]
        for place, (button, key, label) in enumerate(zip(self.buttons, keys, labels, strict=True)):
            button.offer(key, label, place == given)
            button.explain()
        for place, button in enumerate(self._pool):
            button.setVisible(place < len(labels))
        self.verticalScrollBar().setValue(0)
        self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(0, self._sheet.height() + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._arrange)  # once the buttons have the new font too

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        count = max(1, len(self.buttons))
        widest = max((button.sizeHint().width() for button in self.buttons), default=1)
        columns = (self.width() + _GAP) // (widest + _GAP)
        if columns * 3 < count:  # wrap the wording before the card has to scroll
            columns = min(math.ceil(count / 3), int(self.width() / (0.55 * widest + 4 * _GAP)))
        rows = math.ceil(count / max(1, columns))
        columns = math.ceil(count / rows)
        height = round(self.fontMetrics().height() * (3.4, 2.8, 2.4)[min(rows, 3) - 1])
        step = (self.viewport().width() + _GAP) / columns
        for place, button in enumerate(self.buttons):
            row, column = divmod(place, columns)
            left = round(column * step)
            area = QRect(left, row * (height + _GAP), round((column + 1) * step) - _GAP - left, height)
            button.setGeometry(QStyle.visualRect(self.layoutDirection(), self.viewport().rect(), area))
        self._sheet.setFixedHeight(rows * (height + _GAP) - _GAP)
        self.updateGeometry()
