"""Choosing files: in a dialog, or by dropping one on a window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from core.errors import FileError
from core.files import model_file, project_file
from core.tables.loading import TABLE_SUFFIXES
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.drop_window import DropWindow
from desktop_app.widgets.file_dialogs import ask_to_save, kinds
from desktop_app.widgets.text import Text

TABLES = kinds("Tables", *TABLE_SUFFIXES, or_any=True)
_SAVED_KINDS = {
    ".pdf": kinds("PDF", ".pdf"),
    **dict.fromkeys((".xlsx", ".csv"), kinds("Spreadsheets", ".xlsx", ".csv")),
    model_file.SUFFIX: kinds("NextDx models", model_file.SUFFIX),
    project_file.SUFFIX: kinds("NextDx projects", project_file.SUFFIX),
}


def ask_where_to_save(parent: QWidget, what: str, table: Path, ending: str, name: str = "") -> Path | None:
    """Suggests `name`, or the table's, followed by `ending`. It never agrees to replace the table."""
    stem = name or Path(table.name.removesuffix(".gz")).stem
    suggested = "".join(letter if letter.isalnum() or letter in " -_" else "-" for letter in stem) + ending
    path = ask_to_save(parent, f"Save the {what}", _SAVED_KINDS[Path(suggested).suffix], suggested)
    if path and path.resolve() == table.resolve():
        raise FileError(f"{path.name} is the table itself, so it was left as it is. Choose another name.")
    return path


class DropZone(QFrame):
    """An invitation only: the whole window takes the drop."""

    def __init__(self, title: str, what: str, choose: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "drop-zone")
        self.choose = button("Choose a file…", choose, "primary")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(32, 16, 32, 16)
        self.body.setSpacing(10)
        self.body.addStretch()
        for text in (Text(title, "title"), Text(what, "muted")):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.body.addWidget(text)
        self.body.addSpacing(8)
        self.body.addLayout(row(None, self.choose, None))
        formats = Text("CSV, TSV, Excel, ODS, SPSS, Stata or SAS. The file stays on this computer.", "small")
        formats.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body.addWidget(formats)
        self.body.addStretch()


class AnalystWindow(DropWindow):
    def __init__(self) -> None:
        super().__init__()
        self.content = QWidget()
        self.setCentralWidget(self.content)
        self.content.setFocus()  # so that no control starts with a focus ring
        room = self.screen().availableGeometry()
        self.resize(min(1280, room.width()), min(760, room.height() - 40))
