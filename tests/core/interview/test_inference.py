import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.errors import AnswerError
from core.mixture.evidence import EvidenceWeights
from tests import brute_force
from tests.builders import numbered_questions, random_model


@st.composite
def interviews(draw):
    widths = draw(st.lists(st.integers(1, 4), min_size=2, max_size=4))
    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=4))
    model = random_model(numbered_questions(widths), sizes, draw(st.integers(0, 999)))
    codes = {place: draw(st.integers(0, width - 1)) for place, width in enumerate(widths) if draw(st.booleans())}
    return model.interview({f"q{place}": str(code) for place, code in codes.items()}), codes


def with_theta(model, theta):
    return replace(model, mixture=replace(model.mixture, theta=np.array(theta, dtype=np.float32)))


@given(interviews())
def test_posterior_and_gains_equal_enumeration(drawn):
    interview, codes = drawn
    table = brute_force.given(brute_force.joint_table(interview.model), codes)
    expected = dict(zip(interview.model.diagnosis_names, brute_force.posterior(table), strict=True))
    assert interview.posterior == pytest.approx(expected, abs=1e-6)
    gains = {f"q{place}": brute_force.bits(table, place) for place in range(table.ndim - 1) if place not in codes}
    assert dict(interview.ranking) == pytest.approx(gains, abs=5e-6)
    ranked = [bits for _, bits in interview.ranking]
    assert ranked == sorted(ranked, reverse=True)
    assert interview.next_question == (interview.ranking[0][0] if gains else None)


@given(interviews())
def test_ruling_one_diagnosis_in_or_out_equals_enumeration(drawn):
    interview, codes = drawn
    table = brute_force.given(brute_force.joint_table(interview.model), codes)
    two_way = np.stack([table[0], table[1:].sum(axis=0)])
    for question_id, bits in interview.focusing_on("d0").ranking:
        assert bits == pytest.approx(brute_force.bits(two_way, int(question_id[1:])), abs=5e-6)


@given(interviews())
def test_local_prevalence_is_bayes_rule_with_other_priors(drawn):
    interview, codes = drawn
    table, names = brute_force.joint_table(interview.model), interview.model.diagnosis_names
    shares = np.arange(1, len(names) + 1)
    rescaled = (table.T * (shares / brute_force.posterior(table))).T
    expected = dict(zip(names, brute_force.posterior(brute_force.given(rescaled, codes)), strict=True))
    local = interview.with_prevalence(dict(zip(names, shares, strict=True)))
    assert local.posterior == pytest.approx(expected, abs=1e-6)


def test_weighted_evidence_follows_its_formula():
    model = random_model(numbered_questions([2, 3, 2]), sizes=(2, 1))
    model = replace(model, evidence=EvidenceWeights(np.array([0.5, 1.5, 1]), 4, 0.6, 0.9, 0.2, np.array([0.3, -0.1])))
    weights, theta = model.mixture.weights, model.mixture.theta.astype(float)
    chances = (theta[:, 1] ** 0.5 * theta[:, 4] ** 1.5) ** (1.5**-0.6)
    odds = []
    for own, offset in ((slice(0, 2), 0.3), (slice(2, 3), -0.1)):
        likelihood = weights[own] @ chances[own] / weights[own].sum()
        odds.append(weights[own].sum() * likelihood ** (0.9 * 1.5**-0.2) * math.exp(offset * 2 / 3))
    assert model.interview({"q0": "1", "q1": "2"}).posterior["d0"] == pytest.approx(odds[0] / sum(odds))
    assert model.interview().posterior["d0"] == pytest.approx(weights[:2].sum())


def test_gains_among_hundreds_of_diagnoses_follow_the_formula():
    model = random_model(numbered_questions([3] * 200), sizes=[3, 3, 1, 2] * 100)
    interview = model.interview({f"q{place}": "1" for place in range(25)})
    assert min(interview.posterior.values()) < 1e-10
    weights = model.mixture.weights * model.mixture.theta[:, 1:75:3].astype(float).prod(axis=1)
    joint = np.add.reduceat(weights[:, None] / weights.sum() * model.mixture.theta, model.mixture.class_starts)
    for question_id, bits in interview.ranking[::20]:
        assert bits == pytest.approx(
            brute_force.bits(joint[:, model.mixture.layout.span(int(question_id[1:]))], 0), abs=1e-5
        )


@pytest.mark.parametrize("unknown", [None, "", "  "])
def test_dont_know_is_no_evidence_and_is_not_asked_again(unknown):
    model = random_model(numbered_questions([2, 3, 2]))
    model = replace(model, evidence=EvidenceWeights(np.ones(3), 2, 0.5))
    before = model.interview({"q0": "1"})
    after = before.answer("q1", unknown)
    assert after.posterior == before.posterior
    assert [question_id for question_id, _ in after.ranking] == ["q2"]


def test_two_thousand_answers_give_a_finite_posterior():
    model = random_model(numbered_questions([4] * 2000))
    interview = model.interview({question.id: "2" for question in model.questions})
    assert sum(interview.posterior.values()) == pytest.approx(1)
    assert all(0 < chance < 1 for chance in interview.posterior.values())
    log_likelihoods = np.log(model.mixture.theta[:, 2::4].astype(float)).sum(axis=1)
    assert next(iter(interview.posterior)) == f"d{log_likelihoods.argmax() // 2}"
    assert interview.next_question is None


def test_an_answer_that_no_diagnosis_ever_gave():
    model = random_model(numbered_questions([3, 2]), sizes=(1, 1))
    model = with_theta(model, [[1, 0, 0, 1, 0], [0, 1, 0, 0, 1]])
    for text in "012":
        interview = model.interview({"q0": text})
        assert all(0 < chance < 1 for chance in interview.posterior.values())
        assert np.isfinite(interview.ranking[0][1])


def test_a_wrong_answer_or_question_is_named():
    interview = random_model(numbered_questions([2, 3])).interview()
    with pytest.raises(AnswerError, match='q1: "maybe" is not one of 0, 1, 2'):
        interview.answer("q1", "maybe")
    with pytest.raises(ValueError, match='no question "fever"'):
        interview.answer("fever", "yes")
    with pytest.raises(AnswerError, match='Did you mean "q1"'):
        interview.answer("Q1", "1")


def test_questions_that_tell_nothing_come_once_each_in_a_stable_order():
    model = with_theta(random_model(numbered_questions([2] * 6)), np.tile([0.3, 0.7], (6, 6)))
    interview, asked = model.interview(), []
    while interview.next_question:
        assert {bits for _, bits in interview.ranking} == {0}
        asked.append(interview.next_question)
        interview = interview.answer(asked[-1], "1")
    assert asked == [question.id for question in model.questions]


def test_reopening_gives_the_same_next_question(tmp_path):
    model = random_model(numbered_questions([3] * 12))
    interview = model.interview()
    for _ in range(2):
        interview = interview.answer(interview.next_question, "1")
    core.save(model, tmp_path / "model.nextdx")
    reopened = core.load(tmp_path / "model.nextdx").interview(interview.answers)
    assert (reopened.ranking, reopened.posterior) == (interview.ranking, interview.posterior)


def test_answering_leaves_the_earlier_interview_as_it_was():
    first = random_model(numbered_questions([2, 2])).interview({"q0": "0"})
    changed = first.answer("q0", "1")
    assert (first.answers, changed.answers) == ({"q0": "0"}, {"q0": "1"})
    assert changed.posterior == first.model.interview({"q0": "1"}).posterior
