"""One model and its baselines, tried on cases that it has not seen."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.interview.novelty import surprise_by_answers
from core.interview.replay import replay
from core.model import Model
from core.progress import Progress
from core.support.arrays import Floats, Ints
from core.validation.baselines import best_fixed_order, histogram_ranks, naive_bayes
from core.validation.measures import outcomes, ranks

MOST_STEPS = 30
_MOST_HISTOGRAM_CASES = 200_000


@dataclass(frozen=True, eq=False)
class Trial:
    """Every field runs over cases first, so that the folds' trials join end to end."""

    scored: Ints
    """Places in the table."""
    posteriors: Floats
    """(scored, diagnoses) with every answer."""
    naive_bayes_outcomes: Floats
    replayed: Ints
    """Places in the table. The fields below are about these."""
    step_posteriors: Floats
    best_bits: Floats
    naive_bayes_ranks: Ints
    fixed_order_ranks: Ints
    histogram_ranks: Ints
    surprises: Floats


def try_model(
    model: Model,
    cases: PastCases,
    scored: Ints,
    replayed: Ints,
    training: PastCases | None,
    seed: int,
    progress: Progress,
) -> Trial:
    rng, steps = np.random.default_rng(seed), min(MOST_STEPS, len(model.questions))
    simple, priors = naive_bayes(model), model.mixture.priors
    held_out, interviewed = cases.take(scored), cases.take(replayed)
    codes, labels = held_out.codes(model.questionnaire), interviewed.labels
    posteriors = model.posteriors(codes, progress=progress.part(0, 0.1)).astype(np.float32)
    simple_posteriors = simple.posteriors(codes, progress=progress.part(0.1, 0.12))
    # One step more than is scored, to learn whether the last state still had a question worth asking.
    adaptive = replay(model, interviewed, steps + 1, progress=progress.part(0.12, 0.55))
    simple_replay = replay(simple, interviewed, steps, progress=progress.part(0.55, 0.75))
    order = best_fixed_order(model, steps, rng, progress.part(0.75, 0.85))
    fixed = replay(model, interviewed, steps, order, progress.part(0.85, 0.95))
    asked_codes = interviewed.codes(model.questionnaire)
    histogram: Ints = np.zeros((len(replayed), 0), dtype=np.int64)
    if training is not None:
        known = training.take(rng.permutation(np.flatnonzero(training.labels >= 0))[:_MOST_HISTOGRAM_CASES])
        best = order[:steps]
        histogram = histogram_ranks(
            known.codes(model.questionnaire)[:, best], known.labels, asked_codes[:, best], labels, priors
        )
    return Trial(
        scored,
        posteriors,
        outcomes(simple_posteriors, held_out.labels),
        replayed,
        adaptive.posteriors[:, :-1],
        adaptive.best_bits,
        ranks(simple_replay.posteriors, labels),
        ranks(fixed.posteriors, labels),
        histogram,
        surprise_by_answers(model, asked_codes, adaptive.asked, rng, progress.part(0.95, 1)),
    )


def join(trials: list[Trial]) -> Trial:
    """Folds differ in how far their histograms reach; all are cut to the shortest."""

    def joined(name: str) -> np.ndarray:
        parts = [getattr(trial, name) for trial in trials]
        if name == "histogram_ranks":
            reach = min(part.shape[1] for part in parts)
            parts = [part[:, :reach] for part in parts]
        return np.concatenate(parts)

    return Trial(*map(joined, Trial.__annotations__))
