from dataclasses import replace

import numpy as np
import pytest

from core.question import Question, Scale
from core.training import components
from core.training.fit import fit
from core.training.settings import TrainingSettings
from tests.builders import cases_from, numbered_questions, random_model, sample_cases
from tests.read_back import made_up, read_back, training_half

RICHEST = TrainingSettings(components=400, runs=20, calibrate=False)


@pytest.mark.parametrize(
    ("guards", "table"),
    [
        (["projected"], ([36] * 4, 300, 0.4)),
        (["without_rare_links", "without_rare_evidence"], ([60] * 4, 400, 0.01)),
    ],
    ids=["wide", "sparse"],
)
def test_no_record_is_read_back_although_it_would_be_without_the_guards(guards, table, monkeypatch):
    records, labels = made_up(*table)
    inside, outside = read_back(fit(training_half(records, labels), RICHEST), records)
    assert inside <= outside + 0.005
    for name in guards:
        monkeypatch.setattr(components, name, lambda first, *_: first)
    assert read_back(fit(training_half(records, labels), RICHEST), records)[0] > 0.03


@pytest.mark.parametrize("visits", [1, 6])
def test_a_diagnosis_varies_in_one_direction_for_ten_patients_however_large_the_table(visits):
    mixture = fit(training_half(*made_up([1000, 40], 60, 0.4), visits), RICHEST).mixture
    own = mixture.theta[mixture.class_of == 1]
    lengths = np.linalg.svd(own - own.mean(axis=0), compute_uv=False)
    assert len(own) > 20
    assert (lengths > 0.1 * lengths[0]).sum() <= 4


@pytest.mark.parametrize("visits", [1, 6])
@pytest.mark.parametrize("grouped", [False, True])
def test_no_component_stands_for_fewer_than_ten_patients(visits, grouped):
    once = sample_cases(random_model(numbered_questions([4] * 20), sizes=(30,)), 100)
    rows = np.repeat(np.arange(100), visits)
    cases = replace(once.take(rows), patients=rows)
    if grouped:
        cases = replace(cases, diagnoses=(), labels=cases.labels - 1)
    weights = fit(cases, TrainingSettings(components=40, runs=1)).mixture.weights
    assert len(weights) > 2
    assert 100 * weights.min() >= 10 - 1e-2


@pytest.mark.parametrize(("patients", "answerers"), [(6, 1), (200, 6)])
def test_a_section_that_few_of_a_diagnosis_filled_in_gives_none_of_them_away(patients, answerers):
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], [200, patients])
    values = rng.integers(2, size=(len(labels), 60)).astype(float)
    values[200 + answerers :, 20:] = np.nan
    mixture = fit(cases_from(numbered_questions([2] * 60), values, labels), RICHEST).mixture
    own = mixture.theta[mixture.class_of == 1, 41::2]
    for others in (mixture.marginals[0, 41::2], values[:200, 20:].mean(axis=0), own.mean(axis=0)):
        assert ((own > others)[:, None] == values[200 : 200 + answerers, 20:]).mean(axis=2).max() < 0.85


@pytest.mark.parametrize("calibrate", [True, False])
def test_an_answer_that_few_patients_gave_moves_no_odds_however_many_rows_hold_it(calibrate):
    cases = sample_cases(random_model(numbered_questions([2] * 4), sizes=(1, 1, 1)), 300)
    values = np.column_stack([column.values for column in cases.columns])
    few = np.flatnonzero(cases.labels == 1)[:12]
    values[few, 0], patients = 2, np.arange(300)
    patients[few] = few[np.arange(12) % 2]
    cases = cases_from(numbered_questions([3, 2, 2, 2]), values, cases.labels)

    def shift(cases):
        model = fit(cases, TrainingSettings(calibrate=calibrate))
        return model.interview({"q0": "2"}).posterior["d1"] - model.interview().posterior["d1"]

    assert abs(shift(replace(cases, patients=patients))) < 0.03 < 0.3 < shift(cases)


def test_a_model_with_a_diagnosis_of_few_patients_is_marked():
    cases = sample_cases(random_model(numbered_questions([2] * 4), sizes=(1, 1)), 100)
    assert not fit(cases).training.holds_patient_data
    patients = np.where(cases.labels == 1, np.arange(100) % 4, np.arange(100) + 4)
    assert fit(replace(cases, patients=patients)).training.holds_patient_data


def test_a_small_diagnosis_that_is_kept_has_its_own_signs():
    labels = np.repeat([0, 1, 2], [150, 150, 4])
    values = np.column_stack([labels == 1, labels == 2, labels == 2])
    model = fit(cases_from(numbered_questions([2] * 3), values, labels))
    assert model.training.holds_patient_data
    assert model.interview({"q1": "1", "q2": "1"}).posterior["d2"] > 0.8


def test_the_range_of_a_number_leaves_out_the_few_patients_at_its_ends():
    ages = np.append(np.random.default_rng(0).integers(20, 81, 600), [455, 65511, 65512, 65526])
    model = fit(cases_from([Question("age", "Age", scale=Scale())], ages[:, None], (ages > 50) * 1))
    assert model.questions[0].scale.seen == (20, 80)
