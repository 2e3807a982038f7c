"""Four cards that never move: the question, the diagnoses, the ranking and the reasons."""

from importlib import import_module
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QSizePolicy, QWidget

from desktop_app.clinician.cards.chart_cards import DiagnosesCard, RankingCard
from desktop_app.clinician.cards.details_card import REASONS, DetailsCard
from desktop_app.clinician.cards.question_card import QuestionCard
from desktop_app.clinician.cards.typed_answers import SEARCH_KEY
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.opening import remember_choices
from desktop_app.clinician.sheets.lists import AllDiagnoses, AllQuestions, WhySheet
from desktop_app.clinician.sheets.model_sheets import PrevalenceSheet
from desktop_app.support.jobs import Jobs


def load_matplotlib() -> None:
    """Always by this one module, so that a second thread waits for the first instead of meeting it half way."""
    import_module("matplotlib.figure")


class InterviewScreen(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.question = QuestionCard(consultation)
        self.ranking = RankingCard(consultation)
        self.diagnoses = DiagnosesCard(consultation)
        self.details = DetailsCard(consultation)
        self.jobs = Jobs(self)
        self._painted = False
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(12)
        for place, card in enumerate((self.question, self.diagnoses, self.ranking, self.details)):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # wording never moves a card
            grid.addWidget(card, *divmod(place, 2))
        for place, (width, height) in enumerate(((53, 58), (47, 42))):
            grid.setColumnStretch(place, width)
            grid.setRowStretch(place, height)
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
        consultation.shown.connect(self._paint_now)

    @property
    def has_charts(self) -> bool:
        return self.diagnoses.chart is not None

    def rank_per_cost(self, per_cost: bool) -> None:
        self._consultation.rank_per_cost(per_cost)
        remember_choices(self._consultation.interview)

    def show_why(self) -> None:
        if self.question.question:
            WhySheet(self, self._consultation.interview, self.question.question).open()

    def show_questions(self) -> None:
        AllQuestions(self, self._consultation).open()

    def show_diagnoses(self) -> None:
        sheet = AllDiagnoses(self, self._consultation)
        sheet.accepted.connect(self.diagnoses.reasons_wanted)
        sheet.open()

    def show_prevalence(self) -> None:
        PrevalenceSheet(self, self._consultation).open()

    def take_key(self, event: QKeyEvent) -> None:
        commanding = (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
        )
        if event.key() == Qt.Key.Key_Escape:
            self._consultation.pick(None)
        elif event.text() == SEARCH_KEY:
            self.question.search.setFocus()
        elif event.text().strip() and event.text().isprintable() and not event.modifiers() & commanding:
            self.question.take_key(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._load_charts)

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
