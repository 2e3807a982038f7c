"""The reasons, a click away: for and against, the answers so far, and how the probabilities moved."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from core.consultation.case import RecordedAnswer
from core.consultation.explanation import IN_CONTEXT, History, Reason
from core.consultation.overview import AnswerLine
from core.interview.state import Status
from core.interview.stopping import Phase
from core.support.phrases import percent
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, column, row
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.table_model import Tone
from desktop_app.widgets.text import Line, tooltip

if TYPE_CHECKING:
    from desktop_app.charts.base import Chart

REASONS, ANSWERS, HISTORY = range(3)
_LINES_FOR_ALL_COLUMNS = 28


class DetailsCard(Card):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.setAccessibleName("Reasons and answers")
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Reasons and answers")
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in ("For and against", "Answers", "Over time"):
            self.tabs.addTab(title)
        self.diagnosis = Line(role="heading")
        self.note = Line(role="muted")
        self.footnote = Line(f"* Only {IN_CONTEXT}: its frequencies alone would not say so.", "small")
        self.footnote.setContentsMargins(9, 2, 0, 0)
        self.footnote.hide()
        self.rule = button("", self.toggle_focus, "link")
        self.rule.setToolTip(tooltip("Rank the questions by what they tell about this one diagnosis"))
        columns = [Heading("", 4.4, shrinks=True), Heading("Finding"), Heading("Answer", 9.5, shrinks=True)]
        columns += [Heading("In this\ndiagnosis", 5.2, right=True), Heading("In other\ndiagnoses", 5.5, right=True)]
        self.reasons = Rows[tuple[Reason, bool]]("For and against", columns, self._reason_cells, one_click=True)
        self.reasons.chosen.connect(lambda item: consultation.pick(item[0].question_id))
        columns = [Heading(""), Heading("", 13, shrinks=True), Heading("", 4.6, right=True)]
        self.answers = Rows[AnswerLine | RecordedAnswer]("Answers so far", columns, _answer_cells, one_click=True)
        self.answers.chosen.connect(self._change)
        self.history: Chart | None = None
        self._plotted: tuple[History, bool] | None = None
        self._lay_out()
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._plot_history)
        consultation.judged.connect(self._show)

    def _lay_out(self) -> None:
        top = row(self.diagnosis, self.note, self.rule)
        top.setContentsMargins(9, 0, 1, 0)
        top.setStretch(1, 1)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._pages = QStackedWidget()
        columns = []
        for _ in range(self.tabs.count()):
            page = QWidget()
            columns.append(column(page, spacing=0))
            self._pages.addWidget(page)
        columns[REASONS].addLayout(top)
        columns[REASONS].addWidget(self.reasons)
        columns[REASONS].addWidget(self.footnote)
        columns[ANSWERS].addWidget(self.answers)
        self._history_box = columns[HISTORY]
        self.body.setContentsMargins(10, 8, 10, 8)
        self.body.setSpacing(6)
        self.body.addWidget(self.tabs)
        self.body.addWidget(self._pages, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The last column's figure is also on hover, and the finding needs the room more."""
        self.reasons.setColumnHidden(4, self.width() < _LINES_FOR_ALL_COLUMNS * self.fontMetrics().height())

    def add_chart(self) -> None:
        from desktop_app.charts.base import Chart

        self.history = Chart("Probabilities over the interview")
        self._history_box.addWidget(self.history)
        self._plot_history()

    def toggle_focus(self) -> None:
        diagnosis = self._consultation.diagnosis
        self._consultation.focus_on(None if diagnosis == self._consultation.interview.focus else diagnosis)

    def _show(self) -> None:
        judgement = self._consultation.judgement
        self._pages.setVisible(judgement is not None)
        if judgement is None:
            return
        self.diagnosis.setText(judgement.diagnosis)
        model = self._consultation.model
        about = model.diagnoses[model.diagnosis_place(judgement.diagnosis)]
        self.note.setText(" · ".join(filter(None, [about.code, about.note])))
        focused = judgement.diagnosis == self._consultation.interview.focus
        self.rule.setText("Stop ruling in or out" if focused else "Rule in or out")
        balance = judgement.balance
        telling = sorted((*balance.supporting, *balance.opposing), key=lambda reason: -abs(reason.log_odds))
        self.reasons.fill(
            [*((reason, True) for reason in telling), *((reason, False) for reason in balance.neutral)],
            "Answers for and against will appear here.\nClick any diagnosis to see its own.",
        )
        self.footnote.setVisible(any(reason.rests_on_context for reason in telling))
        self.answers.fill([*reversed(judgement.answers), *self._consultation.case.unused], "No answers yet.")
        self.tabs.setTabText(ANSWERS, f"Answers ({len(judgement.answers):,})" if judgement.answers else "Answers")
        self._plot_history()

    def _plot_history(self) -> None:
        judgement = self._consultation.judgement
        if not (self.history and judgement and self.tabs.currentIndex() == HISTORY):
            return
        history, confirmed = judgement.history, judgement.advice.phase is Phase.CONFIRMED
        if (history, confirmed) != self._plotted:
            from desktop_app.charts.history import describe_history, plot_history

            self._plotted = history, confirmed
            plot = partial(plot_history, history=history, confirmed=confirmed, host=self.history)
            self.history.plot(plot, describe_history(history, confirmed))

    def _reason_cells(self, item: tuple[Reason, bool]) -> Sequence[Cell]:
        questionnaire, question_id = self._consultation.model.questionnaire, item[0].question_id
        return _reason_cells(*item, questionnaire[question_id].help if question_id in questionnaire else "")

    def _change(self, line: AnswerLine | RecordedAnswer) -> None:
        if isinstance(line, AnswerLine):
            self._consultation.pick(line.question_id)


def _reason_cells(reason: Reason, telling: bool, about: str) -> Sequence[Cell]:
    supports = reason.log_odds > 0
    tone: Tone = "text" if telling else "muted"
    weight = Cell("·", "muted", hint="Neither for nor against")
    if telling:
        signs, words = ("+", "For") if supports else ("−", "Against")
        mark = signs * reason.level + "*" * reason.rests_on_context
        weight = Cell(mark, "accent" if supports else "text", hint=f"{words}: {reason.weight}")
    commonness = f"In this diagnosis, the answer is {reason.commonness}"
    return (
        weight,
        Cell(reason.wording, tone, hint=f"{reason.wording}\n{about}".strip()),
        Cell(reason.answer, tone, hint=f"{reason.answer}\n{about}".strip()),
        Cell(percent(reason.frequency), tone, hint=commonness),
        Cell(percent(reason.frequency_elsewhere), "muted", hint=commonness),
    )


def _answer_cells(line: AnswerLine | RecordedAnswer) -> Sequence[Cell]:
    if isinstance(line, RecordedAnswer):
        return Cell(line.wording, "muted"), Cell(f"Not counted: {line.label}", "muted"), Cell("")
    if line.status is Status.DOES_NOT_APPLY:
        return Cell(line.wording, "muted"), Cell("Set aside", "muted", hint=line.answer), Cell("Change", "accent")
    return (
        Cell(line.wording),
        Cell(line.answer, "text" if line.status is Status.ANSWERED else "muted"),
        Cell("Answer" if line.status is Status.PUT_OFF else "Change", "accent"),
    )
