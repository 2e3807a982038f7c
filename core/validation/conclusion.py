"""From the trials on held-out cases to all that a validation reports."""

from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS, PastCases
from core.model import Model
from core.summary import Carrier, CsmfAccuracy, Method, Summary
from core.support.arrays import Floats, Ints
from core.validation import measures
from core.validation.cautions import cautions
from core.validation.profile import CaseCounts, profile_of
from core.validation.result import CONFIDENT, Mistake, Scored, Validation, independence_of
from core.validation.stops import Interviews, default_threshold, misfit_limit, stopping_table
from core.validation.trial import Trial

RARE_UNLISTED = "Rare unlisted diagnoses"
_CALIBRATED_AFTER = (3, 5, 10, 20)
_PRIOR_CASES = 0.5
_MOST_CARRIERS = 10
_LEAST_CARRIED = 0.01


def conclude(trial: Trial, cases: PastCases, model: Model, method: Method, trained_on: CaseCounts) -> Validation:
    scored, replay_independence = Scored(cases, trial.scored, trial.posteriors), independence_of(cases, trial.replayed)
    posteriors, independence = scored.posteriors, scored.independence
    names, places = _storable_diagnoses(cases, len(model.diagnoses))
    labels, distinct = places[scored.labels], places[cases.labels[np.unique(scored.places)]]
    counts = np.bincount(distinct, minlength=len(names)).tolist()
    diagnoses = measures.by_diagnosis(posteriors, labels, tuple(zip(names, counts, strict=True)), independence)
    # A finished model withholds confident advice by its own validation, whatever this table shows.
    advised_by = model.validation.diagnoses if model.validation else diagnoses
    interviews = Interviews(trial, model, advised_by, replay_independence)
    stops, profile = stopping_table(interviews, model.diagnoses), profile_of(cases)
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
        cases=len(distinct),
        replayed=len(np.unique(trial.replayed)),
        questions=len(model.questions),
        scores=scored.scores,
        naive_bayes_scores=measures.scores(trial.naive_bayes_outcomes, independence),
        guessing=measures.scores(measures.outcomes(np.broadcast_to(mix, posteriors.shape), labels), independence),
        interview=measures.curve(measures.ranks(interviews.posteriors, interviews.labels), replay_independence),
        naive_bayes=measures.curve(trial.naive_bayes_ranks, replay_independence),
        fixed_order=measures.curve(trial.fixed_order_ranks, replay_independence),
        histogram=measures.curve(trial.histogram_ranks, replay_independence) if trial.histogram_ranks.size else None,
        calibration=(*on_the_way, measures.calibration(posteriors, labels, None, independence)),
        diagnoses=diagnoses,
        confusion=measures.confusion(posteriors, labels),
        stops=stops,
        threshold=default_threshold(stops, float(mix.max())),
        misfit_limit=misfit_limit(interviews),
        csmf_accuracy=CsmfAccuracy(
            measures.csmf_here(posteriors, labels), measures.csmf_at_other_mixes(posteriors, labels)
        ),
        carriers=_carriers(model, trial.course.asked, interviews.posteriors, interviews.labels),
    )
    summary = replace(summary, warnings=cautions(summary, profile, trained_on, advised_by))
    return Validation(summary, _confident_mistakes(scored), profile, interviews, trial.replayed, scored)


def _storable_diagnoses(cases: PastCases, known: int) -> tuple[list[str], Ints]:
    """Names, and each diagnosis's place among them. What a few patients of a test table had is not named."""
    rare = (cases.patient_counts < FEW_PATIENTS) & (np.arange(len(cases.diagnoses)) >= known)
    names = [name for name, hidden in zip(cases.diagnoses, rare, strict=True) if not hidden]
    return names + [RARE_UNLISTED] * bool(rare.any()), np.where(rare, len(names), np.cumsum(~rare) - 1)


def _carriers(model: Model, asked: Ints, posteriors: Floats, labels: Ints) -> tuple[Carrier, ...]:
    """Each question is credited with what its answers took off the log loss of the held-out interviews."""
    known = np.flatnonzero(labels < posteriors.shape[2])
    log_own = np.log(np.maximum(posteriors[known, :, labels[known]], measures.LEAST_PROBABILITY))
    gains, asked = np.diff(log_own, axis=1), asked[known, : posteriors.shape[1] - 1]
    credit = np.bincount(asked[asked >= 0], gains[asked >= 0]).clip(0)
    if gains.sum() <= 0 or not credit.any():
        return ()
    shares = credit / credit.sum()
    best = np.argsort(-shares, kind="stable")[:_MOST_CARRIERS]
    return tuple(Carrier(model.questions[q].id, float(shares[q])) for q in best if shares[q] >= _LEAST_CARRIED)


def _confident_mistakes(scored: Scored) -> tuple[Mistake, ...]:
    leaders, shown, labels = scored.posteriors.argmax(axis=1), scored.posteriors.max(axis=1), scored.labels
    wrong = np.flatnonzero((leaders != labels) & (shown >= CONFIDENT))
    wrong = wrong[np.argsort(-shown[wrong], kind="stable")]
    once_each = wrong[np.sort(np.unique(scored.places[wrong], return_index=True)[1])]
    names, rows = scored.cases.diagnoses, scored.cases.rows[scored.places]
    return tuple(Mistake(int(rows[at]), names[labels[at]], names[leaders[at]], float(shown[at])) for at in once_each)
