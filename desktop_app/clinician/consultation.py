"""The open case, and all that the clinician can do to it. The cards only show this, and call it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.consultation.advice import Advice, advise
from core.consultation.case import Case
from core.consultation.explanation import Balance, History, for_and_against, history
from core.consultation.overview import AnswerLine, Bar, answer_lines, bars
from core.errors import InputError
from core.interview.state import Interview, Reply
from core.model import Model
from core.progress import Progress
from core.workstation.case_store import CaseStore
from desktop_app.support.jobs import Jobs

_MOST_PREPARED = 10


@dataclass(frozen=True)
class _Outlook:
    """Where one answer to the question in front would lead."""

    interview: Interview
    most_bars: int
    bars: tuple[Bar, ...]


_Prepared = dict[tuple[str, str | None], _Outlook]


@dataclass(frozen=True)
class Judgement:
    """What can wait until the next question and the charts are on the screen."""

    advice: Advice
    diagnosis: str
    balance: Balance
    history: History
    answers: tuple[AnswerLine, ...]


@dataclass(frozen=True)
class _Step:
    """The answers on the other side of one change."""

    question_id: str
    replies: Mapping[str, Reply]
    put_off: frozenset[str]


class Consultation(QObject):
    """A change is shown, then saved, and then judged in the background. No key is read between showing and saving."""

    changed = Signal()
    asking = Signal()
    """The question in front is to be answered afresh. It follows `changed`."""
    shown = Signal()
    """The moment to paint."""
    saved = Signal()
    judged = Signal()

    case: Case

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store = CaseStore()
        self.is_open = False
        self.before: Interview | None = None
        """The interview before the last answer."""
        self.judgement: Judgement | None = None
        self.save_problem = ""
        self._picked: str | None = None
        self._selected: str | None = None
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._prepared: _Prepared = {}
        self._outlook: _Outlook | None = None
        self._most_bars = 6
        self.jobs = Jobs(self)

    @property
    def interview(self) -> Interview:
        return self.case.interview

    @property
    def model(self) -> Model:
        return self.case.interview.model

    @property
    def question_id(self) -> str | None:
        """The question in front: the clinician's pick, or else the recommended one."""
        return self.interview.next_question if self._picked is None else self._picked

    @property
    def diagnosis(self) -> str:
        """The diagnosis whose reasons are shown."""
        chosen = self.interview.focus if self._selected is None else self._selected
        return self.model.diagnosis_names[self.interview.probabilities.argmax()] if chosen is None else chosen

    @property
    def last_question(self) -> str | None:
        """What undo would take back. A resumed case has no steps, and gives up its answers from the last."""
        return self._done[-1].question_id if self._done else next(reversed(list(self.interview.replies)), None)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def begin(self, case: Case) -> None:
        self.is_open = True
        self._picked = self._selected = None
        self._done, self._undone = [], []
        self.case, self.save_problem = case, ""
        self.before = self._before_last_answer(case.interview)
        self._commit(case.interview)
        self.saved.emit()

    def bars(self, most: int) -> tuple[Bar, ...]:
        self._most_bars, ready = most, self._outlook
        if ready and ready.interview is self.interview and ready.most_bars == most:
            return ready.bars
        return bars(self.interview, most, self.before)

    def answer(self, question_id: str, text: str | None) -> None:
        outdated = self._prepared, self.before  # freeing a large model's rankings can wait until after the paint
        self._outlook = self._prepared.get((question_id, text))
        self._take_step(
            question_id, self._outlook.interview if self._outlook else self.interview.answer(question_id, text)
        )
        del outdated

    def put_off(self, question_id: str) -> None:
        self._take_step(question_id, self.interview.putting_off(question_id))

    def remove(self, question_id: str) -> None:
        self._take_step(question_id, self.interview.without(question_id))

    def undo(self) -> None:
        if (last := self.last_question) is not None:
            step = self._done.pop() if self._done else _step(last, self.interview.without(last))
            self._undone.append(_step(last, self.interview))
            self._picked = last
            self._return_to(step)

    def redo(self) -> None:
        if self._undone:
            step = self._undone.pop()
            self._done.append(_step(step.question_id, self.interview))
            self._picked = None
            self._return_to(step)

    def pick(self, question_id: str | None) -> None:
        """Put this question in front. None goes back to the recommended one."""
        # For a moment after another model opens, the lists still hold the last one's questions.
        self._picked = question_id if question_id is not None and question_id in self.model.questionnaire else None
        self._commit(self.interview)

    def select(self, diagnosis: str | None) -> None:
        self._selected = diagnosis
        self._commit(self.interview, ask=False)

    def focus_on(self, diagnosis: str | None) -> None:
        self._picked = self._selected = None
        self._commit(self.interview.focusing_on(diagnosis))

    def rank_per_cost(self, per_cost: bool) -> None:
        self._picked = None
        self._commit(self.interview.ranking_per_cost(per_cost))

    def use_prevalence(self, shares: Mapping[str, float] | None) -> None:
        interview = self.interview.with_prevalence(shares)
        self.before = self.before and self.before.with_prevalence(shares)
        self._commit(interview)

    def describe(self, reference: str, note: str) -> None:
        self.case = replace(self.case, reference=reference, note=note)
        self.save()

    def save(self) -> bool:
        try:
            self.store.save(self.case)
            self.save_problem = ""
        except InputError as error:
            self.save_problem = str(error)
        self.saved.emit()
        return not self.save_problem

    def _take_step(self, question_id: str, interview: Interview) -> None:
        self._done.append(_step(question_id, self.interview))
        self._undone.clear()
        self._picked, self.before = None, self.interview
        self._commit(interview)

    def _return_to(self, step: _Step) -> None:
        interview = _at(step, self.interview)
        self.before = self._before_last_answer(interview)
        self._commit(interview)

    def _before_last_answer(self, interview: Interview) -> Interview | None:
        if self._done:
            return _at(self._done[-1], interview)
        return interview.without([*interview.replies][-1]) if interview.replies else None

    def _commit(self, interview: Interview, ask: bool = True) -> None:
        self.jobs.cancel()
        is_new = interview is not self.interview
        self.case, self._prepared = replace(self.case, interview=interview), {}
        self.changed.emit()
        if ask:
            self.asking.emit()
        self.shown.emit()
        if is_new:
            self.save()
        self.jobs.start(
            partial(_judge, interview, self.diagnosis),
            self._show_judgement,
            failed=lambda _: self._show_judgement(None),  # the last answer's advice must not pass for this one's
        )

    def _show_judgement(self, judgement: Judgement | None) -> None:
        self.judgement = judgement
        self.judged.emit()
        if self.question_id is not None:
            self.jobs.start(partial(_prepare, self.interview, self.question_id, self._most_bars), self._prepared.update)


def _step(question_id: str, interview: Interview) -> _Step:
    return _Step(question_id, interview.replies, interview.put_off)


def _at(step: _Step, interview: Interview) -> Interview:
    """Undo takes back answers, and leaves the choices of ranking and prevalence alone."""
    return replace(interview, replies=step.replies, put_off=step.put_off)


def _judge(interview: Interview, diagnosis: str, progress: Progress) -> Judgement:
    advice = advise(interview)
    progress.report(0.5)
    balance = for_and_against(interview, diagnosis)
    progress.report(0.8)
    return Judgement(advice, diagnosis, balance, history(interview), answer_lines(interview))


def _prepare(interview: Interview, question_id: str, most_bars: int, progress: Progress) -> _Prepared:
    """Work out each answer while the clinician reads the question, so that the model's size does not slow the key."""
    texts = [None, *(answer.code for answer in interview.model.questionnaire[question_id].answers)]
    prepared: _Prepared = {}
    for text in texts[:_MOST_PREPARED]:
        progress.report(len(prepared) / len(texts))
        after = interview.answer(question_id, text)
        _ = after.ranking
        prepared[question_id, text] = _Outlook(after, most_bars, bars(after, most_bars, interview))
    return prepared
