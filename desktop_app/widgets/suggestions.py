"""A list that drops from a text field, which keeps the keys."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView, QStyledItemDelegate


class Suggestions(QCompleter):
    """The field's owner fills it as the text changes, and reads `marked` at Enter."""

    clicked = Signal(int)

    def __init__(self, field: QLineEdit, name: str) -> None:
        super().__init__(field)
        self._field, self._lines, self._list = field, QStandardItemModel(self), QListView()
        self._notes = 0
        self.setModel(self._lines)
        self.setWidget(field)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setMaxVisibleItems(10)
        self.setPopup(self._list)
        self._list.setProperty("role", "popup")
        self._list.setAccessibleName(name)
        self._list.setItemDelegate(QStyledItemDelegate(self))  # the completer's own ignores the style sheet
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.activated[QModelIndex].connect(lambda index: self.clicked.emit(index.row() - self._notes))  # type: ignore[index]

    @property
    def is_open(self) -> bool:
        return self._list.isVisible()

    @property
    def lines(self) -> list[str]:
        return [self._lines.item(row).text() for row in range(self._lines.rowCount())]

    @property
    def marked(self) -> int | None:
        """Its place among the choices."""
        place = self._list.currentIndex().row() - self._notes
        return place if self.is_open and place >= 0 else None

    def offer(self, choices: Sequence[str], notes: Sequence[str] = (), mark_first: bool = True) -> None:
        """Notes stand above the choices, and cannot be chosen."""
        self._notes = len(notes)
        self._lines.clear()
        for row, line in enumerate([*notes, *choices]):
            item = QStandardItem(" ".join(line.split()))
            item.setEnabled(row >= len(notes))
            self._lines.appendRow(item)
        self._list.setFont(self._field.font())
        self._list.setLayoutDirection(self._field.layoutDirection())
        self.complete()
        self._list.setCurrentIndex(self._list.model().index(len(notes), 0) if mark_first else QModelIndex())

    def close(self) -> None:
        self._list.hide()
