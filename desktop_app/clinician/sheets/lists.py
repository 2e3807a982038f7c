"""In full, and as text, what the cards only have room to begin."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from core.consultation.explanation import Prospect, outcomes
from core.consultation.overview import figure, is_confirmed, shown
from core.consultation.prompts import Ranked, ranked, unit_of
from core.consultation.search import find_diagnoses, find_findings
from core.interview.state import Interview
from core.question import Question
from core.support.phrases import answered, bits, percent, shorten
from desktop_app.clinician.cards.chart_cards import full_scale, tag_of
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import Text

_Chance = tuple[str, float]


class AllDiagnoses(Sheet):
    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        super().__init__(parent, "All diagnoses")
        self._consultation = consultation
        self._confirmed = is_confirmed(consultation.interview)
        self._diagnoses = {diagnosis.name: diagnosis for diagnosis in consultation.model.diagnoses}
        columns = [Heading("Diagnosis"), Heading("Code", 5), Heading("", 5.6), Heading("Probability", 13, right=True)]
        self.rows = Rows[_Chance]("Diagnoses", columns, self._cells)
        self.rows.chosen.connect(self._explain)
        self.filter = self.add_list(self.rows, "Search by name or code…", self._narrow)
        self.rule = button("Rule in or out", self._rule)
        self.add_buttons(self.rule, main=button("For and against", self.rows.choose, "primary"))

    def _narrow(self, typed: str) -> None:
        self.rows.fill(find_diagnoses(self._consultation.interview, typed), "No diagnosis matches.")

    def _cells(self, item: _Chance) -> Sequence[Cell]:
        name, probability = item
        diagnosis = self._diagnoses[name]
        return (
            Cell(name, hint=f"{name}\n{diagnosis.note}".strip()),
            Cell(diagnosis.code, "muted"),
            Cell("can't miss" if diagnosis.cant_miss else "", "danger"),
            Cell(
                figure(probability, self._confirmed),
                "danger" if diagnosis.cant_miss else "text",
                bar=shown(probability, self._confirmed),
            ),
        )

    def _explain(self, item: _Chance) -> None:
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
        self._lines = list(ranked(self._interview))
        self._scale = full_scale(self._lines, self._interview)
        columns = [Heading("Question"), Heading("", 5), Heading(unit_of(self._interview).capitalize(), 11, right=True)]
        self.rows = Rows[Ranked]("Questions", columns, self._cells)
        self.rows.chosen.connect(self._ask)
        self.filter = self.add_list(self.rows, "Search the questions…", self._narrow)
        self.add_buttons(main=button("Ask this question", self.rows.choose, "primary"))

    def _narrow(self, typed: str) -> None:
        lines, model = self._lines, self._interview.model
        if typed.strip():
            found = [
                model.questionnaire[each.question_id] for each in find_findings(model, typed, len(model.questions))
            ]
            wanted = {question.test or question.id for question in found}
            lines = [line for line in lines if (line.question.test or line.question.id) in wanted]
        self.rows.fill(lines, "No question on offer matches.")

    def _cells(self, line: Ranked) -> Sequence[Cell]:
        tag = tag_of(line.question, self._interview)
        return Cell(line.label), Cell(tag, "muted"), Cell(bits(line.merit), bar=line.merit / self._scale)

    def _ask(self, line: Ranked) -> None:
        self.accept()
        self._consultation.pick(line.question.id)


class WhySheet(Sheet):
    """How each possible answer would move the diagnoses. For a tick list, how each finding would, if present."""

    def __init__(self, parent: QWidget, interview: Interview, questions: Sequence[Question]) -> None:
        is_list = len(questions) > 1
        title, lead = ("Why these findings?", "") if is_list else ("Why this question?", questions[0].wording)
        super().__init__(parent, title, shorten(lead, 300))
        self._now, self._confirmed = interview.posterior, is_confirmed(interview)
        found = [
            replace(outcome, label=answered(question.wording, outcome.label)) if is_list else outcome
            for question in questions
            for place, outcome in enumerate(outcomes(interview, question.id))
            if not is_list or place != question.no
        ]
        self._focus = interview.focus
        columns = [Heading("If the answer is", 18 if is_list else 10), Heading("Chance", 4.6, right=True)]
        columns += [
            Heading(title) for title in ("Likeliest then", "Second", "Third" if self._focus is None else "In focus")
        ]
        self.rows = Rows[Prospect]("What each answer would do", columns, self._cells, lines=2)
        self.rows.fill(found)
        self.body.addWidget(self.rows, 1)
        self.body.addWidget(
            Text("Each bar is the probability after that answer. The tick is where it stands now.", "small")
        )
        self.add_buttons()
        self.setFocus()
        self.fit(980, min(600, 210 + len(found) * self.rows.rowHeight(0)))

    def _cells(self, outcome: Prospect) -> Sequence[Cell]:
        names = list(outcome.posterior)[:3]
        if self._focus is not None:
            names = [*names[:2], self._focus]
        cells = [Cell(outcome.label), Cell(percent(outcome.probability), "muted")]
        for name in names:
            now, then = self._now[name], outcome.posterior[name]
            is_sure = self._confirmed and now > 0.5
            hint = f"{name}: from {figure(now, is_sure)} to {figure(then, is_sure)}"
            bar, before = shown(then, is_sure), shown(now, is_sure)
            cells.append(Cell(figure(then, is_sure), over=name, bar=bar, before=before, hint=hint))
        return [*cells, Cell(""), Cell("")]
