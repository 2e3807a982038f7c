"""What is put to the clinician at one time: a question, a tick list, a test or a form."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from core.interview.policy import policy_of
from core.interview.state import Interview, Status
from core.interview.stopping import Phase
from core.languages import test_name
from core.question import Question

_OPEN = (Status.NOT_ASKED, Status.PUT_OFF)
_AFTER_A_STEM = ":?？：—–"


class Kind(Enum):
    OPENING = auto()
    """What brought the patient, and what is always known."""
    QUESTION = auto()
    TICK_LIST = auto()
    PROPOSAL = auto()
    """Of a test."""
    WAIT = auto()
    RESULTS = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Prompt:
    kind: Kind
    questions: tuple[str, ...] = ()

    @property
    def is_form(self) -> bool:
        return self.kind in (Kind.OPENING, Kind.RESULTS)


@dataclass(frozen=True)
class Ranked:
    """A line of the ranking: a question, or a whole test under the id of its most telling question."""

    question: Question
    merit: float

    @property
    def label(self) -> str:
        return test_name(self.question) or self.question.wording


def ranked(interview: Interview) -> Iterator[Ranked]:
    questionnaire, tests = interview.model.questionnaire, set()
    for question_id, merit in interview.ranking:
        question = questionnaire[question_id]
        if not question.test or question.test not in tests:
            tests.add(question.test)
            yield Ranked(question, merit)


def costs_count(interview: Interview) -> bool:
    return interview.per_cost and bool((policy_of(interview.model).costs != 1).any())


def unit_of(interview: Interview) -> str:
    """Of the ranking."""
    return "bits per cost" if costs_count(interview) else "bits"


def opening(interview: Interview) -> Prompt:
    """The options of one column are left for a tick list."""
    offered = zip(interview.model.questions, interview.offered.tolist(), strict=True)
    first = (each for each, is_offered in offered if is_offered and each.ask_first)
    return Prompt(Kind.OPENING, tuple(each.id for each in first if not (each.test or each.option_of)))


def recommended(interview: Interview, may_wait: bool = True) -> Prompt:
    """Without `may_wait`, it goes on to lesser questions while a result is awaited."""
    ids = tuple(interview.next_questions)
    if not ids:
        return Prompt(Kind.NOTHING)
    if may_wait and interview.put_off and interview.focus is None and interview.standing.phase is Phase.WAITING:
        return Prompt(Kind.WAIT, about(interview, interview.standing.awaited[0]).questions)
    test = interview.model.questionnaire[ids[0]].test
    if ids[0] in interview.put_off:
        return Prompt(Kind.WAIT, about(interview, ids[0]).questions)
    if test:
        return about_test(interview, test)
    return Prompt(Kind.TICK_LIST if len(ids) > 1 else Kind.QUESTION, ids)


def about(interview: Interview, question_id: str) -> Prompt:
    """For a question that the clinician picks from a list. A result still to come stands for its test."""
    test = interview.model.questionnaire[question_id].test
    if test and interview.status(question_id) in _OPEN:
        return about_test(interview, test)
    return Prompt(Kind.QUESTION, (question_id,))


def about_test(interview: Interview, test: str) -> Prompt:
    """Its form once it has been ordered or begun, and until then its proposal."""
    own = [question.id for question in interview.model.questions if question.test == test]
    is_begun = any(each in interview.put_off or each in interview.replies for each in own)
    still_open = tuple(each for each in own if interview.status(each) in _OPEN)
    return Prompt(Kind.RESULTS if is_begun else Kind.PROPOSAL, still_open)


def awaited_results(interview: Interview) -> Prompt | None:
    """The form of an ordered test, if there is one."""
    questionnaire = interview.model.questionnaire
    ordered = [each for each in interview.put_off if questionnaire[each].test and interview.status(each) in _OPEN]
    return about(interview, min(ordered, key=questionnaire.place)) if ordered else None


def text_of(question: Question, code: int | None) -> str | None:
    """An answer as an interview takes it, such as `question.no`."""
    return None if code is None else question.answers[code].code


def stem_and_rows(questions: list[Question]) -> tuple[str, list[str]]:
    """`Where is the pain: knee` and `Where is the pain: hip` are one heading over two short rows."""
    wordings = [question.wording for question in questions]
    shared = "".join(
        letters[0] for letters in takewhile(lambda each: len(set(each)) == 1, zip(*wordings, strict=False))
    )
    cut = max(map(shared.rfind, _AFTER_A_STEM)) + 1
    rows = [wording[cut:].strip() for wording in wordings]
    return (shared[:cut].rstrip(" :：—–"), rows) if len(rows) > 1 and all(rows) else ("", wordings)
