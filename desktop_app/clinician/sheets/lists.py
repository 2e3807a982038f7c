"""In full, and as text, what the cards only have room to begin."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from core.consultation.explanation import Outcome, outcomes
from core.consultation.search import find_diagnoses, find_findings
from core.interview.state import Interview
from core.question import Question
from core.support.phrases import bits, percent, shorten
from desktop_app.clinician.cards.chart_cards import full_scale, tag_of, unit_of
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import Text

_Ranked = tuple[str, float]


class AllDiagnoses(Sheet):
    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent, "All diagnoses")
        self._consultation = consultation
        self._diagnoses = {diagnosis.name: diagnosis for diagnosis in consultation.model.diagnoses}
        columns = [Heading("Diagnosis"), Heading("Code", 5), Heading("", 5.6), Heading("Probability", 13, right=True)]
        self.rows = Rows[_Ranked]("Diagnoses", columns, self._cells)
        self.rows.chosen.connect(self._explain)
        self.filter = self.add_list(self.rows, "Search by name or code…", self._narrow)
        self.rule = button("Rule in or out", self._rule)
        self.add_buttons(self.rule, main=button("For and against", self.rows.choose, "primary"))

    def _narrow(self, typed: str) -> None:
        self.rows.fill(find_diagnoses(self._consultation.interview, typed), "No diagnosis matches.")

    def _cells(self, item: _Ranked) -> Sequence[Cell]:
        name, probability = item
        diagnosis = self._diagnoses[name]
        return (
            Cell(name, hint=f"{name}\n{diagnosis.note}".strip()),
            Cell(diagnosis.code, "muted"),
            Cell("can't miss" if diagnosis.cant_miss else "", "danger"),
            Cell(percent(probability), "danger" if diagnosis.cant_miss else "text", bar=probability),
        )

    def _explain(self, item: _Ranked) -> None:
        self.accept()
        self._consultation.select(item[0])

    def _rule(self) -> None:
        if item := self.rows.current:
            self.accept()
            self._consultation.focus_on(item[0])


class AllQuestions(Sheet):
    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent, "All questions on offer", size=(860, 540))
        self._consultation, self._interview = consultation, consultation.interview
        self._scale = full_scale(self._interview.ranking, self._interview)
        columns = [Heading("Question"), Heading("", 5), Heading(unit_of(self._interview).capitalize(), 11, right=True)]
        self.rows = Rows[_Ranked]("Questions", columns, self._cells)
        self.rows.chosen.connect(self._ask)
        self.filter = self.add_list(self.rows, "Search the questions…", self._narrow)
        self.add_buttons(main=button("Ask this question", self.rows.choose, "primary"))

    def _narrow(self, typed: str) -> None:
        ranking, model = self._interview.ranking, self._interview.model
        if typed.strip():
            found = {finding.question_id for finding in find_findings(model, typed, model.mixture.layout.columns)}
            ranking = [item for item in ranking if item[0] in found]
        self.rows.fill(ranking, "No question on offer matches.")

    def _cells(self, item: _Ranked) -> Sequence[Cell]:
        question_id, merit = item
        return (
            Cell(self._interview.model.questionnaire[question_id].wording),
            Cell(tag_of(question_id, self._interview), "muted"),
            Cell(bits(merit), bar=merit / self._scale),
        )

    def _ask(self, item: _Ranked) -> None:
        self.accept()
        self._consultation.pick(item[0])


class WhySheet(Sheet):
    """How each possible answer would move the diagnoses."""

    def __init__(self, parent: QWidget, interview: Interview, question: Question) -> None:
        super().__init__(parent, "Why this question?", shorten(question.wording, 300))
        self._now = interview.posterior
        found = outcomes(interview, question.id)
        self._focus = interview.focus
        columns = [Heading("If the answer is", 10), Heading("Chance", 4.6, right=True)]
        columns += [
            Heading(title) for title in ("Likeliest then", "Second", "Third" if self._focus is None else "In focus")
        ]
        self.rows = Rows[Outcome]("What each answer would do", columns, self._cells, lines=2)
        self.rows.fill(found)
        self.body.addWidget(self.rows, 1)
        self.body.addWidget(
            Text("Each bar is the probability after that answer. The tick is where it stands now.", "small")
        )
        self.add_buttons()
        self.setFocus()
        self.resize(980, min(600, 210 + len(found) * self.rows.rowHeight(0)))

    def _cells(self, outcome: Outcome) -> Sequence[Cell]:
        names = list(outcome.posterior)[:3]
        if self._focus is not None:
            names = [*names[:2], self._focus]
        cells = [Cell(outcome.label), Cell(percent(outcome.probability), "muted")]
        for name in names:
            now, then = self._now[name], outcome.posterior[name]
            hint = f"{name}: from {percent(now)} to {percent(then)}"
            cells.append(Cell(percent(then), over=name, bar=then, before=now, hint=hint))
        return [*cells, Cell(""), Cell("")]
