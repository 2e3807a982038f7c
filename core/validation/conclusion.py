"""From the trials on held-out cases to all that a validation reports."""

from dataclasses import replace

import numpy as np

from core.cases import PastCases
from core.interview.novelty import novelty_limits
from core.model import Model
from core.summary import Method, Summary
from core.support.arrays import Floats, Ints
from core.training.folds import units
from core.validation import measures
from core.validation.cautions import cautions
from core.validation.profile import profile_of
from core.validation.result import CONFIDENT, Mistake, Site, Validation
from core.validation.stops import Interviews, default_threshold, stopping_table
from core.validation.trial import Trial

_CALIBRATED_AFTER = (3, 5, 10, 20)
_PRIOR_CASES = 0.5


def conclude(
    trial: Trial, cases: PastCases, model: Model, method: Method, trained_on: tuple[tuple[str, int], ...]
) -> Validation:
    labels, scored = cases.labels[trial.scored], np.unique(trial.scored)
    independence, replay_independence = (
        len(np.unique(units(cases)[places])) / len(places) for places in (trial.scored, trial.replayed)
    )
    interviews = Interviews(cases.labels[trial.replayed], trial.step_posteriors, trial.best_bits, replay_independence)
    stops, profile = stopping_table(interviews, model.diagnoses), profile_of(cases)
    counts = np.bincount(cases.labels[scored], minlength=len(cases.diagnoses)).tolist()
    # The whole table's mix: a fold's own leans away from the cases held out, which would make guessing look worse.
    mix = np.array([count for _, count in trained_on], dtype=np.float32) + _PRIOR_CASES
    mix /= mix.sum()
    on_the_way = (
        measures.calibration(interviews.posteriors[:, step], interviews.labels, step, replay_independence)
        for step in _CALIBRATED_AFTER
        if step < min(interviews.posteriors.shape[1], len(model.questions))
    )
    summary = Summary(
        method=method,
        cases=len(scored),
        replayed=len(np.unique(trial.replayed)),
        questions=len(model.questions),
        scores=measures.scores(measures.outcomes(trial.posteriors, labels), independence),
        naive_bayes_scores=measures.scores(trial.naive_bayes_outcomes, independence),
        guessing=measures.scores(measures.outcomes(np.broadcast_to(mix, trial.posteriors.shape), labels), independence),
        interview=measures.curve(measures.ranks(interviews.posteriors, interviews.labels), replay_independence),
        naive_bayes=measures.curve(trial.naive_bayes_ranks, replay_independence),
        fixed_order=measures.curve(trial.fixed_order_ranks, replay_independence),
        histogram=measures.curve(trial.histogram_ranks, replay_independence) if trial.histogram_ranks.size else None,
        calibration=(*on_the_way, measures.calibration(trial.posteriors, labels, None, independence)),
        diagnoses=measures.by_diagnosis(
            trial.posteriors, labels, tuple(zip(cases.diagnoses, counts, strict=True)), independence
        ),
        confusion=measures.confusion(trial.posteriors, labels),
        stops=stops,
        threshold=default_threshold(stops, float(mix.max())),
        novelty=novelty_limits(trial.surprises[interviews.labels < len(model.diagnoses)], len(model.questions)),
    )
    return Validation(
        replace(summary, warnings=cautions(summary, profile, model, trained_on)),
        _confident_mistakes(cases, trial.scored, trial.posteriors),
        _sites(cases, trial.scored, trial.posteriors, independence),
        profile,
        interviews,
    )


def _confident_mistakes(cases: PastCases, scored: Ints, posteriors: Floats) -> tuple[Mistake, ...]:
    leaders, shown, labels = posteriors.argmax(axis=1), posteriors.max(axis=1), cases.labels[scored]
    wrong = np.flatnonzero((leaders != labels) & (shown >= CONFIDENT))
    wrong = wrong[np.argsort(-shown[wrong], kind="stable")]
    once_each = wrong[np.sort(np.unique(scored[wrong], return_index=True)[1])]
    names = cases.diagnoses
    return tuple(
        Mistake(int(cases.rows[scored[at]]), names[labels[at]], names[leaders[at]], float(shown[at]))
        for at in once_each
    )


def _sites(cases: PastCases, scored: Ints, posteriors: Floats, independence: float) -> tuple[Site, ...]:
    if cases.sites is None:
        return ()
    _, firsts, site_of = np.unique(cases.sites, return_index=True, return_inverse=True)
    right = posteriors.argmax(axis=1) == cases.labels[scored]
    times, hits = np.bincount(site_of[scored]), np.bincount(site_of[scored], right)
    sizes = np.bincount(site_of[np.unique(scored)])
    return tuple(
        Site(int(cases.rows[firsts[site]]), int(sizes[site]), measures.estimate(hits[site], times[site], independence))
        for site in np.argsort(-sizes, kind="stable")
        if sizes[site]
    )
