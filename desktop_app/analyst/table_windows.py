"""Using a finished model on a table: the frame that such windows share, and predicting."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from core.consultation.overview import model_line, model_title
from core.model import Model
from core.progress import Progress
from core.support.phrases import percent, plural
from core.tables.table import ReadOptions, Table
from core.workflows.predict import Predictions, predict, read_new_table, save_predictions
from core.workflows.shares import save_shares, share_text
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import TABLES, AnalystWindow, DropZone, ask_where_to_save
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.parts.read_options import ReadingOptions
from desktop_app.charts.base import Chart
from desktop_app.charts.shares import draw_shares, save_shares_chart
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, disclosure, row
from desktop_app.widgets.file_dialogs import ask_to_open
from desktop_app.widgets.text import Line, Text


class TableWindow(AnalystWindow):
    """Reads a table and hands it to `use`. `results` shows only while it belongs to that table."""

    every_row = False

    def __init__(self, model: Model, title: str, wanted: str, results: QWidget, saving: str) -> None:
        super().__init__()
        self.model, self.activity = model, Activity()
        self._path = Path()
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
        for widget in (self.drop_zone, self.source, self.notes, self.results):
            layout.addWidget(widget, 1000 if widget in (self.drop_zone, self.results) else 0)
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
            if not all(decision.safe for decision in table.decisions):
                self.show_options.setChecked(True)
            self.use(table)

        path = self._path
        self.drop_zone.hide()
        self.source.show()
        self.source.heading.setText(path.name)
        self.options.show_options(options, None)
        self._show_results(False)
        self.activity.run(
            f"Reading {path.name}",
            lambda progress: read_new_table(self.model, path, options, progress, self.every_row),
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


class PredictWindow(TableWindow):
    every_row = True

    def __init__(self, model: Model, path: Path | None = None) -> None:
        wanted = "One row for each case, with the model's columns in any order. Missing ones count as unknown."
        super().__init__(model, "Predict for a table", wanted, tabs := QTabWidget(), "Save the predictions…")
        self._predictions: Predictions | None = None
        self.tabs, self.grid, self.chart = tabs, Grid("Predictions"), Chart("Share of each diagnosis")
        self.grid.setAlternatingRowColors(True)
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.caption = Text(role="small")
        self.save_shares = button("Save the shares…", lambda: self.activity.attempt(self._save_shares), "link")
        self.save_chart = button("Save the chart…", lambda: self.activity.attempt(self._save_chart), "link")
        population = Card("The whole table")
        population.header.addLayout(row(self.save_shares, self.save_chart))
        population.body.addWidget(self.chart, 1)
        population.body.addWidget(self.caption)
        tabs.setAccessibleName("Results")
        tabs.addTab(self.grid, "Each case")
        tabs.addTab(population, "Shares")
        if path:
            self.open(path)

    def use(self, table: Table) -> None:
        self.activity.run("Predicting", lambda progress: predict(self.model, table, progress), self._show)

    def save_results(self) -> None:
        if (predictions := self._predictions) is not None:
            self._save_as("predictions", ".csv", lambda path, p: save_predictions(predictions, path, p))

    def _save_shares(self) -> None:
        if (predictions := self._predictions) is not None:
            self._save_as("shares", ".csv", lambda path, _: save_shares(predictions.shares, path))

    def _save_chart(self) -> None:
        if (predictions := self._predictions) is not None:
            self._save_as("chart", ".pdf", lambda path, _: save_shares_chart(predictions.shares, path))

    def _show(self, predictions: Predictions) -> None:
        def cell(row: int, column: int) -> str:
            value = predictions.rows(row, row + 1)[0][column]
            return percent(value) if isinstance(value, float) else str(value)

        self._predictions = predictions
        self.grid.show_cells(predictions.header, len(predictions), cell)
        self.tabs.setTabEnabled(1, bool(predictions.counted.any()))
        if predictions.counted.any():
            shares = predictions.shares
            said = "; ".join(f"{name}: {share_text(share)}" for name, share in shares.estimates.items())
            self.chart.plot(lambda figure, palette: draw_shares(figure, shares, palette), said)
            self.caption.setText(shares.caption)
        self._show_results(True, predictions.notes)
