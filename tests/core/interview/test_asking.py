from dataclasses import replace

import numpy as np
import pytest

from core.conditions import only_if
from core.errors import TableError
from core.interview.replay import replay
from core.interview.state import Status
from core.mixture.evidence import EvidenceWeights
from core.question import Question, Scale
from core.questionnaire import Questionnaire
from tests import brute_force
from tests.builders import calibrated, choice, numbered_questions, random_model, sample_cases

QUESTIONS = (
    choice("pain"),
    choice("radiates", condition=only_if("pain", "=", "yes")),
    choice("side", "left", "right", condition=only_if("radiates", "=", "yes")),
    Question("age", "Age", scale=Scale(cuts=(20.0, 60.0))),
    choice("pregnant", condition=only_if("age", ">=", "12")),
)


def offered(interview):
    return {question_id for question_id, _ in interview.ranking}


def test_a_follow_up_is_offered_only_when_it_applies():
    start = random_model(QUESTIONS).interview()
    assert offered(start) == {"pain", "age"}
    assert offered(start.answer("pain", "yes")) == {"radiates", "age"}
    assert offered(start.answer("pain", "no")) == offered(start.answer("pain", None)) == {"age"}
    assert offered(start.answer("age", "11,5")) == {"pain"}
    assert offered(start.answer("age", "12")) == {"pain", "pregnant"}


def test_changing_a_parent_sets_its_follow_ups_aside():
    model = random_model(QUESTIONS)
    full = model.interview({"pain": "yes", "radiates": "yes", "side": "left"})
    changed = full.answer("pain", "no")
    assert changed.posterior == model.interview({"pain": "no"}).posterior
    assert changed.status("radiates") is changed.status("side") is Status.DOES_NOT_APPLY
    assert changed.answer("pain", "yes").posterior == full.posterior


def test_a_volunteered_follow_up_counts_while_its_parent_is_unknown():
    model = random_model(QUESTIONS)
    expected = brute_force.posterior(brute_force.given(brute_force.joint_table(model), {1: 1}))
    assert model.interview({"radiates": "yes"}).probabilities == pytest.approx(expected)


def test_a_parent_is_credited_with_its_follow_up():
    model = random_model(QUESTIONS[:2])
    table = brute_force.joint_table(model)
    further = table[:, 1].sum() * brute_force.bits(table, 1)
    assert further > 0.01
    assert model.interview().ranking == [("pain", pytest.approx(brute_force.bits(table, 0) + further, abs=1e-5))]


def test_ask_first_cost_and_putting_off():
    plain = random_model(numbered_questions([3] * 5)).interview()
    order = [question_id for question_id, _ in plain.ranking]
    changes = {order[0]: {"cost": 1000.0}, order[-1]: {"ask_first": True}}
    questions = tuple(replace(question, **changes.get(question.id, {})) for question in plain.model.questions)
    interview = random_model(questions).interview()

    def order_of(interview):
        return [question_id for question_id, _ in interview.ranking]

    assert order_of(interview.ranking_per_cost(False)) == [order[-1], *order[:-1]]
    assert order_of(interview) == [order[-1], *order[1:-1], order[0]]
    waiting = interview.ranking_per_cost(False).putting_off(order[-1])
    assert (order_of(waiting), waiting.status(order[-1])) == (order, Status.PUT_OFF)
    assert waiting.answer(order[-1], "1").status(order[-1]) is Status.ANSWERED


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ((choice("a"), choice("a")), 'called "a"'),
        ((choice("a", condition=only_if("b", "=", "yes")),), '"b", which is not in use'),
        ((choice("a"), choice("b", condition=only_if("a", "=", "maybe"))), 'the answer "maybe"'),
        (
            (choice("a", condition=only_if("b", "=", "no")), choice("b", condition=only_if("a", "=", "no"))),
            "each other",
        ),
    ],
)
def test_senseless_questionnaires_are_refused(questions, message):
    with pytest.raises(TableError, match=message):
        Questionnaire(questions)


def test_replayed_cases_equal_single_interviews():
    model = random_model((*QUESTIONS, *numbered_questions([3, 2])), sizes=(3, 1, 2))
    model = replace(
        model, evidence=EvidenceWeights(np.linspace(0.5, 1.3, 7), 3, 0.4, 0.9, 0.1, np.array([0.2, 0, -0.1]))
    )
    model = calibrated(model)
    cases = sample_cases(model, 80, gaps=0.15)
    ages = replace(cases.columns[3], distinct=np.array([5, 15, 70, np.nan]))  # the condition splits the first bin
    cases = replace(cases, columns=(*cases.columns[:3], ages, *cases.columns[4:]))
    replayed, wholes = replay(model, cases, 7), model.posteriors(cases.codes(model.questionnaire))
    for case in range(len(cases)):
        cells = {}
        for question, readings in zip(model.questions, cases.columns, strict=True):
            value = readings.values[case]
            cells[question.id] = None if np.isnan(value) else question.describe(value)
        interview = model.interview()
        for step, place in enumerate(replayed.asked[case]):
            assert interview.next_question == (model.questions[place].id if place >= 0 else None)
            if place >= 0:
                if len(interview.counted) > 2:
                    assert replayed.signs.bedside_bits[case, step] == pytest.approx(interview.ranking[0][1], abs=1e-5)
                assert replayed.signs.something_else[case, step] == pytest.approx(interview.something_else, abs=1e-5)
                interview = interview.answer(interview.next_question, cells[interview.next_question])
            assert replayed.posteriors[case, step + 1] == pytest.approx(interview.probabilities, abs=1e-5)
        assert wholes[case] == pytest.approx(model.interview(cells).probabilities, abs=1e-6)


def test_a_fixed_order_skips_what_does_not_apply():
    model = random_model(QUESTIONS)
    cases = sample_cases(model, 40)
    asked = replay(model, cases, 2, order=np.arange(5)).asked
    assert (asked[:, 0] == 0).all()
    assert (asked[:, 1] == np.where(cases.columns[0].values == 1, 1, 3)).all()
