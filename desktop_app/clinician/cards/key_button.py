"""A button that shows its key."""

from enum import Enum

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QStyle

from desktop_app.support.theme import theme
from desktop_app.widgets.controls import Button
from desktop_app.widgets.text import caption, draw_text, tooltip

_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


class Look(Enum):
    """The size of its type, its padding in pixels, and its height in lines."""

    ANSWER = 1.15, 9, 2.2
    MAIN = 1.0, 9, 2.0
    """What Enter does."""
    QUIET = 1.0, 8, 2.0
    ROW = 1.0, 4, 1.6
    """One of many, in a list or a form."""

    def __init__(self, scale: float, padding: int, lines: float) -> None:
        self.scale, self.padding, self.lines = scale, padding, lines


class KeyButton(Button):
    """The second click of a double click does nothing, as it would fall on the next question."""

    def __init__(self, look: Look = Look.ANSWER) -> None:
        super().__init__()
        self.key, self.label, self.given, self.remark = "", "", False, ""
        self._look = look
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def offer(self, key: str, label: str, given: bool = False, remark: str = "") -> None:
        """`remark` stands at the far end."""
        self.key, self.label, self.given, self.remark = key, " ".join(label.split()), given, remark
        self.setText(caption(self.label))
        self.setAccessibleDescription(
            ". ".join(filter(None, [remark or "The answer given" * given, key and f"Key {key}"]))
        )
        self.updateGeometry()
        self.update()

    def explain(self, hint: str = "") -> None:
        """On hover: the hint, and a label that may have been shortened."""
        self.setToolTip(tooltip(f"{self.label if len(self.label) > 20 else ''}\n{hint}".strip()))

    def sizeHint(self) -> QSize:
        width = QFontMetrics(self._font()).horizontalAdvance(self._words()) + self._indent() + self._look.padding + 6
        return QSize(width, round(self._look.lines * self.fontMetrics().height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def wrapped_height(self, width: int) -> int:
        """With all of its label in view."""
        area = QRect(0, 0, width - self._indent() - self._look.padding, 0)
        needed = self.fontMetrics().boundingRect(area, Qt.TextFlag.TextWordWrap, self.label).height()
        return max(needed + 6, self.sizeHint().height())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, size, look = theme().palette, self._key_size(), self._look
        # The pointer stays where the last answer was, and must not make the next one look chosen.
        lit, pointed = self.given or self.isDown(), self.underMouse() or self.hasFocus()
        edge, is_main, is_quiet = 2 if self.hasFocus() else 1, look is Look.MAIN, look is Look.QUIET
        key = self._placed(QRect(look.padding, (self.height() - size) // 2, size, size))
        area = self.rect().adjusted(self._indent(), 2, -look.padding, -2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            resting = palette.outline if look is Look.ANSWER else palette.border
            painter.setPen(QPen(QColor(palette.accent if lit or pointed or is_main else resting), edge))
            painter.setBrush(QColor(palette.accent_soft if lit else palette.card))
            radius = 6 if look is Look.ROW else 8
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(edge / 2, edge / 2, -edge / 2, -edge / 2), radius, radius
            )
            painter.setPen(Qt.PenStyle.NoPen)
            ground, ink = (palette.track, palette.muted) if is_quiet else (palette.accent_soft, palette.accent)
            ground, ink = (palette.accent, palette.on_accent) if lit or is_main else (ground, ink)
            if self.key:
                painter.setBrush(QColor(ground))
                painter.drawRoundedRect(key, 5, 5)
                painter.setPen(QColor(ink))
                painter.drawText(key, Qt.AlignmentFlag.AlignCenter, self.key)
            if self.remark:
                painter.setPen(QColor(palette.accent if lit else palette.muted))
                end = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignTrailing
                draw_text(painter, self._placed(area.adjusted(0, 0, -4, 0)), end, self.remark, self.layoutDirection())
                area.setRight(area.right() - self.fontMetrics().horizontalAdvance(self.remark) - 12)
            painter.setPen(QColor(palette.text))
            self._paint_words(painter, self._placed(area))

    def _paint_words(self, painter: QPainter, area: QRect) -> None:
        """Large if that fits, else smaller and wrapped, else shortened."""
        words = self._words()
        if QFontMetrics(self._font()).horizontalAdvance(words) <= area.width():
            painter.setFont(self._font())
        else:
            needed = self.fontMetrics().boundingRect(area, _WRAPPED, words)
            if needed.height() > area.height() or needed.width() > area.width():
                words = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, area.width())
        start = (
            Qt.AlignmentFlag.AlignLeading if self.key or self._look is not Look.ROW else Qt.AlignmentFlag.AlignHCenter
        )
        draw_text(painter, area, start | Qt.AlignmentFlag.AlignVCenter, words, self.layoutDirection(), wrap=True)

    def _placed(self, area: QRect) -> QRect:
        return QStyle.visualRect(self.layoutDirection(), self.rect(), area)

    def _words(self) -> str:
        return f"{self.label}  ✓" if self.given and self._look is not Look.ROW else self.label

    def _font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * self._look.scale)
        font.setBold(self.given and self._look is Look.ROW and not self.remark)
        return font

    def _indent(self) -> int:
        padding = self._look.padding
        return self._key_size() + padding + max(padding, 6) if self.key else padding + 6 * (self._look is not Look.ROW)

    def _key_size(self) -> int:
        return self.fontMetrics().height() + (1 if self._look is Look.ROW else 5)
