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
    return next(iter(_ask(dialog)), None)


def ask_to_open_several(parent: QWidget, title: str, wanted: str) -> list[Path]:
    dialog = QFileDialog(parent, title, _folder(), wanted)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _ask(dialog)


def ask_to_save(parent: QWidget, title: str, wanted: str, name: str) -> Path | None:
    """A name typed without a suffix gets that of `name`, before the dialog asks about replacing a file."""
    dialog = QFileDialog(parent, title, _folder(), wanted)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_ask(dialog)), None)


def _folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(preferences().value("folder", documents))


def _ask(dialog: QFileDialog) -> list[Path]:
    paths = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths
