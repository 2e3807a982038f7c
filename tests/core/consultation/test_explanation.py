import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.consultation.explanation import Balance, Reason, for_and_against, history, outcomes
from tests.builders import numbered_questions, random_model
from tests.consultations import NAMES, busy_case, clinic_model


def reasons(interview, diagnosis):
    balance = for_and_against(interview, diagnosis)
    return {reason.question_id: reason for reason in balance.supporting + balance.opposing + balance.neutral}


def joint(model, codes):
    """P(diagnosis, these answers), by plain loops."""
    mixture, totals = model.mixture, [0.0] * len(model.diagnoses)
    for weight, theta, diagnosis in zip(mixture.weights, mixture.theta, mixture.class_of, strict=True):
        totals[diagnosis] += weight * math.prod(float(theta[mixture.layout.span(q)][c]) for q, c in codes.items())
    return np.array(totals)


def log_odds(weights, place):
    return math.log(weights[place] / np.delete(weights, place).sum())


@given(st.integers(0, 999), st.dictionaries(st.integers(0, 4), st.integers(0, 1), min_size=1), st.integers(0, 2))
def test_for_and_against_equals_brute_force(seed, codes, place):
    model = random_model(numbered_questions([2, 3, 2, 4, 2]), (3, 1, 2), seed)
    found = reasons(model.interview({f"q{q}": str(code) for q, code in codes.items()}), f"d{place}")
    assert len(found) == len(codes)
    for q, code in codes.items():
        without = joint(model, {other: codes[other] for other in codes if other != q})
        frequencies = joint(model, {q: code}) / joint(model, {})
        reason = found[f"q{q}"]
        assert reason.log_odds == pytest.approx(
            log_odds(joint(model, codes), place) - log_odds(without, place), abs=1e-4
        )
        assert reason.frequency == pytest.approx(frequencies[place], rel=1e-5)
        rivals = np.average(np.delete(frequencies, place), weights=np.delete(without, place))
        assert reason.frequency_elsewhere == pytest.approx(rivals, rel=1e-4)


def test_with_weighted_evidence_an_effect_is_what_the_model_loses_by_not_believing_that_answer():
    interview = busy_case().interview
    model = interview.model
    for question_id, reason in reasons(interview, "Flu").items():
        belief = model.evidence.question * [question.id != question_id for question in model.questions]
        doubting = replace(interview, model=replace(model, evidence=replace(model.evidence, question=belief)))
        change = log_odds(interview.probabilities, 0) - log_odds(doubting.probabilities, 0)
        assert reason.log_odds == pytest.approx(change, abs=1e-5)


def test_sides_are_sorted_and_hold_only_answers_that_count():
    interview = busy_case().interview
    assert set(reasons(interview, "Flu")) == {"cough", "temp", "itch", "crp"}
    for name in NAMES:
        balance = for_and_against(interview, name)
        for side, sign in ((balance.supporting, 1), (balance.opposing, -1)):
            effects = [sign * reason.log_odds for reason in side]
            assert effects == sorted(effects, reverse=True)
            assert min(effects, default=1) > 0


def test_an_answer_that_is_as_common_everywhere_is_neither_for_nor_against():
    model = clinic_model(numbered_questions([2] * 12))
    theta = model.mixture.theta.copy()
    theta[:, :2] = 0.5
    interview = replace(model, mixture=replace(model.mixture, theta=theta)).interview({f"q{q}": "1" for q in range(12)})
    assert [reasons(interview, name)["q0"].log_odds for name in NAMES] == pytest.approx([0] * 4, abs=1e-6)


def test_a_diagnosis_long_ruled_out_still_has_its_reasons():
    model = random_model(numbered_questions([2] * 400), (1, 1))
    interview = model.interview(
        {f"q{q}": str(model.mixture.theta[0, 2 * q + 1].round().astype(int)) for q in range(400)}
    )
    assert interview.posterior["d1"] < 1e-11
    for question_id, reason in reasons(interview, "d1").items():
        reply = interview.replies[question_id]
        leader, other = model.mixture.theta[:, 2 * reply.place + reply.code]
        assert reason.log_odds == pytest.approx(math.log(other / leader), abs=1e-4)


def test_nothing_to_weigh():
    assert for_and_against(clinic_model().interview({"fever": None}), "Flu") == Balance()
    alone = random_model(numbered_questions([2]), (2,)).interview({"q0": "1"})
    assert for_and_against(alone, "d0") == Balance()
    assert history(alone).lines == {"d0": pytest.approx((1, 1))}


def test_outcomes_equal_brute_force():
    model = random_model(numbered_questions([2, 3, 4]), (3, 1, 2))
    found = outcomes(model.interview({"q0": "1", "q1": "2"}), "q2")
    for code, outcome in enumerate(found):
        after = joint(model, {0: 1, 1: 2, 2: code})
        assert outcome.probability == pytest.approx(after.sum() / joint(model, {0: 1, 1: 2}).sum(), rel=1e-5)
        assert [outcome.posterior[name] for name in model.diagnosis_names] == pytest.approx(
            after / after.sum(), rel=1e-5
        )


@pytest.mark.parametrize("question_id", ["cough", "temp", "rash", "xray", "sputum"])
@pytest.mark.parametrize("cough", ["0", "1"])
def test_an_outcome_is_what_giving_that_answer_shows(question_id, cough):
    interview = busy_case().interview.answer("cough", cough)
    question = interview.model.questionnaire[question_id]
    texts = [answer.code for answer in question.answers] or list(map(str, question.typical_values))
    found = outcomes(interview, question_id, most=1)
    assert sum(outcome.probability for outcome in found) == pytest.approx(1)
    for outcome, label, text in zip(found, question.labels, texts, strict=True):
        after = interview.answer(question_id, text).posterior
        expected = {next(iter(after)), next(iter(interview.posterior)), interview.focus}
        assert outcome.label == label
        assert list(outcome.posterior) == [name for name in after if name in expected]
        assert outcome.posterior == pytest.approx({name: after[name] for name in expected}, rel=1e-5)


def test_history_is_what_the_screen_showed_after_each_answer():
    model = clinic_model(numbered_questions([3] * 70))
    start = model.interview().with_prevalence(dict(zip(NAMES, (1, 2, 3, 4), strict=True)))
    screens = list(itertools.accumulate(range(69, -1, -1), lambda i, q: i.answer(f"q{q}", str(q % 3)), initial=start))
    found = history(screens[-1], most=3)
    assert found.steps[:2] == ("Start", "q69 — 0")
    assert list(found.lines)[:2] == list(screens[-1].posterior)[:2]
    assert len(found.lines) == 3
    for name, line in found.lines.items():
        assert line == pytest.approx([screen.posterior[name] for screen in screens], rel=1e-4)


def test_history_follows_a_diagnosis_that_led_and_fell():
    model = random_model(numbered_questions([3] * 30), (1,) * 12)
    likely = model.mixture.theta.reshape(12, 30, 3).argmax(axis=2)
    interview = model.interview({f"q{q}": str(likely[int(q >= 5), q]) for q in range(30)})
    line = history(interview).lines["d0"]
    assert line[5] > 0.5 > 0.001 > line[-1]


@pytest.mark.parametrize(
    ("odds", "here", "elsewhere", "rests"),
    [
        (8, 0.10, 0.12, True),
        (8, 0.12, 0.10, True),
        (1 / 8, 0.10, 0.12, True),
        (1 / 1.5, 0.6, 0.3, True),
        (8, 0.8, 0.1, False),
        (1 / 50, 0.0, 0.4, False),
        (1.2, 0.12, 0.10, False),
    ],
)
def test_a_reason_that_its_frequencies_do_not_explain_says_so(odds, here, elsewhere, rests):
    reason = Reason("q", "Cough?", "yes", math.log(odds), here, elsewhere)
    assert reason.rests_on_context == rests
    assert reason.weight.endswith("given the other answers") == rests
