"""When an interview could stop. The clinician's advice and its validation share this rule."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from core.facts import POOLED, Diagnosis
from core.interview.policy import SPENT, TEST_MUST_TELL, Ranking, policy_of
from core.interview.states import States
from core.model import Model
from core.summary import DiagnosisScores
from core.support.arrays import Flags, Floats

DEFAULT_THRESHOLD = 0.95
"""For a model that has not been validated: odds of 19 to 1."""
SMALL_LOSS = 0.1
"""A can't-miss diagnosis is set aside once its probability times its cost of a miss is no more than this."""
_RULED_OUT = 0.01
"""Something else is set aside below this."""
_UNSUSPECTED = 0.24
"""A little under its prior."""
_LEAST_ANSWERS = 3
"""However telling an answer is, it may be a slip."""
_BITS_PER_UNCERTAINTY = 0.25
_LEAST_SENSITIVITY = 0.25


class Verdict(StrEnum):
    GO_ON = auto()
    HELD_BACK = auto()
    """It could stop but for a can't-miss diagnosis."""
    CONFIDENT = auto()
    INCONCLUSIVE = auto()
    """More questions would not make the leader trustworthy."""

    @property
    def stops(self) -> bool:
        return self in (Verdict.CONFIDENT, Verdict.INCONCLUSIVE)


class Verdicts(NamedTuple):
    """For many states at once. At most one holds for each, and where none does the verdict is to go on."""

    held_back: Flags
    confident: Flags
    inconclusive: Flags

    def single(self) -> Verdict:
        return next((Verdict(name) for name, holds in self._asdict().items() if holds), Verdict.GO_ON)


class Phase(StrEnum):
    """Why the verdict is what it is."""

    NARROWING = auto()
    CONFIRMING = auto()
    """The leader has reached the threshold among the known diagnoses, but may yet be something else."""
    CONFIRMED = auto()
    WAITING = auto()
    """All that is worth knowing has been put off."""
    FITS_NOTHING = auto()
    UNRELIABLE = auto()
    """The leader would be confirmed, but validation seldom found it."""
    EXHAUSTED = auto()


class Signs(NamedTuple):
    """What the rule looks at, besides the diagnoses' probabilities. Any shape, with one value for each state."""

    something_else: Floats
    misfit: Floats
    bedside_bits: Floats
    """The most that a question on offer tells without a new test. Infinite while it is too soon to stop."""
    test_bits: Floats
    answered: Floats
    unknown: Floats
    """Questions that got "don't know"."""


def signs_of(states: States, ranking: Ranking) -> Signs:
    bedside, tests = ranking.most_bits(~ranking.needs_test), ranking.most_bits(ranking.needs_test)
    too_soon = (states.offered & policy_of(states.model).ask_first).any(axis=1)
    too_soon |= states.unasked.all(axis=1) & (bedside + tests > 0)
    too_soon |= ((states.answered < _LEAST_ANSWERS) & (bedside > 0)) | ((states.answered == 1) & (tests > 0))
    unknown = (~states.unasked & states.model.questionnaire.evidence).sum(axis=1) - states.answered
    posterior, bedside = states.posterior, np.where(too_soon, np.inf, bedside)
    return Signs(posterior.something_else, posterior.misfit, bedside, tests, 1.0 * states.answered, 1.0 * unknown)


def confirmed(leading: Floats, signs: Signs, threshold: float) -> Flags:
    """Something else is ruled out; or the bedside has nothing to add, and its answers speak against something else."""
    ruled_out = (signs.something_else < _RULED_OUT) & ((signs.answered >= _LEAST_ANSWERS) | (signs.unknown == 0))
    unsuspected = (signs.misfit < _UNSUSPECTED) & (signs.something_else < 0.5) & (signs.unknown < signs.answered)
    settled = ruled_out | (unsuspected & (signs.bedside_bits < SPENT))
    sure: Flags = (leading >= threshold) & settled & (signs.bedside_bits < np.inf)
    return sure


def least_bits(leading: Floats, threshold: float) -> Floats:
    """A question that tells less is not worth asking. Whoever wants more certainty also accepts weaker questions."""
    return np.where(leading >= threshold, SPENT, _BITS_PER_UNCERTAINTY * (1 - threshold))


def verdicts(leading: Floats, signs: Signs, threatened: Flags, reliable: Flags, threshold: float) -> Verdicts:
    """From each state's leader's probability and whether that leader is `reliable`."""
    most, sure = np.maximum(signs.bedside_bits, signs.test_bits / TEST_MUST_TELL), confirmed(leading, signs, threshold)
    over = sure | (most < least_bits(leading, threshold))
    held_back, confident = over & threatened & (most > 0), sure & reliable & ~threatened
    return Verdicts(held_back, confident, over & ~held_back & ~confident)


def threats(probabilities: Floats, diagnoses: Sequence[Diagnosis]) -> Flags:
    """(..., diagnoses): can't-miss diagnoses that do not lead, and whose expected loss is not yet small."""
    costs = np.array([diagnosis.miss_cost * diagnosis.cant_miss for diagnosis in diagnoses], dtype=np.float32)
    open_: Flags = probabilities * costs > SMALL_LOSS
    np.put_along_axis(open_, probabilities.argmax(axis=-1)[..., None], False, axis=-1)
    return open_


def is_reliable(scores: DiagnosisScores) -> bool:
    """Whether validation surely found a fair share of its cases. The pool of rare diagnoses names none."""
    return scores.name != POOLED and scores.sensitivity is not None and scores.sensitivity.low >= _LEAST_SENSITIVITY


def reliable_diagnoses(model: Model) -> Flags:
    """(diagnoses,) all but the pool, if the model was not validated."""
    if model.validation is None:
        return np.array([name != POOLED for name in (model.original or model).diagnosis_names])
    return np.array([is_reliable(scores) for scores in model.validation.diagnoses[: len(model.diagnoses)]])


def threshold_of(model: Model) -> float:
    return model.validation.threshold if model.validation else DEFAULT_THRESHOLD
