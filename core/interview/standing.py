"""Where one interview stands: the rule's verdict, and its grounds."""

from dataclasses import dataclass

import numpy as np

from core.interview.policy import Ranking
from core.interview.states import States
from core.interview.stopping import (
    Phase,
    Verdict,
    confirmed,
    least_bits,
    reliable_diagnoses,
    signs_of,
    threats,
    threshold_of,
    verdicts,
)
from core.model import Model
from core.support.arrays import Flags, Floats, Ints
from core.track_record import LEAST_MISFIT, Record

_LEAST_ANSWERS_TO_MISFIT = 3
_LEAST_ENDINGS = 5


@dataclass(frozen=True)
class Standing:
    verdict: Verdict
    phase: Phase
    oddest: str | None = None
    """When the answers fit nothing: the question whose answer fits least."""
    awaited: tuple[str, ...] = ()
    """Questions that were put off and could still change the result."""
    record: Record | None = None
    """How often this leader was right in validation, when the advice is to stop."""


def standing_of(states: States, ranking: Ranking, given: Ints, codes: Ints, put_off: Flags) -> Standing:
    """`given` are the places of the answers that count, in their order, and `codes` those answers."""
    model, threshold = states.model, threshold_of(states.model)
    probabilities, signs = states.posterior.probabilities, signs_of(states, ranking)
    leader, leading = int(probabilities.argmax()), probabilities.max(axis=1)
    threatened, reliable = threats(probabilities, model.diagnoses).max(axis=1), reliable_diagnoses(model)[[leader]]
    verdict = verdicts(leading, signs, threatened, reliable, threshold).single()
    put_off, least = put_off & states.offered[0], least_bits(leading, threshold)
    # What is left to do at the bedside now. Nobody orders a second test before the first has come back.
    if put_off.any() and verdict is not Verdict.INCONCLUSIVE:
        awaited = put_off & (ranking.bits[0] >= least)
        if leading[0] >= threshold:
            awaited |= _could_overturn(states, put_off, leader, threshold)
        if awaited.any() and verdict is Verdict.CONFIDENT:
            verdict = Verdict.GO_ON
    else:
        awaited = np.zeros_like(put_off)
    later = put_off | (ranking.needs_test & (awaited & ranking.needs_test).any())
    idle = ranking.most_bits(~later) < least and not np.isinf(ranking.priorities[0, ~put_off]).any()
    oddest = _oddest_if_misfit(states, given, codes)
    if oddest is not None:
        phase = Phase.FITS_NOTHING
    elif awaited.any() and (idle or confirmed(leading, signs, threshold)):
        phase = Phase.WAITING
    elif verdict is Verdict.CONFIDENT:
        phase = Phase.CONFIRMED
    elif verdict is Verdict.INCONCLUSIVE:
        phase = Phase.UNRELIABLE if confirmed(leading, signs, threshold) and not reliable else Phase.EXHAUSTED
    else:
        phase = Phase.CONFIRMING if leading[0] >= threshold and len(given) else Phase.NARROWING
    ids = tuple(model.questions[place].id for place in np.flatnonzero(awaited))
    return Standing(verdict, phase, oddest, ids, _record(model, leader, verdict) if len(given) else None)


def _could_overturn(states: States, put_off: Flags, leader: int, threshold: float) -> Flags:
    """(questions,) those whose worst answer would take the leader under the threshold, alone or else together."""
    model, layout = states.model, states.model.mixture.layout
    columns = np.flatnonzero(put_off[layout.question_of] & model.questionnaire.evidence[layout.question_of])
    places = layout.question_of[columns]
    evidence = model.evidence_of(places, layout.code_of[columns])

    def unsettled(added: Floats, answers: int) -> tuple[Floats, Flags]:
        answered = states.answered.repeat(len(added)) + answers
        after = model.infer(states.log_evidence + added, answered, states.priors).probabilities
        return after[:, leader], (after[:, leader] < threshold) | threats(after, model.diagnoses).any(axis=1)

    left, alone = unsettled(evidence, 1)
    found = np.zeros_like(put_off)
    found[places[alone]] = True
    by_harm = np.argsort(left, kind="stable")
    worst = by_harm[np.unique(places[by_harm], return_index=True)[1]]
    together = unsettled(evidence[worst].sum(axis=0, keepdims=True), len(worst))[1]
    return put_off if together and not found.any() else found


def _oddest_if_misfit(states: States, given: Ints, codes: Ints) -> str | None:
    """Once raised, the warning stands for as long as something else is likelier than not."""
    model = states.model
    if len(given) < _LEAST_ANSWERS_TO_MISFIT or states.posterior.misfit[0] <= 0.5:
        return None
    each, counts = model.evidence_of(given, codes).astype(float), np.arange(1, len(given) + 1)
    on_the_way = model.infer(each.cumsum(axis=0), counts, states.priors).misfit[_LEAST_ANSWERS_TO_MISFIT - 1 :]
    if on_the_way.max() < (model.validation.misfit_limit if model.validation else LEAST_MISFIT):
        return None
    without = model.infer(each.sum(axis=0) - each, np.full(len(given), len(given)), states.priors)
    return model.questions[int(given[without.log_odds_of_else.argmin()])].id


def _record(model: Model, leader: int, verdict: Verdict) -> Record | None:
    if model.validation is None or not verdict.stops:
        return None
    stop, scores = model.validation.stop, model.validation.diagnoses[leader]
    ending = stop.confident if verdict is Verdict.CONFIDENT else stop.inconclusive
    if ending and ending.by_leader and ending.by_leader[leader][0] >= _LEAST_ENDINGS:
        times, right = ending.by_leader[leader]
        return Record(times, right, stop.independence, at_the_stop=True)
    cells = [(recorded, times) for recorded, leading, times in model.validation.confusion if leading == leader]
    times, right = sum(times for _, times in cells), sum(times for recorded, times in cells if recorded == leader)
    return Record(times, right, stop.independence, at_the_stop=False) if scores.positive_predictive_value else None
