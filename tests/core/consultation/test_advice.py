import json
from dataclasses import replace

import pytest

from core.consultation.advice import advise
from core.consultation.overview import bars
from core.interview.stopping import Phase, Verdict
from core.support.estimates import Estimate
from core.track_record import Ending
from core.workflows.train import train_and_validate
from tests.builders import choice, sample_cases
from tests.consultations import planted, signed, with_miss_costs


def two(yes_rates, **first):
    """Cold and Sepsis answer yes to q0, q1, … at these rates."""
    questions = [choice(f"q{q}", **(first if q == 0 else {})) for q in range(len(yes_rates))]
    return planted(
        questions, ("Cold", "Sepsis"), {each.id: rates for each, rates in zip(questions, yes_rates, strict=True)}
    )


MODEL = two([(0.7, 0.3), (0.97, 0.03), (0.99, 0.01), *[(0.5, 0.5)] * 3])
IDLE = {"q4": "no", "q5": "no"}
"""Answers that tell nothing, since advice to stop needs three."""


@pytest.fixture(scope="module")
def validated():
    summary = train_and_validate(sample_cases(MODEL, 200)).model.validation.stopping_at(0.95)
    confident = Ending(0.9, Estimate(0.9, 0.85, 0.95), by_leader=((100, 97), (80, 64)))
    stop = replace(summary.stop, confident=confident, inconclusive=None, independence=1.0)
    return replace(MODEL, validation=replace(summary, stops=(stop,)))


def test_verdicts_are_the_strings_of_the_command():
    assert json.dumps(list(Verdict)) == '["go_on", "held_back", "confident", "inconclusive"]'
    assert MODEL.interview({"q1": "yes", **IDLE}).advice.verdict == "confident"


def test_short_of_the_threshold():
    assert not advise(MODEL.interview()).stop
    advice = advise(MODEL.interview({"q0": "yes"}))
    assert (advice.headline, advice.stop, advice.track_record) == ("Narrowing down", False, "")
    assert "Cold leads at 70%, short of the 95%" in advice.reason


def test_a_stop_gives_the_track_record_of_its_own_diagnosis(validated):
    interview = validated.interview({"q1": "yes", **IDLE})
    advice = advise(interview)
    assert (advice.headline, advice.stop, advice.warning) == ("Confirmed: Cold", True, "")
    assert "Cold was right in 97% of the 100 cases that ended this way (95% interval 92% to 99%)" in advice.text
    assert "Sepsis was right in 80% of the 80 cases" in advise(validated.interview({"q1": "no", **IDLE})).track_record
    assert "on the training mix" in advise(interview.with_prevalence({"Cold": 2, "Sepsis": 1})).track_record


def test_no_track_record_is_invented():
    assert "not been validated" in advise(MODEL.interview({"q1": "yes", **IDLE})).track_record


def test_a_leader_is_not_near_certain_until_it_is_confirmed():
    interview = signed().interview({"s00": "yes"})
    advice, leader = interview.advice, bars(interview)[0]
    assert interview.posterior["Ebola"] > 0.99
    assert (advice.headline, advice.stop, "%" in advice.text) == ("Confirming Ebola", False, False)
    assert (leader.probability, leader.figure, leader.tags) == (0.85, "leads", ("unconfirmed",))
    while not interview.advice.stop:
        interview = interview.answer(interview.next_question, "yes" if interview.next_question[1] == "0" else "no")
    assert (interview.advice.phase, bars(interview)[0].figure, bars(interview)[0].tags) == (Phase.CONFIRMED, ">99%", ())


def test_inconclusive_is_a_result_that_says_why():
    interview = MODEL.interview({"q0": "yes", "q1": None, "q2": None, **IDLE})
    advice = advise(interview)
    assert (advice.headline, advice.stop) == ("Inconclusive", True)
    assert "no question left would tell" in advice.reason
    assert "no question is left" in advise(interview.answer("q3", "no")).reason


def test_a_cant_miss_diagnosis_holds_the_advice_back_until_its_expected_loss_is_small():
    interview = with_miss_costs(MODEL, Sepsis=20).interview({"q1": "yes", **IDLE})
    advice = advise(interview)
    assert (advice.verdict, advice.stop, advice.urgent) == (Verdict.HELD_BACK, False, "")
    assert "Sepsis (3%)" in advice.reason
    assert advise(interview.answer("q2", "yes")).verdict is Verdict.CONFIDENT
    stuck = advise(interview.answer_all({"q0": None, "q2": None}))
    assert stuck.verdict is Verdict.INCONCLUSIVE
    assert "Sepsis (3%) cannot be ruled out" in stuck.reason


def test_a_cant_miss_leader_is_urgent_with_the_analysts_note():
    sepsis = replace(MODEL.diagnoses[1], miss_cost=20, note="Give antibiotics within the hour.")
    model = replace(MODEL, diagnoses=(MODEL.diagnoses[0], sepsis))
    for answers in ({"q0": "no"}, {"q1": "no", "q2": "no"}):
        text = advise(model.interview(answers)).text
        assert text.startswith("Urgent: Sepsis leads, and must not be missed. Give antibiotics within the hour.")
    assert advise(model.interview().with_prevalence({"Cold": 1, "Sepsis": 2})).urgent == ""


def test_ask_first_questions_come_before_any_stop():
    advice = advise(two([(0.7, 0.3), (0.97, 0.03)], ask_first=True).interview({"q1": "yes"}))
    assert not advice.stop
    assert "always asks" in advice.reason


def test_waiting_for_what_was_put_off():
    interview = MODEL.interview({"q0": "yes"}).putting_off("q1")
    assert advise(interview).headline == "Narrowing down"
    advice = advise(interview.putting_off("q2"))
    assert (advice.headline, advice.stop) == ("Waiting for a result", False)
    assert "q1 and q2" in advice.reason


def test_a_warning_names_the_oddest_answer_and_outlasts_more_odd_ones():
    interview = signed().interview({"s00": "yes", "s01": "yes", "s10": "yes", "s02": "no", "s20": "yes"})
    assert f"“{interview.advice.oddest} — " in interview.advice.warning
    while interview.next_question:
        assert (interview.advice.headline, interview.advice.verdict != "confident") == ("Fits nothing known", True)
        assert interview.advice.warning in interview.advice.text
        asked = interview.next_question
        interview = max((interview.answer(asked, text) for text in ("no", "yes")), key=lambda each: each.something_else)
