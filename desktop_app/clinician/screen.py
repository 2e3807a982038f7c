"""Four cards that never move: the question, the diagnoses, the ranking and the reasons."""

from importlib import import_module
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from core.consultation.prompts import Kind
from core.model import Model
from core.support.phrases import is_right_to_left
from desktop_app.clinician.cards.chart_cards import DiagnosesCard, RankingCard
from desktop_app.clinician.cards.details_card import REASONS, DetailsCard
from desktop_app.clinician.cards.keys import SEARCH_KEY
from desktop_app.clinician.cards.question_card import QuestionCard
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.opening import remember_choices
from desktop_app.clinician.sheets.lists import AllDiagnoses, AllQuestions, WhySheet
from desktop_app.clinician.sheets.model_sheets import PrevalenceSheet
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import scrolling

_GAP = 12
_LEAST_HEIGHT, _SCROLLED_HEIGHT = 27, 12
"""In lines of text. With less height, the upper cards fill it, and the lower ones are a scroll away."""
_LEFT_SHARE, _QUESTION_SHARE, _DIAGNOSES_SHARE = 0.53, 0.68, 0.61
_SAMPLED_WORDINGS = 20


def load_matplotlib() -> None:
    """Always by this one module, so that a second thread waits for the first instead of meeting it half way."""
    import_module("matplotlib.figure")


class InterviewScreen(QScrollArea):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.question = QuestionCard(consultation)
        self.ranking = RankingCard(consultation)
        self.diagnoses = DiagnosesCard(consultation)
        self.details = DetailsCard(consultation)
        self.jobs = Jobs(self)
        self._painted = False
        self._laid_out_for: Model | None = None
        self._cards = QWidget()
        for card in (self.question, self.diagnoses, self.ranking, self.details):
            card.setParent(self._cards)
            card.body.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # wording never moves a card
        scrolling(self._cards, self)
        self.setAccessibleName("The interview")
        ranking, diagnoses, details = self.ranking, self.diagnoses, self.details
        for first, second in pairwise(
            [
                *self.question.tab_order(),
                *(ranking.stop_focus, ranking.unit, ranking.all),
                *(diagnoses.prevalence, diagnoses.all, diagnoses.advice.check, diagnoses.advice.words),
                *(details.tabs, details.rule, details.reasons, details.answers),
            ]
        ):
            QWidget.setTabOrder(first, second)
        self.question.why_wanted.connect(self.show_why)
        ranking.all_wanted.connect(self.show_questions)
        diagnoses.all_wanted.connect(self.show_diagnoses)
        diagnoses.prevalence_wanted.connect(self.show_prevalence)
        diagnoses.reasons_wanted.connect(lambda: details.tabs.setCurrentIndex(REASONS))
        details.tabs.currentChanged.connect(lambda: self.ensureWidgetVisible(details, 0, 0))
        consultation.changed.connect(self._follow_model)
        consultation.asking.connect(self._follow_prompt)
        consultation.shown.connect(self._paint_now)

    @property
    def has_charts(self) -> bool:
        return self.diagnoses.chart is not None

    def rank_per_cost(self, per_cost: bool) -> None:
        self._consultation.rank_per_cost(per_cost)
        remember_choices(self._consultation.interview)

    def show_why(self) -> None:
        if self._consultation.prompt.kind in (Kind.QUESTION, Kind.TICK_LIST):
            WhySheet(self, self._consultation.interview, self.question.questions).open()

    def show_questions(self) -> None:
        AllQuestions(self, self._consultation).open()

    def show_diagnoses(self) -> None:
        sheet = AllDiagnoses(self, self._consultation)
        sheet.accepted.connect(self.diagnoses.reasons_wanted)
        sheet.open()

    def show_prevalence(self) -> None:
        PrevalenceSheet(self, self._consultation).open()

    def take_key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._consultation.pick(None)
        elif event.text() == SEARCH_KEY:
            self.question.search.setFocus()
        else:
            self.question.take_key(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_cards()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._load_charts)

    def _place_cards(self) -> None:
        """A test's form takes its whole column."""
        line, width, room = self.fontMetrics().height(), self.viewport().width(), self.viewport().height()
        is_cramped = room < _LEAST_HEIGHT * line
        height, middle = room + _GAP + _SCROLLED_HEIGHT * line if is_cramped else room, round(_LEFT_SHARE * width)
        self._cards.setFixedHeight(height)
        self.ranking.setVisible(is_cramped or self._consultation.prompt.kind is not Kind.RESULTS)
        for upper, lower, share, left, right in (
            (self.question, self.ranking, _QUESTION_SHARE, 0, middle - _GAP // 2),
            (self.diagnoses, self.details, _DIAGNOSES_SHARE, middle + _GAP // 2, width),
        ):
            split = room if is_cramped or lower.isHidden() else round(share * (room - _GAP))
            upper.setGeometry(left, 0, right - left, split)
            if not lower.isHidden():
                lower.setGeometry(left, split + _GAP, right - left, height - split - _GAP)

    def _follow_prompt(self) -> None:
        self._place_cards()
        self.verticalScrollBar().setValue(0)

    def _follow_model(self) -> None:
        """The cards keep their places, and what is in them runs the way of the model's wording."""
        model = self._consultation.model
        if model is not self._laid_out_for:
            self._laid_out_for = model
            turns = [is_right_to_left(question.wording) for question in model.questions[:_SAMPLED_WORDINGS]]
            direction = (
                Qt.LayoutDirection.RightToLeft if 2 * sum(turns) > len(turns) else Qt.LayoutDirection.LeftToRight
            )
            for card in (self.question, self.ranking, self.diagnoses, self.details):
                card.setLayoutDirection(direction)

    def _load_charts(self) -> None:
        """The question is on the screen, and can be answered, before matplotlib loads."""
        if self.isVisible():
            self.jobs.start(lambda _: load_matplotlib(), self._add_charts)
        else:
            self._painted = False

    def _add_charts(self, _: None) -> None:
        for card in (self.diagnoses, self.ranking, self.details):
            card.add_chart()

    def _paint_now(self) -> None:
        """Ahead of the save, which waits for the disk."""
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QApplication.sendPostedEvents(None, kind)
