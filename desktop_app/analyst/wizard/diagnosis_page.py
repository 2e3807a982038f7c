"""Step 2: which column is the diagnosis, and which rows belong together."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QRadioButton, QVBoxLayout

from core.cases import FEW_PATIENTS
from core.progress import Progress
from core.support.phrases import listing, plural, shorten
from core.tables.plan.choices import Plan, Rare
from core.tables.plan.diagnoses import DiagnosisCounts, count_diagnoses
from core.tables.plan.groupings import set_subgroups
from core.tables.plan.suggestion import set_roles
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.columns_choice import ColumnsChoice
from desktop_app.analyst.parts.fields import Choice, tick_box
from desktop_app.analyst.wizard.page import Page
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import row, scrolling
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.text import Line, Text, set_role

_FATES: dict[Rare, tuple[str, str]] = {
    "pool": ("Pool them as one", "pooled"),
    "drop": ("Set their cases aside", "set aside"),
    "keep": ("Keep them", "rare"),
}
_WHY_NOT_KEPT = "If they were kept, these patients' answers could be read from the model."
_SMALL_POOL = f"Together they still have under {FEW_PATIENTS} patients, so their cases are set aside."
_IF_KEPT = "These patients' answers can be read from the model. It will be marked as holding patient data."
_OPEN_LIST = "Left unticked, the interview allows that a patient may have something else."
_COMPLETE = "The interview will not allow for anything else. Right for a list such as disease and no disease."
_NOT_COMPLETE = "The list cannot be complete while some diagnoses are set aside."
_NO_TARGET = (
    "Without a diagnosis, training finds groups of similar cases, and the interview places a new case among them. "
    "Groups have no right answer, so they are not validated."
)


class DiagnosisPage(Page):
    name = "Diagnosis"
    title = "Which column holds the diagnosis?"
    lead = "This is what the interview will try to find out."

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self._most_cases, self._counts = 1, DiagnosisCounts({}, {}, 0, (), "pool")
        self.target = Choice("Diagnosis", lambda _: self._set_roles(self.target))
        self.patient = Choice("Patient (optional)", lambda _: self._set_roles(self.patient))
        self.site = Choice("Site (optional)", lambda _: self._set_roles(self.site))
        self.subgroups = ColumnsChoice("Report separately by (optional)", self._set_subgroups)
        columns = Card()
        columns.body.setSpacing(3)
        for choice, why in (
            (self.target, "Check that this is the final diagnosis."),
            (self.patient, "Keeps a patient's rows together in validation."),
            (self.site, "Also tests the model on a hospital that it has not seen."),
            (self.subgroups, "Shows how it does in subgroups, such as by sex and age."),
        ):
            for widget in (Text(choice.accessibleName(), "heading"), choice, Text(why, "small")):
                columns.body.addWidget(widget)
            columns.body.addSpacing(0 if choice is self.subgroups else 10)
        columns.body.addStretch()
        self.rare_card, self.rare_effect = Card("Rare diagnoses"), Text(role="small")
        self.rare_card.body.setSpacing(2)
        self.rare_names = Line(role="muted")
        self.rare_card.body.addWidget(self.rare_names)
        self.fates = {rare: self._fate_button(rare) for rare in _FATES}
        self.rare_card.body.addLayout(row(*self.fates.values(), None))
        self.rare_card.body.addWidget(self.rare_effect)
        self.counts_card, self.unlabelled = Card("Cases of each diagnosis"), Line(role="muted")
        self.counts = Rows(
            "Cases of each diagnosis", [Heading(""), Heading("", 8.5), Heading("", 9, right=True)], self._cells
        )
        self.complete = tick_box("Every patient has one of these diagnoses", lambda on: self._change(complete=on))
        self.complete_effect = Text(role="small")
        self.counts_card.body.setSpacing(2)
        self.counts_card.body.addWidget(self.counts, 1)
        for under in (self.unlabelled, self.complete, self.complete_effect):
            self.counts_card.body.addWidget(under)
        right, both = QVBoxLayout(), row(spacing=12)
        right.setSpacing(12)
        right.addWidget(self.counts_card, 1)
        right.addWidget(self.rare_card)
        both.addWidget(scrolling(columns), 2)
        both.addLayout(right, 3)
        self.body.addLayout(both)

    def refresh(self) -> None:
        table, plan = self.draft.table, self.draft.plan
        names = [(c.name, shorten(f"{c.name}: {c.label}" if c.label else c.name, 80)) for c in table.columns]
        self.target.offer([(None, "None: find groups of similar cases"), *names], plan.target)
        self.patient.offer([(None, "None"), *names], plan.patient)
        self.site.offer([(None, "None"), *names], plan.site)
        self.subgroups.offer_columns([name for name in table.names if name not in plan.roles], plan.subgroups)
        self._counts = counts = count_diagnoses(table, plan)
        self._most_cases = max(counts.cases.values(), default=1)
        self.counts.fill(list(counts.cases.items()), "This column is empty." if plan.target else _NO_TARGET)
        self.counts.setColumnHidden(
            1, not counts.rare and all(counts.patients[d] >= 0.9 * n for d, n in counts.cases.items())
        )
        self.counts_card.heading.setText(
            f"Cases of {plural(len(counts.cases), 'diagnosis')}" if plan.target else "No diagnosis"
        )
        self.unlabelled.setText(
            f"No diagnosis in {plural(counts.unlabelled, 'row')}. Training uses such rows only if they help."
        )
        self.unlabelled.setVisible(bool(plan.target and counts.unlabelled))
        self._show_complete(plan, counts)
        self.rare_card.setVisible(bool(counts.rare))
        self.rare_card.heading.setText(f"{plural(len(counts.rare), 'diagnosis')} with under {FEW_PATIENTS} patients")
        self.rare_names.setText(listing(counts.rare, 20))
        self.rare_effect.setText(
            _IF_KEPT if plan.rare == "keep" else _WHY_NOT_KEPT if plan.rare == counts.fate else _SMALL_POOL
        )
        set_role(self.rare_effect, "caution" if plan.rare == "keep" else "small")
        self.fates[plan.rare].setChecked(True)

    def detail(self) -> str:
        return f"Column “{self.draft.plan.target}”" if self.draft.plan.target else "None: find groups"

    def _show_complete(self, plan: Plan, counts: DiagnosisCounts) -> None:
        possible = counts.none_set_aside
        self.complete.setEnabled(possible)
        self.complete.setChecked(plan.complete and possible)
        self.complete_effect.setText(_NOT_COMPLETE if not possible else _COMPLETE if plan.complete else _OPEN_LIST)
        self.complete.setVisible(plan.target is not None)
        self.complete_effect.setVisible(plan.target is not None)

    def _cells(self, item: tuple[str, int]) -> tuple[Cell, ...]:
        name, cases = item
        patients, fate = self._counts.patients[name], _FATES[self._counts.fate][1] * (name in self._counts.rare)
        remark = ", ".join(filter(None, [plural(patients, "patient") * (patients < 0.9 * cases), fate]))
        bar = Cell(f"{cases:,}", "muted" if fate else "text", bar=cases / self._most_cases, hint=plural(cases, "case"))
        return Cell(name), Cell(remark, "muted"), bar

    def _fate_button(self, rare: Rare) -> QRadioButton:
        option = QRadioButton(_FATES[rare][0])
        option.clicked.connect(lambda: self._change(rare=rare))
        return option

    def _change(self, **fields: Any) -> None:
        self.draft.set_plan(replace(self.draft.plan, **fields))

    def _set_subgroups(self, names: tuple[str, ...]) -> None:
        table, plan = self.draft.table, self.draft.plan
        self._run(lambda _: set_subgroups(table, plan, names))

    def _run(self, work: Callable[[Progress], Plan]) -> None:
        self.activity.run("Looking at the columns", work, self.draft.set_plan, stopped=lambda failed: self.refresh())

    def _set_roles(self, chosen: Choice) -> None:
        """A column that had another role gives it up, unless it is the diagnosis."""
        table, plan = self.draft.table, self.draft.plan
        target = self.target.value
        patient, site = (
            None if other is not chosen and other.value == chosen.value else other.value
            for other in (self.patient, self.site)
        )
        self._run(lambda progress: set_roles(table, plan, target, patient, site, progress))
