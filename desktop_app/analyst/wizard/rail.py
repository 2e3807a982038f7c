"""One step in the list at the wizard's left."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from desktop_app.support.theme import theme
from desktop_app.widgets.text import tooltip


class StepButton(QAbstractButton):
    """Its number, or a tick once it is done, its name, and a line on what was chosen in it."""

    def __init__(self, number: int, name: str) -> None:
        super().__init__()
        self._number, self._current, self._done = number, False, False
        self.detail = ""
        self.setText(name)
        self.setAccessibleName(f"Step {number}: {name}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_state(self, detail: str, current: bool, done: bool) -> None:
        self.detail, self._current, self._done = detail, current, done
        self.setToolTip(tooltip(detail))
        self.setAccessibleDescription(", ".join(filter(None, ["current" * current, "done" * done, detail])))
        self.update()

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(12 * line, 3 * line + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = theme().palette
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._current or self.hasFocus() or (self.underMouse() and self.isEnabled()):
                painter.setPen(QPen(QColor(palette.accent), 2) if self.hasFocus() else QPen(QColor(palette.border)))
                painter.setBrush(QColor(palette.card if self._current else palette.accent_soft))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 9, 9)
            side = 1.45 * self.fontMetrics().height()
            badge = QRectF(11, (self.height() - side) / 2, side, side)
            self._paint_badge(painter, badge)
            self._paint_words(painter, QRectF(self.rect()).adjusted(badge.right() + 10, 0, -8, 0))

    def _paint_badge(self, painter: QPainter, badge: QRectF) -> None:
        palette = theme().palette
        painter.setPen(QColor(palette.accent if self._current or self._done else palette.outline))
        painter.setBrush(QColor(palette.accent if self._current else palette.ground))
        painter.drawEllipse(badge)
        if self._done and not self._current:
            painter.setPen(QPen(QColor(palette.accent), 2, c=Qt.PenCapStyle.RoundCap))
            corners = ((0.3, 0.52), (0.44, 0.66), (0.7, 0.37))
            painter.drawPolyline([badge.topLeft() + QPointF(x, y) * badge.width() for x, y in corners])
        else:
            painter.setPen(QColor(palette.on_accent if self._current else palette.muted))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(self._number))

    def _paint_words(self, painter: QPainter, area: QRectF) -> None:
        palette, font = theme().palette, self.font()
        shift = self.fontMetrics().height() / 2 if self.detail else 0
        font.setWeight(QFont.Weight.DemiBold if self._current else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(QColor(palette.text if self.isEnabled() else palette.muted))
        painter.drawText(area.translated(0, -shift), Qt.AlignmentFlag.AlignVCenter, self.text())
        font.setWeight(QFont.Weight.Normal)
        font.setPointSizeF(0.9 * font.pointSizeF())
        painter.setFont(font)
        painter.setPen(QColor(palette.muted))
        detail = painter.fontMetrics().elidedText(self.detail, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.drawText(area.translated(0, shift), Qt.AlignmentFlag.AlignVCenter, detail)
