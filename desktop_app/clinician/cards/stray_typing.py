"""Tells answers from typing. Nobody reads a question in a third of a second, so faster keys are a word or a number."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent

from desktop_app.clinician.cards.keys import ENTER_KEY, NO_KEY, SEARCH_KEY, YES_KEY, key_of

_TO_READ, _TO_FIND_A_KEY = 0.35, 1.5
"""Seconds."""
_LONGEST_NUMBER = 5
_LONGEST_START = 2
"""Of a word, in letters that are also keys, as in `nystagmus`."""


@dataclass(frozen=True)
class _Stroke:
    key: str
    text: str
    time: float
    steps: int | None
    """How many answers it recorded. None if it left the same question in front."""


class StrayTyping(QObject):
    """As an event filter, it keeps the rest of such typing out of the next question's field."""

    caught = Signal(int, str)
    """How many answers to take back, and all that was typed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.clock: Callable[[], float] = time.monotonic
        self._strokes: list[_Stroke] = []

    def note(self, key: str, text: str, steps: int | None = None) -> None:
        """After a key has had its effect, which is when the reading of the next question can start."""
        self._strokes = [*self._run(_TO_FIND_A_KEY), _Stroke(key, text, self.clock(), steps)]

    def forget(self) -> None:
        self._strokes = []

    def takes(self, event: QKeyEvent) -> bool:
        """Whether the key follows an answer too soon to be about the next question."""
        key, burst = key_of(event), self._run(_TO_READ)
        if key in ("", SEARCH_KEY) or event.isAutoRepeat() or not burst or burst[-1].steps is None:
            return False
        if self.is_yes_and_no(key):
            return False
        if key != ENTER_KEY:
            self.reject(event.text())
        return True

    def is_yes_and_no(self, key: str) -> bool:
        """No word or number is made of these two letters alone, however fast they come."""
        return {key, *(stroke.key for stroke in self._run(_TO_READ))} <= {YES_KEY, NO_KEY}

    def in_a_burst(self) -> int:
        """How many keys have just come in quick succession."""
        return len(self._run(_TO_READ))

    def reject(self, text: str) -> None:
        """This text ends a burst, none of which was an answer. A word may have been typed slowly."""
        slow = self._run(_TO_FIND_A_KEY)[-_LONGEST_START:]
        letters = list(takewhile(lambda stroke: stroke.key.isalpha() and text.isalpha(), reversed(slow)))
        self._catch(max(self._run(_TO_READ), letters[::-1], key=len), text)

    def reject_number(self) -> None:
        """Enter, where nothing waits for it, ends a number that was typed slowly."""
        run = self._run(_TO_FIND_A_KEY)
        if 1 < len(run) <= _LONGEST_NUMBER and all(stroke.key.isdigit() for stroke in run):
            self._catch(run, "")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self.takes(event)

    def _catch(self, strokes: list[_Stroke], text: str) -> None:
        last_enter = max((at for at, stroke in enumerate(strokes) if stroke.key == ENTER_KEY), default=-1)
        strokes = strokes[last_enter + 1 :]  # what Enter confirmed was meant
        self.forget()
        self.caught.emit(
            sum(stroke.steps or 0 for stroke in strokes), "".join(stroke.text for stroke in strokes) + text
        )

    def _run(self, gap: float) -> list[_Stroke]:
        """The strokes up to now that have no longer gap between them."""
        start, later = len(self._strokes), self.clock()
        while start and later - self._strokes[start - 1].time < gap:
            start, later = start - 1, self._strokes[start - 1].time
        return self._strokes[start:]
