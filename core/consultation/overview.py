"""Where an interview stands, as the screen and every export show it."""

from dataclasses import dataclass

import numpy as np

from core.consultation.typed_numbers import describe_number
from core.facts import title_of
from core.interview.state import Interview, Status
from core.interview.stopping import threats
from core.model import Model
from core.support.phrases import listing, percent, plural


@dataclass(frozen=True)
class Bar:
    name: str
    probability: float
    before: float | None = None
    cant_miss: bool = False
    others: int = 0
    """How many diagnoses the last bar sums; 0 for a single diagnosis."""


@dataclass(frozen=True)
class AnswerLine:
    question_id: str
    wording: str
    answer: str
    status: Status


def bars(interview: Interview, most: int = 6, before: Interview | None = None) -> tuple[Bar, ...]:
    """At most `most` bars, which sum to 1. Open can't-miss diagnoses and the one in focus stay in view."""
    model, probabilities = interview.model, interview.probabilities
    order = np.argsort(-probabilities, kind="stable").tolist()
    dangers = open_dangers(interview)
    focus = [] if interview.focus is None else [model.diagnosis_place(interview.focus)]
    wanted = list(dict.fromkeys([*order[:1], *focus, *order[1:2], *dangers, *order[:most]]))
    shown = set(order if len(order) <= most else wanted[: most - 1])
    rest = [place for place in order if place not in shown]

    def bar(name: str, places: list[int], cant_miss: bool, others: int = 0) -> Bar:
        earlier = float(before.probabilities[places].sum()) if before and before.model is model else None
        return Bar(name, float(probabilities[places].sum()), earlier, cant_miss, others)

    result = [bar(model.diagnoses[at].name, [at], model.diagnoses[at].cant_miss) for at in order if at in shown]
    if rest:
        hidden = len(set(dangers) - shown)
        name = plural(len(rest), "other") + (f", {hidden} not ruled out" if hidden else "")
        result.append(bar(name, rest, bool(hidden), len(rest)))
    return tuple(result)


def open_dangers(interview: Interview) -> list[int]:
    """Places of the can't-miss diagnoses that are not yet ruled out, by falling expected loss."""
    diagnoses, probabilities = interview.model.diagnoses, interview.probabilities
    places = np.flatnonzero(threats(probabilities, diagnoses)).tolist()
    return sorted(places, key=lambda place: -probabilities[place] * diagnoses[place].miss_cost)


def answer_label(interview: Interview, question_id: str) -> str:
    question, reply = interview.model.questionnaire[question_id], interview.replies[question_id]
    return describe_number(question, reply.text) if question.scale and reply.text else question.describe(reply.value)


def answer_lines(interview: Interview) -> tuple[AnswerLine, ...]:
    """The answers in the order given, then the questions put off."""
    questionnaire, lines = interview.model.questionnaire, []
    for question_id in [*interview.replies, *sorted(interview.put_off, key=questionnaire.place)]:
        status = interview.status(question_id)
        answer = answer_label(interview, question_id) if question_id in interview.replies else "Put off until later"
        if status is Status.DOES_NOT_APPLY:
            answer += " (set aside: does not apply)"
        lines.append(AnswerLine(question_id, questionnaire[question_id].wording, answer, status))
    return tuple(lines)


def model_title(model: Model) -> str:
    return title_of(model.facts)


def model_line(model: Model) -> str:
    return f"{model_title(model)} · {plural(model.training.cases, 'case')}"


def training_mix(model: Model) -> dict[str, float]:
    return dict(zip(model.diagnosis_names, model.mixture.priors.tolist(), strict=True))


def prevalence_note(interview: Interview) -> str:
    """Empty while the training mix is in use."""
    if interview.prevalence is None:
        return ""
    shares = sorted(interview.prevalence.items(), key=lambda item: -item[1])
    commonest = listing([f"{name} {percent(share)}" for name, share in shares], 3)
    return f"Local prevalence replaces the training mix: {commonest}."
