"""The system's file dialogs, starting in the folder used last."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_app.support.preferences import preferences


def kinds(name: str, *suffixes: str, or_any: bool = False) -> str:
    """A dialog's filter, such as `Models (*.nextdx)`."""
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})" + ";;All files (*)" * or_any


def ask_to_open(parent: QWidget, title: str, wanted: str) -> Path | None:
    dialog = QFileDialog(parent, title, _folder(), wanted)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_to_save(parent: QWidget, title: str, wanted: str, name: str) -> Path | None:
    """A name typed without a suffix gets that of `name`, before the dialog asks about replacing a file."""
    dialog = QFileDialog(parent, title, _folder(), wanted)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return _ask(dialog)


def _folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(preferences().value("folder", documents))


def _ask(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences().setValue("folder", str(path.parent))
    return path
