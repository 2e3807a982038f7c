"""Whether an interview's answers fit none of the known diagnoses. docs/validation.md says how well that works."""

from dataclasses import dataclass

import numpy as np

from core.interview.state import Interview
from core.mixture.parameters import LOG_FLOOR
from core.model import Model
from core.progress import Progress
from core.support.arrays import UNANSWERED, Floats, Ints
from core.track_record import NoveltyLimit

FALSE_ALARMS = 0.05
_LEAST_CASES = 40
_RARITY_ANSWERS = 60
"""After this many answers, half of their rarity counts."""
_VOLUNTEERED, _UNCOMMON = 2, 0.3
_BATCH_CELLS = 1 << 21


@dataclass(frozen=True)
class Misfit:
    oddest: str
    """The question whose answer is least expected, given the others."""


def misfit(interview: Interview) -> Misfit | None:
    """None when the answers are ordinary, when they are too few to tell, or when the model was not validated."""
    model, given = interview.model, np.flatnonzero(interview.codes[0] >= 0)
    limits = model.validation.novelty if model.validation else ()
    if not limits or len(given) < limits[0].answers:
        return None
    counts = [limit.answers for limit in limits]
    limit = np.interp(len(given), counts, [limit.surprise for limit in limits]) * max(1, len(given) / counts[-1])
    if surprise(model, interview.codes)[0] <= limit:
        return None
    each = model.mixture.log_theta[model.mixture.layout.starts[given] + interview.codes[0, given]]
    others = _log_likelihood(model, each.sum(axis=0) - each)
    return Misfit(model.questions[given[others.argmax()]].id)


def surprise(model: Model, codes: Ints) -> Floats:
    """(cases, questions) → (cases,): minus the log-likelihood of the answers, less what their rarity explains.

    A patient who volunteers two rare findings is no misfit, so at first only a rare *combination* counts.
    """
    hot = model.mixture.layout.one_hot(codes)
    given = np.flatnonzero(hot.any(axis=0))
    hot, log_theta = hot[:, given], model.mixture.log_theta[given]
    excused: Floats = hot @ _log_likelihood(model, log_theta) / (1 + hot.sum(axis=1) / _RARITY_ANSWERS)
    return excused - _log_likelihood(model, hot @ log_theta)


def surprise_by_answers(model: Model, codes: Ints, asked: Ints, rng: np.random.Generator, progress: Progress) -> Floats:
    """(cases, answer counts): each case's surprise as its answers come in; NaN once it has run out of them.

    They come in the order `asked` and then at random. Half of the cases open with volunteered findings.
    """
    mixture, turn = model.mixture, rng.random(codes.shape)
    frequency = (mixture.weights.astype(np.float32) @ mixture.theta)[mixture.layout.starts + codes]
    findings = (codes >= 0) & (frequency < _UNCOMMON) & (rng.random((len(codes), 1)) < 0.5)
    volunteered = findings & (_positions(np.where(findings, turn, np.inf)) < _VOLUNTEERED)
    case, step = np.nonzero(asked >= 0)
    turn[case, asked[case, step]] = step - asked.shape[1]
    turn[volunteered], turn[codes < 0] = -np.inf, np.inf
    position, counts, answered = _positions(turn), _answer_counts(codes.shape[1]), (codes >= 0).sum(axis=1)
    found, size = np.full((len(codes), len(counts)), np.nan), max(1, _BATCH_CELLS // max(mixture.theta.shape))
    for column, count in enumerate(counts):
        enough = np.flatnonzero(answered >= count)
        for start in range(0, len(enough), size):
            progress.report((column + start / len(enough)) / len(counts))
            batch = enough[start : start + size]
            found[batch, column] = surprise(model, np.where(position[batch] < count, codes[batch], UNANSWERED))
    return found


def novelty_limits(surprises: Floats, questions: int) -> tuple[NoveltyLimit, ...]:
    """From held-out cases' `surprise_by_answers`. Never below 0, which answers that tell nothing would exceed."""
    return tuple(
        NoveltyLimit(count, max(0.0, float(np.nanquantile(column, 1 - FALSE_ALARMS, method="higher"))))
        for count, column in zip(_answer_counts(questions), surprises.T, strict=True)
        if np.isfinite(column).sum() >= _LEAST_CASES
    )


def _answer_counts(questions: int) -> list[int]:
    """3, 5, 8, 12, 20, … and all."""
    return sorted({min(round(3 * 1.6**power), questions) for power in range(20)} - {1, 2})


def _positions(turn: Floats) -> Ints:
    return turn.argsort(axis=1).argsort(axis=1)


def _log_likelihood(model: Model, by_component: Floats) -> Floats:
    """(..., components) log-likelihoods → (...,) under the whole mixture."""
    log_joint = by_component + np.log(model.mixture.weights).astype(np.float32)
    top = log_joint.max(axis=-1)
    log_joint -= top[..., None]
    total: Floats = top + np.log(np.exp(np.maximum(log_joint, LOG_FLOOR, out=log_joint), out=log_joint).sum(axis=-1))
    return total
