"""What is in front, and what each key does there: a question, a tick list, a test or a form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from core.consultation import prompts
from core.consultation.prompt_words import last_answers, last_change, words_for
from core.consultation.prompts import Kind, Prompt
from core.interview.state import Status
from core.question import Question
from desktop_app.clinician.cards.answer_buttons import MOST_BUTTONS
from desktop_app.clinician.cards.key_button import KeyButton
from desktop_app.clinician.cards.keys import (
    DONT_KNOW_KEY,
    ENTER_KEY,
    LATER_KEY,
    NO_KEY,
    RESULTS_SHORTCUT,
    YES_KEY,
    key_of,
    keys_for,
)
from desktop_app.clinician.cards.question_frame import QuestionFrame
from desktop_app.clinician.cards.stray_typing import StrayTyping
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.steps import TICKED, keep_typed
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import tooltip

_REST_KEY = "R"
_FEWEST_FOR_REST = 3


class _Act(NamedTuple):
    key: str
    label: str
    do: Callable[[], object]
    hint: str = ""


class QuestionCard(QuestionFrame):
    why_wanted = Signal()
    finish_wanted = Signal()

    def __init__(self, consultation: Consultation) -> None:
        super().__init__(consultation)
        self._consultation = consultation
        self.typing = StrayTyping(self)
        self.questions: list[Question] = []
        self._choices: list[Callable[[], object]] = []
        self._acts: dict[KeyButton, _Act] = {}
        self._unshown_keys: dict[str, Callable[[], object]] = {}
        for each in (self.confirm, self.dont_know, self.later):
            each.clicked.connect(partial(self._press, each))
        self.buttons.answered.connect(lambda place: self._choices[place]())
        self.many.answered.connect(lambda place: self._enter(self.questions[0].answers[place].code))
        self.number.answered.connect(self._enter)
        self.number.field.textEdited.connect(lambda typed: keep_typed(consultation.draft, self.questions[0].id, typed))
        self.ticks.changed.connect(self._offer_list_endings)
        self.form.entered.connect(self.confirm.click)
        self.form.left_at_the_end.connect(self.confirm.setFocus)
        self.form.left_at_the_top.connect(self.search.setFocus)
        self.search.skipped.connect(self._leave_search)
        self.search.escaped.connect(self._focus)
        self.search.chosen.connect(self._after_search)
        self.typing.caught.connect(self._take_back)
        self.results.clicked.connect(self._enter_results)
        QShortcut(RESULTS_SHORTCUT, self, self._enter_results)
        self.remove.clicked.connect(lambda: consultation.remove(self.questions[0].id))
        self.why.clicked.connect(self.why_wanted)
        consultation.asking.connect(self._ask)

    @property
    def question(self) -> Question | None:
        """The one question in front, if it is just one."""
        return self.questions[0] if self._kind is Kind.QUESTION else None

    @property
    def _kind(self) -> Kind:
        return self._consultation.prompt.kind

    def answer(self, text: str | None) -> None:
        """None is what the button for "don't know" does, whatever is in front."""
        if text is None:
            self._press(self.dont_know)
        elif self.question:
            self._consultation.answer(self.question.id, text)

    def put_off(self) -> None:
        if self._kind in (Kind.QUESTION, Kind.TICK_LIST, Kind.PROPOSAL):
            shown = self.ticks.questions if self._kind is Kind.TICK_LIST else self.questions
            self._consultation.put_off(*(question.id for question in shown))

    def take_key(self, event: QKeyEvent) -> None:
        """For a key that nothing with the focus wanted. A held key answers only once."""
        key, field = key_of(event), self._field()
        if not key or event.isAutoRepeat() or self.typing.takes(event):
            return
        act = self._keys().get(key)
        if self._kind is Kind.TICK_LIST and self.ticks.take_key(key):
            self.typing.note(key, event.text())
        elif act and key == ENTER_KEY and self.typing.in_a_burst() > 1:
            self.typing.forget()
            self.place.setText("Typed like a number: Enter again to confirm")
            self.place.show()
            announce(self, self.place.text())
        elif act and (key == ENTER_KEY or self.typing.is_yes_and_no(key) or not self.typing.in_a_burst()):
            steps = self._consultation.steps
            act()
            self.typing.note(key, event.text(), self._consultation.steps - steps)
        elif field:
            if not field.hasFocus():
                field.setFocus()
                QApplication.sendEvent(field, event)
        elif key == ENTER_KEY:
            self.typing.reject_number()
        elif key.isalpha() or self.typing.in_a_burst():
            self.typing.reject(event.text())
        else:
            self.typing.note(key, event.text())  # a slip of the finger, unless more follows

    def _keys(self) -> dict[str, Callable[[], object]]:
        choices = {each.key: do for each, do in zip(self.buttons.buttons, self._choices, strict=True)}
        return self._unshown_keys | {act.key: act.do for act in self._acts.values()} | choices

    def _field(self) -> QWidget | None:
        return next((each.field for each in (self.number, self.many) if not each.isHidden()), None)

    def _press(self, pressed: KeyButton) -> None:
        if pressed in self._acts:
            self._acts[pressed].do()

    def _enter(self, text: str) -> None:
        self.answer(text)
        self.typing.note(ENTER_KEY, "", 1)

    def _enter_results(self) -> None:
        """Of the test in front, or else of one that was ordered."""
        consultation = self._consultation
        if self._kind in (Kind.PROPOSAL, Kind.WAIT) and self.questions[0].test:
            consultation.bring(Prompt(Kind.RESULTS, consultation.prompt.questions))
        elif form := prompts.awaited_results(consultation.interview):
            consultation.bring(form)

    def _take_back(self, steps: int, typed: str) -> None:
        if steps:
            self._consultation.take_back(steps)
        if self._kind is Kind.TICK_LIST:
            self.ticks.clear(typed)
        elif typed.upper().startswith(_REST_KEY):
            self.form.unfill()
        self.search.take_stray(typed)

    def _after_search(self) -> None:
        if self._kind is Kind.TICK_LIST:  # where a second Enter would answer it all
            self.typing.note(ENTER_KEY, "", 1)
        elif self._kind is Kind.OPENING:
            self.form.start()

    def _leave_search(self) -> None:
        if self._kind is not Kind.OPENING:
            self._focus()
        elif self.form.rows:
            self.form.start()
        else:
            self._record_form()

    def _ask(self) -> None:
        consultation, interview = self._consultation, self._consultation.interview
        self.questions = [interview.model.questionnaire[each] for each in consultation.prompt.questions]
        self.search.reset()
        self.setFocus()  # before a widget that has it is hidden
        self._choices, self._acts, self._unshown_keys = [], {}, {}
        self.buttons.offer((), ())
        self.form.offer(self.questions if consultation.prompt.is_form else (), with_help=self._kind is Kind.OPENING)
        offer = {Kind.QUESTION: self._offer_question, Kind.TICK_LIST: self._offer_list}.get(self._kind)
        body = (offer or (self._offer_form if consultation.prompt.is_form else self._offer_test))()
        self.last.setText(last_change(interview, consultation.last_questions))
        self.last.setToolTip(tooltip(last_answers(interview, consultation.last_questions)))
        words = words_for(interview, consultation.prompt)
        if self.question and consultation.draft.get(self.question.id) == TICKED:
            words = replace(words, place="You ticked this: how much?")
        self.show_words(self._kind, words, body, is_crowded=len(self._choices) > 4)
        self._show_acts()
        is_answered = bool(self.question and self.question.id in interview.replies)
        is_awaited = self._kind not in (Kind.WAIT, Kind.RESULTS) and prompts.awaited_results(interview)
        self.undo.setVisible(bool(consultation.last_questions))
        self.remove.setVisible(is_answered)
        self.results.setVisible(bool(is_awaited))
        self.back.setVisible(consultation.is_picked)
        self.why.setVisible(self._kind in (Kind.QUESTION, Kind.TICK_LIST))
        offered = self.ticks.rows[: len(self.ticks.questions)] if body is self.ticks else self.buttons.buttons
        self.setAccessibleDescription(", ".join(f"{each.key}: {each.label}" for each in offered))
        announce(self, f"{words.place}. {words.title} {self.accessibleDescription()}")
        self._focus()

    def _focus(self) -> None:
        if self._kind is Kind.OPENING:
            self.search.setFocus()
            return
        self.form.start() if self._kind is Kind.RESULTS else (self._field() or self).setFocus()
        if (first := self.window().focusWidget()) not in (None, self):
            first.installEventFilter(self.typing)

    def _show_acts(self) -> None:
        for each in (self.confirm, self.dont_know, self.later):
            if act := self._acts.get(each):
                is_given = each is self.dont_know and self.question and self._status() is Status.DONT_KNOW
                each.offer(act.key, act.label, bool(is_given))
                each.explain(act.hint)
            each.setVisible(act is not None)

    def _status(self) -> Status:
        return self._consultation.interview.status(self.questions[0].id)

    def _offer_question(self) -> QWidget:
        question, consultation = self.questions[0], self._consultation
        reply = consultation.interview.replies.get(question.id)
        given, keys = reply.code if reply else None, keys_for(question.labels[:MOST_BUTTONS])
        if question.scale:
            drafted = consultation.draft.get(question.id)
            self.number.offer(question, drafted or (reply and reply.text) or "", doubted=bool(drafted))
        elif question.width > MOST_BUTTONS:
            self.many.offer(question, given)
        else:
            self._choices = [partial(self.answer, answer.code) for answer in question.answers]
            letters = {question.yes: YES_KEY, question.no: NO_KEY}
            self._unshown_keys = dict(zip(keys, self._choices, strict=True))
            self._unshown_keys |= {key: self._choices[code] for code, key in letters.items() if code is not None}
            shown = keys if question.yes is None else [letters[0], letters[1]]
            self.buttons.offer(shown, question.labels, given)
        unknown = self._unshown_keys[DONT_KNOW_KEY] = partial(consultation.answer, question.id, None)
        zero_is_free = self._choices and "0" not in keys and "A" not in keys
        self._acts[self.dont_know] = _Act("0" if zero_is_free else DONT_KNOW_KEY, "Don't know", unknown)
        if not reply:
            key = LATER_KEY if self._choices or question.scale else ""
            self._acts[self.later] = _Act(key, "Later", self.put_off, "Put this question off, to answer when you can")
        return self.buttons if self._choices else self.number if question.scale else self.many

    def _offer_list(self) -> QWidget:
        self.ticks.offer(list(zip(self.questions, prompts.stem_and_rows(self.questions)[1], strict=True)))
        return self.ticks

    def _offer_list_endings(self) -> None:
        if self._kind is not Kind.TICK_LIST:
            return
        is_marked, unknown = bool(self.ticks.marked), partial(self._record_list, known=False)
        self._acts = {
            self.confirm: _Act(ENTER_KEY, "None of the rest" if is_marked else "None of these", self._record_list),
            self.dont_know: _Act("0", "Don't know", unknown, "For all that are not ticked"),
        }
        self._unshown_keys = {DONT_KNOW_KEY: unknown, NO_KEY: self._record_list}
        if not is_marked:
            self._acts[self.later] = _Act(LATER_KEY, "Later", self.put_off, "Put these off, to answer when you can")
        self._show_acts()

    def _record_list(self, known: bool = True) -> None:
        """A ticked finding that has grades is asked for its grade next, and stays ticked until then."""
        draft, shown = self._consultation.draft, self.ticks.questions
        graded = [question.id for question in self.ticks.ticked if question.yes is None]
        rest = {each.id: prompts.text_of(each, each.no) if known else None for each in shown if each.id not in graded}
        answers = {question_id: draft.get(question_id, text) for question_id, text in rest.items()}
        self._consultation.answer_all(answers, graded)

    def _offer_test(self) -> QWidget | None:
        consultation, ids = self._consultation, self._consultation.prompt.questions
        if not ids:
            return None
        is_test = bool(self.questions[0].test)
        enter = self._enter_results if is_test else partial(consultation.pick, ids[0])
        choices: dict[str, Callable[[], object]] = {}
        if self._kind is Kind.PROPOSAL and consultation.interview.standing.verdict.stops:
            choices = {"Finish the case": self.finish_wanted.emit, "Order it anyway": self.put_off}
        elif self._kind is Kind.PROPOSAL:
            choices = {"Order it": self.put_off}
        choices["Enter the results" if is_test else "Answer it now"] = enter
        if self._kind is Kind.WAIT and consultation.interview.next_question not in consultation.interview.put_off:
            choices["Ask more meanwhile"] = consultation.ask_meanwhile
        self._choices = list(choices.values())
        self.buttons.offer(keys_for(list(choices)), list(choices))
        without = self._unshown_keys[DONT_KNOW_KEY] = partial(consultation.answer_all, dict.fromkeys(ids))
        self._acts[self.dont_know] = _Act("0", "Go on without it", without, "Its answers are recorded as not known")
        return self.buttons

    def _offer_form(self) -> QWidget | None:
        if self._kind is Kind.OPENING:
            hint = "What is left blank is recorded as not known" * bool(self.questions)
            self._acts[self.confirm] = _Act(ENTER_KEY, "Start asking", self._record_form, hint)
            return self.form if self.questions else None
        self._acts[self.confirm] = _Act(ENTER_KEY, "Record", self._record_form, "What is left blank can come later")
        self._acts[self.dont_know] = _Act("", "The rest: not known", partial(self.form.fill_blanks, no=False))
        if sum(question.no is not None for question in self.questions) >= _FEWEST_FOR_REST:
            self._acts[self.later] = _Act(_REST_KEY, "The rest: none", partial(self.form.fill_blanks, no=True))
        return self.form

    def _record_form(self) -> None:
        consultation, answers = self._consultation, self.form.checked()
        if answers is None:
            return
        blanks = [each for each in consultation.prompt.questions if each not in answers]
        if self._kind is Kind.OPENING:
            consultation.answer_all(answers | dict.fromkeys(blanks))
        elif answers or not consultation.is_picked:
            consultation.answer_all(answers, later=blanks)
        else:
            consultation.pick(None)
        self.typing.note(ENTER_KEY, "", 1)
