from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from core.conditions import only_if
from core.mixture.parameters import Mixture
from core.validation.baselines import best_fixed_order, histogram_ranks, naive_bayes
from tests.builders import choice, numbered_questions, random_model


def test_naive_bayes_multiplies_what_each_answer_says_alone():
    model = random_model(numbered_questions([2, 3, 4]), sizes=(3, 1, 2))
    answers, priors = {"q0": "1", "q1": "0", "q2": "3"}, model.mixture.priors
    expected = priors * np.prod([model.interview({q: a}).probabilities / priors for q, a in answers.items()], axis=0)
    assert naive_bayes(model).interview(answers).probabilities == pytest.approx(expected / expected.sum(), rel=1e-4)


def test_the_fixed_order_passes_over_a_copy_of_its_first_question():
    model = random_model([choice(name) for name in ("noise", "weak", "strong", "copy")], sizes=(2, 2))
    yes = np.array([[0.5, 0.7, 1, 1], [0.5, 0.7, 0, 0], [0.5, 0.3, 1, 1], [0.5, 0.3, 0, 0]]).clip(1e-4, 1 - 1e-4)
    theta = np.stack([1 - yes, yes], axis=2).reshape(4, 8).astype(np.float32)
    mixture = Mixture(model.mixture.layout, np.array([2, 2]), np.array([0.45, 0.05, 0.05, 0.45]), theta)
    assert best_fixed_order(replace(model, mixture=mixture), 2, np.random.default_rng(0))[:2].tolist() == [2, 1]


def test_the_fixed_order_has_every_question_once_and_parents_first():
    follow_up = choice("where", condition=only_if("pain", "=", "yes"))
    model = random_model([follow_up, choice("fever"), choice("pain"), choice("sex", ask_first=True)])
    order = best_fixed_order(model, 4, np.random.default_rng(0)).tolist()
    assert sorted(order) == [0, 1, 2, 3]
    assert order[0] == 3
    assert order.index(2) < order.index(0)


def test_the_histogram_names_the_commonest_diagnosis_of_each_cell_while_there_are_8_cases_a_cell():
    rng, priors = np.random.default_rng(0), np.array([0.4, 0.35, 0.25])
    known, known_labels = rng.integers(-1, 2, size=(215, 5)), rng.integers(3, size=215)
    codes, labels = rng.integers(-1, 3, size=(40, 5)), rng.integers(3, size=40)
    ranks = histogram_ranks(known, known_labels, codes, labels, priors)
    assert ranks.shape == (40, 3)  # a third question would make 27 cells, which need 216 cases
    for row, label, rank in zip(codes, labels, ranks[:, 2], strict=True):
        cell = Counter(known_labels[(known[:, :2] == row[:2]).all(axis=1)].tolist())
        assert rank == sorted(range(3), key=lambda diagnosis: -cell[diagnosis]).index(label)
