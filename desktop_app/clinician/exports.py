"""The open case on its way out: as a PDF, on paper, as text, as FHIR, or as a case file."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from core.consultation.handover import Handover, handover
from core.consultation.plain_text import as_text
from core.errors import InputError
from core.files import case_file
from core.files.fhir import save_bundle
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.file_dialogs import ask_to_save, kinds

UNRECORDED = "What you entered on the form is not recorded yet."


class Exports(QObject):
    finished = Signal(str)
    failed = Signal(str)
    incomplete = Signal(str)

    def __init__(self, window: QWidget, consultation: Consultation) -> None:
        super().__init__(window)
        self._window, self._consultation = window, consultation

    def pdf(self) -> None:
        from desktop_app.reports.consultation import save_pdf

        self._write("Save the report", "PDF", ".pdf", partial(save_pdf, self._consultation.case))

    def saved_pdf(self, report: Handover, started: datetime) -> None:
        from desktop_app.reports.consultation import save_page

        self._write("Save the report", "PDF", ".pdf", partial(save_page, report), started)

    def fhir(self) -> None:
        self._write("Export a FHIR bundle", "FHIR R4 bundle", ".json", partial(save_bundle, self._consultation.case))

    def case_copy(self) -> None:
        write = partial(case_file.save_case, self._consultation.case)
        self._write("Save a copy of the case", "NextDx case", case_file.SUFFIX, write)

    def text(self, report: Handover | None = None) -> None:
        QApplication.clipboard().setText(as_text(report or handover(self._consultation.case)))
        self._succeed("The summary is on the clipboard.")

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from desktop_app.reports.consultation import print_case

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        dialog = QPrintDialog(printer, self._window)
        if dialog.exec():
            self._attempt(lambda: print_case(self._consultation.case, printer), "The report has gone to the printer.")
        dialog.deleteLater()

    def _write(
        self, title: str, kind: str, suffix: str, write: Callable[[Path], None], started: datetime | None = None
    ) -> None:
        started = started or self._consultation.case.started
        # Not the reference, which may be a name: systems keep lists of recent files.
        name = f"Case {started.astimezone():%Y-%m-%d %H%M%S}{suffix}"
        if path := ask_to_save(self._window, title, kinds(kind, suffix), name):
            self._attempt(lambda: write(path), f"Saved {path.name}")

    def _attempt(self, export: Callable[[], None], success: str) -> None:
        try:
            export()
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self._succeed(success)

    def _succeed(self, news: str) -> None:
        self.finished.emit(news)
        if self._consultation.draft:
            self.incomplete.emit(f"{UNRECORDED} The report lacks it: confirm the form, and make the report again.")
