"""Input that nobody meant, and that would answer a question unread."""

import time

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

_FASTER_THAN_A_FINGER = 3
"""Milliseconds."""


class StrayInputGuard(QObject):
    """An event filter for the native window, which catches two kinds that a widget cannot tell by itself."""

    def __init__(self, guarded: QWidget) -> None:
        super().__init__(guarded)
        self._guarded = guarded
        self._released = (0, 0)
        self._deaf_until = 0.0

    def uncover(self) -> None:
        """A menu, list or dialog has just closed. The rest of a double click on it would fall on what lay beneath."""
        self._deaf_until = time.monotonic() + QApplication.doubleClickInterval() / 1000

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return self._is_unmarked_repeat(event)
        if event.type() == QEvent.Type.WindowUnblocked:
            self.uncover()
        elif event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            inside = self._guarded.rect().contains(self._guarded.mapFromGlobal(event.globalPosition().toPoint()))
            return inside and time.monotonic() < self._deaf_until
        return False

    def _is_unmarked_repeat(self, event: QKeyEvent) -> bool:
        """X11 repeats a held key as a release and a press at one instant, which Qt can miss on a busy machine."""
        if event.type() == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
        key, released = self._released
        at_once = event.key() == key and released > 0 and 0 <= event.timestamp() - released < _FASTER_THAN_A_FINGER
        return at_once and event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat()
