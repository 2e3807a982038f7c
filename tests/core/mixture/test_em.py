import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.mixture import em
from core.mixture.design import Design
from core.mixture.layout import Layout
from core.mixture.shrinkage import blur_classes, blur_components, log_gamma, shrink_classes
from tests.builders import numbered_questions, random_model, sample_cases

CARCINOMA = Path(__file__).parents[4] / "shared/data/carcinoma.csv"


def sampled(widths, size, count, seed, gaps):
    model = random_model(numbered_questions(widths), (size,), seed)
    return model.mixture, sample_cases(model, count, seed, gaps).codes(model.questionnaire)


def started(codes, layout, runs, size):
    design = Design(codes, layout)
    centre = layout.normalise_rows(design.totals[:, None] + 0.5).astype(np.float32)
    return design, centre, em.seed_runs(design, codes, centre, runs, size, np.random.default_rng(0))


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(0, 99), st.sampled_from([0, 0.05, 0.6]))
def test_one_iteration_equals_the_textbook_loops(widths, seed, gaps):
    truth, codes = sampled(widths, 2, 12, seed, gaps)
    layout = truth.layout
    design, centre, start = started(codes, layout, 1, 3)
    counts, support, log_likelihood = np.tile(centre, start.weights.size).astype(float), 0, 0
    for row in codes:
        columns = [layout.starts[place] + code for place, code in enumerate(row) if code >= 0]
        joint = start.weights[0] * start.theta[columns].astype(float).prod(axis=0)
        log_likelihood += math.log(joint.sum())
        support += joint / joint.sum()
        counts[columns] += joint / joint.sum()
    step = next(em.iterate(design, start, centre, 1))
    assert step.log_likelihoods[0] == pytest.approx(log_likelihood, abs=1e-4)
    assert step.runs.weights[0] == pytest.approx(support / len(codes), abs=1e-5)
    assert step.runs.theta == pytest.approx(layout.normalise(counts.T).T, abs=1e-5)


@given(st.integers(0, 999), st.sampled_from([0, 0.3]), st.sampled_from([0, 2]))
def test_the_objective_never_falls(seed, gaps, strength):
    truth, codes = sampled([2, 3, 4, 2, 3], 3, 120, seed, gaps)
    design, centre, runs = started(codes, truth.layout, 2, 4)
    objectives = []
    for step in em.iterate(design, runs, strength * centre, 15):
        log_prior = (strength * centre * np.log(runs.theta)).sum(axis=0).reshape(runs.weights.shape).sum(axis=1)
        objectives.append(step.log_likelihoods + log_prior)
        runs = step.runs
    assert np.diff(objectives, axis=0).min() > -1e-3
    assert (objectives[-1] > objectives[0]).all()


def test_planted_parameters_are_recovered_despite_gaps():
    truth, codes = sampled([3] * 12, 3, 8000, 1, 0.2)
    design, centre, start = started(codes, truth.layout, 4, 3)
    *_, last = em.iterate(design, start, 0 * centre, 60)
    best = last.log_likelihoods.argmax()
    theta = np.split(last.runs.theta, 4, axis=1)[best].T
    match = [np.abs(theta - planted).sum(axis=1).argmin() for planted in truth.theta]
    assert theta[match] == pytest.approx(truth.theta, abs=0.05)
    assert last.runs.weights[best, match] == pytest.approx(truth.weights, abs=0.02)


@pytest.mark.skipif(not CARCINOMA.exists(), reason="the carcinoma ratings are not part of the project")
@pytest.mark.parametrize(("size", "published"), [(2, -317.2568), (3, -293.705), (4, -289.2858)])
def test_unsmoothed_em_reaches_the_log_likelihoods_in_polcas_manual(size, published):
    codes = np.loadtxt(CARCINOMA, delimiter=",", skiprows=1, dtype=np.int8) - 1
    design, centre, start = started(codes, Layout(np.full(7, 2)), 40, size)
    *_, last = em.iterate(design, start, 0 * centre, 1000)
    assert last.log_likelihoods.max() == pytest.approx(published, abs=2e-3)


def test_small_components_are_pruned():
    truth, codes = sampled([3] * 10, 4, 60, 0, 0)
    design, centre, start = started(codes, truth.layout, 5, 20)
    *_, last = em.iterate(design, start, centre, 10, least=5)
    weights = last.runs.weights
    assert (weights == 0).any()
    assert (weights[weights > 0] * 60).min() >= 5 - 1e-4


def test_log_gamma():
    points = np.geomspace(1e-6, 1e6, 40)
    assert log_gamma(points) == pytest.approx([math.lgamma(point) for point in points], abs=1e-3)


def test_chance_differences_shrink_more_than_real_ones():
    rng, layout = np.random.default_rng(0), Layout(np.array([2, 2]))
    yes = np.stack([rng.binomial(20, 0.5, 30), rng.binomial(20, np.tile([0.05, 0.95], 15))])
    counts = np.stack([20 - yes[0], yes[0], 20 - yes[1], yes[1]]).astype(float)
    theta = shrink_classes(counts, np.full((4, 1), 0.5), layout, lambda _: None)
    kept = theta[[1, 3]].std(axis=1) / (yes / 20).std(axis=1)
    assert kept[0] < 0.6 < 0.85 < kept[1] < 1


def test_only_ordered_answers_lend_to_their_neighbours():
    layout = Layout(np.array([3, 3]), ordered=np.array([True, False]))
    assert blur_classes(np.array([0.0, 0, 20, 0, 20, 0]), layout) == pytest.approx([0, 0.5, 19.5, 0, 20, 0])


def test_lending_within_a_class_keeps_its_marginals():
    layout, counts = Layout(np.array([3]), ordered=np.array([True])), np.array([[8.0, 0], [1, 1], [0, 10]])
    blurred = blur_components(counts, counts.sum(axis=1, keepdims=True) / 20, layout)
    assert blurred.sum(axis=1) == pytest.approx(counts.sum(axis=1))
    assert blurred.sum(axis=0) == pytest.approx(counts.sum(axis=0))
    assert blurred[0, 1] > 0
