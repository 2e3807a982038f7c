import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from core.validation.detail.curves import calibration_line, net_benefit, roc_curve


def overconfident(count, seed=0):
    """Shown at twice the true log odds, plus one."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-1, 1.2, count)
    return 1 / (1 + np.exp(-2 * log_odds - 1)), rng.random(count) < 1 / (1 + np.exp(-log_odds))


def test_the_roc_curve_is_scikit_learns():
    shown, positive = overconfident(200)
    false, true, _ = metrics.roc_curve(positive, shown.round(2), drop_intermediate=False)
    assert np.allclose(roc_curve(shown.round(2), positive), (false, true))


def test_net_benefit_is_as_in_vickers_and_elkins_example():
    """Of 902 men, 65 true and 225 false positives at a threshold of 10%."""
    shown = np.repeat([0.1, 0.09, 0.5, 0.01], [65, 22, 225, 590])
    assert net_benefit(shown, np.arange(902) < 87, np.array([0.1])) == pytest.approx([0.0443], abs=1e-4)


def test_the_slope_is_scikit_learns_and_the_intercept_makes_the_totals_match():
    shown, positive = overconfident(800)
    log_odds = np.log(shown / (1 - shown))
    slope, intercept = calibration_line(shown, positive, 1)
    fitted = LogisticRegression(C=1e12, tol=1e-9).fit(log_odds[:, None], positive)
    assert slope.value == pytest.approx(fitted.coef_.item(), abs=1e-4)
    assert (1 / (1 + np.exp(-log_odds - intercept.value))).sum() == pytest.approx(positive.sum())


def test_the_slopes_interval_holds_the_planted_one_19_times_in_20():
    slopes = [calibration_line(*overconfident(300, seed), 1)[0] for seed in range(300)]
    assert np.mean([slope.low < 0.5 < slope.high for slope in slopes]) == pytest.approx(0.95, abs=0.03)


def test_cases_that_are_parted_perfectly_have_no_slope():
    slope, intercept = calibration_line(np.array([0, 0.1, 0.2, 0.8, 0.9, 1]), np.arange(6) > 2, 1)
    assert slope is None
    assert intercept.value == pytest.approx(0, abs=1e-5)


def test_copies_of_a_patient_narrow_no_coefficient():
    shown, positive = overconfident(100)
    once, copied = calibration_line(shown, positive, 1), calibration_line(np.tile(shown, 4), np.tile(positive, 4), 0.25)
    assert [each.low for each in copied] == pytest.approx([each.low for each in once])
