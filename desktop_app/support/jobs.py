"""The only owner of threads. Work runs off the GUI thread, and every callback runs on it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.errors import InputError
from core.progress import Cancelled, Progress, Update

Result = TypeVar("Result")

_SECONDS_BETWEEN_UPDATES = 0.03


@dataclass(eq=False)
class _Job:
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    progressed: Callable[[Update], object] | None
    cancelled: Callable[[], object] | None
    stop: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True, eq=False)
class _Outcome:
    result: object
    error: Exception | None


class Jobs(QObject):
    """One job at a time: starting another cancels the one before, whose result is dropped.

    Every job ends exactly once, as done, failed or cancelled. Call `close` when the window closes.
    """

    _progressed = Signal(object, object)
    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._current: _Job | None = None
        self._threads: dict[_Job, threading.Thread] = {}
        self._progressed.connect(self._show_progress, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
        progressed: Callable[[Update], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        """`failed` gets any error. One that is not a user's mistake then goes on to the application's error dialog."""
        self.cancel()
        job = self._current = _Job(done, failed, progressed, cancelled)
        self._threads[job] = threading.Thread(target=self._run, args=(job, work), name="NextDx job")
        self._threads[job].start()

    def cancel(self) -> None:
        """Ends the job now. Its thread stops at its next report of progress."""
        job, self._current = self._current, None
        if job:
            job.stop.set()
            if job.cancelled:
                job.cancelled()

    def close(self) -> None:
        """Cancel, and wait until no thread is left."""
        self.cancel()
        while self._threads:
            self._threads.popitem()[1].join()

    def _run(self, job: _Job, work: Callable[[Progress], object]) -> None:
        last_time, last_stage = 0.0, ""

        def listen(update: Update) -> None:
            nonlocal last_time, last_stage
            if job.stop.is_set():
                raise Cancelled
            due = time.monotonic() - last_time > _SECONDS_BETWEEN_UPDATES
            if due or update.caption != last_stage or update.loss is not None:
                last_time, last_stage = time.monotonic(), update.caption
                self._progressed.emit(job, update)

        try:
            outcome = _Outcome(work(Progress(listen)), None)
        except Exception as error:
            outcome = _Outcome(None, error)
        self._ended.emit(job, outcome)

    def _show_progress(self, job: _Job, update: Update) -> None:
        if job is self._current and job.progressed:
            job.progressed(update)

    def _end(self, job: _Job, outcome: _Outcome) -> None:
        if thread := self._threads.pop(job, None):
            thread.join()
        if job is not self._current:
            return
        if isinstance(outcome.error, Cancelled):
            self.cancel()
            return
        self._current = None
        if outcome.error is None:
            job.done(outcome.result)
            return
        if job.failed:
            job.failed(outcome.error)
        if not (job.failed and isinstance(outcome.error, InputError)):
            raise outcome.error
