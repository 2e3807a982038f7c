"""A matplotlib figure as part of a window."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from desktop_app.charts.style import chart_style
from desktop_app.support.theme import Palette, theme

Plot = Callable[[Figure, Palette], object]


class Chart(FigureCanvasQTAgg):
    """Has a card's font and colours and the screen's pixel density. It is plotted again when the theme changes."""

    def __init__(self, name: str) -> None:
        super().__init__(Figure(dpi=96))  # type: ignore[no-untyped-call]
        self._plot: Plot | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._take_ground()
        theme().changed.connect(self.restyle)

    def plot(self, plot: Plot, description: str = "") -> None:
        """`plot` draws on an empty figure. `description` says the same in words, for screen readers."""
        self._plot = plot
        self.setAccessibleDescription(description)
        self.restyle()

    def restyle(self) -> None:
        self._take_ground()
        if self._plot:
            with self._style():
                self.figure.clear()
                self.figure.set_layout_engine("constrained")
                self._plot(self.figure, theme().palette)
        self.draw_idle()  # type: ignore[no-untyped-call]

    def draw(self) -> None:
        with self._style():
            super().draw()  # type: ignore[no-untyped-call]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.LayoutDirectionChange) and self.isVisible():
            self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(420, 240)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page around the chart scrolls

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _take_ground(self) -> None:
        self.figure.set_facecolor(theme().palette.card)
        self.setPalette(QPalette(QColor(theme().palette.card)))  # it shows at the edge under fractional scaling

    def _style(self) -> AbstractContextManager[None]:
        return chart_style(theme().palette, 0.9 * self.font().pointSizeF() * self.logicalDpiY() / 96)
