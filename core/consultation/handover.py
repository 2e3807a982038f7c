"""What the printed page and the text summary say about a case, gathered once so that they cannot differ."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from core.consultation.advice import advise
from core.consultation.case import Case, CaseOutcome, RecordedAnswer
from core.consultation.explanation import Balance, for_and_against
from core.consultation.overview import AnswerLine, Bar, answer_lines, bars, model_title, open_dangers, prevalence_note
from core.interview.state import Interview, Status
from core.support.phrases import moment

_LEADERS = 6
_MOST_BARS = 12


@dataclass(frozen=True)
class Handover:
    details: tuple[tuple[str, str], ...]
    """(label, text)."""
    outcome: CaseOutcome | None
    """Only when it holds a diagnosis."""
    urgent: str
    headline: str
    reason: str
    warning: str
    bars: tuple[Bar, ...]
    prevalence: str
    judged: str
    """The diagnosis in focus, or else the leading one."""
    balance: Balance
    answers: tuple[AnswerLine, ...]
    note: str
    limits: str


def handover(case: Case) -> Handover:
    interview, model, advice = case.interview, case.interview.model, advise(case.interview)
    judged = interview.focus or next(iter(interview.posterior))
    return Handover(
        details_of(case.reference, case.started, model_title(model)),
        shown_outcome(case),
        advice.urgent,
        advice.headline,
        f"{advice.reason} {advice.track_record}".strip(),
        advice.warning,
        leading_bars(interview),
        prevalence_note(interview),
        judged,
        for_and_against(interview, judged),
        (*answer_lines(interview), *map(unused_line, case.unused)),
        case.note.strip(),
        model.facts.limits,
    )


def details_of(reference: str, started: datetime, model: str) -> tuple[tuple[str, str], ...]:
    now = datetime.now(UTC)
    details = {"Reference": reference.strip(), "Started": moment(started), "Reported": moment(now), "Model": model}
    return tuple((label, text) for label, text in details.items() if text)


def leading_bars(interview: Interview) -> tuple[Bar, ...]:
    return bars(interview, min(_LEADERS + len(open_dangers(interview)), _MOST_BARS))


def shown_outcome(case: Case) -> CaseOutcome | None:
    """The clinician's diagnosis, if there is one, in the language shown."""
    if not (case.outcome and case.outcome.diagnosis):
        return None
    model, name = case.interview.model, case.outcome.diagnosis
    shown = dict(zip((model.original or model).diagnosis_names, model.diagnosis_names, strict=True))
    return replace(case.outcome, diagnosis=shown.get(name, name))


def unused_line(kept: RecordedAnswer) -> AnswerLine:
    return AnswerLine(kept.question, kept.wording, f"{kept.label} (not counted by this model)", Status.DOES_NOT_APPLY)
