"""The day's cases at a glance, and their way out as a table."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QProgressBar, QTabBar, QWidget

from core.consultation.case import CaseState
from core.consultation.finishing import NO_DIAGNOSIS, STATE_WORDS, certainty
from core.consultation.overview import model_title
from core.errors import InputError
from core.model import Model
from core.progress import Progress
from core.support.phrases import listing, moment, plural, shorten
from core.workstation.case_store import CaseStore, StoredCase
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.opening import EXAMPLE_MODELS
from desktop_app.clinician.sheets.case_sheets import FINISH_KEYS
from desktop_app.clinician.sheets.reading_sheet import SavedCases
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, confirm, row
from desktop_app.widgets.file_dialogs import ask_to_save, kinds
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.table_model import Tone
from desktop_app.widgets.text import caption, tooltip

_TABS = [(None, "All"), *STATE_WORDS.items()]
_TONES: dict[CaseState, Tone] = {CaseState.OPEN: "text", CaseState.WAITING: "accent", CaseState.FINISHED: "muted"}


class Worklist(Sheet):
    open_wanted = Signal(object, bool)
    """The case's file, and whether to open it with its own model."""
    open_case_deleted = Signal()

    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent, "Saved cases", size=(980, 580))
        self._consultation, self._store = consultation, consultation.store
        self._found: list[StoredCase] = []
        self.jobs = Jobs(self)
        self.finished.connect(self.jobs.close)
        self.saved_cases = SavedCases(self, consultation, self.notice)
        self.saved_cases.changed.connect(self._refresh)
        self.saved_cases.open_wanted.connect(lambda path: self._leave_for(path, own_model=False))
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Cases to show")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for _, title in _TABS:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda: self._show(self._found))
        self.export = button("Export as a table…", self._export, "link")
        self.body.addLayout(row(self.tabs, None, self.export))
        columns = [Heading("Case"), Heading("State", 11), Heading("Diagnosis"), Heading("Started", 10, right=True)]
        self.rows = Rows[StoredCase]("Saved cases", columns, _cells, lines=2)
        self.rows.chosen.connect(lambda: self._open(own_model=True))
        self.rows.fill([], "Reading the cases…")
        self.filter = self.add_list(self.rows, "Search by reference, note, diagnosis, model or date…", self._narrow)
        self.delete = button("Delete…", self._delete, "danger")
        self.read = button("Read", self._read)
        self.read.setToolTip(tooltip("Shows the case as it was saved. This needs no model."))
        self.finish = button("Finish…", self._finish)
        self.finish.setToolTip(tooltip("Record or change your own diagnosis"))
        QShortcut(QKeySequence(FINISH_KEYS), self, self._finish)
        self.carry = button("Open with the current model", lambda: self._open(own_model=False))
        self.carry.setToolTip(tooltip("Opens a copy, and says what differs"))
        opens = button("Open", self.rows.choose, "primary")
        self.add_buttons(self.delete, self.carry, self.read, self.finish, main=opens)

    def _refresh(self) -> None:
        self._narrow(self.filter.text())

    def _narrow(self, typed: str) -> None:
        self.jobs.start(lambda _: self._store.find(typed), self._show, lambda e: self.notice.say(str(e), "error"))

    def _show(self, found: list[StoredCase]) -> None:
        self._found = found
        for place, (state, title) in enumerate(_TABS):
            cases = [case for case in found if state is None or _state(case) is state]
            self.tabs.setTabText(place, f"{title} ({len(cases):,})" if cases else title)
            if place == self.tabs.currentIndex():
                none_yet = not (found or self.filter.text())
                self.rows.fill(
                    cases, "No cases yet. Each is saved here as you answer." if none_yet else "No such case."
                )
        self.rows.selectRow(0)
        for each in (self.delete, self.carry, self.read, self.finish):
            each.setEnabled(bool(self.rows.items))

    def _marked(self) -> StoredCase | None:
        # While a search runs, the marked row is still that of the search before, and may be another patient's.
        return None if self.jobs.busy else self.rows.current

    def _readable(self) -> Path | None:
        case = self._marked()
        self.notice.say(case.problem if case else "", "error")
        return case.path if case and not case.problem else None

    def _open(self, own_model: bool) -> None:
        if path := self._readable():
            self._leave_for(path, own_model)

    def _leave_for(self, path: Path, own_model: bool) -> None:
        self.accept()
        self.open_wanted.emit(path, own_model)

    def _read(self) -> None:
        if path := self._readable():
            self.saved_cases.read(path)

    def _finish(self) -> None:
        if path := self._readable():
            self.saved_cases.finish(path)

    def _export(self) -> None:
        ExportSheet(self, self._consultation.model if self._consultation.is_open else None).open()

    def _delete(self) -> None:
        case = self._marked()
        if case and confirm(self, f"Delete “{case.title}”? This cannot be undone.", "Delete"):
            self.notice.clear()
            try:
                was_open = self.saved_cases.is_open(case.path)
                self._store.delete(case.path)
            except InputError as error:
                self.notice.say(str(error), "error")
            else:
                if was_open:
                    self.open_case_deleted.emit()
            self._refresh()


class ExportSheet(Sheet):
    def __init__(self, parent: QWidget, model: Model | None) -> None:
        lead = (
            "A row for each case, with its answers and your own diagnosis. "
            "With it, an analyst can check the model and train a better one. It is patient data."
        )
        super().__init__(parent, "Export cases as a table", lead, size=(560, 280))
        self._model = model
        self.jobs = Jobs(self)
        self.finished.connect(self.jobs.close)
        self.one_model = QCheckBox(caption(f"Only the cases of {shorten(model_title(model), 50)}") if model else "")
        self.one_model.setChecked(True)
        self.references = QCheckBox("Add the references and notes, which may name patients")
        self.activity = QProgressBar(maximum=100)
        self.activity.setAccessibleName("Exporting")
        for each in (self.one_model, self.references, self.activity):
            self.body.addWidget(each)
        self.activity.hide()
        self.one_model.setVisible(model is not None)
        self.body.addStretch()
        self.export = button("Export…", self._export, "primary")
        self.add_buttons(main=self.export)
        self.export.setFocus()

    def _export(self) -> None:
        path = ask_to_save(self, "Export cases", kinds("Tables", ".csv", ".xlsx"), "Cases.csv")
        if path is None:
            return
        model, references = self._model if self.one_model.isChecked() else None, self.references.isChecked()

        def write(progress: Progress) -> str:
            from core.workflows.export_cases import export_cases  # it loads the table code, which a launch does without

            return export_cases(path, CaseStore(), model, references, EXAMPLE_MODELS, progress).text

        self.notice.clear()
        self.activity.show()
        self.jobs.start(
            write,
            lambda text: self._end(f"Saved {path.name}: {text}", failed=False),
            lambda error: self._end(str(error), failed=True),
            lambda update: self.activity.setValue(round(100 * update.fraction)),
        )

    def _end(self, text: str, failed: bool) -> None:
        self.activity.hide()
        self.notice.say(text, "error" if failed else "good")


def _state(case: StoredCase) -> CaseState | None:
    return case.heading.state if case.heading and not case.superseded else None


def _cells(case: StoredCase) -> Sequence[Cell]:
    heading = case.heading
    if heading is None:
        return Cell(case.title, "danger", hint=case.problem), Cell(""), Cell(""), Cell(moment(case.saved), "muted")
    outcome = heading.outcome
    detail = listing(heading.awaited, 3) if heading.state is CaseState.WAITING else plural(heading.answered, "answer")
    state = Cell(STATE_WORDS[heading.state], _TONES[heading.state], second_line=detail)
    if outcome and outcome.diagnosis:
        diagnosis = Cell(outcome.diagnosis, second_line=certainty(outcome).capitalize())
    else:
        diagnosis = Cell(NO_DIAGNOSIS, "muted", second_line=heading.result and f"Model: {heading.result}")
    return (
        Cell(case.title, second_line=shorten(heading.note, 120)),
        Cell("Earlier copy", "muted", second_line=detail) if case.superseded else state,
        diagnosis,
        Cell(moment(heading.started), "muted", second_line=heading.model.name),
    )
