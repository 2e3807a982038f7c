import csv
from dataclasses import replace

import numpy as np
import pytest

import core
from core.files.model_file import fingerprint
from core.interview.replay import replay
from core.progress import SILENT, Cancelled, Progress
from core.question import Question, Scale
from core.training.calibration import Objective, interview_prefixes
from core.training.fit import fit
from core.training.folds import stratified_folds, training_places
from core.training.settings import TrainingSettings
from core.training.sizes import Size
from tests.builders import cases_from, numbered_questions, random_model, sample_cases

TRUTH = random_model(numbered_questions([2, 3, 4] * 4), sizes=(3, 2, 1))
NAIVE = TrainingSettings(components=1, calibrate=False)


def posteriors(model, cases):
    return model.posteriors(cases.codes(model.questionnaire))


def log_loss(model, cases):
    return -np.log(posteriors(model, cases)[np.arange(len(cases)), cases.labels]).mean()


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def test_held_out_loss_nears_the_true_models():
    known, new = sample_cases(TRUTH, 1500, gaps=0.1), sample_cases(TRUTH, 4000, seed=1, gaps=0.1)
    assert log_loss(fit(known), new) < log_loss(TRUTH, new) + 0.04 < log_loss(fit(known, NAIVE), new)


@pytest.mark.parametrize("settings", [TrainingSettings(), TrainingSettings(components=2, calibrate=False)])
def test_two_questions_that_tell_only_together(settings):
    values = np.random.default_rng(0).integers(2, size=(800, 6))
    cases = cases_from(numbered_questions([2] * 6), values, values[:, 1] ^ values[:, 4])
    model = fit(cases, settings)
    assert model.interview().ranking[0][1] < 0.02
    (second, bits), (_, next_best), *_ = model.interview({"q1": "1"}).ranking
    assert second == "q4" and bits > 0.4 > 0.02 > next_best
    assert model.interview({"q1": "1", "q4": "0"}).posterior["d1"] > 0.95
    assert fit(cases, NAIVE).interview({"q1": "1"}).ranking[0][1] < 0.02


def test_near_copies_of_one_sign_do_not_make_it_overconfident():
    def noisy_copies(count, seed):
        rng = np.random.default_rng(seed)
        labels = rng.integers(2, size=count)
        sign = labels ^ (rng.random(count) < 0.3)
        return cases_from(numbered_questions([2] * 30), sign[:, None] ^ (rng.random((count, 30)) < 0.2), labels)

    def overconfidence(model):
        steps = replay(model, new, 30).posteriors[:, 1:]
        return (steps.max(axis=2) - (steps.argmax(axis=2) == new.labels[:, None])).mean(axis=0)

    known, new = noisy_copies(1200, 0), noisy_copies(4000, 1)
    assert np.abs(overconfidence(fit(known))).max() < 0.05
    assert overconfidence(fit(known, NAIVE))[-1] > 0.2


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_keep_the_model_near_the_prior(seed):
    rng = np.random.default_rng(seed)
    questions = (*numbered_questions([3] * 30), *(Question(f"n{n}", "", scale=Scale()) for n in range(10)))
    values = np.hstack([rng.integers(3, size=(900, 30)), rng.normal(size=(900, 10)).round(2)])
    cases = cases_from(questions, values, rng.choice(3, 900, p=[0.5, 0.3, 0.2]))
    model, new = fit(cases.take(np.arange(600))), cases.take(np.arange(600, 900))
    steps = replay(model, new, 40).posteriors
    assert np.abs(steps - model.mixture.priors).mean(axis=(0, 2)).max() < 0.04


def test_the_same_seed_gives_the_same_model_whatever_came_between(tmp_path):
    cases = sample_cases(TRUTH, 200)
    first = fingerprint(fit(cases))
    core.save(fit(sample_cases(TRUTH, 100, seed=5)), tmp_path / "other.nextdx")
    core.load(tmp_path / "other.nextdx")
    assert fingerprint(fit(cases)) == first != fingerprint(fit(cases, TrainingSettings(seed=1)))


def test_uncalibrated_training_is_plain_bayes_rule():
    model = fit(sample_cases(TRUTH, 300), TrainingSettings(components=3, calibrate=False))
    joint = model.mixture.weights * model.mixture.theta[:, 1] * model.mixture.theta[:, 4]
    expected = np.bincount(model.mixture.class_of, joint) / joint.sum()
    assert model.interview({"q0": "1", "q1": "2"}).probabilities == pytest.approx(expected)


def test_three_distinct_rows_give_no_copies_of_a_component():
    rows = np.repeat([[0, 0, 1], [1, 1, 0], [1, 0, 0]], 60, axis=0)
    cases = cases_from(numbered_questions([2] * 3), np.tile(rows, (2, 1)), np.repeat([0, 1], 180))
    assert fit(cases, TrainingSettings(components=13)).mixture.sizes.tolist() == [3, 3]


def test_a_lone_case_and_a_column_blank_for_a_whole_diagnosis():
    cases = sample_cases(TRUTH, 120)
    values = np.column_stack([column.values for column in cases.columns])
    values[cases.labels == 1, 0] = np.nan
    labels = np.append(cases.labels[:-1], 3)
    model = fit(cases_from(TRUTH.questions, values, labels, names=("a", "b", "c", "lone", "absent")))
    assert [diagnosis.cases for diagnosis in model.diagnoses][3:] == [1, 0]
    assert all(0 < chance < 1 for chance in model.interview({"q0": "1"}).posterior.values())


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_tiny_tables_train(count):
    model = fit(sample_cases(TRUTH, count))
    assert sum(model.interview({"q0": "1"}).posterior.values()) == pytest.approx(1)


def test_a_large_diagnosis_is_tallied_whole():
    cases = sample_cases(random_model(numbered_questions([2] * 12), sizes=(2,)), 30_000)
    mixture = fit(cases, TrainingSettings(components=2, runs=1, calibrate=False)).mixture
    # The 4,000 cases that EM runs on would be out by about 0.01.
    shares = mixture.layout.count(cases.codes(cases.questionnaire)) / len(cases)
    assert len(mixture.weights) == 2
    assert mixture.weights @ mixture.theta == pytest.approx(shares, abs=0.001)


def test_a_small_diagnosis_borrows_patterns_that_run_through_the_others(monkeypatch):
    rng = np.random.default_rng(0)
    habit, labels = rng.integers(2, size=(1400, 1)), (np.arange(1400) % 40 == 0).astype(int)
    values = (habit ^ (rng.random((1400, 12)) < 0.03)).astype(float)
    values[:, -1] = habit[:, 0] * (rng.random(1400) < 0.1) * (labels == 0)
    cases = cases_from(numbered_questions([2] * 12), values, labels)

    def contrast():
        """Of the last finding, which the small diagnosis never had, with the habit against without it."""
        mixture = fit(cases, TrainingSettings(components=2, runs=1, calibrate=False)).mixture
        own = mixture.theta[mixture.class_of == 1]
        return own[own[:, 1].argmax(), -1] / own[own[:, 1].argmin(), -1]

    assert contrast() > 3
    monkeypatch.setattr("core.training.components.background_size", lambda _: Size(1, 1, 2))
    assert contrast() < 1.5


def test_rows_without_a_diagnosis_join_when_they_help():
    truth = random_model(numbered_questions([2] * 24), sizes=(1, 1, 1))
    cases, new = sample_cases(truth, 1500), sample_cases(truth, 2000, seed=1)
    model = fit(replace(cases, labels=np.where(np.arange(1500) < 24, cases.labels, -1)))
    assert (model.training.cases, model.training.unlabelled, model.training.unlabelled_used) == (24, 1476, True)
    assert log_loss(model, new) < log_loss(fit(cases.take(np.arange(24))), new)


def test_rows_without_a_diagnosis_are_set_aside_when_they_mislead():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=200)
    known = labels[:, None] ^ (rng.random((200, 6)) < 0.2)
    strangers = np.tile([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], (1500, 1))
    cases = cases_from(numbered_questions([2] * 6), np.vstack([known, strangers]), np.append(labels, [-1] * 3000))
    training = fit(cases).training
    assert (training.unlabelled, training.unlabelled_used) == (3000, False)


def test_without_diagnoses_planted_groups_are_found(tmp_path):
    truth = random_model(numbered_questions([3] * 14), sizes=(1, 1, 1))
    cases = sample_cases(truth, 600)
    header = [question.id for question in truth.questions]
    model = core.train(write_csv(tmp_path / "cases.csv", header, cases.codes(truth.questionnaire)), target=None)
    assert model.diagnosis_names == ("Group 1", "Group 2", "Group 3")
    new = sample_cases(truth, 300, seed=1)
    found = [
        next(iter(model.interview(dict(zip(header, row, strict=True))).posterior))
        for row in new.codes(truth.questionnaire)
    ]
    pairs = np.unique(np.char.add(found, new.labels.astype(str)), return_counts=True)[1]
    assert np.sort(pairs)[-3:].sum() > 0.93 * len(new)


def test_a_patients_rows_stay_in_one_inner_fold():
    cases = replace(sample_cases(TRUTH, 90), patients=np.arange(90) // 3)
    folds = stratified_folds(cases, np.arange(90), 4, np.random.default_rng(0))
    assert sorted(np.concatenate(folds)) == list(range(90))
    for fold in folds:
        assert set(cases.patients[fold]).isdisjoint(cases.patients[training_places(cases, fold)])
        assert len(fold) + len(training_places(cases, fold)) == 90


def test_the_calibration_gradient_equals_finite_differences():
    rng = np.random.default_rng(0)
    prefixes = interview_prefixes(TRUTH, sample_cases(TRUTH, 100, gaps=0.2), np.arange(100), 2, rng, SILENT)
    objective = Objective([(TRUTH.mixture, prefixes)], lambda: None)
    point = rng.normal(0, 0.2, sum(objective.lengths))
    measured = [(objective(point + step)[0] - objective(point - step)[0]) / 0.01 for step in 0.005 * np.eye(len(point))]
    assert objective(point)[1] == pytest.approx(measured, abs=0.02, rel=0.005)


def test_progress_rises_to_one_and_can_cancel():
    updates = []
    fit(sample_cases(TRUTH, 200), progress=Progress(updates.append))
    fractions = [update.fraction for update in updates]
    assert np.diff(fractions).min() > -1e-9
    assert fractions[-1] == 1
    assert any(update.loss for update in updates)

    def cancel(update):
        if update.fraction > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit(sample_cases(TRUTH, 200), progress=Progress(cancel))


@pytest.mark.parametrize("setting", [{"components": 0}, {"runs": 1000}, {"seed": -1}])
def test_impossible_settings_are_refused(setting):
    with pytest.raises(ValueError, match="Give"):
        core.train("unread.csv", target="diagnosis", **setting)
