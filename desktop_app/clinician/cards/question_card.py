"""The one question in front."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from core.consultation.overview import answer_label
from core.interview.state import Interview, Status
from core.question import Question
from desktop_app.clinician.cards.answer_buttons import MOST_BUTTONS, AnswerButtons, KeyButton
from desktop_app.clinician.cards.finding_search import FindingSearch
from desktop_app.clinician.cards.typed_answers import DONT_KNOW_KEY, LATER_KEY, ManyAnswers, NumberAnswer
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, column, keep_room, row, scrolling
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, Text, set_role, tooltip


class QuestionCard(Card):
    why_wanted = Signal()

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.question: Question | None = None
        self.search = FindingSearch(consultation)
        self.place = Text(role="eyebrow", wrap=False)
        self.last = Line(role="small", keep_end=True)
        self.last.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.undo = button("Undo", consultation.undo, "link")
        self.wording = Text(role="title")
        self.help = Text(role="muted")
        self.buttons, self.number, self.many = AnswerButtons(), NumberAnswer(), ManyAnswers()
        self.dont_know, self.later = KeyButton(quiet=True), KeyButton(quiet=True)
        self.later.setToolTip(tooltip("Put this question off, as for a test that is still to come back"))
        self.remove = button("Remove answer", lambda: self._on_question(consultation.remove), "link")
        self.back = button("Back", lambda: consultation.pick(None), "link")
        self.back.setToolTip(tooltip("Back to the recommended question (Esc)"))
        self.why = button("Why this question?", self.why_wanted.emit, "link")
        self._lay_out()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for choices in (self.buttons, self.many):
            choices.answered.connect(self._answer_with)
        self.number.answered.connect(self.answer)
        self.dont_know.clicked.connect(lambda: self.answer(None))
        self.later.clicked.connect(self.put_off)
        consultation.asking.connect(self._ask)

    def _lay_out(self) -> None:
        words = QWidget()
        stack = column(words, spacing=4)
        stack.addStretch(1)
        stack.addWidget(self.wording)
        stack.addWidget(self.help)
        stack.addStretch(2)
        self._words = scrolling(words)
        self._words.setAccessibleName("The question")
        self._words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._words.setMinimumHeight(3 * self.fontMetrics().height())
        top = row(self.place, self.last, self.undo)
        top.setStretch(1, 1)
        keep_room(self.undo)
        self.body.setContentsMargins(18, 16, 18, 14)
        self.body.addWidget(self.search)
        self.body.addLayout(top)
        self.body.addWidget(self._words, 1)
        self.body.addWidget(self.buttons)
        self.body.addWidget(self.number)
        self.body.addWidget(self.many, 4)
        self.body.addSpacing(4)
        self.body.addLayout(row(self.dont_know, self.later, None, self.remove, self.back, self.why))

    def tab_order(self) -> list[QWidget]:
        number = [self.number.field, self.number.enter, *self.number.confirmations]
        answers = [self._words, self.buttons, *self.buttons.findChildren(KeyButton), *number, self.many.field]
        return [self.search, self, *answers, self.dont_know, self.later, self.remove, self.back, self.why, self.undo]

    def answer(self, text: str | None) -> None:
        self._on_question(lambda question_id: self._consultation.answer(question_id, text))

    def put_off(self) -> None:
        self._on_question(self._consultation.put_off)

    def take_key(self, event: QKeyEvent) -> None:
        """For a key that nothing with the focus wanted. A held key answers only once."""
        if self.question is None or event.isAutoRepeat():
            return
        typed, field = event.text().upper(), self._field()
        if typed == DONT_KNOW_KEY:
            self.answer(None)
        elif typed == self.later.key and self.later.isVisible():
            self.put_off()
        elif field is None:
            for each in [*self.buttons.buttons, self.dont_know]:
                if each.key == typed:
                    each.click()
                    return
        elif not field.hasFocus():
            field.setFocus()
            QApplication.sendEvent(field, event)

    def _field(self) -> QWidget | None:
        return next((each.field for each in (self.number, self.many) if not each.isHidden()), None)

    def _on_question(self, act: Callable[[str], None]) -> None:
        if self.question:
            act(self.question.id)

    def _answer_with(self, place: int) -> None:
        if self.question:
            self.answer(self.question.answers[place].code)

    def _ask(self) -> None:
        interview, question_id = self._consultation.interview, self._consultation.question_id
        question = self.question = None if question_id is None else interview.model.questionnaire[question_id]
        self.setFocus()  # before a widget that has it is hidden
        wording = question.wording if question else "Nothing is left to ask"
        lines = self.fontMetrics().horizontalAdvance(wording) / self.width()  # in ordinary type
        if question and len(question.answers) > 4:  # they leave less room
            lines *= 1.5
        set_role(self.wording, "question" if lines < 0.8 else "title" if lines < 1.5 else "long-title")
        self.wording.setText(wording)
        self.help.setText(question.help if question else "You can still change any answer, or make the report.")
        self.help.setVisible(bool(self.help.text()))
        self._words.verticalScrollBar().setValue(0)
        self.place.setText(_place_of(question, interview) if question else "Finished")
        self._show_last()
        self._offer(question, interview)
        self.setAccessibleName(wording)
        self.setAccessibleDescription(", ".join(f"{each.key}: {each.label}" for each in self.buttons.buttons))
        announce(self, f"{self.place.text()}. {wording} {self.accessibleDescription()}")
        (self._field() or self).setFocus()

    def _offer(self, question: Question | None, interview: Interview) -> None:
        reply = interview.replies.get(question.id) if question else None
        given = reply.code if reply else None
        numeric = bool(question and question.scale)
        many = bool(question and len(question.answers) > MOST_BUTTONS)
        self.buttons.offer(question.labels if question and not (numeric or many) else (), given)
        if question and numeric:
            self.number.offer(question, (reply and reply.text) or "")
        elif question and many:
            self.many.offer(question, given)
        keys = [each.key for each in self.buttons.buttons]
        unknown = bool(question and interview.status(question.id) is Status.DONT_KNOW)
        zero_is_free = not (numeric or many or "0" in keys or "A" in keys)
        self.dont_know.offer("0" if zero_is_free else DONT_KNOW_KEY, "Don't know", unknown)
        self.later.offer("" if many else LATER_KEY, "Later")
        for widget, shown in (
            (self.buttons, bool(keys)),
            (self.number, numeric),
            (self.many, many),
            (self.dont_know, bool(question)),
            (self.later, bool(question and not reply)),
            (self.remove, bool(reply)),
            (self.back, self._consultation.question_id != interview.next_question),
            (self.why, bool(question)),
        ):
            widget.setVisible(shown)

    def _show_last(self) -> None:
        interview, last = self._consultation.interview, self._consultation.last_question
        self.undo.setVisible(last is not None)
        if last is None:
            self.last.setText("")
            return
        answer = "put off" if last in interview.put_off else "removed"
        answer = answer_label(interview, last) if last in interview.replies else answer
        self.last.setText(f"{interview.model.questionnaire[last].wording} — {answer}")


def _place_of(question: Question, interview: Interview) -> str:
    status = interview.status(question.id)
    if status is Status.DOES_NOT_APPLY:
        return "Does not apply now: an answer is set aside"
    if question.id in interview.replies:
        return "Changing an answer"
    kinds = {
        "put off earlier": status is Status.PUT_OFF,
        "always asked": question.ask_first,
        "follow-up": question.condition,
    }
    return " · ".join([f"Question {len(interview.replies) + 1}", *(kind for kind, holds in kinds.items() if holds)])
