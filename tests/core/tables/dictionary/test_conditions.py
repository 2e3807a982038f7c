import itertools
import random
from dataclasses import replace

import pytest

from core.conditions import Comparison
from core.errors import TableError
from core.question import Question, Scale
from core.tables.apply.building import build_cases
from core.tables.dictionary.conditions import format_condition, parse_condition
from core.tables.dictionary.skip_logic import accept_guesses, guess_skip_logic
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.editing import set_use
from core.tables.plan.tallies import plan_notes
from tests.builders import choice
from tests.core.tables.samples import clinic, planned, with_column

ODD = choice("Pain? [a] ]\\", "it's", 'a "b"', "x and y")
QUESTIONS = (*map(choice, "abc"), Question("age", "Age", scale=Scale()), choice("race___2", "0", "1"), ODD, choice("q"))
PLAN = Plan(None, tuple(map(Entry, QUESTIONS)))


@pytest.mark.parametrize("rule", ["a or b and c", "(a or b) and c", "(a or b) and (c or (a and b))", "((a))"])
def test_brackets_and_precedence_agree_with_python(rule):
    text = " ".join(
        f"[{word}] = 'yes'" if word in "abc" else word for word in rule.replace("(", "( ").replace(")", " )").split()
    )
    condition = parse_condition(text, PLAN, "q")
    for truths in itertools.product([False, True], repeat=3):
        given = dict(zip("abc", truths, strict=True))
        assert any(all(given[c.question] for c in terms) for terms in condition) == eval(rule, given.copy())


@pytest.mark.parametrize(
    ("text", "comparison"),
    [
        ('[A]="YES"', Comparison("a", "=", "yes")),
        ("[a] != ‘no’", Comparison("a", "<>", "no")),
        ("[age]>=-1.5", Comparison("age", ">=", "-1.5")),
        ("[race(2)] = '1'", Comparison("race___2", "=", "1")),
    ],
)
def test_ways_of_writing_a_comparison(text, comparison):
    assert parse_condition(text, PLAN, "q") == ((comparison,),)


def test_odd_names_and_answers_come_back_from_their_text():
    condition = (tuple(Comparison(ODD.id, "<>", a.code) for a in ODD.answers), (Comparison("age", "<", "5"),))
    assert parse_condition(format_condition(condition), PLAN, "q") == condition


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datediff([dob], 'today', 'y') > 18", "not understood"),
        ("[visit_1][a] = 'yes'", "not understood"),
        ("[a] = 'yes' [b] = 'no'", r'not understood from "\[b'),
        ("([a] = 'yes'", "ends too soon"),
        ("[zz] = 1", '"zz", which is not a question'),
        ("[a] = 'maybe'", 'Use one of "no" and "yes"'),
        ("[age] > 'old'", "Use a number"),
        ("[a] <> ''", "with a blank"),
        ("[q] = 'yes'", "wait for each other"),
        ("not " * 5000 + "[a] = 1", "nested more than"),
        (" and ".join(["([a] = 'yes' or [b] = 'no')"] * 60), "more than 1,000 comparisons"),
    ],
    ids=range(11),
)
def test_a_rule_is_never_guessed(text, message):
    with pytest.raises(TableError, match=message):
        parse_condition(text, PLAN, "q")


def smokers(skipped):
    rng = random.Random(1)
    rows = with_column(clinic(240), "smoker", lambda n, row: rng.choice(["yes", "no"]))
    return with_column(rows, "how much", lambda n, row: rng.choice(["little", "lots"]) if row[0] == "yes" else skipped)


@pytest.mark.parametrize("skipped", ["", "NA", "not applicable", "none"])
def test_skip_logic_is_offered_and_not_applied(tmp_path, skipped):
    table, plan = planned(tmp_path, smokers(skipped))
    (guess,) = [guess for guess in guess_skip_logic(table, plan) if guess.question != "smoker"]
    assert (guess.question, format_condition(guess.condition)) == ("how much", "[smoker] = 'yes'")
    assert guess.cases == table.column("smoker").cells().count("no")
    assert not build_cases(table, plan).questionnaire.parents
    assert build_cases(table, accept_guesses(plan, [guess])).questionnaire.parents == {0: (1,)}


def test_unrelated_questions_give_no_guess(tmp_path):
    assert guess_skip_logic(*planned(tmp_path, clinic(240))) == ()


def test_not_applicable_is_an_answer_until_there_is_a_condition(tmp_path):
    table, plan = planned(tmp_path, smokers("not applicable"))
    condition = parse_condition("[smoker] = 'yes'", plan, "how much")
    ruled = plan.with_question(replace(plan.entry("how much").question, condition=condition))
    assert ruled.questionnaire()["how much"].labels == ("little", "lots")
    orphaned = set_use(table, ruled, "smoker", False)
    assert orphaned.questionnaire()["how much"] == plan.questionnaire()["how much"]
    assert plan.questionnaire()["how much"].labels == ("little", "lots", "not applicable")
    assert any("always asked" in note for note in plan_notes(table, orphaned))
