from dataclasses import replace

import numpy as np
import pytest

from core.conditions import only_if
from core.errors import InputError
from core.facts import TrainingRecord
from core.interview.stopping import Verdict
from core.progress import Cancelled, Progress
from core.question import Question, Scale
from core.training.fit import learn
from core.training.settings import TrainingSettings
from core.validation import run
from core.validation.cautions import warning_texts
from core.validation.detail.groups import by_site
from core.validation.run import evaluate, validate
from core.validation.schemes import Scheme
from core.validation.sentences import headline
from tests.builders import cases_from, choice, numbered_questions, random_model, sample_cases

QUICK = TrainingSettings(components=1, calibrate=False)
TRUTH = random_model(numbered_questions([2, 3, 4] * 4), sizes=(2, 2, 2, 1))


def answers_of(cases, row):
    values = [readings.values[row] for readings in cases.columns]
    return {
        question.id: None if np.isnan(value) else question.answers[int(value)].code
        for question, value in zip(cases.questionnaire, values, strict=True)
    }


def test_the_figures_are_those_of_interviews_held_one_by_one():
    follow_up = choice("where", "arm", "leg", "back", condition=only_if("q0", "=", "1"))
    model = random_model([*numbered_questions([2, 3, 4, 2, 3]), follow_up, choice("sex", ask_first=True)])
    model = replace(model, diagnoses=(*model.diagnoses[:2], replace(model.diagnoses[2], miss_cost=3)))
    cases = sample_cases(model, 60, gaps=0.15)
    summary = evaluate(model, cases).summary.stopping_at(0.8)
    model = replace(model, validation=summary)
    right, stops, losses = np.zeros((60, 8)), [], []
    for row, label in enumerate(cases.labels):
        interview, answers, stop = model.interview(), answers_of(cases, row), None
        for step in range(8):
            right[row, step] = interview.probabilities.argmax() == label
            if not stop and (verdict := interview.standing.verdict).stops:
                stop = (step, right[row, step], verdict == Verdict.CONFIDENT)
            if question := interview.next_question:
                interview = interview.answer(question, answers[question])
        stops.append(stop)
        losses.append(-np.log(model.interview(answers).probabilities[label]))
    assert [found.value for found in summary.interview.accuracy] == pytest.approx(right.mean(axis=0))
    stop = summary.stop
    assert (stop.questions, stop.accuracy.value, stop.confident.share) == pytest.approx(np.mean(stops, axis=0))
    assert summary.scores.log_loss == pytest.approx(np.mean(losses), rel=1e-4)


def test_validation_comes_close_to_the_true_model_and_beats_a_fixed_form():
    best = evaluate(TRUTH, sample_cases(TRUTH, 3000, seed=1)).summary
    cases = sample_cases(TRUTH, 800)
    found, attainable = validate(cases).summary, evaluate(TRUTH, cases).summary
    assert found.scores.accuracy.value == pytest.approx(attainable.scores.accuracy.value, abs=0.04)
    assert best.calibration_error < 0.025
    assert best.scores.log_loss < best.naive_bayes_scores.log_loss < best.guessing.log_loss
    assert best.interview.accuracy[4].value > best.fixed_order.accuracy[4].value
    assert found.histogram.steps in (3, 4)
    assert (best.histogram, found.warnings) == (None, ())


def test_shuffled_labels_report_chance():
    cases = sample_cases(random_model(numbered_questions([3] * 20), sizes=(2, 2, 2)), 450)
    summary = validate(replace(cases, labels=np.random.default_rng(0).permutation(cases.labels))).summary
    chance = summary.guessing.accuracy
    assert max(found.value for found in (*summary.interview.accuracy, summary.scores.accuracy)) < chance.high
    assert summary.scores.log_loss > 0.99 * summary.guessing.log_loss
    assert headline(summary).startswith("No better than guessing")
    assert "Do not rely on it" in warning_texts(summary)[0]


def test_cut_points_are_learned_inside_the_fold():
    rng, questions = np.random.default_rng(0), [Question(f"n{n}", "", scale=Scale()) for n in range(150)]
    summary = validate(cases_from(questions, rng.random((200, 150)), np.arange(200) % 2), QUICK).summary
    assert summary.scores.accuracy.low < 0.5


def test_naming_the_patient_column_stops_repeated_rows_from_flattering_the_model():
    rng, patients = np.random.default_rng(0), np.arange(240) % 40
    cases = cases_from(numbered_questions([4] * 40), rng.integers(4, size=(40, 40))[patients], patients % 2)
    honest = validate(replace(cases, patients=patients), QUICK).summary
    assert not honest.beats_guessing
    assert honest.scores.accuracy.high - honest.scores.accuracy.low > 0.25  # 40 patients, not 240


def test_a_diagnosis_that_occurs_once_is_named():
    labels = [0] * 20 + [1] * 20 + [2] * 3 + [3]
    values = [[min(label, 1)] for label in labels[:-1]] + [[2]]
    cases = cases_from([choice("rash", "none", "mild", "purpuric")], values, labels, ("Cold", "Flu", "Mumps", "Kuru"))
    summary = validate(cases).summary
    few, once, rare = warning_texts(summary)[-3:]
    assert "too few cases" in few
    assert once.endswith(": Kuru.")
    assert rare.endswith(": Mumps (3).")
    assert summary.diagnoses[3].sensitivity.value == 0


def test_confident_mistakes_name_their_rows_once():
    labels = np.arange(100) % 2
    values = np.repeat(labels[:, None], 3, axis=1)
    labels[10] = 1
    found = validate(cases_from(numbered_questions([2] * 3), values, labels), QUICK, Scheme("subsampling", repeats=30))
    assert [(mistake.row, mistake.recorded, mistake.leading) for mistake in found.mistakes] == [(12, "d1", "d0")]


@pytest.mark.parametrize("kind", ["leave-one-out", "leave-p-out", "site", "patient"])
def test_each_scheme_scores_every_labelled_case(kind):
    labels = np.array([0, 1] * 4 + [-1])
    groups = {"patients": np.arange(9), "sites": np.arange(9) // 4}
    found = validate(cases_from([choice("fever")], labels.clip(0)[:, None], labels, **groups), QUICK, Scheme(kind))
    assert (found.summary.cases, set(found.scored.places)) == (8, set(range(8)))
    assert [site.cases for site in by_site(found.scored)] == [4, 4]


def test_leaving_one_out_does_not_handicap_guessing():
    cases = cases_from([choice("fever")], np.zeros((10, 1)), np.arange(10) % 2)
    assert validate(cases, QUICK, Scheme("leave-one-out")).summary.guessing.accuracy.value == 0.5


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(run, "MOST_SCORED", 200)
    monkeypatch.setattr(run, "MOST_REPLAYED", 3)
    found = validate(sample_cases(TRUTH, 500), QUICK)
    assert (found.profile.rows, found.summary.cases, found.summary.replayed) == (500, 200, 3)


def test_a_new_table_may_order_its_diagnoses_otherwise_and_have_new_ones():
    cases = sample_cases(TRUTH, 200)
    same = evaluate(TRUTH, replace(cases, diagnoses=cases.diagnoses[::-1], labels=3 - cases.labels)).summary
    assert same == evaluate(TRUTH, cases).summary
    other = evaluate(TRUTH, replace(cases, diagnoses=("New", *cases.diagnoses[1:]))).summary
    assert (other.diagnoses[-1].name, other.diagnoses[-1].sensitivity.value) == ("New", 0)
    assert any(f"New ({cases.counts[0]})" in warning for warning in warning_texts(other))


def test_a_check_uses_the_models_own_threshold():
    cases = sample_cases(TRUTH, 50)
    model = replace(TRUTH, validation=evaluate(TRUTH, cases).summary.stopping_at(0.6))
    assert evaluate(model, cases).summary.threshold == 0.6


def test_what_cannot_be_checked_is_refused():
    cases = sample_cases(TRUTH, 20)
    unlabelled = replace(cases, diagnoses=(), labels=np.full(20, -1))
    for attempt, message in [
        (lambda: validate(unlabelled), "Name the diagnosis column"),
        (lambda: evaluate(TRUTH, unlabelled), "No row"),
        (lambda: evaluate(TRUTH, replace(cases, diagnoses=tuple("wxyz"))), "None of the table's diagnoses"),
        (lambda: evaluate(replace(TRUTH, training=TrainingRecord(grouped=True)), cases), "groups"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_no_fold_trains_on_a_case_that_it_scores(monkeypatch):
    seen = []
    monkeypatch.setattr(run, "learn", lambda cases, *rest: seen.append(set(cases.rows)) or learn(cases, *rest))
    cases = sample_cases(TRUTH, 50)
    validate(cases, QUICK)
    assert sorted(row for rows in seen for row in set(cases.rows) - rows) == cases.rows.tolist()


def test_it_can_be_cancelled():
    def cancel(update):
        if update.fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        validate(sample_cases(TRUTH, 50), QUICK, progress=Progress(cancel))
