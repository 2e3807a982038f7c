from dataclasses import replace

import numpy as np
import pytest

from core.facts import Diagnosis
from core.interview.stopping import Phase, Signs, Verdict, threats, verdicts
from core.training.fit import fit
from core.training.settings import TrainingSettings
from core.validation.run import evaluate
from tests.builders import calibrated, choice, model_of, numbered_questions, random_model, sample_cases

# Each of four diagnoses has five findings of its own.
SIGNS = numbered_questions([2] * 20)
CHANCES = np.where(np.arange(20) // 5 == np.arange(4)[:, None], 0.9, 0.003)
MODEL = model_of(SIGNS, CHANCES)
TYPICAL = {f"q{place}": str(int(place < 5)) for place in range(20)}


def consulted(model, answers, interview=None):
    interview = interview or model.interview()
    while not interview.standing.verdict.stops and interview.standing.phase is not Phase.WAITING:
        interview = interview.answer(interview.next_question, answers[interview.next_question])
    return interview


@pytest.mark.parametrize(
    ("leading", "something_else", "bedside", "test", "threatened", "reliable", "expected"),
    [
        (0.94, 0.005, 0.2, 0, False, True, Verdict.GO_ON),
        (0.95, 0.005, 0.2, 0, False, True, Verdict.CONFIDENT),
        (0.99, 0.005, 0.2, 0, False, False, Verdict.INCONCLUSIVE),
        (0.99, 0.2, 0.2, 0, False, True, Verdict.GO_ON),
        (0.99, 0.2, 0.01, 0.5, False, True, Verdict.CONFIDENT),
        (0.99, 0.4, 0.01, 0.5, False, True, Verdict.GO_ON),
        (0.99, 0.4, 0.01, 0, False, True, Verdict.INCONCLUSIVE),
        (0.6, 0.2, 0.001, 0, False, True, Verdict.INCONCLUSIVE),
        (0.6, 0.2, 0.001, 0.5, False, True, Verdict.GO_ON),
        (0.99, 0.01, np.inf, 0, False, True, Verdict.GO_ON),
        (0.96, 0.005, 0.2, 0, True, True, Verdict.HELD_BACK),
        (0.6, 0.2, 0.001, 0, True, True, Verdict.HELD_BACK),
        (0.96, 0.005, 0, 0, True, True, Verdict.INCONCLUSIVE),
    ],
)
def test_the_rule(leading, something_else, bedside, test, threatened, reliable, expected):
    signs = Signs(*map(np.array, (something_else, something_else, bedside, test, 5, 0)))
    assert verdicts(np.array(leading), signs, np.array(threatened), np.array(reliable), 0.95).single() == expected


def test_a_higher_threshold_also_asks_weaker_questions():
    state = np.array(0.6), Signs(*np.array([0.2, 0.2, 0.02, 0, 5, 0])), np.array(False), np.array(True)
    assert [verdicts(*state, threshold).single() for threshold in (0.8, 0.95)] == [Verdict.INCONCLUSIVE, Verdict.GO_ON]


def test_a_cant_miss_diagnosis_threatens_until_its_expected_loss_is_small_or_it_leads():
    diagnoses = [Diagnosis("cold"), Diagnosis("flu"), Diagnosis("sepsis", miss_cost=20)]
    probabilities = np.array([[0.6, 0.39, 0.01], [0.6, 0.396, 0.004], [0.02, 0.01, 0.97]])
    assert np.argwhere(threats(probabilities, diagnoses)).tolist() == [[0, 2]]


def test_something_else_is_bayes_rule_over_look_alikes():
    mean, stray = CHANCES.mean(axis=0), np.sqrt(CHANCES.mean(axis=0))
    stray /= stray + np.sqrt(1 - mean)

    def likelihood(yes):
        return yes[..., 0] * yes[..., 1] * (1 - yes[..., 7])

    other = 0.3 * (0.8 * likelihood(0.6 * CHANCES + 0.4 * (4 * mean - CHANCES) / 3).mean() + 0.2 * likelihood(stray))
    interview = MODEL.interview({"q0": "1", "q1": "1", "q7": "0"})
    assert interview.something_else == pytest.approx(other / (other + 0.7 * likelihood(CHANCES).mean()), rel=1e-4)
    assert interview.probabilities == pytest.approx(likelihood(CHANCES) / likelihood(CHANCES).sum(), abs=1e-6)


def test_one_telling_finding_is_confirmed_by_its_companions_before_the_advice_is_to_stop():
    interview = MODEL.interview({"q0": "1"})
    assert interview.posterior["d0"] > 0.98
    assert (interview.standing.verdict, interview.standing.phase) == (Verdict.GO_ON, Phase.CONFIRMING)
    assert interview.next_question in ("q1", "q2", "q3", "q4")
    done = consulted(MODEL, TYPICAL, interview)
    assert (done.standing.verdict, done.standing.phase) == (Verdict.CONFIDENT, Phase.CONFIRMED)
    assert 3 < len(done.answers) < 12


def test_a_patient_who_shares_one_finding_with_a_diagnosis_is_not_given_it():
    stranger = dict.fromkeys(TYPICAL, "0") | {"q0": "1"}
    assert consulted(MODEL, stranger, MODEL.interview({"q0": "1"})).standing.verdict is Verdict.INCONCLUSIVE


def test_a_complete_list_needs_no_confirming_but_one_answer_is_never_enough():
    first = model_of(SIGNS, CHANCES, complete=True).interview({"q0": "1"})
    assert first.standing.verdict is Verdict.GO_ON
    assert first.answer_all({"q5": "0", "q10": "0"}).standing.verdict is Verdict.CONFIDENT
    assert MODEL.interview({"q0": "1", "q5": "0", "q10": "0"}).standing.verdict is Verdict.GO_ON


@pytest.mark.parametrize("complete", [False, True])
def test_a_patient_who_cannot_answer_confirms_nothing(complete):
    unknown = model_of(SIGNS, CHANCES, complete=complete).interview(dict.fromkeys(TYPICAL) | {"q0": "1"})
    assert unknown.standing.verdict is Verdict.INCONCLUSIVE


def test_a_warning_stands_until_something_else_is_less_likely_than_not():
    model, rng, stood = model_of(SIGNS, CHANCES.clip(0.1, 0.9)), np.random.default_rng(0), 0
    for _ in range(20):
        interview, highest = model.interview(), 0
        for count, place in enumerate(rng.permutation(20), 1):
            interview = interview.answer(f"q{place}", str(int(rng.random() < 0.4)))
            misfit = model.posterior_of(interview.codes).misfit[0]
            highest = max(highest, misfit * (count > 2))
            assert (interview.standing.phase is Phase.FITS_NOTHING) == (highest >= 0.9 and misfit > 0.5)
            stood += highest >= 0.9 > misfit > 0.5
    assert stood > 10


@pytest.mark.parametrize("complete", [False, True])
def test_more_odd_answers_never_lift_the_warning(complete):
    interview, rng = model_of(SIGNS, CHANCES, complete=complete).interview(), np.random.default_rng(0)
    standings = []
    for place in [0, 5, 10, 15, *rng.permutation([place for place in range(20) if place % 5])]:
        interview = interview.answer(f"q{place}", "1")
        standings.append(interview.standing)
    assert {each.phase for each in standings[3:]} == {Phase.FITS_NOTHING}
    assert Verdict.CONFIDENT not in {each.verdict for each in standings[3:]}


def test_the_oddest_answer_is_the_one_at_odds_with_the_rest():
    odd = MODEL.interview(TYPICAL | {"q7": "1", "q12": "1"})
    assert odd.standing.oddest in ("q7", "q12")
    assert MODEL.interview(TYPICAL).standing.oddest is None


def test_a_textbook_case_of_a_very_rare_diagnosis_fits():
    rare = model_of(SIGNS, CHANCES, priors=[0.0005, 0.3, 0.3, 0.3995]).interview({"q0": "1", "q1": "1", "q2": "1"})
    assert rare.something_else > 0.9
    assert rare.standing.phase is Phase.CONFIRMING


def test_a_question_that_was_put_off_holds_the_advice_only_if_it_could_change_the_result():
    questions = (*numbered_questions([2] * 3), choice("decisive"), choice("idle"))
    model = model_of(questions, [[0.8, 0.8, 0.8, 0.999, 0.5], [0.2, 0.2, 0.2, 0.001, 0.5]], complete=True)
    sure = model.interview({"q0": "1", "q1": "1", "q2": "1"})
    assert sure.putting_off("idle").standing.verdict is Verdict.CONFIDENT
    waiting = sure.putting_off("decisive").putting_off("idle").standing
    assert (waiting.verdict, waiting.phase, waiting.awaited) == (Verdict.GO_ON, Phase.WAITING, ("decisive",))


def test_results_that_could_change_it_only_together_are_awaited():
    model = model_of(numbered_questions([2] * 9), [[0.8] * 9, [0.2] * 9], complete=True)
    interview = model.interview({f"q{place}": "1" for place in range(5)}).putting_off("q5")
    assert interview.standing.verdict is Verdict.CONFIDENT
    for place in range(6, 9):
        interview = interview.putting_off(f"q{place}")
    assert interview.standing.awaited == ("q5", "q6", "q7", "q8")


def test_a_diagnosis_that_validation_seldom_found_is_never_advised():
    cases = sample_cases(MODEL, 400)
    hidden = replace(cases, labels=np.where(cases.labels == 0, 1, np.where(np.arange(400) < 40, 0, cases.labels)))
    model = replace(MODEL, validation=evaluate(MODEL, hidden).summary)
    standing = consulted(model, TYPICAL).standing
    assert (standing.verdict, standing.phase) == (Verdict.INCONCLUSIVE, Phase.UNRELIABLE)
    assert model.validation.stop.confident.by_leader[0] == (0, 0)


def test_the_track_record_is_the_leaders_own():
    assert consulted(MODEL, TYPICAL).standing.record is None
    cases = sample_cases(MODEL, 600)
    mislabelled = replace(cases, labels=np.where((cases.labels == 0) & (np.arange(600) % 3 == 0), 3, cases.labels))
    model = replace(MODEL, validation=evaluate(MODEL, mislabelled).summary)
    second = {f"q{place}": str(int(5 <= place < 10)) for place in range(20)}
    own, other = (consulted(model, answers).standing.record for answers in (TYPICAL, second))
    assert own.at_the_stop and own.times < 200
    assert (own.right / own.times, other.right / other.times) == pytest.approx((2 / 3, 1), abs=0.08)


def test_validation_shows_what_becomes_of_unlisted_patients_and_of_slips():
    def stop(model):
        return evaluate(model, sample_cases(MODEL, 600)).summary.stopping_at(0.9).stop

    wary, trusting = stop(MODEL), stop(calibrated(MODEL, complete=True))
    assert wary.sure_of_unlisted.value < 0.05 and wary.sure_of_unlisted.value < trusting.sure_of_unlisted.value
    assert wary.sure_and_wrong_with_slips.value < 0.01 < trusting.sure_and_wrong_with_slips.value


def test_one_slip_does_not_rule_a_diagnosis_out():
    cases = sample_cases(model_of(SIGNS, CHANCES.clip(0.1, 1).round()), 2000)
    wary, exact = (fit(cases, TrainingSettings(components=1, calibrate=each)) for each in (True, False))
    assert wary.mixture.theta.min() > 0.005 > 0.001 > exact.mixture.theta.min()


def test_uncalibrated_gains_never_count_something_else():
    plain = random_model(numbered_questions([3] * 8), sizes=(1, 1, 1))
    answers = {f"q{place}": str(plain.mixture.theta[0, 3 * place : 3 * place + 3].argmax()) for place in range(6)}
    exact, wary = plain.interview(answers), calibrated(plain).interview(answers)
    assert max(exact.posterior.values()) > 0.9
    assert exact.posterior == pytest.approx(wary.posterior)
    assert exact.ranking[0][1] < wary.ranking[0][1]
