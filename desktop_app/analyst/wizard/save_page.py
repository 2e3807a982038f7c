"""Step 6: what the model says about itself, and its files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from core.errors import InputError
from core.facts import Diagnosis
from core.files import model_file
from core.support.cell_text import format_number
from core.workflows.project import model_warnings
from core.workflows.train import Trained
from core.workstation.recent import remember
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import ask_where_to_save
from desktop_app.analyst.parts.fields import LineField, Paragraph, commit_typing, form
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.question_editor.panel import number_in
from desktop_app.analyst.wizard.page import Action, Page
from desktop_app.reports.validation import write_report
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.text import Text

_FACTS = {
    "name": ("Name", "Shown to clinicians"),
    "version": ("Version", ""),
    "intended_use": ("Intended use", "Who uses it, where, and for which decision"),
    "population": ("Population", "Which patients the cases came from"),
    "data_source": ("Data source", "Where and when, and how diagnoses were confirmed"),
    "limits": ("Limits", "Whom or what it must not be used for"),
}
_HEADER = ("Diagnosis", "Code", "Note", "Can't miss", "Cost")
_CODE, _NOTE, _CANT_MISS, _COST = range(1, 5)
_USUAL_MISS_COST = 10.0
_RARE = "What becomes of rare diagnoses is set in step 2."


class SavePage(Page):
    name = "Save"
    title = "Describe the model and save it"
    lead = "Clinicians read this under “About this model”. Every field is optional."

    model_ready = Signal(Path)

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self._diagnoses: tuple[Diagnosis, ...] = ()
        self.facts = {field: self._fact_entry(field) for field in _FACTS}
        about, diagnoses = Card("The model"), Card("Its diagnoses")
        name, version, *paragraphs = self.facts.values()
        first = row(spacing=10)
        first.addLayout(form(name, stacked=True), 3)
        first.addLayout(form(version, stacked=True), 1)
        about.body.addLayout(first)
        for paragraph in paragraphs:
            about.body.addWidget(Text(paragraph.accessibleName(), "muted"))
            about.body.addWidget(paragraph, 1)
        about.body.setSpacing(5)
        self.grid = Grid("Diagnoses", (_NOTE,), (_COST,), ticks=(_CANT_MISS,), typed=(_CODE, _NOTE, _COST))
        self.grid.setEditTriggers(self.grid.editTriggers() | Grid.EditTrigger.SelectedClicked)
        self.grid.setShowGrid(True)
        self.grid.edited.connect(lambda *edit: activity.attempt(lambda: self._edit_diagnosis(*edit)))
        diagnoses.body.addWidget(self.grid, 1)
        explanation = (
            "Double-click to type a code or a note. A can't-miss diagnosis holds back the advice to stop until it is "
            "unlikely enough. If it leads, it is shown as urgent with its note, so say there what to do. Its cost is "
            "how many ordinary mistakes one miss is worth."
        )
        diagnoses.body.addWidget(Text(explanation, "small"))
        both = row(spacing=12)
        both.addWidget(about, 5)
        both.addWidget(diagnoses, 9)
        self.warnings = Notice()
        self.body.addWidget(self.warnings)
        self.body.addLayout(both, 1)
        self.report = button("Save the report…", lambda: activity.attempt(self._save_report))
        self.other = button("Try it now", lambda: activity.attempt(lambda: self._save_model(not draft.model_file)))
        self.footer_buttons = (self.report, self.other)

    @property
    def _trained(self) -> Trained:
        assert self.draft.trained is not None
        return self.draft.trained

    def refresh(self) -> None:
        model = self._trained.model
        for field, entry in self.facts.items():
            entry.fill(getattr(self.draft.project.facts, field))
        warnings = model_warnings(model, self.draft.project)
        self.warnings.say("\n".join(warnings) + f" {_RARE}" * bool(warnings), "warning")
        count, self._diagnoses = len(self._diagnoses), model.diagnoses
        if count != len(self._diagnoses):
            self.grid.show_cells(_HEADER, len(self._diagnoses), self._cell)
            self.grid.setColumnWidth(0, 12 * self.fontMetrics().height())
            self.grid.setColumnWidth(_CODE, 5 * self.fontMetrics().height())
        self.grid.refresh()
        self.report.setEnabled(self._trained.validation is not None)
        self.other.setText("Save a copy…" if self.draft.model_file else "Try it now…")

    def detail(self) -> str:
        return self.draft.model_file.name if self.draft.model_file else "Not saved yet" if self.draft.trained else ""

    def main_action(self) -> Action:
        """The interview opens a file, so that a saved case can find its model again."""
        path = self.draft.model_file
        return ("Try it now", lambda: self.model_ready.emit(path)) if path else ("Save the model…", self._save_model)

    def _fact_entry(self, field: str) -> LineField | Paragraph:
        def change(text: str) -> None:
            self.draft.change(facts=replace(self.draft.project.facts, **{field: text}))

        name, hint = _FACTS[field]
        return LineField(name, change, hint) if field in ("name", "version") else Paragraph(name, change, hint)

    def _cell(self, row: int, column: int) -> str | bool:
        one = self._diagnoses[row]
        return (one.name, one.code, one.note, one.cant_miss, format_number(one.miss_cost) * one.cant_miss)[column]

    def _edit_diagnosis(self, row: int, column: int, value: Any) -> None:
        old = self._diagnoses[row]
        if column in (_CODE, _NOTE):
            new = replace(old, code=value) if column == _CODE else replace(old, note=value)
        else:
            cost = 1.0 if not value else _USUAL_MISS_COST if column == _CANT_MISS else number_in(value, old.name)
            if not 1 <= cost <= 1e6:
                raise InputError(f"{old.name}: the cost of a miss is {value}. Give a number from 1 to a million.")
            new = replace(old, miss_cost=cost)
        others = (other for other in self.draft.project.diagnoses if other.name != old.name)
        self.activity.notice.clear()
        self.draft.change(diagnoses=(*others, new))

    def _ask(self, what: str, ending: str) -> Path | None:
        commit_typing(self)
        return ask_where_to_save(self, what, self.draft.table.path, ending, self._trained.model.facts.name)

    def _save_model(self, then_try: bool = False) -> None:
        path = self._ask("model", model_file.SUFFIX)
        if path is None:
            return
        draft = self.draft
        draft.change(facts=replace(draft.project.facts, name=draft.project.facts.name or path.stem))
        model = self._trained.model

        def done(_: None) -> None:
            remember(path)
            draft.model_saved(model, path)
            if (file := draft.file) is None:
                self.activity.notice.say(f"Saved {path.name}. Save the project too, to train it again later.", "good")
            elif self.activity.attempt(lambda: draft.save_project(file)):
                self.activity.notice.say(f"Saved {path.name} and {file.name}.", "good")
            if then_try:
                self.model_ready.emit(path)

        self.activity.run("Saving the model", lambda _: model_file.save(model, path), done)

    def _save_report(self) -> None:
        path = self._ask("validation report", " validation.pdf")
        if path and (result := self.draft.result):
            self.activity.run(
                "Writing the report",
                lambda progress: write_report(result.dossier, path, progress),
                lambda _: self.activity.notice.say(f"Saved {path.name}.", "good"),
            )
