"""Adapting a finished model to a site, on a few of its confirmed cases."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from core.facts import HOLDS_PATIENT_DATA
from core.files import model_file
from core.model import Model
from core.support.phrases import percent, share
from core.tables.table import Table
from core.workflows.adapt import Adapted, adapt
from desktop_app.analyst.parts.choosing import ask_where_to_save
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.table_windows import TableWindow
from desktop_app.widgets.card import Card
from desktop_app.widgets.text import Text

_WANTED = "About 100 of your own cases with a confirmed diagnosis, such as an export from the worklist."
_HEADER = ("Diagnosis", "Cases here", "Their share", "The model expects", "When adapted")


class AdaptWindow(TableWindow):
    model_ready = Signal(Path)

    def __init__(self, model: Model, path: Path | None = None) -> None:
        super().__init__(model, "Adapt to this site", _WANTED, card := Card("Result"), "Save the adapted model…")
        self._adapted: Adapted | None = None
        self.verdict, self.evidence, self.grid = Text(role="title"), Text(), Grid("Share of each diagnosis")
        self.grid.setAlternatingRowColors(True)
        card.body.addWidget(self.verdict)
        card.body.addWidget(self.evidence)
        card.body.addWidget(self.grid, 1)
        if path:
            self.open(path)

    def use(self, table: Table) -> None:
        self.activity.run("Adapting", lambda progress: adapt(self.model, table, progress=progress), self._show)

    def save_results(self) -> None:
        def saved(_: None) -> None:
            caution = f" {HOLDS_PATIENT_DATA}" if model.training.holds_patient_data else ""
            self.activity.notice.say(f"Saved {path.name}.{caution}", "good")
            self.model_ready.emit(path)

        assert self._adapted is not None
        model = self._adapted.model
        chosen = ask_where_to_save(self, "adapted model", self._path, f" local{model_file.SUFFIX}", model.facts.name)
        if chosen:
            path = chosen
            self.activity.run("Saving the model", lambda _: model_file.save(model, path), saved)

    def _enable(self) -> None:
        super()._enable()
        if self.save.isEnabled():
            self.save.setEnabled(self._adapted is not None and self._adapted.changed)

    def _show(self, adapted: Adapted) -> None:
        self._adapted, cases = adapted, adapted.figures.cases
        self.verdict.setText(adapted.verdict)
        self.evidence.setText(adapted.evidence)
        rows = [
            (each.diagnosis, f"{each.cases:,}", share(each.cases, cases), percent(each.before), percent(each.after))
            for each in adapted.shares
        ]
        self.grid.show_rows(_HEADER, rows)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._show_results(True, adapted.notes)
