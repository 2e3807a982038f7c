"""Step 4: one button, and what an expert may want to set first."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.progress import Stage, Update
from core.support.phrases import plural, shorten
from core.tables.plan.notes import plan_notes
from core.training.settings import MOST_COMPONENTS, MOST_RUNS
from core.validation.schemes import FIELDS, KINDS, MOST_FOLDS
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.charts import draw_losses, draw_message
from desktop_app.analyst.parts.choosing import TABLES
from desktop_app.analyst.parts.fields import Choice, Count, form, tick_box
from desktop_app.analyst.parts.notes import Paragraphs
from desktop_app.analyst.tasks import Result, train
from desktop_app.analyst.wizard.page import Action, Page
from desktop_app.charts.base import Chart
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, disclosure, row
from desktop_app.widgets.file_dialogs import ask_to_open
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.text import Text, caption

_REDRAW_MILLISECONDS = 600


class Advanced(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.components = Count(
            "Components", 0, MOST_COMPONENTS, lambda n: self._train(components=n or None), "Automatic"
        )
        self.components.setToolTip("The most mixture components of a diagnosis, or the number of groups without one.")
        self.runs = Count("Pooled EM runs", 0, MOST_RUNS, lambda n: self._train(runs=n or None), "Automatic")
        self.seed = Count("Seed", 0, 2**31 - 1, lambda seed: self._train(seed=seed))
        self.calibrate = tick_box("Calibrate the probabilities", lambda on: self._train(calibrate=on))
        self.kind = Choice("Validation", lambda kind: self._validate(kind=kind))
        self.test_file = button("Choose…", self._choose_test_file)
        self.test_file.setAccessibleName("Test file")
        self.counts = {
            "folds": Count("Folds", 2, MOST_FOLDS, lambda n: self._validate(folds=n)),
            "leave_out": Count("Cases left out", 1, MOST_FOLDS, lambda n: self._validate(leave_out=n)),
            "repeats": Count("Repeats", 1, MOST_FOLDS, lambda n: self._validate(repeats=n)),
            "test_share": Count("Held out (%)", 1, 99, lambda n: self._validate(test_share=n / 100)),
        }
        self._scheme_form = form(self.kind, *self.counts.values(), self.test_file)
        last, layout = form(self.seed), row(spacing=28)
        last.addRow(self.calibrate)
        for part, stretch in ((form(self.components, self.runs), 4), (self._scheme_form, 5), (last, 4)):
            layout.addLayout(part, stretch)
        self.setLayout(layout)

    def refresh(self) -> None:
        training, scheme, plan = self._draft.project.training, self._draft.project.scheme, self._draft.plan
        self.components.fill(training.components or 0)
        self.runs.fill(training.runs or 0)
        self.seed.fill(min(training.seed, self.seed.maximum()))
        self.calibrate.setChecked(training.calibrate)
        self.kind.offer(KINDS.items(), scheme.kind)
        self.kind.setEnabled(plan.target is not None)
        self.test_file.setText(caption(shorten(Path(scheme.test_file).name, 24)) or "Choose…")
        for name, count in self.counts.items():
            count.fill(round(100 * scheme.test_share) if name == "test_share" else getattr(scheme, name))
        for name, field in (*self.counts.items(), ("test_file", self.test_file)):
            self._scheme_form.setRowVisible(field, name in FIELDS[scheme.kind] and plan.target is not None)

    def _train(self, **fields: Any) -> None:
        self._draft.change(training=replace(self._draft.project.training, **fields))

    def _validate(self, **fields: Any) -> None:
        self._draft.change(scheme=replace(self._draft.project.scheme, **fields))

    def _choose_test_file(self) -> None:
        if path := ask_to_open(self, "Choose the test table", TABLES):
            self._validate(test_file=str(path))


class TrainPage(Page):
    name = "Train"
    title = "Train and validate"
    lead = "NextDx learns from your cases, then interviews cases that it has not seen."

    finished = Signal()

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self.losses: tuple[list[float], list[float]] = ([], [])
        self._noted: object = None
        self.noting = Jobs(self)
        self.outdated = Notice()
        self.settings, self.advanced = Card("Settings"), Advanced(draft)
        self.show_advanced = disclosure("Advanced", self.advanced)
        self.settings.header.addWidget(self.show_advanced)
        self.settings.body.addWidget(self.advanced)
        curve, decided = Card("Learning curve"), Card("What will be done with the table")
        self.chart = Chart("Learning curve")
        curve.body.addWidget(self.chart, 1)
        curve.body.addWidget(Text("Training also scores short interviews, so its loss is usually higher.", "small"))
        self.notes = Paragraphs(decided.heading.text())
        decided.body.addWidget(self.notes)
        both = row(spacing=12)
        both.addWidget(curve, 3)
        both.addWidget(decided, 2)
        self.body.addWidget(self.outdated)
        self.body.addWidget(self.settings)
        self.body.addLayout(both, 1)
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._redraw.timeout.connect(self._draw)
        self._drawn: object = None

    def refresh(self) -> None:
        table, plan, scheme = self.draft.table, self.draft.plan, self.draft.project.scheme
        interviews = "" if table.interviews is None else f", {plural(len(table.interviews), 'recorded interview')}"
        sizes = f"{plural(len(table), 'row')}{interviews} and {plural(len(plan.used), 'question')}"
        validation = f"validation: {KINDS[scheme.kind].lower()}" if plan.target else "groups of similar cases"
        self.settings.heading.setText(f"{sizes}; {validation}")
        self.advanced.refresh()
        self.advanced.setEnabled(not self.draft.training)
        stale = self.draft.outdated and not self.draft.training
        self.outdated.say("The settings have changed since the last training. Train again." if stale else "")
        if self._noted != (table, plan):
            self._noted = table, plan
            self.notes.clear()
            self.noting.start(
                lambda _: plan_notes(table, plan), self._show_notes, lambda error: self.notes.fill([str(error)])
            )
        self._draw()

    def detail(self) -> str:
        if self.draft.training:
            return "Training…"
        return "Trained" if self.draft.trained else "Train again" if self.draft.outdated else ""

    def check(self) -> None:
        if not self.draft.trained:
            raise InputError("There is no model for these settings yet. Train one first.")

    def main_action(self) -> Action | None:
        return None if self.draft.trained else ("Train", self.start)

    def start(self) -> None:
        table, project = self.draft.table, self.draft.project

        def done(result: Result) -> None:
            self.draft.training = False
            self.draft.finish(result)
            self.finished.emit()

        def stopped(failed: bool) -> None:
            self.draft.training, self.losses = False, ([], [])
            if not failed:
                self.activity.notice.say("Training was stopped. Your settings are as they were.")
            self.draft.changed.emit()

        self.activity.run("Training", lambda progress: train(table, project, progress), done, self._follow, stopped)
        self.draft.training, self.losses = True, ([], [])
        self.draft.changed.emit()

    def _show_notes(self, notes: tuple[str, ...]) -> None:
        self.notes.fill(notes or ["Every row and column is used as it stands."])

    def _follow(self, update: Update) -> None:
        if update.loss is not None:
            self.losses[update.stage is Stage.VALIDATING].append(update.loss)
            if not self._redraw.isActive():
                self._redraw.start()

    def _draw(self) -> None:
        current = self.draft.training or self.draft.trained is not None
        tuning, validating = (tuple(losses) if current else () for losses in self.losses)
        if self.isHidden() or self._drawn == (tuning, validating, self.draft.training, current):
            return
        self._drawn = tuning, validating, self.draft.training, current
        if tuning or validating:
            description = f"Held-out log loss is now {(tuning + validating)[-1]:.3f}."
            self.chart.plot(lambda figure, palette: draw_losses(figure, tuning, validating, palette), description)
        else:
            text = (
                "Training…"
                if self.draft.training
                else "Trained."
                if current
                else "Press Train, and watch the model learn."
            )
            self.chart.plot(lambda figure, palette: draw_message(figure, text, palette), text)
