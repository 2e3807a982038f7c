"""Tables whose cells are read only when in view, so that their size does not matter."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.support.phrases import shorten
from core.tables.table import Table
from desktop_app.support.theme import theme
from desktop_app.widgets.rows import LEFT, RIGHT, ROOT, Index
from desktop_app.widgets.text import tooltip

Role, Flag = Qt.ItemDataRole, Qt.ItemFlag
CellOf = Callable[[int, int], str | bool]
"""From a row and a column. A column of ticks gives True or False."""

_MEASURED_ROWS = 12
_MEASURED_COLUMNS = 100
_LONGEST_SHOWN = 300


class _Cells(QAbstractTableModel):
    def __init__(self, grid: "Grid", numbers: Collection[int], ticks: Collection[int], typed: Collection[int]) -> None:
        super().__init__(grid)
        self.grid, self.numbers, self.ticks, self.typed = grid, numbers, ticks, typed
        self.header: Sequence[str] = ()
        self.count = 0
        self.cell: CellOf = lambda row, column: ""
        self.row_name: Callable[[int], object] | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.header)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        if index.column() in self.ticks:
            return flags | Flag.ItemIsUserCheckable
        return flags | Flag.ItemIsEditable if index.column() in self.typed else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, column = index.row(), index.column()
        if column in self.ticks:
            if role == Role.CheckStateRole:
                return Qt.CheckState.Checked if self.cell(row, column) else Qt.CheckState.Unchecked
            return None
        match role:
            case Role.DisplayRole:
                return shorten(str(self.cell(row, column)), _LONGEST_SHOWN)
            case Role.EditRole:
                return self.cell(row, column)
            case Role.ToolTipRole:
                return tooltip(str(self.cell(row, column)))
            case Role.TextAlignmentRole if column in self.numbers:
                return RIGHT.value
            case Role.ForegroundRole if self.grid.is_muted(row, column):
                return QColor(theme().palette.muted)
        return None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        before = self.cell(index.row(), index.column())
        after = not before if role == Role.CheckStateRole else str(value).strip()
        if after != before:
            self.grid.edited.emit(index.row(), index.column(), after)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return str(self.row_name(section)) if role == Role.DisplayRole and self.row_name else None
        match role:
            case Role.DisplayRole:
                return shorten(self.header[section], _LONGEST_SHOWN)
            case Role.ToolTipRole:
                return tooltip(self.header[section])
            case Role.TextAlignmentRole if section in self.numbers:
                return RIGHT.value
        return None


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
        self._stretched, self._cells = stretched, _Cells(self, numbers, ticks, typed)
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
        cells, metrics = self._cells, self.fontMetrics()
        cells.beginResetModel()
        cells.header, cells.count, cells.cell, cells.row_name = header, count, cell, row_name
        cells.endResetModel()
        self.verticalHeader().setVisible(row_name is not None)
        # Qt's own fitting asks for every role of many cells, which takes seconds on a wide table.
        for column, name in enumerate(header[:_MEASURED_COLUMNS]):
            rows = range(0 if column in cells.ticks else min(count, _MEASURED_ROWS))
            widest = max(metrics.horizontalAdvance(str(text)[:60]) for text in [name, *(cell(r, column) for r in rows)])
            self.setColumnWidth(column, min(widest + 24, 16 * metrics.height()))
            if column in self._stretched:
                self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def refresh(self) -> None:
        """The cells have changed, and the rows are the same."""
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space ticks the row, whichever of its cells is current."""
        current, cells = self.currentIndex(), self._cells
        if event.key() == Qt.Key.Key_Space and cells.ticks and current.isValid():
            cells.setData(current.siblingAtColumn(min(cells.ticks)), None, Role.CheckStateRole)
        else:
            super().keyPressEvent(event)
