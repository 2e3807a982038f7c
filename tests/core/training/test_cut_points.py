import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.cases import Values
from core.question import Question, Scale
from core.training.cut_points import learn_scale, roundest

NUMBERS = st.floats(-1e300, 1e300)


def learned(values, labels, **fields):
    readings = Values(*np.unique(np.asarray(values, float), return_inverse=True))
    return learn_scale(Scale(**fields), readings, np.asarray(labels))


def test_cuts_fall_where_the_diagnoses_change():
    values = np.random.default_rng(0).uniform(34, 42, 3000).round(2)
    assert learned(values, np.digitize(values, [35.5, 38])).cuts == (35.5, 38)


def test_a_blurred_boundary_gets_round_cuts():
    rng = np.random.default_rng(0)
    values = rng.uniform(0, 1000, 1500)
    cuts = learned(values, values + rng.normal(0, 100, 1500) > 333.3).cuts
    assert min(cuts) < 333.3 < max(cuts)
    assert all(cut % 1 == 0 for cut in cuts)
    assert sum(cut % 5 == 0 for cut in cuts) > len(cuts) / 2


def test_a_number_that_tells_nothing_mostly_gets_one_cut_at_its_median():
    rng = np.random.default_rng(1)
    cuts = [learned(np.arange(500) % 100, rng.integers(0, 3, 500)).cuts for _ in range(40)]
    assert cuts.count((50,)) > 28


def test_steps_quantiles_and_own_cuts():
    values, labels = np.arange(100), np.zeros(100, dtype=int)
    assert learned(values, labels, method="steps", bins=4, bounds=(0, 200)).cuts == (50, 100, 150)
    assert learned(values, labels, method="steps", bins=3, bounds=(0, 100)).cuts == (35, 67)
    assert learned(values, labels, method="quantiles", bins=4).cuts == (25, 50, 75)
    assert learned(values, labels, method="own", cuts=(7.0, 9.0)).cuts == (7, 9)


def test_values_beyond_the_range_fall_in_the_end_bins():
    question = Question("age", "Age", scale=Scale(cuts=(18.0, 65.0)))
    texts = ["-5", "<18", "18", "64,9", "65", "400"]
    assert [question.code_of(question.value_of(text)) for text in texts] == [0, 0, 1, 1, 2, 2]


def test_the_stored_range_is_no_patients_value():
    assert learned([36.13, 37.2, 41.87], [0, 0, 1]).seen == (36, 42)


@given(NUMBERS, NUMBERS)
def test_the_roundest_number_lies_in_its_interval(a, b):
    assert a == b or min(a, b) < roundest(min(a, b), max(a, b)) <= max(a, b)


@given(st.lists(NUMBERS | st.just(np.nan), min_size=1, max_size=30), st.sampled_from(["labels", "steps", "quantiles"]))
def test_any_numbers_give_rising_finite_cuts(values, method):
    cuts = learned(values, np.arange(len(values)) % 3 - 1, method=method).cuts
    assert np.isfinite(cuts).all()
    assert (np.diff(cuts) > 0).all()
