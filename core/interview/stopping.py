"""When an interview could stop: Wald's test on the posterior odds. The advice and its validation share this rule."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from core.facts import Diagnosis
from core.interview.policy import policy_of
from core.interview.state import Interview
from core.model import Model
from core.support.arrays import Flags, Floats, Ints
from core.track_record import Ending

DEFAULT_THRESHOLD = 0.95
"""For a model that has not been validated: odds of 19 to 1."""
_BITS_PER_DOUBT = 0.2
SMALL_LOSS = 0.1
"""A can't-miss diagnosis is set aside once its probability times its cost of a miss is no more than this."""


class Verdict(IntEnum):
    GO_ON = 0
    HELD_BACK = 1
    """It could stop but for a can't-miss diagnosis."""
    CONFIDENT = 2
    INCONCLUSIVE = 3
    """No question left is informative."""


def threats(probabilities: Floats, diagnoses: Sequence[Diagnosis]) -> Flags:
    """(..., diagnoses): can't-miss diagnoses that do not lead, and whose expected loss is not yet small."""
    costs = np.array([diagnosis.miss_cost * diagnosis.cant_miss for diagnosis in diagnoses], dtype=np.float32)
    open_: Flags = probabilities * costs > SMALL_LOSS
    np.put_along_axis(open_, probabilities.argmax(axis=-1)[..., None], False, axis=-1)
    return open_


def least_bits(threshold: float) -> float:
    """A question that tells less is not worth asking. Whoever wants more certainty also accepts weaker questions."""
    return _BITS_PER_DOUBT * (1 - threshold)


def verdicts(leading: Floats, threatened: Flags, best_bits: Floats, asked: Ints, threshold: float) -> Ints:
    """A Verdict for each state, from its leader's probability, its best question and the questions asked so far."""
    # An ask-first question is waiting, or nothing is known yet.
    too_soon = np.isinf(best_bits) | ((asked == 0) & (best_bits > 0))
    verdict = np.select(
        [too_soon, leading >= threshold, best_bits < least_bits(threshold)],
        [Verdict.GO_ON, Verdict.CONFIDENT, Verdict.INCONCLUSIVE],
        Verdict.GO_ON,
    )
    held = threatened & (verdict != Verdict.GO_ON)
    return np.where(held, np.where(best_bits > 0, Verdict.HELD_BACK, Verdict.INCONCLUSIVE), verdict)


def verdict_on(interview: Interview) -> Verdict:
    """Always about all the diagnoses, even while the ranking serves one of them."""
    model, overall = interview.model, interview.focusing_on(None) if interview.focus else interview
    best_bits = policy_of(model).priorities(overall.bits, overall.offered).max(initial=0)
    threatened = threats(interview.probabilities, model.diagnoses).max(keepdims=True)
    asked = np.array(len(interview.replies))
    return Verdict(verdicts(interview.probabilities.max(), threatened, best_bits, asked, threshold_of(model)).item())


def threshold_of(model: Model) -> float:
    return model.validation.threshold if model.validation else DEFAULT_THRESHOLD


def track_record(model: Model, verdict: Verdict) -> Ending | None:
    """How often validation's interviews ended so, and how often their leading diagnosis was then right."""
    if model.validation is None:
        return None
    stop = model.validation.stop
    return {Verdict.CONFIDENT: stop.confident, Verdict.INCONCLUSIVE: stop.inconclusive}.get(verdict)
