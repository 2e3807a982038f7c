"""Step 2: which column is the diagnosis, and which rows belong together."""

from dataclasses import replace

from PySide6.QtWidgets import QRadioButton, QVBoxLayout

from core.support.phrases import plural, shorten
from core.tables.plan.choices import Rare
from core.tables.plan.diagnoses import FEW_CASES, POOLED, count_diagnoses
from core.tables.plan.suggestion import set_roles
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.fields import Choice
from desktop_app.analyst.wizard.page import Page
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import row
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.text import Line, Text

_FATES: dict[Rare, tuple[str, str]] = {
    "keep": ("Keep them", "rare"),
    "pool": (f'Pool them as "{POOLED}"', "pooled"),
    "drop": ("Drop their cases", "dropped"),
}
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
        self._most_cases = 1
        self.target = Choice("Diagnosis", lambda _: self._set_roles(self.target))
        self.patient = Choice("Patient (optional)", lambda _: self._set_roles(self.patient))
        self.site = Choice("Site (optional)", lambda _: self._set_roles(self.site))
        columns = Card()
        columns.body.setSpacing(4)
        for choice, why in (
            (self.target, "Suggested from the names and contents of the columns."),
            (self.patient, "Keeps a patient's rows together in validation."),
            (self.site, "Lets you test the model on a hospital that it has not seen."),
        ):
            for widget in (Text(choice.accessibleName(), "heading"), choice, Text(why, "small")):
                columns.body.addWidget(widget)
            columns.body.addSpacing(0 if choice is self.site else 10)
        self.rare_card = Card("Rare diagnoses")
        self.rare_names: Rows[str] = Rows("Rare diagnoses", [Heading("")], lambda name: [Cell(name, "muted")])
        self.rare_card.body.setSpacing(2)
        self.rare_card.body.addWidget(self.rare_names, 1)
        self.fates = {rare: self._fate_button(rare) for rare in _FATES}
        self.rare_card.body.addStretch()
        self.counts_card, self.unlabelled = Card("Cases of each diagnosis"), Line(role="muted")
        self.counts = Rows(
            "Cases of each diagnosis", [Heading(""), Heading("", 4.5), Heading("", 14, right=True)], self._cells
        )
        self.counts_card.body.addWidget(self.counts, 1)
        self.counts_card.body.addWidget(self.unlabelled)
        left, both = QVBoxLayout(), row(spacing=12)
        left.addWidget(columns)
        left.addWidget(self.rare_card, 1000)
        left.addStretch(1)
        both.addLayout(left, 2)
        both.addWidget(self.counts_card, 3)
        self.body.addLayout(both)

    def refresh(self) -> None:
        table, plan = self.draft.table, self.draft.plan
        names = [(c.name, shorten(f"{c.name}: {c.label}" if c.label else c.name, 80)) for c in table.columns]
        self.target.offer([(None, "None: find groups of similar cases"), *names], plan.target)
        self.patient.offer([(None, "None: each row is another patient"), *names], plan.patient)
        self.site.offer([(None, "None"), *names], plan.site)
        counts = count_diagnoses(table, plan)
        self._most_cases = max(counts.cases.values(), default=1)
        self.counts.fill(list(counts.cases.items()), "This column is empty." if plan.target else _NO_TARGET)
        self.counts_card.heading.setText(plural(len(counts.cases), "diagnosis") if plan.target else "No diagnosis")
        self.unlabelled.setText(
            f"No diagnosis in {plural(counts.unlabelled, 'row')}. Training uses such rows only if they help."
        )
        self.unlabelled.setVisible(bool(plan.target and counts.unlabelled))
        self.rare_card.setVisible(bool(counts.rare))
        self.rare_card.heading.setText(f"{plural(len(counts.rare), 'diagnosis')} with under {FEW_CASES} cases")
        self.rare_names.fill(counts.rare)
        self.rare_names.setMaximumHeight(len(counts.rare) * self.rare_names.verticalHeader().defaultSectionSize() + 8)
        self.fates[plan.rare].setChecked(True)

    def detail(self) -> str:
        return f"Column “{self.draft.plan.target}”" if self.draft.plan.target else "None: find groups"

    def _cells(self, item: tuple[str, int]) -> tuple[Cell, ...]:
        name, cases = item
        fate = _FATES[self.draft.plan.rare][1] if cases < FEW_CASES else ""
        bar = Cell(f"{cases:,}", "muted" if fate else "text", bar=cases / self._most_cases, hint=plural(cases, "case"))
        return Cell(name), Cell(fate, "muted"), bar

    def _fate_button(self, rare: Rare) -> QRadioButton:
        option = QRadioButton(_FATES[rare][0])
        option.clicked.connect(lambda: self.draft.set_plan(replace(self.draft.plan, rare=rare)))
        self.rare_card.body.addWidget(option)
        return option

    def _set_roles(self, chosen: Choice) -> None:
        """A column that had another role gives it up, unless it is the diagnosis."""
        table, plan = self.draft.table, self.draft.plan
        target = self.target.value
        patient, site = (
            None if other is not chosen and other.value == chosen.value else other.value
            for other in (self.patient, self.site)
        )
        self.activity.run(
            "Looking at the columns",
            lambda progress: set_roles(table, plan, target, patient, site, progress),
            self.draft.set_plan,
            stopped=lambda failed: self.refresh(),
        )
