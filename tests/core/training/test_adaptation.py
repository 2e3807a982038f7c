from dataclasses import replace

import numpy as np
import pytest

from core.progress import SILENT
from core.training.adaptation import _fit, _odds, _with, recalibrate
from core.training.fit import fit
from core.training.settings import TrainingSettings
from tests.benchmarks.adaptation import as_cases, compare, two_sites
from tests.builders import numbered_questions, random_model, sample_cases

QUICK = TrainingSettings(components=1, calibrate=False)


def test_adapting_with_100_cases_beats_adding_them_to_the_table():
    results = [compare(seed, QUICK) for seed in range(3)]
    added, adapted = (np.mean([r[name] for r in results], axis=0) for name in ("100 cases added", "Adapted"))
    right, loss, csmf = adapted - added
    assert right > 0 and loss < 0 and csmf > 0


def test_a_site_like_the_study_is_seldom_adapted():
    study, local, _ = two_sites(0, local=1000, shifted=False)
    model, cases = fit(as_cases(study), QUICK), as_cases(local)
    assert sum(recalibrate(model, cases.take(np.arange(n, 1000, 10))).helps for n in range(10)) <= 1


def test_a_planted_temperature_and_offsets_are_recovered_and_the_model_follows_them():
    model = random_model(numbered_questions([3] * 6), sizes=(1, 2, 1))
    model = replace(model, evidence=replace(model.evidence, class_power=0.2, offsets=np.array([0.3, 0, -0.3])))
    codes = sample_cases(model, 8000, gaps=0.3).codes(model.questionnaire)
    planted, odds = np.array([np.log(0.5), 1, -0.4, -0.6]), _odds(model, codes, SILENT).with_mix_of(np.zeros(30, int))
    true = odds.probabilities(planted)
    np.testing.assert_allclose(_with(model, odds.priors, planted).posteriors(codes), true, atol=1e-5)
    labels = (np.random.default_rng(1).random((len(true), 1)) > true.cumsum(axis=1)).sum(axis=1)
    assert _fit(odds, labels, SILENT) == pytest.approx(planted, abs=0.1)


def test_an_adapted_model_starts_from_the_local_mix():
    study, local, _ = two_sites(0, local=500)
    cases = as_cases(local)
    adapted = recalibrate(fit(as_cases(study), QUICK), cases).model
    np.testing.assert_allclose(adapted.interview().probabilities, cases.counts / 500, atol=0.015)


def test_a_patient_is_never_scored_by_a_fit_that_saw_them():
    study, local, _ = two_sites(1, local=30)
    model, cases = fit(as_cases(study), QUICK), as_cases(local)
    thrice = replace(cases.take(np.tile(np.arange(30), 3)), patients=np.tile(np.arange(30), 3))
    after = recalibrate(model, thrice).after
    np.testing.assert_allclose(after[:30], after[30:60], rtol=1e-4)
    assert not np.allclose(after[:30], recalibrate(model, thrice).model.posteriors(cases.codes(model.questionnaire)))
