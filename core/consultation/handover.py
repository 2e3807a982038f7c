"""What the printed page and the text summary say about a case, gathered once so that they cannot differ."""

from dataclasses import dataclass
from datetime import UTC, datetime

from core.consultation.advice import Advice, advise
from core.consultation.case import Case
from core.consultation.explanation import Balance, for_and_against
from core.consultation.overview import AnswerLine, Bar, answer_lines, bars, model_title, open_dangers, prevalence_note
from core.interview.state import Status
from core.support.phrases import moment

_LEADERS = 6
_MOST_BARS = 12


@dataclass(frozen=True)
class Handover:
    details: tuple[tuple[str, str], ...]
    """(label, text)."""
    advice: Advice
    bars: tuple[Bar, ...]
    prevalence: str
    judged: str
    """The diagnosis in focus, or else the leading one."""
    balance: Balance
    answers: tuple[AnswerLine, ...]
    note: str
    limits: str


def handover(case: Case) -> Handover:
    interview, model = case.interview, case.interview.model
    details = {
        "Reference": case.reference.strip(),
        "Started": moment(case.started),
        "Reported": moment(datetime.now(UTC)),
        "Model": model_title(model),
    }
    judged = interview.focus or next(iter(interview.posterior))
    unused = [
        AnswerLine(kept.question, kept.wording, f"{kept.label} (not counted by this model)", Status.DOES_NOT_APPLY)
        for kept in case.unused
    ]
    return Handover(
        tuple((label, text) for label, text in details.items() if text),
        advise(interview),
        bars(interview, min(_LEADERS + len(open_dangers(interview)), _MOST_BARS)),
        prevalence_note(interview),
        judged,
        for_and_against(interview, judged),
        (*answer_lines(interview), *unused),
        case.note.strip(),
        model.facts.limits and f"Limits of the model: {model.facts.limits}",
    )
