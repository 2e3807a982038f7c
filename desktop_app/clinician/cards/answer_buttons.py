"""Large buttons, each answering to one key."""

import math
import string
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from desktop_app.support.theme import theme
from desktop_app.widgets.controls import Button, scrolling
from desktop_app.widgets.text import caption, tooltip

MOST_BUTTONS = 9
_GAP = 8
_PADDING = 9
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {"none": "0", **dict(zip(_NUMBER_WORDS, string.digits, strict=True))}


def keys_for(labels: Sequence[str]) -> list[str]:
    """1, 2, 3…, unless the answers are numbers themselves: the key 2 must never give the answer "1" or "One"."""
    digits = [_DIGITS.get(label.casefold()) for label in labels]
    if all(digits) and len(labels) > 1:
        labels = list(filter(None, digits))
    if all(len(label) == 1 and label in string.digits for label in labels) and len(set(labels)) == len(labels):
        return list(labels)
    numbered = any(label[:1].isdigit() and label[0] != str(place) for place, label in enumerate(labels, 1))
    return list((string.ascii_uppercase if numbered else string.digits[1:])[: len(labels)])


class KeyButton(Button):
    """Shows its key. The second click of a double click does nothing, as it would fall on the next question."""

    def __init__(self, quiet: bool = False) -> None:
        super().__init__()
        self.key, self.label, self.given = "", "", False
        self._quiet = quiet
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def offer(self, key: str, label: str, given: bool = False) -> None:
        self.key, self.label, self.given = key, " ".join(label.split()), given
        self.setText(caption(self.label))
        self.setAccessibleDescription(("The answer given. " if given else "") + (key and f"Key {key}"))
        if not self._quiet:
            self.setToolTip(tooltip(label) if len(label) > 20 else "")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(self._font())
        width = metrics.horizontalAdvance(self._words()) + self._indent() + _PADDING + 6
        return QSize(width, round(2.2 * self.fontMetrics().height()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, size = theme().palette, self._key_size()
        # The pointer stays where the last answer was, and must not make the next one look chosen.
        lit, pointed = self.given or self.isDown(), self.underMouse() or self.hasFocus()
        edge = 2 if self.hasFocus() else 1
        key = QRect(_PADDING, (self.height() - size) // 2, size, size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            resting = palette.border if self._quiet else palette.outline
            painter.setPen(QPen(QColor(palette.accent if lit or pointed else resting), edge))
            painter.setBrush(QColor(palette.accent_soft if lit else palette.card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(edge / 2, edge / 2, -edge / 2, -edge / 2), 8, 8)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.accent if lit else palette.track if self._quiet else palette.accent_soft))
            if self.key:
                painter.drawRoundedRect(key, 5, 5)
            painter.setPen(QColor(palette.on_accent if lit else palette.muted if self._quiet else palette.accent))
            painter.drawText(key, Qt.AlignmentFlag.AlignCenter, self.key)
            painter.setPen(QColor(palette.text))
            self._paint_words(painter, self.rect().adjusted(self._indent(), 2, -_PADDING, -2))

    def _paint_words(self, painter: QPainter, area: QRect) -> None:
        """Large if that fits, else smaller and wrapped, else shortened."""
        words, flags = self._words(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        if QFontMetrics(self._font()).horizontalAdvance(words) <= area.width():
            painter.setFont(self._font())
        else:
            needed = self.fontMetrics().boundingRect(area, flags, words)
            if needed.height() > area.height() or needed.width() > area.width():
                words = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area, flags, words)

    def _words(self) -> str:
        return f"{self.label}  ✓" if self.given else self.label

    def _font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * (1 if self._quiet else 1.15))
        return font

    def _indent(self) -> int:
        return self._key_size() + 2 * _PADDING if self.key else _PADDING + 6

    def _key_size(self) -> int:
        return self.fontMetrics().height() + 5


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

    def offer(self, labels: Sequence[str], given: int | None) -> None:
        self.buttons = self._pool[: len(labels)]
        for place, (button, key, label) in enumerate(zip(self.buttons, keys_for(labels), labels, strict=True)):
            button.offer(key, label, place == given)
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
            button.setGeometry(left, row * (height + _GAP), round((column + 1) * step) - _GAP - left, height)
        self._sheet.setFixedHeight(rows * (height + _GAP) - _GAP)
        self.updateGeometry()
