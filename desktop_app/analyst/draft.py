"""The model in the making. Pages show it and change it, and keep nothing of their own."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.files.project_file import Project, save_project
from core.model import Model
from core.tables.plan.choices import NO_PLAN, Plan
from core.tables.table import Table
from core.workflows.project import described_by
from core.workflows.train import Trained
from desktop_app.analyst.tasks import OpenedTable, Result, Source, recipe, trains_alike

_MOST_UNDONE = 200


class Draft(QObject):
    changed = Signal()
    begun = Signal()
    """A table has been read."""
    recipe_changed = Signal()
    """Work on the table that is still under way is now out of date."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project("")
        self.file: Path | None = None
        self.unsaved = False
        self.training = False
        self.changes: tuple[str, ...] = ()
        self._table: Table | None = None
        self._chosen_plan = NO_PLAN
        self._earlier_plans: list[tuple[Table, Plan]] = []
        self._result: Result | None = None
        self._saved: tuple[Model, Path] | None = None

    @property
    def has_table(self) -> bool:
        return self._table is not None

    @property
    def table(self) -> Table:
        assert self._table is not None
        return self._table

    @property
    def plan(self) -> Plan:
        return self.project.plan

    @property
    def source(self) -> Source:
        """To read the table in another way. It has the plan as last edited, so a wrong turn there loses nothing."""
        return Source(replace(self.project, plan=self._chosen_plan), self.file, self.unsaved)

    @property
    def result(self) -> Result | None:
        """None unless it was trained on this very table with these very settings."""
        return self._result if self._result and self._result.follows_from(self._table, self.project) else None

    @property
    def trained(self) -> Trained | None:
        return self.result.trained if self.result else None

    @property
    def outdated(self) -> bool:
        return self._result is not None and self.result is None

    @property
    def model_file(self) -> Path | None:
        """Where the model is saved just as it now stands."""
        return self._saved[1] if self._saved and self.trained and self._saved[0] is self.trained.model else None

    @property
    def at_stake(self) -> str:
        """What the analyst would lose by leaving this table. Settings are always kept."""
        if self.training:
            return "Training has not finished."
        return "The model has not been saved." if self.trained and not self.model_file else ""

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier_plans)

    def begin(self, opened: OpenedTable) -> None:
        source = opened.source
        self._table, self.changes = opened.table, opened.changes
        self.project, self.file, self.unsaved = replace(source.project, plan=opened.plan), source.file, source.unsaved
        self._chosen_plan = opened.plan if source.dictionary else source.project.plan
        self._earlier_plans, self._result, self._saved = [], None, None
        self.changed.emit()
        self.begun.emit()

    def change(self, **fields: Any) -> None:
        """Replace fields of the project."""
        before, self.project = self.project, replace(self.project, **fields)
        if self.project != before:
            self.unsaved = True
            if recipe(self.project) == recipe(before):
                self._describe()
            elif not (self.training and trains_alike(self.table, before, self.project)):
                self.recipe_changed.emit()
            self._reword()
        self.changed.emit()

    def set_plan(self, plan: Plan, table: Table | None = None) -> None:
        """A form may bring a `table` whose columns have the form's names."""
        if plan != self.plan:
            self._earlier_plans = [*self._earlier_plans[-_MOST_UNDONE:], (self.table, self.plan)]
            self._table, self._chosen_plan = self.table if table is None else table, plan
        self.change(plan=plan)

    def undo(self) -> None:
        if self._earlier_plans:
            self._table, self._chosen_plan = self._earlier_plans.pop()
            self.change(plan=self._chosen_plan)

    def finish(self, result: Result) -> None:
        self._result = result
        self._reword()
        self._describe()
        self.changed.emit()

    def model_saved(self, model: Model, path: Path) -> None:
        self._saved = model, path
        self.changed.emit()

    def with_last_result(self) -> Project:
        """The project with what the next training will be compared against."""
        if not self.result:
            return self.project
        summary = self.result.trained.model.validation
        return replace(self.project, last_table=self.result.snapshot, last_validation=summary)

    def save_project(self, path: Path) -> None:
        save_project(self.with_last_result(), path)
        self.file, self.unsaved, self._chosen_plan = path, False, self.plan
        self.changed.emit()

    def _reword(self) -> None:
        if self._result:
            self._result = self._result.worded_as(self.project)

    def _describe(self) -> None:
        if self._result:
            self._result = replace(self._result, trained=described_by(self.project, self._result.trained))
