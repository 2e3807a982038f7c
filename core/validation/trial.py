"""One model and its baselines, tried on cases that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from core.cases import PastCases
from core.interview.replay import Replay, replay
from core.interview.stopping import Signs
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import Floats, Ints
from core.validation.baselines import best_fixed_order, histogram_ranks, naive_bayes
from core.validation.measures import outcomes, ranks
from core.validation.stress import with_slips, without_diagnosis

MOST_STEPS = 30
_MOST_HISTOGRAM_CASES = 200_000
_MOST_UNLISTED = 30

Joined = TypeVar("Joined")


class Sample(NamedTuple):
    """Held-out places in the table. Each kind is among those before it."""

    scored: Ints
    """With every answer."""
    replayed: Ints
    """As interviews, a question at a time."""
    probed: Ints
    """Also screen by screen, and with slips."""


@dataclass(frozen=True, eq=False)
class Course(Replay):
    labels: Ints


@dataclass(frozen=True, eq=False)
class Trial:
    """Every array runs over cases first, so that the folds' trials join end to end."""

    scored: Ints
    """Places in the table."""
    posteriors: Floats
    """(scored, diagnoses) with every answer."""
    naive_bayes_outcomes: Floats
    replayed: Ints
    """Places in the table. The next five are about these."""
    course: Course
    whole_misfit: Floats
    naive_bayes_ranks: Ints
    fixed_order_ranks: Ints
    histogram_ranks: Ints
    by_screen: Course
    with_slips: Course
    unlisted: Course


def try_model(
    model: Model,
    cases: PastCases,
    sample: Sample,
    training: PastCases | None,
    rng: np.random.Generator,
    progress: Progress,
    left_out: int = 2,
    baselines: bool = True,
) -> Trial:
    """`left_out` is how many diagnoses to take out of the model, one at a time."""
    steps, simple = min(MOST_STEPS, len(model.questions)), naive_bayes(model)
    held_out, interviewed, probed = map(cases.take, sample)
    codes, labels = held_out.codes(model.questionnaire), interviewed.labels
    posteriors = model.posteriors(codes, progress=progress.part(0, 0.1)).astype(np.float32)
    simple_posteriors = simple.posteriors(codes, progress=progress.part(0.1, 0.12))
    course = _course(model, interviewed, steps, progress.part(0.12, 0.45))
    simple_replay = replay(simple, interviewed, steps * baselines, progress=progress.part(0.45, 0.6))
    order = best_fixed_order(model, steps * baselines, rng, progress.part(0.6, 0.7))
    fixed = replay(model, interviewed, steps * baselines, order, progress.part(0.7, 0.75))
    asked_codes = codes[np.isin(sample.scored, sample.replayed)]
    histogram: Ints = np.zeros((len(labels), 0), dtype=np.int64)
    if training is not None:
        known = training.take(rng.permutation(np.flatnonzero(training.labels >= 0))[:_MOST_HISTOGRAM_CASES])
        best, priors = order[:steps], model.mixture.priors
        histogram = histogram_ranks(
            known.codes(model.questionnaire)[:, best], known.labels, asked_codes[:, best], labels, priors
        )
    return Trial(
        sample.scored,
        posteriors,
        outcomes(simple_posteriors, held_out.labels),
        sample.replayed,
        course,
        model.posterior_of(asked_codes).misfit,
        ranks(simple_replay.posteriors, labels),
        ranks(fixed.posteriors, labels),
        histogram,
        _course(model, probed, steps, progress.part(0.75, 0.87), by_screen=True),
        _course(model, with_slips(probed, held_out, rng), steps, progress.part(0.87, 0.94)),
        _unlisted(model, interviewed, left_out * bool(len(probed)), steps, rng, progress.part(0.94, 1)),
    )


def _course(model: Model, cases: PastCases, steps: int, progress: Progress, by_screen: bool = False) -> Course:
    found = replay(model, cases, steps, progress=progress, by_screen=by_screen)
    return Course(found.step_of, found.posteriors, found.signs, cases.labels)


def _unlisted(
    model: Model, cases: PastCases, count: int, steps: int, rng: np.random.Generator, progress: Progress
) -> Course:
    """Each diagnosis's patients, interviewed by the model without it."""
    courses = [_course(model, cases.take(np.arange(0)), steps, SILENT)]
    known = np.unique(cases.labels[cases.labels < len(model.diagnoses)])
    for done, place in enumerate(rng.permutation(known)[:count] if len(model.diagnoses) > 2 else []):
        own = cases.take(np.flatnonzero(cases.labels == place)[:_MOST_UNLISTED])
        course = _course(without_diagnosis(model, place), own, steps, progress.step(done, count))
        courses.append(replace(course, posteriors=np.insert(course.posteriors, place, 0, axis=2)))
    return _joined(courses)


def join(trials: list[Trial]) -> Trial:
    """Folds differ in how far their histograms reach; all are cut to the shortest."""
    reach = min(trial.histogram_ranks.shape[1] for trial in trials)
    return _joined([replace(trial, histogram_ranks=trial.histogram_ranks[:, :reach]) for trial in trials])


def _joined(parts: Sequence[Joined]) -> Joined:
    first: Any = parts[0]
    if isinstance(first, np.ndarray):
        joined: Any = np.concatenate(parts)  # type: ignore[arg-type]
    else:
        names = [field.name for field in fields(first)] if is_dataclass(first) else Signs._fields
        joined = type(first)(*(_joined([getattr(part, name) for part in parts]) for name in names))
    return joined  # type: ignore[no-any-return]
