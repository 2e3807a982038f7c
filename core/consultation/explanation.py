"""Why a question is asked, why a diagnosis stands where it does, and how it got there."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.consultation.overview import answer_label
from core.interview.state import Interview
from core.mixture.parameters import softmax
from core.support.arrays import UNANSWERED, Floats
from core.support.phrases import percent

_LEVELS = (math.log(2), math.log(5))
_NEGLIGIBLE = math.log(1.1)
_CLEAR_RATIO = 1.5
IN_CONTEXT = "given the other answers"


@dataclass(frozen=True)
class Prospect:
    """One possible answer, and where it would leave the diagnoses."""

    label: str
    probability: float
    posterior: dict[str, float]
    """The diagnoses that would lead, those that lead now and the one in focus; likeliest first."""


@dataclass(frozen=True)
class Reason:
    question_id: str
    wording: str
    answer: str
    log_odds: float
    """How much lower the diagnosis's log odds would be if this answer told nothing."""
    frequency: float
    """How common the answer is in this diagnosis."""
    frequency_elsewhere: float
    """How common it is in the other diagnoses, each counted by how likely the other answers make it."""

    @property
    def level(self) -> int:
        """1 is weak, and 3 strong."""
        return 1 + sum(abs(self.log_odds) >= least for least in _LEVELS)

    @property
    def strength(self) -> str:
        return ("weak", "moderate", "strong")[self.level - 1]

    @property
    def rests_on_context(self) -> bool:
        """The answer tells through its combination with the others: alone, it would tell far less, or the opposite."""
        likelier, rarer = (self.frequency, self.frequency_elsewhere)[:: 1 if self.log_odds > 0 else -1]
        return likelier < rarer * min(_CLEAR_RATIO, math.exp(abs(self.log_odds) / 3))

    @property
    def weight(self) -> str:
        return f"{self.strength}, {IN_CONTEXT}" if self.rests_on_context else self.strength

    @property
    def commonness(self) -> str:
        return f"seen in {percent(self.frequency)}, against {percent(self.frequency_elsewhere)} in its rivals"


@dataclass(frozen=True)
class Balance:
    """Each is strongest first. Effects do not add up, because answers depend on each other."""

    supporting: tuple[Reason, ...] = ()
    opposing: tuple[Reason, ...] = ()
    neutral: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class History:
    steps: tuple[str, ...]
    """The start, then each answer that counts."""
    lines: dict[str, tuple[float, ...]]
    """A diagnosis's probability at each step; likeliest now first."""


def outcomes(interview: Interview, question_id: str, most: int = 3) -> tuple[Prospect, ...]:
    model = interview.model
    place = model.questionnaire.place(question_id)
    question = model.questions[place]
    before = interview.without(question_id) if question_id in interview.replies else interview

    def values_of(other: int) -> Floats:
        reply = before.replies.get(model.questions[other].id)
        return question.typical_values if other == place else np.full(question.width, reply.value if reply else np.nan)

    codes = before.codes.repeat(question.width, axis=0)
    codes[:, place] = np.arange(question.width)
    asked = np.array([[other.id in before.replies for other in model.questions]] * question.width)
    rules = model.questionnaire.applicability(question.width, values_of, asked)
    codes[rules.excluded | ~model.questionnaire.evidence] = UNANSWERED
    chances = before.chances_of(question_id)
    watched = _highest(interview.probabilities, most)
    if interview.focus is not None:
        watched.append(model.diagnosis_place(interview.focus))

    def shown(posterior: Floats) -> dict[str, float]:
        places = sorted({*watched, *_highest(posterior, most)}, key=lambda at: (-posterior[at], at))
        return {model.diagnosis_names[at]: float(posterior[at]) for at in places}

    posteriors = model.posteriors(codes, interview.priors)
    return tuple(map(Prospect, question.labels, chances.tolist(), map(shown, posteriors)))


def for_and_against(interview: Interview, diagnosis: str) -> Balance:
    model = interview.model
    chosen, places = model.diagnosis_place(diagnosis), interview.counted
    if not len(places) or len(model.diagnoses) == 1:
        return Balance()
    log_weights, frequencies = _leaving_each_out(interview)
    log_rivals = np.delete(log_weights, chosen, axis=1)
    rivals = softmax(log_rivals)
    # The likeliest rival's weight, over its share of the rivals, is the weight of them all.
    log_odds = log_weights[:, chosen] - log_rivals.max(axis=1) + np.log(rivals.max(axis=1))
    changes, here = (log_odds[0] - log_odds[1:]).tolist(), frequencies[:, chosen].tolist()
    elsewhere = (rivals[1:] * np.delete(frequencies, chosen, axis=1)).sum(axis=1).tolist()
    reasons = [
        Reason(model.questions[place].id, model.questions[place].wording, _answer(interview, place), *figures)
        for place, *figures in zip(places.tolist(), changes, here, elsewhere, strict=True)
    ]
    reasons.sort(key=lambda reason: -abs(reason.log_odds))
    return Balance(
        tuple(reason for reason in reasons if reason.log_odds >= _NEGLIGIBLE),
        tuple(reason for reason in reasons if reason.log_odds <= -_NEGLIGIBLE),
        tuple(reason for reason in reasons if abs(reason.log_odds) < _NEGLIGIBLE),
    )


def history(interview: Interview, most: int = 4) -> History:
    """Follows the two diagnoses that lead now, then those that stood highest at any time."""
    model, places = interview.model, interview.counted
    so_far = np.zeros((len(places) + 1, len(model.open_mixture.weights)))
    for step, evidence in enumerate(_evidence_of_each(interview)):
        np.add(so_far[step], evidence, out=so_far[step + 1])
    posteriors = model.infer(so_far, np.arange(len(so_far)), interview.priors).probabilities
    posteriors[-1] = interview.probabilities
    interest = posteriors.max(axis=0)
    interest[_highest(posteriors[-1], 2)] = [3, 2][: len(interest)]
    followed = sorted(_highest(interest, most), key=lambda place: -posteriors[-1, place])
    return History(
        ("Start", *(f"{model.questions[at].wording} — {_answer(interview, at)}" for at in places.tolist())),
        {model.diagnosis_names[place]: tuple(posteriors[:, place].tolist()) for place in followed},
    )


@lru_cache(maxsize=1)
def _evidence_of_each(interview: Interview) -> Floats:
    """(answers, components)."""
    places = interview.counted
    return interview.model.evidence_of(places, interview.codes[0, places]).astype(float)


@lru_cache(maxsize=1)
def _leaving_each_out(interview: Interview) -> tuple[Floats, Floats]:
    """Each diagnosis's log weight with all answers and then without each, and how common each answer is in it.

    Shaped (1 + answers, diagnoses) and (answers, diagnoses).
    """
    model, mixture, places = interview.model, interview.model.mixture, interview.counted
    evidence = _evidence_of_each(interview)
    left_out = evidence.sum(axis=0) - np.vstack([np.zeros(evidence.shape[1]), evidence])
    # The number of answers is held, or one that tells nothing would seem to oppose the leader by diluting the rest.
    log_weights = model.infer(left_out, np.full(len(left_out), len(places)), interview.priors).log_odds
    return log_weights, mixture.marginals[:, mixture.layout.starts[places] + interview.codes[0, places]].T


def _answer(interview: Interview, place: int) -> str:
    return answer_label(interview, interview.model.questions[place].id)


def _highest(values: Floats, most: int) -> list[int]:
    places: list[int] = np.argsort(-values, kind="stable")[:most].tolist()
    return places
