"""Checking a finished model on a new table or an export of cases, alone or against another model."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.files.model_file import SUFFIX, load
from core.model import Model
from core.progress import Progress
from core.tables.table import ReadOptions, Table
from core.validation.dossier import Dossier
from core.validation.sentences import interval
from core.workflows.evaluate import Checked, Roles, check_model, compare_models, diagnosis_column
from desktop_app.analyst.parts.columns_choice import ColumnsChoice
from desktop_app.analyst.parts.fields import Choice
from desktop_app.analyst.review.view import ValidationView
from desktop_app.analyst.table_windows import TableWindow
from desktop_app.reports.validation import write_report
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.file_dialogs import ask_to_open
from desktop_app.widgets.text import Text

_COMPARE, _STOP_COMPARING = "Compare with another model…", "Stop comparing"


class CheckWindow(TableWindow):
    def __init__(self, model: Model, path: Path | None = None) -> None:
        wanted = "Cases that the model was not trained on, with their diagnoses, or an export of saved cases."
        super().__init__(model, "Check on a new table", wanted, view := ValidationView(), "Save the report…")
        self.view = view
        self._table: Table | None = None
        self._dossier: Dossier | None = None
        self._other: Path | None = None
        self.target = Choice("Diagnosis column", lambda _: self._check())
        self.target.setPlaceholderText("Choose…")
        self.site = Choice("Site", lambda _: self._check())
        self.subgroups = ColumnsChoice("Subgroups", lambda _: self._check())
        self.compare = button(_COMPARE, self._choose_other, "link")
        choices, previous = row(), self.drop_zone.choose
        for choice in (self.target, self.site, self.subgroups):
            choices.addWidget(Text(choice.accessibleName(), "muted", wrap=False))
            choices.addWidget(choice, 1)
            choices.addSpacing(8)
        choices.addWidget(self.compare)
        self.source.body.addLayout(choices)
        QWidget.setTabOrder(previous, self.target)
        self.view.stopping.chosen.connect(self._try_threshold)
        if path:
            self.open(path)

    def use(self, table: Table) -> None:
        def found(target: str | None) -> None:
            self._table, names = table, [(name, name) for name in table.names]
            self.target.offer(names, target)
            self.site.offer([(None, "None"), *names], None)
            self.subgroups.offer_columns(table.names, self.subgroups.picked)
            if target is None:
                self.activity.notice.say("No column holds the model's diagnoses. Choose the diagnosis column.", "error")
            self._check()

        self.activity.run("Looking for the diagnosis", lambda _: diagnosis_column(table, self.model), found)

    def compare_with(self, other: Path | None) -> None:
        self._other = other
        self.compare.setText(_STOP_COMPARING if other else _COMPARE)
        self._check()

    def save_results(self) -> None:
        if dossier := self._dossier:
            self._save_as("report", ".pdf", lambda path, progress: write_report(dossier, path, progress))

    def _read(self, options: ReadOptions) -> None:
        self._table = None
        for choice in (self.target, self.site):
            choice.offer((), None)
        super()._read(options)

    def _choose_other(self) -> None:
        if self._other:
            self.compare_with(None)
        elif path := ask_to_open(self, "Compare with a model", f"NextDx models (*{SUFFIX})"):
            self.compare_with(path)

    def _check(self) -> None:
        model, table, other = self.model, self._table, self._other
        if table is None or self.target.currentIndex() < 0:
            return
        roles = Roles(self.target.value, None, self.site.value, self.subgroups.picked)

        def work(progress: Progress) -> Checked:
            if other is None:
                return check_model(model, table, roles, progress)
            return compare_models((model, load(other)), ("This model", other.name), table, roles, progress)

        def done(checked: Checked) -> None:
            self._dossier, notes = checked.dossier, checked.notes
            self.view.show_dossier(checked.dossier, table)
            if model.validation and (validation := checked.dossier.validation):
                now, before = (interval(each.scores.accuracy) for each in (validation.summary, model.validation))
                notes = (f"With every answer it is right in {now} here, against {before} when it was built.", *notes)
            self._show_results(True, notes)

        self._show_results(False)
        self.activity.run("Checking", work, done)

    def _try_threshold(self, threshold: float) -> None:
        """Only to see its cost: the model, and so the report, keep their own."""
        if self._dossier and (validation := self._dossier.validation):
            self.view.stopping.show_summary(validation.summary.stopping_at(threshold))
