"""The open case, and all that the clinician can do to it. The cards only show this, and call it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.consultation import prompts
from core.consultation.case import Case
from core.consultation.overview import Bar, bars
from core.consultation.prompts import Kind, Prompt
from core.errors import InputError
from core.interview.state import Interview
from core.model import Model
from core.workstation.case_store import CaseStore
from desktop_app.clinician.background import Answers, Judgement, Outlook, Prepared, judge, prepare
from desktop_app.clinician.steps import Draft, Step
from desktop_app.support.jobs import Jobs
from desktop_app.support.preferences import preferences


class Consultation(QObject):
    """A change is shown, then saved, and then judged in the background. No key is read between showing and saving."""

    changed = Signal()
    asking = Signal()
    """What is in front is to be answered afresh. It follows `changed`."""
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
        self.draft: Draft = {}
        self.prompt = Prompt(Kind.NOTHING)
        """What is in front: the first of the clinician's picks, or else what is recommended."""
        self._picks: list[Prompt] = []
        self._may_wait = True
        self._selected: str | None = None
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._prepared: Prepared = {}
        self._outlook: Outlook | None = None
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
        """The first of the questions in front."""
        return next(iter(self.prompt.questions), None)

    @property
    def is_picked(self) -> bool:
        """What is in front is not what is recommended."""
        picked = bool(self._picks) and self.prompt.kind is not Kind.OPENING
        return picked and self.prompt != prompts.recommended(self.interview, self._may_wait)

    @property
    def diagnosis(self) -> str:
        """The diagnosis whose reasons are shown."""
        chosen = self.interview.focus if self._selected is None else self._selected
        return self.model.diagnosis_names[self.interview.probabilities.argmax()] if chosen is None else chosen

    @property
    def last_questions(self) -> tuple[str, ...]:
        """What undo would take back. A resumed case has no steps, and gives up its answers from the last."""
        return self._done[-1].questions if self._done else tuple(self.interview.replies)[-1:]

    @property
    def steps(self) -> int:
        return len(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def begin(self, case: Case) -> None:
        self.is_open = True
        is_new = not (case.interview.replies or case.interview.put_off)
        self._picks, self._selected = [prompts.opening(case.interview)] * is_new, None
        self._done, self._undone, self._may_wait = [], [], True
        self.draft.clear()
        if (language := preferences().value("language")) in case.interview.model.languages:
            case = replace(case, interview=case.interview.in_language(str(language)))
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
        self.answer_all({question_id: text})

    def answer_all(self, answers: Answers, then: Sequence[str] = (), later: Sequence[str] = ()) -> None:
        """All that is in front, as one step for undo. The questions `then` come next, and those `later` are put off."""
        outdated = self._prepared, self.before  # freeing a large model's rankings can wait until after the paint
        self._outlook = self._prepared.get(frozenset(answers.items()))
        after = self._outlook.interview if self._outlook else self.interview.answer_all(answers)
        after = reduce(Interview.putting_off, later, after)
        self._take_step((*answers, *later), after, [*_asking(then), *self._picks[1:]])
        del outdated

    def volunteer(self, answers: Answers, then: Sequence[str] = ()) -> None:
        """Findings from outside what is in front. An opening form stays until its own questions are answered."""
        after = self.interview.answer_all(answers)
        still_opening = prompts.opening(after)
        stays = self.prompt.kind is Kind.OPENING and bool(still_opening.questions)
        then = [each for each in then if not (stays and each in still_opening.questions)]
        queued = (each for each in self._picks if each.kind is Kind.QUESTION and each.questions[0] not in answers)
        later = [each for each in queued if each is not self.prompt or each.questions[0] in self.draft]
        rest = tuple(each for each in self.prompt.questions if each not in answers and each not in then)
        is_begun = self.prompt.kind in (Kind.TICK_LIST, Kind.RESULTS) and any(each in self.draft for each in rest)
        begun = [Prompt(self.prompt.kind, rest)] * is_begun
        self._take_step(tuple(answers), after, [*[still_opening] * stays, *_asking(then), *begun, *later])

    def put_off(self, *question_ids: str) -> None:
        """Which is also how a test is ordered."""
        self._may_wait = True
        self.answer_all({}, later=question_ids)

    def remove(self, question_id: str) -> None:
        self._take_step((question_id,), self.interview.without(question_id), [])

    def undo(self) -> None:
        if last := self.last_questions:
            step = (
                self._done.pop()
                if self._done
                else Step.of(Prompt(Kind.QUESTION, last), last, self.interview.without(*last))
            )
            self._undone.append(Step.of(step.prompt, last, self.interview))
            self.draft.update(step.entered(self.interview))
            self._picks = [step.prompt]
            self._return_to(step)

    def take_back(self, steps: int) -> None:
        """Answers that nobody meant, which redo must not bring back."""
        for _ in range(min(steps, len(self._done))):
            self.undo()
        self._undone.clear()
        self._commit(self.interview)

    def redo(self) -> None:
        if self._undone:
            step = self._undone.pop()
            self._done.append(Step.of(step.prompt, step.questions, self.interview))
            self._picks = []
            self._forget_draft(step.questions)
            self._return_to(step)

    def pick(self, question_id: str | None) -> None:
        """Put this question in front. None goes back to what is recommended."""
        # For a moment after another model opens, the lists still hold the last one's questions.
        is_known = question_id is not None and question_id in self.model.questionnaire
        self.bring(prompts.about(self.interview, question_id) if question_id is not None and is_known else None)

    def bring(self, prompt: Prompt | None) -> None:
        self._picks = [prompt] if prompt else []
        self._commit(self.interview)

    def ask_meanwhile(self) -> None:
        """Go on to lesser questions while a result is awaited."""
        self._may_wait = False
        self.bring(None)

    def use_language(self, code: str) -> None:
        """Everything stays: the answers, undo, and what has been entered and not yet confirmed."""
        preferences().setValue("language", code)
        selected = None if self._selected is None else self.model.diagnosis_place(self._selected)
        interview, self.before = self.interview.in_language(code), self.before and self.before.in_language(code)
        self._selected = None if selected is None else interview.model.diagnosis_names[selected]
        self._commit(interview)

    def select(self, diagnosis: str | None) -> None:
        self._selected = diagnosis
        self._commit(self.interview, ask=False)

    def focus_on(self, diagnosis: str | None) -> None:
        self._picks, self._selected = [], None
        self._commit(self.interview.focusing_on(diagnosis))

    def rank_per_cost(self, per_cost: bool) -> None:
        self._picks = [each for each in self._picks if each.kind is Kind.OPENING]
        self._commit(self.interview.ranking_per_cost(per_cost))

    def use_prevalence(self, shares: Mapping[str, float] | None) -> None:
        interview = self.interview.with_prevalence(shares)
        self.before = self.before and self.before.with_prevalence(shares)
        self._commit(interview)

    def amend(self, **fields: Any) -> None:
        """Change what the case keeps beside its interview."""
        self.case = replace(self.case, **fields)
        self.save()

    def save(self) -> bool:
        try:
            self.store.save(self.case)
            self.save_problem = ""
        except InputError as error:
            self.save_problem = str(error)
        self.saved.emit()
        return not self.save_problem

    def _take_step(self, questions: tuple[str, ...], interview: Interview, picks: list[Prompt]) -> None:
        if questions:
            is_in_front = self.prompt.kind is Kind.OPENING or set(questions) <= set(self.prompt.questions)
            made_at = self.prompt if is_in_front else Prompt(Kind.QUESTION, questions[:1])
            self._done.append(Step.of(made_at, questions, self.interview))
            self._undone.clear()
            self._forget_draft(questions)
            self.before = self.interview
        self._picks = picks
        self._commit(interview)

    def _forget_draft(self, questions: Sequence[str]) -> None:
        for question_id in questions:
            self.draft.pop(question_id, None)

    def _return_to(self, step: Step) -> None:
        interview = step.applied_to(self.interview)
        self.before = self._before_last_answer(interview)
        self._commit(interview)

    def _before_last_answer(self, interview: Interview) -> Interview | None:
        if self._done:
            return self._done[-1].applied_to(interview)
        return interview.without([*interview.replies][-1]) if interview.replies else None

    def _commit(self, interview: Interview, ask: bool = True) -> None:
        self.jobs.cancel()
        is_new = interview is not self.interview
        self.case, self._prepared = replace(self.case, interview=interview), {}
        self.prompt = self._picks[0] if self._picks else prompts.recommended(interview, self._may_wait)
        self.changed.emit()
        if ask:
            self.asking.emit()
        self.shown.emit()
        if is_new:
            self.save()
        self.jobs.start(
            partial(judge, interview, self.diagnosis),
            self._show_judgement,
            failed=lambda _: self._show_judgement(None),  # the last answer's advice must not pass for this one's
        )

    def _show_judgement(self, judgement: Judgement | None) -> None:
        self.judgement = judgement
        self.judged.emit()
        if self.prompt.kind in (Kind.QUESTION, Kind.TICK_LIST):
            self.jobs.start(partial(prepare, self.interview, self.prompt, self._most_bars), self._prepared.update)


def _asking(question_ids: Sequence[str]) -> list[Prompt]:
    return [Prompt(Kind.QUESTION, (question_id,)) for question_id in question_ids]
