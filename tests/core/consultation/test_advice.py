from dataclasses import replace

import numpy as np
import pytest

from core.consultation.advice import Verdict, advise
from core.support.estimates import Estimate
from core.track_record import Ending, NoveltyLimit
from core.workflows.train import train_and_validate
from tests.builders import choice, random_model, sample_cases
from tests.consultations import with_miss_costs


def planted(yes_rates, **first):
    """Cold and Sepsis are equally common, and answer yes to q0, q1, … at these rates."""
    questions = [choice(f"q{q}", **(first if q == 0 else {})) for q in range(len(yes_rates))]
    model = random_model(questions, (1, 1), names=("Cold", "Sepsis"))
    theta = np.array([[p for rates in yes_rates for p in (1 - rates[d], rates[d])] for d in (0, 1)], np.float32)
    return replace(model, mixture=replace(model.mixture, weights=np.full(2, 0.5), theta=theta))


MODEL = planted([(0.7, 0.3), (0.97, 0.03), (0.99, 0.01), (0.5, 0.5)])


@pytest.fixture(scope="module")
def validated():
    summary = train_and_validate(sample_cases(MODEL, 200)).model.validation.stopping_at(0.95)
    stop = replace(summary.stop, confident=Ending(0.9, Estimate(0.97, 0.93, 0.99)), inconclusive=None)
    return replace(MODEL, validation=replace(summary, stops=(stop,), novelty=(NoveltyLimit(3, 1.0),)))


def test_short_of_the_threshold():
    assert not advise(MODEL.interview()).stop
    advice = advise(MODEL.interview({"q0": "yes"}))
    assert (advice.stop, advice.track_record) == (False, "")
    assert "Cold leads at 70%, short of the 95%" in advice.reason
    assert "95%, just short of the 95%" in advise(planted([(0.948, 0.052)] * 2).interview({"q0": "yes"})).reason


def test_a_stop_gives_its_reason_and_its_track_record(validated):
    interview = validated.interview({"q1": "yes"})
    advice = advise(interview)
    assert (advice.verdict, advice.stop, advice.warning) == (Verdict.CONFIDENT, True, "")
    assert "Cold" in advice.headline
    assert "97%" in advice.reason
    assert "right in 97% of the 180 cases that ended this way (95% interval 93% to 99%)" in advice.track_record
    assert interview.next_question is not None
    assert "on the training mix" in advise(interview.with_prevalence({"Cold": 2, "Sepsis": 1})).track_record


def test_no_track_record_is_invented(validated):
    assert "not been validated" in advise(MODEL.interview({"q1": "yes"})).track_record
    assert "unknown" in advise(validated.interview({"q0": "yes", "q1": None, "q2": None})).track_record


def test_inconclusive_is_a_result_that_says_why():
    interview = MODEL.interview({"q0": "yes", "q1": None, "q2": None})
    advice = advise(interview)
    assert (advice.headline, advice.stop) == ("Inconclusive", True)
    assert "no question left would tell" in advice.reason
    assert "no question is left" in advise(interview.answer("q3", "no")).reason


def test_a_cant_miss_diagnosis_holds_the_advice_back_until_its_expected_loss_is_small():
    interview = with_miss_costs(MODEL, Sepsis=20).interview({"q1": "yes"})
    advice = advise(interview)
    assert (advice.verdict, advice.stop, advice.unresolved) == (Verdict.HELD_BACK, False, ("Sepsis",))
    assert "Sepsis (3%)" in advice.reason
    assert advise(interview.answer("q2", "yes")).verdict is Verdict.CONFIDENT
    stuck = advise(interview.answer_all({"q0": None, "q2": None}))
    assert stuck.verdict is Verdict.INCONCLUSIVE
    assert "Sepsis (3%) cannot be ruled out" in stuck.reason


def test_ask_first_questions_come_before_any_stop():
    advice = advise(planted([(0.7, 0.3), (0.97, 0.03)], ask_first=True).interview({"q1": "yes"}))
    assert not advice.stop
    assert "always asks" in advice.reason


def test_waiting_for_what_was_put_off():
    interview = MODEL.interview({"q0": "yes"}).putting_off("q1")
    assert advise(interview).headline == "Keep asking"
    advice = advise(interview.putting_off("q2"))
    assert (advice.headline, advice.stop) == ("Waiting for an answer", False)
    assert "“q1” and “q2”" in advice.reason


def test_answers_that_fit_no_diagnosis_name_the_oddest(validated):
    advice = advise(validated.interview({"q0": "yes", "q1": "no", "q2": "yes"}))
    assert advice.oddest == "q1"
    assert "“q1 — no”" in advice.warning
    assert advice.warning in advice.text
