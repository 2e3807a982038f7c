"""The parts of the question card, and their places. Which of them show depends on what is in front."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStyle, QWidget

from core.consultation.prompt_words import PromptWords
from core.consultation.prompts import Kind
from desktop_app.clinician.cards.answer_buttons import AnswerButtons
from desktop_app.clinician.cards.finding_search import FindingSearch
from desktop_app.clinician.cards.form import AnswerForm
from desktop_app.clinician.cards.key_button import KeyButton, Look
from desktop_app.clinician.cards.keys import RESULTS_SHORTCUT
from desktop_app.clinician.cards.language_button import LanguageButton
from desktop_app.clinician.cards.tick_list import TickList
from desktop_app.clinician.cards.typed_answers import ManyAnswers, NumberAnswer
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, column, keep_room, row, scrolling
from desktop_app.widgets.table_model import LEFT
from desktop_app.widgets.text import Line, Text, set_role, tooltip


class QuestionFrame(Card):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self.heading_above = Line(role="title")
        self.search, self.language = FindingSearch(consultation), LanguageButton(consultation)
        self.place = Line(role="eyebrow")
        self.last = Line(role="small", keep_end=True)
        self.undo = button("Undo", consultation.undo, "link")
        self.wording, self.help = Text(role="title"), Text(role="muted")
        self.buttons, self.number, self.many = AnswerButtons(), NumberAnswer(), ManyAnswers()
        self.ticks, self.form = TickList(consultation.draft), AnswerForm(consultation.draft)
        self.confirm, self.dont_know, self.later = KeyButton(Look.MAIN), KeyButton(Look.QUIET), KeyButton(Look.QUIET)
        self.results = button("Enter results", role="link")
        self.results.setProperty("active", True)
        self.results.setToolTip(tooltip(f"Of the test that was ordered ({RESULTS_SHORTCUT})"))
        self.remove = button("Remove answer", role="link")
        self.back = button("Back", lambda: consultation.pick(None), "link")
        self.back.setToolTip(tooltip("Back to the recommended question (Esc)"))
        self.why = button("Why?", role="link")
        self.why.setAccessibleName("Why this question?")
        self._lay_out()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _lay_out(self) -> None:
        words = QWidget()
        stack = self._stack = column(words, spacing=4)
        stack.addStretch(1)
        stack.addWidget(self.wording)
        stack.addWidget(self.help)
        stack.addStretch(2)
        self._words = scrolling(words)
        self._words.setAccessibleName("The question")
        self._words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._words.setMinimumHeight(3 * self.fontMetrics().height())
        self.heading_below = Line(role="long-title", keep_end=True)
        self.last.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.last.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        top = row(self.heading_below, self.place, self.last, self.undo)
        top.setStretch(2, 1)
        keep_room(self.undo)
        self.body.setContentsMargins(18, 14, 18, 12)
        self.body.setSpacing(6)
        self.body.removeItem(self.header)
        self._above = QWidget()
        self.body.addWidget(self._above, 1)
        self.body.addWidget(self.heading_above)
        self.body.addLayout(row(self.search, self.results, self.language))
        self._strip = QWidget()
        self._strip.setLayout(top)
        self.body.addWidget(self._strip)
        self._bodies = {self._words: 2, self.buttons: 0, self.number: 0, self.many: 4, self.ticks: 1, self.form: 1}
        for widget, stretch in self._bodies.items():
            self.body.addWidget(widget, stretch)
        self.body.addSpacing(2)
        self.body.addLayout(row(self.confirm, self.dont_know, self.later, None, self.remove, self.back, self.why))

    def tab_order(self) -> list[QWidget]:
        number = [self.number.field, self.number.enter, *self.number.confirmations]
        answers = [self._words, self.buttons, *self.buttons.findChildren(KeyButton), *number, self.many.field]
        ways_on = [self.confirm, self.dont_know, self.later, self.remove, self.back, self.why, self.undo]
        return [self.search, self, *answers, *self.ticks.rows, self.form, *ways_on, self.results, self.language]

    def show_words(self, kind: Kind, words: PromptWords, body: QWidget | None, is_crowded: bool = False) -> None:
        """A list or a form needs the room, so its title takes one line."""
        is_tall = body in (self.ticks, self.form)
        lines = (
            self.fontMetrics().horizontalAdvance(words.title)
            / self.width()
            * (1.5 if is_crowded or body is self.many else 1)
        )
        set_role(self.wording, "question" if lines < 0.8 else "title" if lines < 1.5 else "long-title")
        self.search.setPlaceholderText(words.search_hint)
        for label, text in (
            (self.heading_above, words.title * (kind is Kind.OPENING)),
            (self.heading_below, words.title * (is_tall and kind is not Kind.OPENING)),
            (self.place, words.place),
            (self.wording, words.title),
            (self.help, words.help),
        ):
            label.setText(text)
            label.setAlignment(QStyle.visualAlignment(self.layoutDirection(), LEFT) if label.wordWrap() else LEFT)
            label.setVisible(bool(text))
        is_search_alone = kind is Kind.OPENING and body is None
        self._above.setVisible(is_search_alone)
        self._stack.setStretch(0, not is_search_alone)
        self.wording.setVisible(not is_search_alone)
        self._words.verticalScrollBar().setValue(0)
        for widget in self._bodies:
            widget.setVisible(not is_tall if widget is self._words else widget is body)
        self._strip.setVisible(kind is not Kind.OPENING or bool(self.last.text()))
        self.setAccessibleName(words.title)
