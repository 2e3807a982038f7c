"""The one Qt model behind every table. A cell is worded only when it is in view, so a table's size does not matter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStyle, QWidget

from core.support.phrases import shorten
from desktop_app.support.theme import theme
from desktop_app.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
Role, Flag = Qt.ItemDataRole, Qt.ItemFlag
Tone = Literal["text", "muted", "accent", "danger"]

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_ROOT = QModelIndex()
_LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Heading:
    title: str
    width: float = 0
    """In heights of a line of text. Columns of width 0 share what is left."""
    right: bool = False
    shrinks: bool = False
    """To what its first rows need."""
    ticks: bool = False
    typed: bool = False

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return RIGHT if self.right else LEFT


@dataclass(frozen=True)
class Cell:
    text: str
    tone: Tone = "text"
    second_line: str = ""
    bar: float | None = None
    """0 to 1, drawn beside the text."""
    before: float | None = None
    over: str = ""
    """A line above the bar, which names it."""
    hint: str = ""
    """What to say on hover and to a screen reader, where the text alone is not enough."""
    ticked: bool = False

    @property
    def in_words(self) -> str:
        return self.hint or f"{self.text}\n{self.second_line}".strip()


class TableModel(QAbstractTableModel):
    edited = Signal(int, int, object)
    """Row, column and value. Nothing is kept: the table shows whatever its cells then give."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.show((), 0, lambda row, column: Cell(""))

    def show(
        self,
        columns: Sequence[Heading],
        count: int,
        cell: Callable[[int, int], Cell],
        row_name: Callable[[int], object] | None = None,
    ) -> None:
        self.beginResetModel()
        self.columns, self._count, self.cell, self._row_name = columns, count, cell, row_name
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags, column = Flag.ItemIsEnabled | Flag.ItemIsSelectable, index.column()
        if index.isValid() and self.columns[column].ticks:
            return flags | Flag.ItemIsUserCheckable
        return flags | Flag.ItemIsEditable if index.isValid() and self.columns[column].typed else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        at, heading = (index.row(), index.column()), self.columns[index.column()]
        match role:
            case Role.CheckStateRole if heading.ticks:
                return Qt.CheckState.Checked if self.cell(*at).ticked else Qt.CheckState.Unchecked
            case Role.DisplayRole if not heading.ticks:
                return shorten(self.cell(*at).text, _LONGEST_SHOWN)
            case Role.EditRole:
                return self.cell(*at).text
            case Role.AccessibleTextRole:
                return self.cell(*at).in_words
            case Role.ToolTipRole:
                return tooltip(self.cell(*at).in_words)
            case Role.TextAlignmentRole:
                return heading.alignment.value
            case Role.ForegroundRole if (tone := self.cell(*at).tone) != "text":
                return QColor(getattr(theme().palette, tone))
        return None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        cell = self.cell(index.row(), index.column())
        if role == Role.CheckStateRole:
            self.edited.emit(index.row(), index.column(), not cell.ticked)
        elif str(value).strip() != cell.text:
            self.edited.emit(index.row(), index.column(), str(value).strip())
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return str(self._row_name(section)) if role == Role.DisplayRole and self._row_name else None
        match role:
            case Role.DisplayRole:
                return self.columns[section].title
            case Role.ToolTipRole:
                return tooltip(self.columns[section].title)
            case Role.TextAlignmentRole:
                return QStyle.visualAlignment(self._view.layoutDirection(), self.columns[section].alignment).value
        return None
