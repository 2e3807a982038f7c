"""A saved case as the clinician saw it, from its file alone."""

from core.consultation.advice import HELD_BACK, STATES, misfit_warning, urgency
from core.consultation.case import RecordedAnswer
from core.consultation.explanation import Balance
from core.consultation.handover import Handover, details_of, unused_line
from core.consultation.overview import SET_ASIDE, AnswerLine, Bar, prevalence_words
from core.files.case_file import CaseRecord, Likely
from core.interview.state import Status
from core.interview.stopping import Verdict
from core.support.phrases import plural


def saved_handover(record: CaseRecord) -> Handover:
    """Without the reasons for and against, which only the model can give."""
    leader, *rivals = record.likely
    bars = [_bar(leader, record.unconfirmed), *(_bar(each, False) for each in rivals)]
    if record.others:
        rest = max(0, 1 - record.probability - sum(each.probability for each in rivals))
        bars.append(Bar(plural(record.others, "other"), rest, others=record.others))
    oddest = next((answer for answer in record.answers if answer.question == record.oddest), None)
    phase = next((words for phase, words in STATES.items() if phase == record.phase), "")
    awaited = [AnswerLine(name, name, "Awaited", Status.PUT_OFF) for name in record.awaited]
    has_evidence = any(answer.text and not answer.set_aside for answer in record.answers)
    return Handover(
        details_of(record.reference, record.started, record.model.name),
        record.outcome if record.outcome and record.outcome.diagnosis else None,
        urgency(leader.name, leader.note) if leader.cant_miss and has_evidence else "",
        HELD_BACK if record.verdict == Verdict.HELD_BACK else phase or "No advice was saved",
        "",
        misfit_warning(oddest.wording, oddest.label) if oddest else "",
        tuple(bars),
        prevalence_words(record.prevalence),
        leader.name,
        Balance((), (), ()),
        (*map(_line, record.answers), *awaited, *map(unused_line, record.unused)),
        record.note.strip(),
        record.limits,
    )


def _bar(likely: Likely, unconfirmed: bool) -> Bar:
    return Bar(likely.name, likely.probability, cant_miss=likely.cant_miss, unconfirmed=unconfirmed)


def _line(answer: RecordedAnswer) -> AnswerLine:
    wording = answer.wording or answer.question
    if answer.set_aside:
        return AnswerLine(answer.question, wording, answer.label + SET_ASIDE, Status.DOES_NOT_APPLY)
    return AnswerLine(answer.question, wording, answer.label, Status.ANSWERED if answer.text else Status.DONT_KNOW)
