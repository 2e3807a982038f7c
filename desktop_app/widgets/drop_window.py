"""A window that opens a file dropped anywhere on it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMainWindow


class DropWindow(QMainWindow):
    takes_several = False
    """Otherwise several files at once are refused, since opening one of them would be a guess."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)

    def open(self, path: Path) -> None:
        raise NotImplementedError

    def open_all(self, paths: list[Path]) -> None:
        self.open(paths[0])

    def dragEnterEvent(self, event: QDropEvent) -> None:
        self._take_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := self._take_files(event):
            self.open_all(paths)

    def _take_files(self, event: QDropEvent) -> list[Path]:
        urls = event.mimeData().urls()
        is_wanted = all(url.isLocalFile() for url in urls) and (len(urls) == 1 or self.takes_several)
        paths = [Path(url.toLocalFile()) for url in urls] if is_wanted else []
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
        event.setAccepted(bool(paths))
        return paths
