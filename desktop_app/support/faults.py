"""What happens on an error that nobody expected: a dialog, and a log that holds no patient data."""

import logging
import platform
import traceback
from contextlib import closing, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from core.errors import InputError
from core.workstation.folders import log_folder, make_private

_MOST_LOG_BYTES = 1 << 20


class FaultReporter(QObject):
    """Make `report` the `sys.excepthook`."""

    _reported = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.dialog = QMessageBox(QMessageBox.Icon.Warning, "NextDx", "")
        self.dialog.setTextFormat(Qt.TextFormat.PlainText)
        self.dialog.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._reported.connect(self._show, Qt.ConnectionType.QueuedConnection)  # the error may come from a paint

    def report(self, kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.closeAllWindows()
        else:
            advice = "Your case is kept. If anything on the screen looks wrong, close NextDx and open it again."
            self._reported.emit(_explain(error, advice))

    def report_failed_launch(self, error: Exception) -> None:
        """Closing the dialog ends the application, whatever is left of a half-built window."""
        self.dialog.finished.connect(lambda: QApplication.exit(1))
        self._reported.emit(f"NextDx could not start. {_explain(error, 'Your saved cases are untouched.')}")

    def _show(self, message: str) -> None:
        self.dialog.setText(message)
        self.dialog.show()


def _explain(error: BaseException, advice: str) -> str:
    if isinstance(error, InputError):
        return str(error)
    log = _log(error)
    where = f"\n\nTo report it, send this file, which holds no patient data:\n{log}" if log else ""
    return f"There was an unexpected error ({type(error).__name__}). {advice}{where}"


def _log(error: BaseException) -> Path | None:
    """Only kinds of error and places in the code: a message or a variable could quote an answer or a name."""
    from importlib.metadata import version

    lines = [f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z} NextDx {version('nextdx')} {platform.platform()}"]
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        lines.append(type(cause).__qualname__)
        for frame, number in traceback.walk_tb(cause.__traceback__):
            lines.append(f"  {frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}, line {number}")
        cause = cause.__cause__ or cause.__context__
    with suppress(OSError, InputError):
        path = make_private(log_folder()) / "errors.log"
        with closing(RotatingFileHandler(path, maxBytes=_MOST_LOG_BYTES, backupCount=1, encoding="utf-8")) as log:
            log.emit(logging.makeLogRecord({"msg": "\n".join(lines) + "\n"}))
        return path
    return None
