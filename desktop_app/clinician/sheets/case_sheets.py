"""Naming the open case, and finding the saved ones."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from core.errors import InputError
from core.support.phrases import moment, plural
from core.workstation.case_store import StoredCase
from desktop_app.clinician.consultation import Consultation
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, confirm
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import Text, tooltip


class SaveSheet(Sheet):
    copy_wanted = Signal()

    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        lead = "The case is saved on this computer after every answer. A reference helps you to find it again."
        super().__init__(parent, "Save case", lead, size=(540, 400))
        self._consultation = consultation
        self.reference = QLineEdit(consultation.case.reference)
        self.note = QPlainTextEdit()
        self.note.setPlainText(consultation.case.note)
        self.note.setTabChangesFocus(True)
        for label, field in (("Reference (optional)", self.reference), ("Note (optional)", self.note)):
            field.setAccessibleName(label)
            self.body.addWidget(Text(label))
            self.body.addWidget(field)
        self.reference.returnPressed.connect(self._save)
        self.save = button("Save", self._save, "primary")
        self.add_buttons(button("Save a copy as a file…", self._save_copy), main=self.save, close="Cancel")
        self.reference.setFocus()

    def _save(self) -> None:
        self._consultation.describe(self.reference.text().strip(), self.note.toPlainText().strip())
        self.accept()

    def _save_copy(self) -> None:
        self._save()
        self.copy_wanted.emit()


class CasesSheet(Sheet):
    open_wanted = Signal(object, bool)
    """The case's file, and whether to open it with its own model."""
    open_case_deleted = Signal()

    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent, "Saved cases", size=(900, 560))
        self._consultation, self._store = consultation, consultation.store
        self.jobs = Jobs(self)
        self.finished.connect(self.jobs.close)
        columns = [Heading("Case"), Heading("Leading diagnosis"), Heading("Saved", 9, right=True)]
        self.rows = Rows[StoredCase]("Saved cases", columns, _cells, lines=2)
        self.rows.chosen.connect(lambda: self._open(own_model=True))
        self.rows.fill([], "Reading the cases…")
        self.filter = self.add_list(self.rows, "Search by reference, note, diagnosis, model or date…", self._narrow)
        self.delete = button("Delete…", self._delete, "danger")
        self.carry = button("Open with the current model", lambda: self._open(own_model=False))
        self.carry.setToolTip(tooltip("Opens a copy, and says what differs"))
        self.add_buttons(self.delete, self.carry, main=button("Open", self.rows.choose, "primary"))

    def _narrow(self, typed: str) -> None:
        def show(cases: list[StoredCase]) -> None:
            self.rows.fill(cases, "No case matches." if typed else "No cases yet. Each is saved here as you answer.")
            self.rows.selectRow(0)

        self.jobs.start(lambda _: self._store.find(typed), show, lambda error: self.notice.say(str(error), "error"))

    def _open(self, own_model: bool) -> None:
        # While a search runs, the marked row is still that of the search before, and may be another patient's.
        if not self.jobs.busy and (case := self.rows.current):
            if case.problem:
                self.notice.say(case.problem, "error")
            else:
                self.accept()
                self.open_wanted.emit(case.path, own_model)

    def _delete(self) -> None:
        case = self.rows.current
        if case and confirm(self, f"Delete “{case.title}”? This cannot be undone.", "Delete"):
            try:
                was_open = self._consultation.is_open and case.path == self._store.latest(self._consultation.case.id)
                self._store.delete(case.path)
            except InputError as error:
                self.notice.say(str(error), "error")
            else:
                if was_open:
                    self.open_case_deleted.emit()
                self._narrow(self.filter.text())


def _cells(case: StoredCase) -> Sequence[Cell]:
    if case.problem:
        return Cell(case.title, "danger", hint=case.problem), Cell(""), Cell(moment(case.saved), "muted")
    return (
        Cell(case.title, second_line=case.model.name),
        Cell(case.result or "None yet", second_line=plural(case.answers, "answer")),
        Cell(moment(case.saved), "muted"),
    )
