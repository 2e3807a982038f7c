import math
from dataclasses import astuple
from itertools import product

import numpy as np
import pytest
from sklearn import metrics

from core.validation import measures

POSTERIORS = np.array([[0.75, 0.2, 0.05], [0.65, 0.3, 0.05], [0.1, 0.85, 0.05], [0.15, 0.75, 0.1]])
LABELS = np.array([0, 1, 1, 2])


@pytest.mark.parametrize(
    ("hits", "count", "low", "high"), [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611)]
)
def test_intervals_are_wilsons_as_newcombe_tabulates_them(hits, count, low, high):
    found = measures.estimate(hits, count)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


def test_scoring_a_patient_again_narrows_no_interval():
    assert measures.estimate(300, 400, independence=0.1) == measures.estimate(30, 40)


def test_scores_match_a_calculation_by_hand():
    scores = measures.scores(measures.outcomes(POSTERIORS, LABELS), 1)
    assert (scores.accuracy.value, scores.top3.value) == (0.5, 1)
    assert scores.log_loss == pytest.approx(-math.log(0.75 * 0.3 * 0.85 * 0.1) / 4)
    assert scores.brier == pytest.approx(((POSTERIORS - np.eye(3)[LABELS]) ** 2).sum() / 4)


def test_a_tie_is_not_a_hit_for_both():
    assert measures.ranks(np.full((2, 1, 2), 0.5), np.array([0, 1])).ravel().tolist() == [0, 1]


def test_a_diagnosis_that_the_model_lacks_is_never_among_the_leaders():
    scores = measures.scores(measures.outcomes(np.array([[0.1, 0.9]]), np.array([2])), 1)
    assert (scores.top3.value, scores.brier) == (0, pytest.approx(1.82))
    assert math.isfinite(scores.log_loss)


def test_calibration_compares_what_was_shown_with_what_happened():
    found = measures.calibration(np.tile(POSTERIORS, (5, 1)), np.tile(LABELS, 5), None, 1)
    assert [(one.cases, one.right.value) for one in found.bins] == [(5, 0), (10, 0.5), (5, 1)]
    assert found.error == pytest.approx((0.65 + 0.5 + 0.15) / 4)


def test_each_diagnosis_is_scored_against_the_rest():
    first, second, third = measures.by_diagnosis(POSTERIORS, LABELS, (("a", 1), ("b", 2), ("c", 1)), 1)
    assert (first.sensitivity.value, first.specificity.value) == (1, 2 / 3)
    assert (first.positive_predictive_value.value, first.negative_predictive_value.value) == (0.5, 1)
    assert second.auc == 0.75
    assert (third.sensitivity.value, third.positive_predictive_value) == (0, None)
    assert measures.confusion(POSTERIORS, LABELS) == ((0, 0, 1), (1, 0, 1), (1, 1, 1), (2, 1, 1))


def test_the_area_under_the_curve_counts_every_pair():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(6, size=50) / 6, rng.random(50) < 0.4
    pairs = [(a > b) + (a == b) / 2 for a, b in product(scores[positive], scores[~positive])]
    assert measures.area_under_curve(scores, positive)[0] == pytest.approx(np.mean(pairs))


def predictions(count, seed=0):
    """Probabilities that are true, and the diagnoses drawn from them."""
    rng = np.random.default_rng(seed)
    posteriors = rng.dirichlet([0.6, 0.3, 0.2], count)
    return posteriors, (rng.random((count, 1)) > posteriors.cumsum(axis=1)[:, :-1]).sum(axis=1)


def test_scores_are_scikit_learns():
    posteriors, labels = predictions(300)
    posteriors = (posteriors.round(1) + 0.01) / (posteriors.round(1) + 0.01).sum(axis=1, keepdims=True)  # with ties
    scores = measures.scores(measures.outcomes(posteriors, labels), 1)
    assert scores.log_loss == pytest.approx(metrics.log_loss(labels, posteriors))
    assert scores.brier == pytest.approx(metrics.brier_score_loss(labels, posteriors))
    found = measures.by_diagnosis(posteriors, labels, (("a", 0), ("b", 0), ("c", 0)), 1)
    expected = metrics.roc_auc_score(labels, posteriors, multi_class="ovr", average=None)
    assert [diagnosis.auc for diagnosis in found] == pytest.approx(expected)


def test_the_auc_of_hanley_and_mcneils_ratings_has_delongs_standard_error():
    ratings = np.repeat([1, 2, 3, 4, 5] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    area, variance = measures.area_under_curve(ratings, np.arange(109) >= 58)
    assert (area, math.sqrt(variance)) == pytest.approx((0.8932, 0.0307), abs=1e-4)


def test_a_perfect_auc_from_a_few_cases_is_not_certain():
    found = measures.auc_estimate(np.arange(50.0), np.arange(50) >= 45, 1)
    assert found.value == found.high == 1 and found.low < 0.7


def test_the_intervals_hold_the_truth_19_times_in_20():
    def figures(posteriors, labels):
        scores = measures.scores(measures.outcomes(posteriors, labels), 1)
        auc = measures.auc_estimate(posteriors[:, 1], labels == 1, 1)
        return [(scores.log_loss, *scores.log_loss_interval), (scores.brier, *scores.brier_interval), astuple(auc)]

    posteriors, labels = predictions(200 * 600)
    truth = np.array(figures(posteriors, labels))[:, 0]
    samples = np.array([figures(posteriors[start::600], labels[start::600]) for start in range(600)])
    covered = ((samples[:, :, 1] <= truth) & (truth <= samples[:, :, 2])).mean(axis=0)
    assert covered == pytest.approx([0.95] * 3, abs=0.025)


def test_copies_of_a_patient_narrow_no_interval_of_a_loss():
    posteriors, labels = predictions(60)
    found = measures.outcomes(posteriors, labels)
    repeated = measures.scores(np.tile(found, (8, 1)), 1 / 8)
    assert repeated.log_loss_interval == pytest.approx(measures.scores(found, 1).log_loss_interval)


def test_no_calibration_bin_tells_of_a_single_patient():
    shown = np.repeat([0.15, 0.45, 0.55, 0.75, 0.95], [1, 20, 2, 30, 1])
    found = measures.reliability(shown, shown > 0.5, 1)
    assert [(one.cases, round(one.cases * one.right.value)) for one in found.bins] == [(23, 2), (31, 31)]
    assert [one.cases for one in measures.reliability(shown, shown > 0.5, 0.2).bins] == [54]


def test_csmf_accuracy_runs_from_the_worst_possible_to_exact():
    true = np.array([0.5, 0.3, 0.2])
    estimates = np.array([true, [0, 0, 1], [0.4, 0.4, 0.2]])
    assert measures.csmf_accuracy(true, estimates) == pytest.approx([1, 0, 1 - 0.2 / 1.6])


def test_guessing_the_mix_gets_the_shares_right_only_where_the_mix_is_the_same():
    labels = np.arange(400) % 20
    guessed = np.full((400, 20), 1 / 20)
    assert measures.csmf_here(guessed, labels) == pytest.approx(1)
    # Random allocation is known to score about 1 − 1/e.
    assert measures.csmf_at_other_mixes(guessed, labels) == pytest.approx(0.632, abs=0.02)
    assert measures.csmf_at_other_mixes(np.eye(20)[labels], labels) == pytest.approx(1)
