"""A quiet table with a row for each item, which may hold bars and second lines."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from desktop_app.support.theme import theme
from desktop_app.widgets.table_model import RIGHT, Cell, Heading, Index, TableModel
from desktop_app.widgets.text import draw_text

__all__ = ["Cell", "Heading", "Rows"]

Item = TypeVar("Item")

_MARGIN = 8


class _Painter(QStyledItemDelegate):
    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, palette, metrics = self._model.cell(index.row(), index.column()), theme().palette, option.fontMetrics
        alignment = self._model.columns[index.column()].alignment
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected:
            painter.fillRect(option.rect, QColor(palette.accent_soft))
        area = option.rect.adjusted(_MARGIN, 0, -_MARGIN * (3 if cell.over else 1), 0)
        lines = [(cell.over, palette.text), (cell.text, getattr(palette, cell.tone)), (cell.second_line, palette.muted)]
        lines = [line for line in lines if line[0]]
        top = area.center().y() + 1 - len(lines) * (metrics.height() + 2) // 2
        for text, colour in lines:
            painter.setPen(QColor(colour))
            shown = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, area.width())
            line = QRect(area.left(), top, area.width(), metrics.height() + 2)
            side = RIGHT if cell.bar is not None and text is cell.text else alignment
            draw_text(painter, line, side, shown, option.direction)
            top += line.height()
        if cell.bar is not None:
            track = QRectF(area.left(), top - metrics.height() // 2 - 5, area.width() - 3.3 * metrics.height(), 8)
            _paint_bar(painter, track, cell, palette.card if selected else palette.track)


def _paint_bar(painter: QPainter, track: QRectF, cell: Cell, ground: str) -> None:
    palette = theme().palette
    colour = {"text": palette.accent, "muted": palette.outline}.get(cell.tone) or getattr(palette, cell.tone)
    shapes = [
        (track, ground),
        (QRectF(track.left(), track.top(), max(1.5, (cell.bar or 0) * track.width()), 8), colour),
    ]
    if cell.before is not None:
        shapes.append(
            (QRectF(round(track.left() + cell.before * track.width()) - 1, track.top() - 3, 2, 14), palette.text)
        )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for shape, fill in shapes:
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(shape, 2, 2)
    painter.restore()


class Rows(QTableView, Generic[Item]):
    """A row is chosen by Enter or a double click, or by a single click when `one_click`."""

    chosen = Signal(object)

    def __init__(
        self,
        name: str,
        columns: Sequence[Heading],
        cells: Callable[[Item], Sequence[Cell]],
        lines: int = 1,
        one_click: bool = False,
    ) -> None:
        super().__init__()
        self._model, self._one_click, self._when_empty = TableModel(self), one_click, ""
        self._columns, self._cells, self._lines = columns, cells, lines
        self.items: Sequence[Item] = ()
        self._model.show(columns, 0, self._cell)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model))
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for place, column in enumerate(columns):
            header.setSectionResizeMode(place, header.ResizeMode.Fixed if column.width else header.ResizeMode.Stretch)
        self._measure()
        if one_click:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(self.choose)

    @property
    def current(self) -> Item | None:
        return self.items[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def fill(self, items: Sequence[Item], when_empty: str = "") -> None:
        self.items, self._when_empty = items, when_empty
        self._model.show(self._columns, len(items), self._cell)
        self._measure()
        self.horizontalHeader().setVisible(bool(items) and any(column.title for column in self._columns))
        self.setAccessibleDescription("" if items else when_empty)

    def _cell(self, row: int, column: int) -> Cell:
        return self._cells(self.items[row])[column]

    def _measure(self) -> None:
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(round(metrics.height() * (0.4 + 1.3 * self._lines)))
        for place, column in enumerate(self._columns):
            width = round(column.width * metrics.height())
            if column.shrinks:
                texts = [column.title, *(self._cells(item)[place].text for item in self.items[:30])]
                width = min(width, max(map(metrics.horizontalAdvance, texts)) + 2 * _MARGIN + 4)
            if width:
                least = self.horizontalHeader().sectionSizeHint(place) if column.title else 0
                self.setColumnWidth(place, max(width, least))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._measure()

    def choose(self) -> None:
        if self.current is not None:
            self.chosen.emit(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.isAutoRepeat():
                self.choose()
        elif event.text():
            event.ignore()  # it may be an answer
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._one_click and self.indexAt(event.position().toPoint()).isValid():
            self.choose()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.selectRow(self.currentIndex().row())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme().palette.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(24, 0, -24, 0), flags, self._when_empty)
