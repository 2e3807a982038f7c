"""Reading and finishing a saved case without opening it, which needs no model."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QWidget

from core.consultation.case import CaseOutcome
from core.consultation.finishing import certainty, name_of_case
from core.consultation.handover import Handover
from core.errors import InputError
from core.facts import Diagnosis
from core.files.case_file import CaseRecord, read_case
from core.files.saved_handover import saved_handover
from core.support.phrases import moment
from core.workstation.library import diagnoses_for
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.exports import Exports
from desktop_app.clinician.opening import EXAMPLE_MODELS
from desktop_app.clinician.sheets.case_sheets import FinishSheet
from desktop_app.clinician.sheets.model_sheets import Sections, sections_page
from desktop_app.support.jobs import Jobs
from desktop_app.support.preferences import preferences
from desktop_app.widgets.controls import button
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.sheet import Sheet

Result = TypeVar("Result")


class SavedCases(QObject):
    """Opens the sheets over `window`, and says in `notice` what goes wrong."""

    changed = Signal()
    open_wanted = Signal(object)
    """The case's file, to be opened with the current model."""

    def __init__(self, window: QWidget, consultation: Consultation, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._consultation, self._notice = window, consultation, notice
        self._store = consultation.store
        self.jobs = Jobs(self)
        if isinstance(window, QDialog):
            window.finished.connect(self.jobs.close)

    def is_open(self, path: Path) -> bool:
        return self._consultation.is_open and path == self._store.latest(self._consultation.case.id)

    def read(self, path: Path, lead: str = "") -> None:
        def show(record: CaseRecord) -> None:
            sheet = ReadingSheet(self._window, self._consultation, record, lead)
            sheet.finish.clicked.connect(lambda: self.finish(path))
            sheet.carry.clicked.connect(lambda: self.open_wanted.emit(path))
            sheet.open()

        self._start(lambda: read_case(self._store.current(path)), show)

    def finish(self, path: Path) -> None:
        def look_up() -> tuple[CaseRecord, list[Diagnosis]]:
            record = read_case(self._store.current(path))
            return record, diagnoses_for(record, EXAMPLE_MODELS)

        def ask(found: tuple[CaseRecord, list[Diagnosis]]) -> None:
            record, known = found
            name = name_of_case(record.reference, record.started)
            sheet = FinishSheet(self._window, name, known, record.outcome, str(preferences().value("language")))
            sheet.decided.connect(lambda outcome: self._record(path, outcome))
            sheet.open()

        self._start(look_up, ask)

    def _record(self, path: Path, outcome: CaseOutcome | None) -> None:
        try:
            if self.is_open(path):
                self._consultation.amend(outcome=outcome)
            else:
                self._store.record_outcome(path, outcome)
        except InputError as error:
            self._notice.say(str(error), "error")
        self.changed.emit()

    def _start(self, work: Callable[[], Result], done: Callable[[Result], None]) -> None:
        self.jobs.start(lambda _: work(), done, lambda error: self._notice.say(str(error), "error"))


class ReadingSheet(Sheet):
    def __init__(self, parent: QWidget, consultation: Consultation, record: CaseRecord, lead: str) -> None:
        super().__init__(parent, name_of_case(record.reference, record.started), lead, size=(820, 620))
        self.setWindowTitle("Saved case")
        report = saved_handover(record)
        self.urgent = Notice()
        self.body.addWidget(self.urgent)
        self.urgent.say(report.urgent, "error")
        self.page = sections_page("The case as it was saved", _sections(record, report), label_share=45)
        self.body.addWidget(self.page, 1)
        exports = Exports(self, consultation)
        exports.finished.connect(lambda news: self.notice.say(news, "good"))
        exports.failed.connect(lambda problem: self.notice.say(problem, "error"))
        self.copy = button("Copy as text", lambda: exports.text(report))
        self.pdf = button("Save as PDF…", lambda: exports.saved_pdf(report, record.started))
        self.finish = button("Finish…", self.accept)
        self.carry = button("Open with the current model", self.accept)
        self.add_buttons(self.copy, self.pdf, self.carry, self.finish)
        self.page.setFocus()


def _sections(record: CaseRecord, report: Handover) -> Sections:
    outcome = report.outcome
    summary = {
        "Clinician's diagnosis": f"{outcome.diagnosis}, {certainty(outcome)}" if outcome else "",
        "Advice": report.headline,
        "Warning": report.warning,
        "Note": report.note,
        "Started": moment(record.started),
        "Model": record.model.name,
        "Prevalence": report.prevalence,
        "Limits of the model": report.limits,
    }
    return [
        ("", [(label, text) for label, text in summary.items() if text]),
        ("Likely diagnoses", [(bar.name, ", ".join([bar.figure, *bar.tags])) for bar in report.bars]),
        ("Answers", [(line.wording, line.answer) for line in report.answers]),
    ]
