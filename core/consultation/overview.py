"""Where an interview stands, as the screen and every export show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.consultation.typed_numbers import describe_number
from core.facts import title_of
from core.interview.state import Interview, Status
from core.interview.stopping import Phase, threats
from core.languages import test_name
from core.model import Model
from core.support.phrases import isolated, listing, percent, plural

MOST_UNCONFIRMED = 0.85
"""A higher probability reads as near certain, so it is shown only for a leader that is confirmed."""
SET_ASIDE = " (set aside: does not apply)"
_WORTH_NAMING = 0.01


@dataclass(frozen=True)
class Bar:
    name: str
    probability: float
    """As it may be shown, so no more than MOST_UNCONFIRMED until the leader is confirmed."""
    before: float | None = None
    cant_miss: bool = False
    others: int = 0
    """How many diagnoses the last bar sums; 0 for a single diagnosis."""
    unconfirmed: bool = False
    """Its probability is higher, and is held back."""
    is_open: bool = False
    """The last bar also stands for something else, so a small figure would vouch for the leader."""

    @property
    def figure(self) -> str:
        if self.is_open:
            return "open"
        return figure(1, confirmed=False) if self.unconfirmed else percent(self.probability)

    @property
    def tags(self) -> tuple[str, ...]:
        return ("can't miss",) * (self.cant_miss and not self.others) + ("unconfirmed",) * self.unconfirmed


@dataclass(frozen=True)
class AnswerLine:
    question_id: str
    wording: str
    answer: str
    status: Status


def is_confirmed(interview: Interview) -> bool:
    return interview.standing.phase is Phase.CONFIRMED


def shown(probability: float, confirmed: bool) -> float:
    return probability if confirmed else min(probability, MOST_UNCONFIRMED)


def figure(probability: float, confirmed: bool) -> str:
    """Every screen and export words a diagnosis's probability by this."""
    return percent(probability) if confirmed or probability <= MOST_UNCONFIRMED else "leads"


def bars(interview: Interview, most: int = 6, before: Interview | None = None) -> tuple[Bar, ...]:
    """At most `most` bars, for all the diagnoses. Open can't-miss diagnoses and the one in focus stay in view."""
    model, probabilities = interview.model, interview.probabilities
    order = np.argsort(-probabilities, kind="stable").tolist()
    dangers = open_dangers(interview)
    focus = [] if interview.focus is None else [model.diagnosis_place(interview.focus)]
    wanted = list(dict.fromkeys([*order[:1], *focus, *order[1:2], *dangers, *order[:most]]))
    in_view = set(order if len(order) <= most else wanted[: most - 1])
    rest = [place for place in order if place not in in_view]

    def bar(name: str, places: list[int], cant_miss: bool, others: int = 0) -> Bar:
        now = float(probabilities[places].sum())
        earlier = float(before.probabilities[places].sum()) if before and before.model is model else None
        is_sure = bool(others) or (now > MOST_UNCONFIRMED and is_confirmed(interview))
        earlier = earlier and shown(earlier, is_sure)
        return Bar(name, shown(now, is_sure), earlier, cant_miss, others, shown(now, is_sure) < now)

    result = [bar(model.diagnoses[at].name, [at], model.diagnoses[at].cant_miss) for at in order if at in in_view]
    if rest:
        hidden = len(set(dangers) - in_view)
        name = plural(len(rest), "other") + (f", {hidden} not ruled out" if hidden else "")
        is_open = result[0].unconfirmed and interview.something_else > _WORTH_NAMING
        name = f"Something else, or {name}" if is_open else name
        result.append(replace(bar(name, rest, bool(hidden), len(rest)), is_open=is_open))
    return tuple(result)


def open_dangers(interview: Interview) -> list[int]:
    """Places of the can't-miss diagnoses that are not yet ruled out, by falling expected loss."""
    diagnoses, probabilities = interview.model.diagnoses, interview.probabilities
    places = np.flatnonzero(threats(probabilities, diagnoses)).tolist()
    return sorted(places, key=lambda place: -probabilities[place] * diagnoses[place].miss_cost)


def awaited(interview: Interview, decisive: bool = False) -> list[str]:
    """The tests that are ordered and the questions that are put off, or just those that could change the result."""
    questionnaire = interview.model.questionnaire
    waiting = interview.standing.awaited if decisive else sorted(interview.put_off, key=questionnaire.place)
    questions = (questionnaire[each] for each in waiting if interview.status(each) is Status.PUT_OFF)
    return list(dict.fromkeys(test_name(question) or question.wording for question in questions))


def answer_label(interview: Interview, question_id: str) -> str:
    question, reply = interview.model.questionnaire[question_id], interview.replies[question_id]
    return describe_number(question, reply.text) if question.scale and reply.text else question.describe(reply.value)


def answer_lines(interview: Interview) -> tuple[AnswerLine, ...]:
    """The answers in the order given, then the questions put off. An ordered test takes one line."""
    questionnaire, lines, ordered = interview.model.questionnaire, [], set()
    for question_id in [*interview.replies, *sorted(interview.put_off, key=questionnaire.place)]:
        status = interview.status(question_id)
        if (test := test_name(questionnaire[question_id])) and question_id in interview.put_off:
            if status is Status.PUT_OFF and test not in ordered:
                ordered.add(test)
                lines.append(AnswerLine(question_id, test, "Ordered", status))
            continue
        answer = answer_label(interview, question_id) if question_id in interview.replies else "Put off until later"
        if status is Status.DOES_NOT_APPLY:
            answer += SET_ASIDE
        lines.append(AnswerLine(question_id, questionnaire[question_id].wording, answer, status))
    return tuple(lines)


def model_title(model: Model) -> str:
    return title_of(model.facts)


def model_line(model: Model) -> str:
    return f"{model_title(model)} · {plural(model.training.cases, 'case')}"


def training_mix(model: Model) -> dict[str, float]:
    return dict(zip(model.diagnosis_names, model.mixture.priors.tolist(), strict=True))


def prevalence_note(interview: Interview) -> str:
    return prevalence_words(interview.prevalence)


def prevalence_words(prevalence: Mapping[str, float] | None) -> str:
    """Empty while the training mix is in use."""
    if prevalence is None:
        return ""
    shares = sorted(prevalence.items(), key=lambda item: -item[1])
    commonest = listing([f"{isolated(name)} {percent(share)}" for name, share in shares], 3)
    return f"Local prevalence replaces the training mix: {commonest}."
