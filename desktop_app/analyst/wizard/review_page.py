"""Step 5: how good the model is, in one sentence and then in charts."""

from itertools import groupby

from PySide6.QtWidgets import QWidget

from core.support.phrases import plural, share
from core.training.subtypes import Subtype
from core.validation import sentences
from core.workflows.train import Trained
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.notes import Paragraphs
from desktop_app.analyst.review.view import ValidationView
from desktop_app.analyst.wizard.page import Page
from desktop_app.widgets.controls import column, row
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.text import Text

_ELSEWHERE = "“Elsewhere” is among the other subtypes of the same diagnosis or, where it has none, in all other cases."
_NOT_VALIDATED = (
    "Groups have no right answer, so there is nothing to validate. Judge them by their answers below, and describe "
    "each in the next step."
)


class Subtypes(QWidget):
    """Each diagnosis's kinds of case, by the answers that set them apart."""

    def __init__(self) -> None:
        super().__init__()
        self._subtypes: dict[str, list[Subtype]] = {}
        self._cases: dict[str, int] = {}
        self.diagnoses: Rows[str] = Rows(
            "Diagnoses", [Heading(""), Heading("", 2.4, right=True)], self._diagnosis_cells
        )
        self.diagnoses.selectionModel().currentChanged.connect(lambda: self._show_answers())
        columns = [
            Heading("Telling question"),
            Heading("Answer", 14, shrinks=True),
            Heading("Here", 8, True),
            Heading("Elsewhere", 6, True),
        ]
        self.answers: Rows[tuple[Cell, ...]] = Rows("Telling answers", columns, lambda cells: cells)
        both, layout = row(spacing=20), column(self, top=8)
        both.addWidget(self.diagnoses, 2)
        both.addWidget(self.answers, 5)
        layout.addLayout(both, 1)
        layout.addWidget(Text(_ELSEWHERE, "small"))

    def show_subtypes(self, trained: Trained) -> None:
        found = {name: list(own) for name, own in groupby(trained.subtypes, lambda subtype: subtype.diagnosis)}
        self._cases = {diagnosis.name: diagnosis.cases for diagnosis in trained.model.diagnoses}
        if found != self._subtypes:
            self._subtypes = found
            self.diagnoses.fill(list(found))
            self.diagnoses.selectRow(0)

    def _diagnosis_cells(self, name: str) -> tuple[Cell, ...]:
        count = len(self._subtypes[name])
        return Cell(name), Cell(str(count) if count > 1 else "", "muted", hint=plural(count, "subtype"))

    def _show_answers(self) -> None:
        name, lines, blanks = self.diagnoses.current or "", list[tuple[Cell, ...]](), [Cell("")] * 3
        for number, subtype in enumerate(self._subtypes.get(name, []), 1):
            cases, whole = plural(self._cases[name], "case"), len(self._subtypes[name]) == 1
            lines.append(
                (Cell(cases if whole else f"Subtype {number}: {share(subtype.share)} of {cases}", "accent"), *blanks)
            )
            lines += [
                (Cell(a.question), Cell(a.answer), Cell(share(a.share), bar=a.share), Cell(share(a.elsewhere), "muted"))
                for a in subtype.answers
            ] or [(Cell("No answer stands out.", "muted"), *blanks)]
        self.answers.fill(lines)


class ReviewPage(Page):
    name = "Review"

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self.results, self.subtypes = ValidationView(), Subtypes()
        self.results.stopping.chosen.connect(lambda threshold: draft.change(threshold=threshold))
        self.changes = Paragraphs("What changed")
        self.changes.document().setDocumentMargin(12)
        self.results.tabs.addTab(self.subtypes, "Subtypes")
        self.results.tabs.addTab(self.changes, "What changed")
        self.body.addWidget(self.results)

    def refresh(self) -> None:
        result, before, tabs = self.draft.result, self.draft.project.last_validation, self.results.tabs
        assert result is not None
        trained, changes = result.trained, list(self.draft.changes)
        if trained.validation:
            self.results.show_dossier(result.dossier, result.tested, result.notes)
            changes = [*(sentences.changes(before, trained.validation.summary) if before else ()), *changes]
        else:
            self.results.show_none(f"Found {plural(len(trained.model.diagnoses), 'group')} of cases.", _NOT_VALIDATED)
        self.subtypes.show_subtypes(trained)
        tabs.setTabText(tabs.indexOf(self.subtypes), "Subtypes" if trained.validation else "Groups")
        self.changes.fill(changes)
        tabs.setTabVisible(tabs.indexOf(self.changes), bool(changes))

    def detail(self) -> str:
        trained = self.draft.trained
        if trained and (summary := trained.model.validation):
            return f"{share(summary.stop.accuracy.value)} right" if summary.beats_guessing else "Like guessing"
        return plural(len(trained.model.diagnoses), "group") if trained else ""
