from dataclasses import replace

import numpy as np
import pytest

from core.conditions import only_if
from core.interview.replay import replay
from core.interview.stopping import Phase, Verdict
from core.question import Question, Scale
from core.validation.run import evaluate
from tests import brute_force
from tests.builders import choice, model_of, numbered_questions, random_model, sample_cases

CHANCES = np.random.default_rng(0).beta(0.4, 2.5, (8, 20)).clip(0.01, 0.95)
FINDINGS = tuple(choice(f"sign {place}") for place in range(20))


def biopsied(bedside):
    """Two diagnoses that the bedside tells apart so well, and a biopsy of three findings that settles it."""
    questions = (*FINDINGS[:2], *(choice(f"slide {place}", test="Biopsy", cost=2.0) for place in range(3)))
    return model_of(questions, [[bedside] * 2 + [0.97] * 3, [1 - bedside] * 2 + [0.03] * 3], complete=True)


def test_a_tick_list_is_the_path_of_an_interview_whose_every_answer_is_no():
    interview = model_of(FINDINGS, CHANCES).interview()
    ticks, path = interview.next_questions, []
    for _ in range(7):
        path.append(interview.next_question)
        interview = interview.answer(path[-1], "no")
    assert ticks == path


def test_a_finding_that_is_expected_is_asked_alone_and_so_is_a_number():
    expected = model_of(FINDINGS, 1 - CHANCES).interview()
    assert expected.next_questions == [expected.next_question]
    assert random_model([Question("age", "Age", scale=Scale(cuts=(9.0,)))]).interview().next_questions == ["age"]
    assert model_of(FINDINGS[:1], CHANCES[:, :1]).interview({"sign 0": "no"}).next_questions == []


def test_the_options_of_one_column_stay_together():
    sites = {place: choice(f"pain: {place}", option_of=("pain", str(place))) for place in (0, 7, 11, 19)}
    interview = model_of([sites.get(place, each) for place, each in enumerate(FINDINGS)], CHANCES).interview()
    lists = []
    while interview.next_questions:
        lists.append(set(interview.next_questions))
        interview = interview.answer_all(dict.fromkeys(lists[-1], "no"))
    assert {each.id for each in sites.values()} in lists


def test_what_was_put_off_joins_no_list():
    interview = model_of(FINDINGS, CHANCES).interview()
    later = interview.next_questions[1]
    assert later not in interview.putting_off(later).next_questions


def test_a_test_is_worth_what_its_results_tell_together():
    questions = [
        replace(each, test="Panel" * (place < 3)) for place, each in enumerate(numbered_questions([2, 3, 2, 2]))
    ]
    model = random_model(questions)
    table = brute_force.given(brute_force.joint_table(model), {3: 1}).sum(axis=4).reshape(3, -1)
    [panel] = model.interview({"q3": "1"}).tests
    assert (panel.name, panel.questions) == ("Panel", ("q0", "q1", "q2"))
    assert panel.bits == pytest.approx(brute_force.bits(table, 0), abs=1e-4)
    assert panel.overturns == pytest.approx(
        table[:, table.argmax(axis=0) != table.sum(axis=1).argmax()].sum(), abs=1e-4
    )


def test_a_test_gets_no_credit_for_a_result_that_does_not_apply():
    hormone = choice("hormone", test="Bloods", condition=only_if("female", "=", "yes"))
    model = model_of([choice("female"), hormone, choice("salt", test="Bloods")], [[0.5, 0.95, 0.5], [0.5, 0.05, 0.5]])
    woman, man = (model.interview({"female": answer}).tests[0] for answer in ("yes", "no"))
    assert woman.bits > 0.5 and (man.bits, man.questions) == (0, ("salt",))


def test_one_answer_is_not_enough_while_a_test_could_check_it():
    model = biopsied(bedside=0.5)
    assert model.interview({"slide 0": "yes"}).standing.verdict is Verdict.GO_ON
    alone = model_of([choice("sign"), choice("scan", test="Scan")], [[0.99, 0.9], [0.01, 0.1]], complete=True)
    assert alone.interview({"sign": "yes"}).standing.verdict is Verdict.GO_ON


def test_a_sample_of_a_large_tests_results_comes_close():
    model = model_of([choice(f"slide {place}", test="Biopsy") for place in range(12)], CHANCES[:4, :12])
    exact = brute_force.bits(brute_force.joint_table(model).reshape(4, -1), 0)
    assert model.interview().tests[0].bits == pytest.approx(exact, rel=0.1)


def test_the_bedside_is_exhausted_before_a_test_whose_results_then_come_together():
    interview = biopsied(bedside=0.7).interview()
    assert interview.ranking_per_cost(False).next_question.startswith("slide")
    assert interview.next_questions[0].startswith("sign")
    interview = interview.answer_all({"sign 0": "yes", "sign 1": "no"})
    assert sorted(interview.next_questions) == ["slide 0", "slide 1", "slide 2"]
    assert interview.tests[0].rivals and interview.standing.verdict is Verdict.GO_ON
    for result in interview.next_questions:
        interview = interview.putting_off(result)
    assert interview.standing.phase is Phase.WAITING
    assert not interview.answer("slide 0", "yes").tests


def test_validation_counts_screens_and_pays_for_a_test_once_and_only_where_it_was_needed():
    model = biopsied(bedside=0.9)
    cases = sample_cases(model, 400)
    effort = evaluate(model, cases).summary.stopping_at(0.95).stop.effort
    needed = np.mean(cases.columns[0].values != cases.columns[1].values)
    assert dict(effort.tests)["Biopsy"].value == pytest.approx(needed)
    assert (effort.cost, effort.questions) == pytest.approx((2 + 2 * needed, 2 + 3 * needed))
    assert effort.screens <= 2 + needed + 1e-9


def test_replayed_screens_equal_single_interviews():
    model = model_of([replace(each, test="Scan" * (place > 16)) for place, each in enumerate(FINDINGS)], CHANCES)
    cases = sample_cases(model, 30)
    for row, steps in zip(
        cases.codes(model.questionnaire), replay(model, cases, 4, by_screen=True).step_of, strict=True
    ):
        interview = model.interview()
        for step in range(4):
            places = sorted(map(model.questionnaire.place, interview.next_questions))
            assert places == np.flatnonzero(steps == step).tolist()
            interview = interview.answer_all({model.questions[at].id: ("no", "yes")[row[at]] for at in places})
