"""A window's work in hand: its stage, progress and time left, a way to cancel it, and what came of it."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from core.errors import InputError
from core.progress import Progress, Update
from core.support.phrases import plural
from desktop_app.support.jobs import Jobs, Result
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.text import Line, Text

_QUIET_MILLISECONDS = 200
_STEPS = 1000


def time_left(elapsed: float, fraction: float) -> str:
    """Coarse, since it is a guess. Empty until there is enough to guess from."""
    if elapsed < 1 or fraction < 0.02:
        return ""
    seconds = elapsed * (1 - fraction) / fraction
    if seconds < 5:
        return "A few seconds left"
    if seconds < 57:
        return f"About {5 * round(seconds / 5)} seconds left"
    if seconds < 5400:
        return f"About {plural(round(seconds / 60), 'minute')} left"
    return f"About {plural(round(seconds / 3600), 'hour')} left"


class Activity(QWidget):
    """Out of sight while idle, and for work so short that it would only flicker. Place `notice` as well."""

    changed = Signal()
    """Work has started or ended."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self.notice = Notice(closable=True)
        self.stage = Line()
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Progress")
        self.bar.setRange(0, _STEPS)
        self.remaining = Text(role="muted", wrap=False)
        self.remaining.setMinimumWidth(self.fontMetrics().horizontalAdvance("About 55 seconds left "))
        self.cancel = button("Cancel", self.jobs.cancel)
        layout = row(self.stage, self.bar, self.remaining, self.cancel, spacing=12)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._started = 0.0
        self._reveal = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._reveal.timeout.connect(self.show)
        self.hide()

    @property
    def busy(self) -> bool:
        return self.jobs.busy

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        progressed: Callable[[Update], object] | None = None,
        stopped: Callable[[bool], object] | None = None,
    ) -> None:
        """`stopped` is called with True after a failure, which the notice shows, and with False after cancelling."""

        def show_progress(update: Update) -> None:
            self.stage.setText(update.caption or title)
            self.bar.setValue(round(_STEPS * update.fraction))
            self.remaining.setText(time_left(time.monotonic() - self._started, update.fraction))
            if progressed:
                progressed(update)

        def finish(result: Result) -> None:
            try:
                done(result)
            finally:
                self._end()

        def stop(error: Exception | None = None) -> None:
            if error:
                unexpected = "This could not be finished. Nothing was changed."
                self.notice.say(str(error) if isinstance(error, InputError) else unexpected, "error")
            if stopped:
                stopped(error is not None)
            self._end()

        self.jobs.start(work, finish, stop, show_progress, stop)
        self._started = time.monotonic()
        self.notice.clear()
        show_progress(Update(None, 0))
        self._reveal.start()
        self.changed.emit()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Do something quick. A mistake is shown in the notice."""
        try:
            action()
        except InputError as error:
            self.notice.say(str(error), "error")
            return False
        return True

    def _end(self) -> None:
        if not self.busy:
            self._reveal.stop()
            self.hide()
        self.changed.emit()
