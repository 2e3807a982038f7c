"""Checking a finished model on a new table."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.model import Model
from core.tables.apply.matching import find_target
from core.tables.table import ReadOptions, Table
from core.validation import sentences
from core.validation.result import Validation
from core.workflows.evaluate import Checked, check_model
from desktop_app.analyst.parts.fields import Choice
from desktop_app.analyst.review.view import ValidationView
from desktop_app.analyst.table_windows import TableWindow
from desktop_app.reports.validation import write_validation_report
from desktop_app.widgets.controls import row
from desktop_app.widgets.text import Text


class CheckWindow(TableWindow):
    def __init__(self, model: Model, path: Path | None = None) -> None:
        wanted = "Cases that the model was not trained on, with the same columns and their diagnoses."
        super().__init__(model, "Check on a new table", wanted, view := ValidationView(), "Save the report…")
        self._table: Table | None = None
        self._validation: Validation | None = None
        self.target = Choice("Diagnosis column", self._check)
        self.target.setPlaceholderText("Choose…")
        self.target.setMinimumContentsLength(16)
        self.source.header.insertLayout(1, row(Text("Diagnosis column", "muted", wrap=False), self.target))
        QWidget.setTabOrder(self.drop_zone.choose, self.target)
        self.view = view
        self.view.stopping.chosen.connect(self._try_threshold)
        if path:
            self.open(path)

    def use(self, table: Table) -> None:
        def found(target: str | None) -> None:
            self._table = table
            self.target.offer([(name, name) for name in table.names], target)
            if target is None:
                self.activity.notice.say("No column holds the model's diagnoses. Choose the diagnosis column.", "error")
            else:
                self._check(target)

        self.activity.run("Looking for the diagnosis", lambda _: find_target(table, self.model), found)

    def save_results(self) -> None:
        if validation := self._validation:
            self._save_as("report", ".pdf", lambda path, p: write_validation_report(self.model, validation, path, p))

    def _read(self, options: ReadOptions) -> None:
        self._table = None
        self.target.offer((), None)
        super()._read(options)

    def _check(self, target: str) -> None:
        model, table = self.model, self._table
        assert table is not None

        def done(checked: Checked) -> None:
            self._validation, notes = checked.validation, checked.notes
            self.view.show_validation(self._validation, table)
            if model.validation:
                now, before = (s.scores.accuracy for s in (self._validation.summary, model.validation))
                notes = (
                    f"With every answer it is right in {sentences.interval(now)} here, against "
                    f"{sentences.interval(before)} when it was built.",
                    *notes,
                )
            self._show_results(True, notes)

        self._show_results(False)
        self.activity.run("Checking", lambda progress: check_model(model, table, target, progress=progress), done)

    def _try_threshold(self, threshold: float) -> None:
        """Only to see its cost: the model, and so the report, keep their own."""
        if self._validation:
            self.view.stopping.show_summary(self._validation.summary.stopping_at(threshold))
