"""Users' text, shown as it was typed."""

import html

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QStyle, QWidget

from core.support.phrases import is_right_to_left


def as_html(text: str, wrap: bool = True) -> str:
    return f'<p style="white-space: {"pre-wrap" if wrap else "pre"}">{html.escape(text)}</p>'


def tooltip(text: str) -> str:
    """For `setToolTip` and `ToolTipRole`, which would otherwise guess whether the text is markup."""
    short = all(len(line) < 70 for line in text.splitlines())  # Qt would wrap even these into a narrow column
    return as_html(text, wrap=not short) if text else ""


def caption(text: str) -> str:
    """For buttons, menus and tabs, where `&` would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    """Choose the widget's look in the style sheet."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def draw_text(
    painter: QPainter, area: QRect, alignment: Qt.AlignmentFlag, text: str, side: Qt.LayoutDirection, wrap: bool = False
) -> None:
    """It runs in its own direction. `side` is that of the layout, which mirrors the alignment."""
    direction = Qt.LayoutDirection
    painter.setLayoutDirection(direction.RightToLeft if is_right_to_left(text) else direction.LeftToRight)
    painter.drawText(area, QStyle.visualAlignment(side, alignment).value | Qt.TextFlag.TextWordWrap.value * wrap, text)


class Text(QLabel):
    """Plain text that wraps. Roles: title, large, heading, muted, small, error."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        self.setText(text)


class Line(Text):
    """One line that is shortened to fit, with its full text on hover."""

    def __init__(self, text: str = "", role: str = "", keep_end: bool = False) -> None:
        super().__init__(text, role, wrap=False)
        self._elide = Qt.TextElideMode.ElideMiddle if keep_end else Qt.TextElideMode.ElideRight

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), self._elide, area.width() + 1)
        with QPainter(self) as painter:
            draw_text(painter, area, self.alignment(), shown, self.layoutDirection())
