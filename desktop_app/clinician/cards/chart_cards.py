"""The two live charts: the likely diagnoses, and the questions that would tell most."""

from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.consultation.overview import MOST_UNCONFIRMED, Bar, prevalence_note
from core.consultation.prompts import Kind, Ranked, costs_count, ranked, unit_of
from core.interview.state import Interview
from core.question import Question
from core.support.cell_text import format_number
from core.support.phrases import bits, percent
from desktop_app.charts.bar_row import BarRow
from desktop_app.clinician.cards.advice_panel import AdvicePanel
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, column, menu_button
from desktop_app.widgets.text import tooltip

if TYPE_CHECKING:
    from desktop_app.charts.bars import BarChart


class _Slot(QWidget):
    """Keeps a chart's place while matplotlib loads."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.box = column(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class _ChartCard(Card):
    all_wanted = Signal()
    _fills_its_height = False

    def __init__(self, title: str, consultation: Consultation, label_share: float) -> None:
        super().__init__(title)
        self._consultation, self._label_share = consultation, label_share
        self.chart: BarChart | None = None
        self.all = button("All", self.all_wanted.emit, "link")
        self._slot = _Slot()
        self._slot.resized.connect(self._show)
        self.body.setContentsMargins(10, 12, 10, 10)
        self.body.setSpacing(6)
        self.header.setContentsMargins(8, 0, 1, 0)
        self.body.addWidget(self._slot, 1000)
        consultation.changed.connect(self._show)

    def add_chart(self) -> None:
        from desktop_app.charts.bars import BarChart

        self.chart = BarChart(self.accessibleName(), self._label_share)
        self.chart.chosen.connect(self._choose)
        self._slot.box.addWidget(self.chart)
        QWidget.setTabOrder(self.all, self.chart)
        self._show()

    def _show(self) -> None:
        if self._consultation.is_open:
            self._show_header(self._consultation.interview)
            if self.chart:
                places = min(12, max(3, int(self._slot.height() / (1.65 * self.fontMetrics().height()))))
                rows = self._rows(self._consultation.interview, places)
                self.chart.show_rows(rows, len(rows) if self._fills_its_height else places)

    def _show_header(self, interview: Interview) -> None:
        raise NotImplementedError

    def _rows(self, interview: Interview, most: int) -> list[BarRow]:
        raise NotImplementedError

    def _choose(self, key: str | None) -> None:
        raise NotImplementedError


class DiagnosesCard(_ChartCard):
    prevalence_wanted = Signal()
    reasons_wanted = Signal()
    _fills_its_height = True  # it always has as many rows, whereas questions run out

    def __init__(self, consultation: Consultation) -> None:
        super().__init__("Likely diagnoses", consultation, label_share=0.46)
        self.prevalence = button("Local prevalence in use", self.prevalence_wanted.emit, "link")
        self.prevalence.setProperty("active", True)
        self.all.setAccessibleName("All diagnoses")
        self.header.addWidget(self.prevalence)
        self.header.addWidget(self.all)
        self.advice = AdvicePanel(consultation)
        self.body.addWidget(self.advice, 1)
        self._prevalence_shown: object = None

    def _show_header(self, interview: Interview) -> None:
        self.heading.setText("Likely groups" if interview.model.training.grouped else "Likely diagnoses")
        self.all.setText(f"All {len(interview.model.diagnoses):,}")
        few = len(interview.model.diagnoses) * 2.6 * self.fontMetrics().height()
        self._slot.setMaximumHeight(min(round(few), 10_000))  # what a few bars do not need goes to the advice
        self.prevalence.setVisible(interview.prevalence is not None)
        if interview.prevalence is not self._prevalence_shown:
            self._prevalence_shown = interview.prevalence
            self.prevalence.setToolTip(tooltip(prevalence_note(interview)))

    def _rows(self, interview: Interview, most: int) -> list[BarRow]:
        marked = self._consultation.diagnosis
        return [_diagnosis_row(bar, marked) for bar in self._consultation.bars(most)]

    def _choose(self, key: str | None) -> None:
        if key is None:
            self.all_wanted.emit()
        else:
            leads = key == next(iter(self._consultation.interview.posterior))
            self._consultation.select(None if leads and self._consultation.interview.focus is None else key)
            self.reasons_wanted.emit()


class RankingCard(_ChartCard):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__("Most informative next", consultation, label_share=0.64)
        self.stop_focus = button("Back to all diagnoses", lambda: consultation.focus_on(None), "link")
        self.stop_focus.setProperty("active", True)
        self.unit = menu_button("", "link")
        self.unit.setToolTip(tooltip("One bit is as much as a perfect yes/no question tells"))
        self.all.setAccessibleName("All questions on offer")
        for widget in (self.stop_focus, self.unit, self.all):
            self.header.addWidget(widget)

    def _show_header(self, interview: Interview) -> None:
        focus = interview.focus
        self.heading.setText("Most informative next" if focus is None else f"Ruling in or out: {focus}")
        self.stop_focus.setVisible(focus is not None)
        self.unit.setText(unit_of(interview))
        self.unit.setAccessibleName(f"Ranked by {unit_of(interview)}")

    def _rows(self, interview: Interview, most: int) -> list[BarRow]:
        best, unit = list(islice(ranked(interview), most)), f" {unit_of(interview)}"
        scale, prompt = full_scale(best, interview), self._consultation.prompt
        in_front = {Kind.OPENING: (), Kind.TICK_LIST: prompt.questions[:1]}.get(prompt.kind, prompt.questions)
        return [
            BarRow(
                line.question.id,
                line.label,
                line.merit / scale,
                bits(line.merit),
                marked=line.question.id in in_front,
                unit=unit,
                tags=tuple(filter(None, [tag_of(line.question, interview)])),
            )
            for line in best
        ]

    def _choose(self, key: str | None) -> None:
        self._consultation.pick(key)


def full_scale(lines: list[Ranked], interview: Interview) -> float:
    """The best question fills its bar, unless even that tells little."""
    return max([0.01 if costs_count(interview) else 0.25, *(line.merit for line in lines)])


def tag_of(question: Question, interview: Interview) -> str:
    """Why a question stands where its information alone would not put it."""
    if question.id in interview.put_off:
        return "ordered" if question.test else "later"
    if question.ask_first:
        return "first"
    if question.test:
        return "test"
    return f"cost {format_number(question.cost)}" if question.cost != 1 else ""


def _diagnosis_row(bar: Bar, marked: str) -> BarRow:
    return BarRow(
        None if bar.others else bar.name,
        bar.name,
        bar.probability,
        bar.figure,
        marked=not bar.others and bar.name == marked,
        before=bar.before,
        tags=bar.tags,
        striped=bar.unconfirmed,
        alarming=bar.cant_miss,
        detail="" if bar.before in (None, MOST_UNCONFIRMED) else f"{percent(bar.before or 0)} before the last answer",
    )
