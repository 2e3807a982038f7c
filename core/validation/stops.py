"""What the stopping rule would have done in the replayed interviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.facts import Diagnosis
from core.interview.policy import policy_of
from core.interview.stopping import is_reliable, threats, verdicts
from core.model import Model
from core.summary import DiagnosisScores
from core.support.arrays import Flags, Floats, Ints
from core.track_record import LEAST_MISFIT, Effort, Ending, Stop
from core.validation.measures import share_of
from core.validation.trial import Course, Trial

THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999)
TOLERANCE = 0.01
"""Accuracies this close count as the same."""
_LEAST_DEFAULT = 0.9
_BY_CHANCE = 5.5
"""Cases. A higher threshold that rights fewer has shown nothing, and every later patient would pay for it."""
_FALSE_ALARMS = 0.03


@dataclass(frozen=True, eq=False)
class Interviews:
    """The replayed interviews, kept so that stopping can be judged again with other costs of a miss."""

    trial: Trial
    model: Model
    """Any of those that were tried, for its costs and tests."""
    scores: Sequence[DiagnosisScores]
    independence: float
    """Distinct patients per interview, which widens the intervals."""

    @property
    def labels(self) -> Ints:
        return self.trial.course.labels

    @property
    def posteriors(self) -> Floats:
        """(cases, steps + 1, diagnoses)"""
        return self.trial.course.posteriors


class Ends(NamedTuple):
    """(interviews,) each."""

    steps: Ints
    confident: Flags
    inconclusive: Flags
    leaders: Ints
    right: Flags

    @property
    def sure_and_wrong(self) -> Flags:
        return self.confident & ~self.right


class _Judged:
    """One course of interviews, ready to be ended at any threshold."""

    def __init__(self, course: Course, interviews: Interviews, diagnoses: Sequence[Diagnosis]) -> None:
        self._course, self._leaders = course, course.posteriors.argmax(axis=2)
        self._leading = np.take_along_axis(course.posteriors, self._leaders[..., None], axis=2)[..., 0]
        self._threatened = np.zeros(self._leaders.shape, dtype=bool)
        if any(diagnosis.cant_miss for diagnosis in diagnoses):
            self._threatened = threats(course.posteriors, diagnoses).max(axis=2)
        self._reliable = np.array([is_reliable(scores) for scores in interviews.scores])[self._leaders]

    def ends(self, threshold: float) -> Ends:
        verdict = verdicts(self._leading, self._course.signs, self._threatened, self._reliable, threshold)
        stopped = verdict.confident | verdict.inconclusive
        at = np.arange(len(stopped)), np.where(stopped.any(axis=1), stopped.argmax(axis=1), stopped.shape[1] - 1)
        leaders = self._leaders[at]
        return Ends(at[1], verdict.confident[at], verdict.inconclusive[at], leaders, leaders == self._course.labels)


def ends(interviews: Interviews, diagnoses: Sequence[Diagnosis], threshold: float) -> Ends:
    return _Judged(interviews.trial.course, interviews, diagnoses).ends(threshold)


def stopping_table(interviews: Interviews, diagnoses: Sequence[Diagnosis]) -> tuple[Stop, ...]:
    trial, independence = interviews.trial, interviews.independence
    courses = (trial.course, trial.by_screen, trial.unlisted, trial.with_slips)
    judged = [_Judged(course, interviews, diagnoses) for course in courses]

    def ending(found: Ends, ended: Flags) -> Ending | None:
        times, right = (
            np.bincount(found.leaders[some], minlength=len(diagnoses)) for some in (ended, ended & found.right)
        )
        by_leader = tuple(zip(times.tolist(), right.tolist(), strict=True))
        return (
            Ending(float(ended.mean()), share_of(found.right[ended], independence), by_leader) if ended.any() else None
        )

    def stop_at(threshold: float) -> Stop:
        found, by_screen, *stressed = (each.ends(threshold) for each in judged)
        return Stop(
            threshold,
            float(found.steps.mean()),
            share_of(found.right, independence),
            ending(found, found.confident),
            ending(found, found.inconclusive),
            ending(found, ~found.confident & ~found.inconclusive),
            independence,
            _effort(interviews, by_screen),
            *(share_of(each.sure_and_wrong, independence) if len(each.right) else None for each in stressed),
        )

    return tuple(map(stop_at, THRESHOLDS))


def _effort(interviews: Interviews, found: Ends) -> Effort | None:
    if not len(found.right):
        return None
    policy, step_of, independence = (
        policy_of(interviews.model),
        interviews.trial.by_screen.step_of,
        interviews.independence,
    )
    asked = step_of < found.steps[:, None]
    return Effort(
        len(asked),
        float(np.where(asked, step_of + 1, 0).max(axis=1).mean()),
        float(asked.sum(axis=1).mean()),
        min(float(policy.cost_of(asked).mean()), 1e9),
        share_of(found.right, independence),
        tuple(
            (name, share_of(used, independence))
            for name, used in zip(policy.tests, policy.tests_in(asked).T, strict=True)
        ),
    )


def default_threshold(stops: Sequence[Stop], commonest_share: float) -> float:
    """The lowest that is as accurate as any, of those that ask for four times the commonest diagnosis's prior odds."""
    least = max(_LEAST_DEFAULT, 4 * commonest_share / (1 + 3 * commonest_share))
    allowed = [stop for stop in stops if stop.threshold >= least] or [stops[-1]]
    best = max(stop.accuracy.value for stop in allowed)
    endings = filter(None, (stops[0].confident, stops[0].inconclusive, stops[0].unfinished))
    cases = sum(times for ending in endings for times, _ in ending.by_leader)
    tolerance = max(TOLERANCE, _BY_CHANCE / cases) if cases else TOLERANCE
    return next(stop.threshold for stop in allowed if stop.accuracy.value >= best - tolerance)


def misfit_limit(interviews: Interviews) -> float:
    """What few patients of the known diagnoses reach, at any step of their interviews or with every answer."""
    trial, known = interviews.trial, interviews.labels < len(interviews.model.diagnoses)
    highest = np.maximum(trial.course.signs.misfit.max(axis=1), trial.whole_misfit)[known]
    return max(LEAST_MISFIT, float(np.quantile(highest, 1 - _FALSE_ALARMS))) if len(highest) else LEAST_MISFIT
