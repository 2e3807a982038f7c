"""Directly labelled bars, which can be chosen by mouse or keyboard.

Two artists are kept and refilled, one for all shapes and one for all text, so a redraw takes a few milliseconds.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from desktop_app.charts.bar_row import BarRow
from desktop_app.charts.base import Chart
from desktop_app.charts.label import Label, Labels
from desktop_app.support.theme import theme
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import tooltip

_INSET = 8
_LEAST_TICKED = 0.01
_STRIPE, _STRIPE_STEP = 5, 9
# A rounded box: the corner that each vertex belongs to, and its offset from there in radii.
_CORNERS = np.repeat([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], [3, 3, 3, 3, 1], axis=0)
_OFFSETS = np.array([[0, 0, 1, -1, 0, 0, 0, 0, -1, 1, 0, 0, 0], [1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, -1, 1]]).T
_CODES = np.array([Path.MOVETO, *[Path.CURVE3, Path.CURVE3, Path.LINETO] * 4])


class BarChart(Chart):
    chosen = Signal(object)

    def __init__(self, name: str, label_share: float) -> None:
        super().__init__(name)
        self.rows: Sequence[BarRow] = ()
        self._places = 1
        self._label_share = label_share
        self._cursor: int | None = None
        self._to_pixels = Affine2D()
        self._shapes = PathCollection([], linewidths=0, transform=self._to_pixels)
        self.text = Labels()
        self.text.set_zorder(2)
        self.figure.add_artist(self._shapes)
        self.figure.add_artist(self.text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_rows(self, rows: Sequence[BarRow], places: int) -> None:
        """The height is shared among `places`, so rows keep their size when there are fewer."""
        self.rows, self._places = rows, places
        self._cursor = 0 if self.hasFocus() and rows else None
        self.setAccessibleDescription("\n".join(row.in_words for row in rows))
        self.draw()

    def row_area(self, place: int) -> QRectF:
        height = min(self.height() // self._places, round(3 * self.fontMetrics().height()))
        return QRectF(0, place * height, self.width(), height)

    def track_area(self, place: int) -> QRectF:
        """The whole scale of a row's bar."""
        row, line = self.row_area(place), self.fontMetrics().height()
        left, thickness = round(self._label_share * row.width()), round(0.19 * row.height()) * 2
        width = max(1, row.width() - left - round(3.6 * line) - _INSET)
        return QRectF(left, int(row.center().y() - thickness / 2), width, thickness)

    def draw(self) -> None:
        density = self.devicePixelRatioF()
        self._to_pixels.clear()
        if self.isRightToLeft():
            self._to_pixels.scale(-1, 1).translate(self.width(), 0)
        self._to_pixels.scale(density, -density).translate(0, int(self.figure.bbox.height))
        shapes = [shape for place in range(len(self.rows)) for shape in self._shapes_of(place)]
        self._shapes.set_paths(
            [_rounded(area.x(), area.y(), area.width(), area.height(), radius) for area, radius, _ in shapes]
        )
        self._shapes.set_facecolor([colour for _, _, colour in shapes])
        self.text.labels = [label for place in range(len(self.rows)) for label in self._labels_of(place)]
        if self.isRightToLeft():
            self.text.labels = [each.mirrored(self.width()) for each in self.text.labels]
        self.text.font, self.text.density = self.font().toString(), density
        FigureCanvasQTAgg.draw(self)  # type: ignore[no-untyped-call]

    def _shapes_of(self, place: int) -> list[tuple[QRectF, float, str]]:
        row, palette, track = self.rows[place], theme().palette, self.track_area(place)
        shapes, area = [], self.row_area(place).adjusted(0, 1, 0, -1)
        lit = row.marked or place == self._cursor
        if place == self._cursor and self.hasFocus():
            shapes.append((area, 7.0, palette.accent))
            area = area.adjusted(2, 2, -2, -2)
        if lit:
            shapes.append((area, 6, palette.accent_soft if row.marked else palette.track))
        colour = palette.accent if row.marked else palette.outline if row.key is None else palette.bar
        bar = QRectF(track.left(), track.top(), max(1.5, row.length * track.width()), track.height())
        starts = range(0, round(bar.width()) - _STRIPE + 1, _STRIPE_STEP) if row.striped else ()
        pieces = [QRectF(bar.left() + start, bar.top(), _STRIPE, bar.height()) for start in starts] or [bar]
        shapes.append((track, 3, palette.card if lit else palette.track))
        shapes += [(piece, 3, palette.danger if row.alarming else colour) for piece in pieces]
        if row.before is not None and max(row.before, row.length) >= _LEAST_TICKED:
            tick = QRectF(round(track.left() + row.before * track.width()) - 1, track.top() - 3, 2, track.height() + 6)
            shapes.append((tick, 1, palette.text))
        return shapes

    def _labels_of(self, place: int) -> list[Label]:
        row, palette, track = self.rows[place], theme().palette, self.track_area(place)
        middle, end = track.center().y(), track.left() - _INSET
        colour = palette.muted if row.key is None else palette.text
        labels = [Label(row.value, self.width() - _INSET, middle, self.width(), colour, row.marked, ends_at_x=True)]
        metrics, tag_colour = self.fontMetrics(), palette.danger if row.alarming else palette.muted
        line, tag = metrics.height(), ", ".join(row.tags)
        is_crowded = metrics.horizontalAdvance(f"{row.label}  {tag}") > end - _INSET
        if tag and is_crowded and self.row_area(place).height() > 2.1 * line:
            labels.append(Label(tag, _INSET, middle + line / 2, end - _INSET, tag_colour))
            middle -= line / 2
        elif tag:
            tag = row.tags[0] if is_crowded else tag
            labels.append(Label(tag, end, middle, end, tag_colour, ends_at_x=True))
            end -= metrics.horizontalAdvance(tag) + _INSET
        return [Label(row.label, _INSET, middle, end - _INSET, colour), *labels]

    def sizeHint(self) -> QSize:
        return QSize(200, 100)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_cursor(self._place_at(event))

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._move_cursor(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event)
        if place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.rows[place].key)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._cursor = None
        self._move_cursor(0 if self.rows else None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._move_cursor(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.rows and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            place = ((self._cursor or 0) + (1 if key == Qt.Key.Key_Down else -1)) % len(self.rows)
            self._move_cursor(place)
            announce(self, self.rows[place].in_words)
        elif self._cursor is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self.rows[self._cursor].key)
        else:
            event.ignore()

    def _place_at(self, event: QMouseEvent) -> int | None:
        return next((place for place in range(len(self.rows)) if self.row_area(place).contains(event.position())), None)

    def _move_cursor(self, place: int | None) -> None:
        if place != self._cursor:
            self._cursor = place
            self.setToolTip("" if place is None else tooltip(self.rows[place].in_words))
            self.setCursor(Qt.CursorShape.ArrowCursor if place is None else Qt.CursorShape.PointingHandCursor)
            self.draw()


@lru_cache(maxsize=128)
def _rounded(left: float, top: float, width: float, height: float, radius: float) -> Path:
    return Path(_CORNERS * (width, height) + _OFFSETS * min(radius, width / 2) + (left, top), _CODES)
