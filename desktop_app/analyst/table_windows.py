"""Using a finished model on a table: checking it against known diagnoses, or predicting them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.consultation.overview import model_line, model_title
from core.model import Model
from core.progress import Progress
from core.support.phrases import percent, plural
from core.tables.apply.matching import find_target
from core.tables.loading import read_table
from core.tables.table import ReadOptions, Table
from core.validation import sentences
from core.validation.result import Validation
from core.workflows.evaluate import Checked, check_model
from core.workflows.predict import Predictions, predict, save_predictions
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import TABLES, AnalystWindow, DropZone, ask_where_to_save
from desktop_app.analyst.parts.fields import Choice
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.parts.read_options import ReadingOptions
from desktop_app.analyst.review.view import ValidationView
from desktop_app.reports.validation import write_validation_report
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, disclosure, row
from desktop_app.widgets.file_dialogs import ask_to_open
from desktop_app.widgets.text import Line, Text


class TableWindow(AnalystWindow):
    """Reads a table and hands it to `use`. `results` shows only while it belongs to that table."""

    def __init__(self, model: Model, title: str, wanted: str, results: QWidget, saving: str) -> None:
        super().__init__()
        self.model, self.activity = model, Activity()
        self._path, self._options = Path(), ReadOptions()
        self.setWindowTitle(f"{title} – {model_title(model)}")
        self.drop_zone = DropZone("Drop a table here", wanted, self._choose_file)
        self.source, self.options = Card("Table"), ReadingOptions(self._read)
        self.show_options = disclosure("How it is read", self.options)
        self.source.header.addLayout(row(self.show_options, button("Choose another file…", self._choose_file, "link")))
        self.source.body.setContentsMargins(18, 8, 12, 8)
        self.notes, self.results = Notes("How the table was matched to the model"), results
        self.source.body.addWidget(self.options)
        self.save = button(saving, lambda: self.activity.attempt(self.save_results), "primary")
        layout, heading, footer = QVBoxLayout(self.content), row(spacing=14), row(spacing=10)
        layout.setContentsMargins(20, 14, 20, 14)
        layout.setSpacing(8)
        heading.addWidget(Text(title, "heading", wrap=False))
        heading.addWidget(Line(model_line(model), "muted"), 1)
        footer.addWidget(self.activity, 1000)
        footer.addStretch(1)
        footer.addLayout(row(button("Close", self.close), self.save))
        layout.addLayout(heading)
        for widget, stretch in ((self.drop_zone, 1000), (self.source, 0), (self.notes, 0), (self.results, 1000)):
            layout.addWidget(widget, stretch)
        layout.addWidget(self.activity.notice)
        layout.addStretch(1)
        layout.addLayout(footer)
        self.source.hide()
        self.activity.changed.connect(self._enable)
        self._show_results(False)
        QShortcut(QKeySequence.StandardKey.Open, self, self._choose_file)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)

    def use(self, table: Table) -> None:
        raise NotImplementedError

    def save_results(self) -> None:
        raise NotImplementedError

    def open(self, path: Path) -> None:
        self._path = path
        self._read(ReadOptions())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.activity.jobs.close()
        super().closeEvent(event)

    def _choose_file(self) -> None:
        if path := ask_to_open(self, "Open a table", TABLES):
            self.open(path)

    def _read(self, options: ReadOptions) -> None:
        def done(table: Table) -> None:
            self.source.heading.setText(f"{path.name}: {plural(len(table), 'row')}")
            self.options.show_options(options, table)
            self.use(table)

        path = self._path
        self.drop_zone.hide()
        self.source.show()
        self.source.heading.setText(path.name)
        self.options.show_options(options, None)
        self._show_results(False)
        self.activity.run(
            f"Reading {path.name}",
            lambda progress: read_table(path, options, progress),
            done,
            stopped=lambda failed: self.show_options.setChecked(failed or self.show_options.isChecked()),
        )

    def _show_results(self, shown: bool, notes: tuple[str, ...] = ()) -> None:
        self.results.setVisible(shown)
        self.notes.show_notes(notes)
        self._enable()

    def _enable(self) -> None:
        self.save.setEnabled(not self.results.isHidden() and not self.activity.busy)

    def _save_as(self, what: str, suffix: str, write: Callable[[Path, Progress], None]) -> None:
        if path := ask_where_to_save(self, what, self._path, f" {what}{suffix}"):
            self.activity.run(
                f"Saving the {what}",
                lambda progress: write(path, progress),
                lambda _: self.activity.notice.say(f"Saved {path.name}.", "good"),
            )


class CheckWindow(TableWindow):
    def __init__(self, model: Model, path: Path | None = None) -> None:
        wanted = "Cases that the model was not trained on, with the same columns and their diagnoses."
        super().__init__(model, "Check on a new table", wanted, findings := ValidationView(), "Save the report…")
        self._table: Table | None = None
        self._validation: Validation | None = None
        self.target = Choice("Diagnosis column", self._check)
        self.target.setPlaceholderText("Choose…")
        self.target.setMinimumContentsLength(16)
        self.source.header.insertLayout(1, row(Text("Diagnosis column", "muted", wrap=False), self.target))
        QWidget.setTabOrder(self.drop_zone.choose, self.target)
        self.findings = findings
        self.findings.stopping.chosen.connect(self._try_threshold)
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
            self.findings.show_findings(self._validation, table)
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
            self.findings.stopping.show_summary(self._validation.summary.stopping_at(threshold))


class PredictWindow(TableWindow):
    def __init__(self, model: Model, path: Path | None = None) -> None:
        wanted = "One row for each case, with the model's columns in any order. Missing ones count as unknown."
        super().__init__(model, "Predict for a table", wanted, grid := Grid("Predictions"), "Save the predictions…")
        self._predictions: Predictions | None = None
        self.grid = grid
        self.grid.setAlternatingRowColors(True)
        self.grid.horizontalHeader().setStretchLastSection(True)
        if path:
            self.open(path)

    def use(self, table: Table) -> None:
        self.activity.run("Predicting", lambda progress: predict(self.model, table, progress), self._show)

    def save_results(self) -> None:
        if (predictions := self._predictions) is not None:
            self._save_as("predictions", ".csv", lambda path, p: save_predictions(predictions, path, p))

    def _show(self, predictions: Predictions) -> None:
        def cell(row: int, column: int) -> str:
            value = predictions.rows(row, row + 1)[0][column]
            return percent(value) if isinstance(value, float) else str(value)

        self._predictions = predictions
        self.grid.show_cells(predictions.header, len(predictions), cell)
        self._show_results(True, predictions.notes)
