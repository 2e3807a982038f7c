"""What the window offers below the cards. Each waits for a click, and none takes the keyboard."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.consultation.finishing import NO_DIAGNOSIS, certainty
from core.consultation.handover import shown_outcome
from core.consultation.overview import prevalence_note
from core.support.phrases import isolated, moment, plural, shorten
from core.workstation.choices import Inheritance
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.opening import OpenedCase, remember_choices
from desktop_app.widgets.controls import button, column
from desktop_app.widgets.notice import Notice


class _Offer(Notice):
    def __init__(self, action: str, act: Callable[[], object], closable: bool = True) -> None:
        super().__init__(closable)
        self.setProperty("banner", True)
        self.action = button(action, act, "link")
        self.row.insertWidget(1, self.action)


class Offers(QWidget):
    open_wanted = Signal(object)
    prevalence_wanted = Signal()
    new_case_wanted = Signal()

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.last_case_path: Path | None = None
        self.last_case = _Offer("Resume it", self.resume)
        self.prevalence = _Offer("Local prevalence…", self._revisit_prevalence)
        self.next_patient = _Offer("New case", self.new_case_wanted.emit, closable=False)
        layout = column(self, spacing=0)
        for each in (self.last_case, self.prevalence, self.next_patient):
            layout.addWidget(each)
        consultation.saved.connect(self._follow_case)

    def begin(self, opened: OpenedCase) -> None:
        self.last_case_path, heading = opened.last_case or (None, None)
        self.last_case.clear()
        if heading:  # without the reference or the diagnosis, which the next patient could read
            answers = plural(heading.answered, "answer")
            self.last_case.say(f"This is a new case. The last one, of {moment(heading.started)}, has {answers}.")
        news = {
            Inheritance.NONE: "",
            Inheritance.KEPT: f"This build of the model keeps your figures. {prevalence_note(opened.case.interview)}",
            Inheritance.LOST: "The local prevalence that you typed for another build is not in use with this model.",
        }
        self.prevalence.say(news[opened.inheritance], "warning")
        if opened.inheritance is Inheritance.KEPT:
            remember_choices(opened.case.interview)

    def resume(self) -> None:
        if self.last_case_path:
            self.open_wanted.emit(self.last_case_path)

    def _revisit_prevalence(self) -> None:
        self.prevalence.clear()
        self.prevalence_wanted.emit()

    def _follow_case(self) -> None:
        """A finished case says so, or the next patient's answers would go into it."""
        case = self._consultation.case
        if not case.is_empty:
            self.last_case.clear()
        outcome = shown_outcome(case)
        result = f"{isolated(shorten(outcome.diagnosis, 60))}, {certainty(outcome)}" if outcome else NO_DIAGNOSIS
        self.next_patient.say(f"This case is finished: {result}." if case.outcome else "", "good")
