"""Dialogs that open over the window without stopping its event loop."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QVBoxLayout, QWidget

from desktop_app.widgets.controls import button, row
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.rows import Rows
from desktop_app.widgets.text import Text


class Sheet(QDialog):
    """Add content to `body`, then call `add_buttons`."""

    def __init__(self, parent: QWidget, title: str, lead: str = "", size: tuple[int, int] = (760, 540)) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "sheet")
        self.setWindowTitle(title)
        self.fit(*size)
        self.notice = Notice()
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(24, 20, 24, 18)
        self.body.setSpacing(10)
        self.body.addWidget(Text(title, "title"))
        if lead:
            self.body.addWidget(Text(lead, "muted"))

    def fit(self, width: int, height: int) -> None:
        """As large as that, if the screen has the room."""
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - QSize(16, 40)))

    def add_list(self, rows: Rows[Any], prompt: str, narrow: Callable[[str], None]) -> QLineEdit:
        """With a search box above it. `narrow` fills the list for what is typed there."""

        def search(typed: str) -> None:
            narrow(typed)
            rows.selectRow(0)

        box = _ListFilter(prompt, rows)
        box.textChanged.connect(search)
        self.body.addWidget(box)
        self.body.addWidget(rows, 1)
        box.setFocus()
        search("")
        return box

    def add_buttons(self, *others: QWidget, main: QWidget | None = None, close: str = "Close") -> None:
        buttons = [*others, None, button(close, self.reject), *([main] if main else [])]
        self.body.addWidget(self.notice)
        self.body.addLayout(row(*buttons))


class _ListFilter(QLineEdit):
    """A search box whose arrow keys and Enter work the list below it."""

    def __init__(self, prompt: str, rows: Rows[Any]) -> None:
        super().__init__()
        self._rows = rows
        self.setPlaceholderText(prompt)
        self.setAccessibleName(prompt.rstrip("…"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        if event.key() in (key.Key_Up, key.Key_Down, key.Key_PageUp, key.Key_PageDown, key.Key_Return, key.Key_Enter):
            QApplication.sendEvent(self._rows, event)
            event.accept()
        else:
            super().keyPressEvent(event)
