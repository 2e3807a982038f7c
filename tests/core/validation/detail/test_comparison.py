import numpy as np
import pytest
from scipy import stats

from core.validation.detail.comparison import paired_means, paired_shares


def pairs(both, first, second, neither):
    counts = [both, first, second, neither]
    return np.repeat([True, True, False, False], counts), np.repeat([True, False, True, False], counts)


@pytest.mark.parametrize(
    ("counts", "low", "high"),
    [((36, 12, 2, 0), 0.0569, 0.3404), ((20, 12, 2, 16), 0.0562, 0.3292), ((54, 0, 0, 0), -0.0664, 0.0664)],
)
def test_the_paired_interval_is_as_newcombe_tabulates_it(counts, low, high):
    found = paired_shares(*pairs(*counts), 1)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


def test_pairing_shows_a_gain_that_shuffled_pairs_hide():
    assert paired_shares(*pairs(140, 10, 0, 50), 1).clear
    assert not paired_shares(*pairs(105, 45, 35, 15), 1).clear


def test_repeated_patients_make_a_difference_no_clearer():
    counts = np.array([30, 6, 3, 11])
    assert paired_shares(*pairs(*counts * 10), 1).clear
    assert not paired_shares(*pairs(*counts * 10), 0.1).clear


def test_the_interval_of_a_mean_difference_is_the_paired_t_tests():
    rng = np.random.default_rng(0)
    first = rng.exponential(size=2000)
    second = first + rng.normal(0.01, 0.1, 2000)
    found = paired_means(first, second, 1)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(first, second).confidence_interval(), abs=1e-5)
