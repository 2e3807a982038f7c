"""Naming a case, and finishing it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from core.consultation.case import CaseOutcome
from core.consultation.finishing import NO_DIAGNOSIS, diagnoses_meant, outcome_of
from core.facts import Diagnosis
from core.support.phrases import shorten
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button, choose
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import Text

FINISH_KEYS = "Ctrl+Shift+F"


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
        self._before = self._typed()
        for label, field in (("Reference (optional)", self.reference), ("Note (optional)", self.note)):
            field.setAccessibleName(label)
            self.body.addWidget(Text(label))
            self.body.addWidget(field)
        self.reference.returnPressed.connect(self.keep)
        self.save = button("Save", self.keep, "primary")
        self.add_buttons(button("Save a copy as a file…", self._save_copy), main=self.save, close="Cancel")
        self.reference.setFocus()

    def reject(self) -> None:
        """Esc, Cancel and closing the sheet all come here."""
        if self._typed() == self._before:
            super().reject()
            return
        chosen = choose(self, "Keep what you typed for this case?", "Keep it", "Discard it")
        if chosen == 0:
            self.keep()
        elif chosen == 1:
            super().reject()

    def _typed(self) -> dict[str, str]:
        return {"reference": self.reference.text().strip(), "note": self.note.toPlainText().strip()}

    def keep(self) -> None:
        self._consultation.amend(**self._typed())
        self.accept()

    def _save_copy(self) -> None:
        self.keep()
        self.copy_wanted.emit()


class FinishSheet(Sheet):
    decided = Signal(object)
    """The outcome, or None to take the case up again."""

    def __init__(
        self, parent: QWidget, name: str, known: Sequence[Diagnosis], outcome: CaseOutcome | None, language: str = ""
    ) -> None:
        lead = "Your own diagnosis heads the reports. You can add or change it later, under Cases."
        super().__init__(parent, f"Finish: {shorten(name, 40)}", lead, size=(620, 500))
        self.setWindowTitle("Finish the case")  # systems keep and show the titles of windows
        self._known, self._language = known, language
        recorded = outcome.diagnosis if outcome else ""
        self._own = [Diagnosis(recorded)] if recorded and all(each.name != recorded for each in known) else []
        self.confirmed = QCheckBox("&Confirmed, by a test or by follow-up")
        self.rows = Rows[Diagnosis]("Your diagnosis", [Heading(""), Heading("", 11, right=True)], self._cells)
        self.rows.chosen.connect(self._finish)
        self.filter = self.add_list(self.rows, "Your diagnosis: one of the model's, or any other…", self._narrow)
        self.filter.textChanged.connect(self._leave_the_choice_open)
        self.rows.selectionModel().selectionChanged.connect(self.notice.clear)
        self.body.addWidget(self.confirmed)
        self.reopen = button("Mark as not finished", lambda: self._decide(None))
        self.finish = button("Finish", self.rows.choose, "primary")
        self.add_buttons(*([self.reopen] if outcome else []), main=self.finish, close="Cancel")
        QWidget.setTabOrder(self.filter, self.confirmed)
        QWidget.setTabOrder(self.confirmed, self.finish)
        if outcome:
            self.filter.setText(outcome.diagnosis)
            self.filter.selectAll()
            self.confirmed.setChecked(outcome.confirmed)
            self.filter.textEdited.connect(  # it was the earlier diagnosis that was confirmed
                lambda: self.confirmed.setChecked(False), Qt.ConnectionType.SingleShotConnection
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter finishes from the tick box too."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, typed: str) -> None:
        self._meant = diagnoses_meant(typed, [*self._own, *self._known])
        self.rows.fill(self._meant.diagnoses)

    def _leave_the_choice_open(self) -> None:
        """Enter would otherwise record the model's likeliest, as if it were the clinician's."""
        if not self._meant.is_clear:
            self.rows.selectionModel().clear()
            self.notice.say("Choose one with the arrow keys, or type more.")

    def _cells(self, diagnosis: Diagnosis) -> Sequence[Cell]:
        if not diagnosis.name:
            return Cell(NO_DIAGNOSIS, "muted"), Cell("")
        if diagnosis not in self._known:
            return Cell(f"“{diagnosis.name}”"), Cell("Another diagnosis", "accent")
        return Cell(dict(diagnosis.translations).get(self._language, diagnosis.name)), Cell(diagnosis.code, "muted")

    def _finish(self, diagnosis: Diagnosis) -> None:
        self._decide(outcome_of(diagnosis, self.confirmed.isChecked()))

    def _decide(self, outcome: CaseOutcome | None) -> None:
        self.accept()
        self.decided.emit(outcome)
