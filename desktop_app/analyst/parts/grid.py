"""Tables whose cells are read only when in view, so that their size does not matter."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.support.phrases import shorten
from core.tables.table import Table
from desktop_app.widgets.table_model import LEFT, RIGHT, Cell, Heading, Index, Role, TableModel

CellOf = Callable[[int, int], str | bool]
"""From a row and a column. A column of ticks gives True or False."""

_MEASURED_ROWS = 12
_MEASURED_COLUMNS = 100
_LONGEST_TITLE = 300


class KeepingBothEnds(QStyledItemDelegate):
    """For texts that differ only at their end, like the options of one question."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideMiddle


class Grid(QTableView):
    """Its columns may be `stretched` to share the width, hold `numbers` or `ticks`, or be `typed` in."""

    edited = Signal(int, int, object)
    """Row, column and value. The grid keeps nothing: it shows whatever its cells then give."""

    def __init__(
        self,
        name: str,
        stretched: Collection[int] = (),
        numbers: Collection[int] = (),
        ticks: Collection[int] = (),
        typed: Collection[int] = (),
    ) -> None:
        super().__init__()
        self._stretched, self._numbers, self._ticks, self._typed = stretched, numbers, ticks, typed
        self._cells = TableModel(self)
        self._cells.edited.connect(self.edited)
        self.is_muted: Callable[[int, int], bool] = lambda row, column: False
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        columns.setDefaultAlignment(LEFT)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        rows.setDefaultAlignment(RIGHT)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 11)
        for header in (columns, rows):
            header.setHighlightSections(False)
            header.setSectionsClickable(False)

    @property
    def chosen_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def show_rows(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.show_cells(header, len(rows), lambda row, column: rows[row][column])

    def show_table(self, table: Table) -> None:
        def cell(row: int, place: int) -> str:
            column = table.columns[place]
            [text] = column.cells([row])
            return f"{text} ({column.value_labels[text]})" if text in column.value_labels else text

        self.show_cells(table.names, len(table), cell, table.rows.__getitem__)

    def show_cells(
        self, header: Sequence[str], count: int, cell: CellOf, row_name: Callable[[int], object] | None = None
    ) -> None:
        def worded(row: int, column: int) -> Cell:
            if column in self._ticks:
                return Cell("", ticked=bool(cell(row, column)))
            return Cell(str(cell(row, column)), "muted" if self.is_muted(row, column) else "text")

        columns = [
            Heading(
                shorten(name, _LONGEST_TITLE),
                right=at in self._numbers,
                ticks=at in self._ticks,
                typed=at in self._typed,
            )
            for at, name in enumerate(header)
        ]
        self._cells.show(columns, count, worded, row_name)
        metrics = self.fontMetrics()
        self.verticalHeader().setVisible(row_name is not None)
        # Qt's own fitting asks for every role of many cells, which takes seconds on a wide table.
        for column, name in enumerate(header[:_MEASURED_COLUMNS]):
            rows = range(0 if column in self._ticks else min(count, _MEASURED_ROWS))
            widest = max(metrics.horizontalAdvance(str(text)[:60]) for text in [name, *(cell(r, column) for r in rows)])
            self.setColumnWidth(column, min(widest + 24, 16 * metrics.height()))
            if column in self._stretched:
                self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def refresh(self) -> None:
        """The cells have changed, and the rows are the same."""
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space ticks the row, whichever of its cells is current."""
        current = self.currentIndex()
        if event.key() == Qt.Key.Key_Space and self._ticks and current.isValid():
            self._cells.setData(current.siblingAtColumn(min(self._ticks)), None, Role.CheckStateRole)
        else:
            super().keyPressEvent(event)
