import itertools
import random
import re
from dataclasses import replace

import pytest

from core.conditions import Comparison, questions_named
from core.errors import TableError
from core.question import Question, Scale
from core.questionnaire import Questionnaire
from core.tables.apply.building import build_cases
from core.tables.dictionary.conditions import OwnMeaning, format_condition, parse_condition, read_condition
from core.tables.dictionary.meaning import FormMeaning
from core.tables.dictionary.skip_logic import accept_guesses, guess_skip_logic
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.editing import set_use
from core.tables.plan.notes import plan_notes
from tests.builders import choice
from tests.core.tables.samples import clinic, planned, with_column

ODD = choice("Pain? [a] ]\\", "it's", 'a "b"', "x and y")
AGE = Question("age", "Age", scale=Scale(), unknown=("99",), defined=("99",))
SURE = choice("sure", unknown=("dk", "ref"), defined=("dk", "ref"))
QUESTIONS = (*map(choice, "abc"), AGE, SURE, choice("race___2", "0", "1"), ODD, choice("q"))
PLAN = Plan(None, tuple(map(Entry, QUESTIONS)))


def state(text, meaning=OwnMeaning, **answers):
    """True if it applies, False if it is excluded, and None while it is undecided."""
    asked = replace(QUESTIONS[-1], condition=read_condition(text, PLAN, meaning))
    found = Questionnaire((*QUESTIONS[:-1], asked)).applicability_for(answers)
    return True if found.applies[0, -1] else False if found.excluded[0, -1] else None


@pytest.mark.parametrize(
    "rule", ["a or b and c", "(a or b) and c", "not a and b or c", "not (a or b) or (c and not (a and b))", "((a))"]
)
def test_brackets_and_precedence_agree_with_python(rule):
    text = re.sub(r"\b([abc])\b", r"[\1] = 'yes'", rule)
    for truths in itertools.product([False, True], repeat=3):
        given = dict(zip("abc", truths, strict=True))
        assert state(text, **{name: "yes" if truth else "no" for name, truth in given.items()}) == eval(rule, given)


@pytest.mark.parametrize(
    "sum_",
    [
        "2 + 3 * age",
        "(2 + age) * 3",
        "age - 4 - 1",
        "age / 2 / 2",
        "-age + 1",
        "int(age / 2)",
        "max(1, 20, age)",
        "-age^2 / 2",
    ],
)
def test_arithmetic_agrees_with_python(sum_):
    text, expected = sum_.replace("age", "[age]"), eval(sum_.replace("^", "**"), {"age": 7})
    assert state(f"{text} = {expected}", age="7") and not state(f"{text} > {expected}", age="7")
    assert state(f"{text} > 0") is None


@pytest.mark.parametrize(
    ("text", "comparison"),
    [
        ('[A]="YES"', Comparison("a", "=", "yes")),
        ("[a] != ‘no’", Comparison("a", "<>", "no")),
        ("[age]>=-1.5", Comparison("age", ">=", "-1.5")),
        ("5 < ${age}", Comparison("age", ">", "5")),
        ("[race(2)] = '1'", Comparison("race___2", "=", "1")),
    ],
)
def test_ways_of_writing_a_comparison(text, comparison):
    assert parse_condition(text, PLAN, "q") == (comparison,)


@pytest.mark.parametrize(
    ("text", "reply", "ours", "on_a_form"),
    [
        ("[sure] <> 'yes'", None, None, True),
        ("[sure] = 'yes'", None, None, False),
        ("selected([sure], 'yes')", None, False, False),
        ("[sure] = 'dk'", None, True, True),
        ("[sure] = 'dk'", "ref", False, False),
        ("[sure] = 'ref'", "ref", True, True),
        ("[sure] = ''", None, False, False),
        ("[sure] = ''", "", True, True),
        ("string-length(${sure}) > 0", "no", True, True),
        ("[a] = ''", None, True, True),
        ("[a] = ''", "NA", True, True),
        ("[sure] = 'dk'", "not known", True, True),
        ("[age] > 50", None, None, True),
        ("[age] > 50", "", None, False),
        ("[race(2)] = '0'", None, None, True),
    ],
)
def test_dont_know_and_blanks_follow_the_source(text, reply, ours, on_a_form):
    answers = dict.fromkeys(questions_named(read_condition(text, PLAN)), reply)
    assert (state(text, **answers), state(text, FormMeaning, **answers)) == (ours, on_a_form)
    assert state(text) is None and state(text, FormMeaning) is None


@pytest.mark.parametrize("meaning", [OwnMeaning, FormMeaning])
@pytest.mark.parametrize(
    "text",
    [
        "[a] <> 'no' and ([age] < 5 or [sure] = 'ref') and not([b] = '' or [c] = 'yes' and [age] <> '')",
        "if([a] = 'yes', [age] * (2 - 0.00001), '') >= round([age] mod 7) - -1 or [a] = [b]",
        "sum([race(2)], [age], 1) > 2 and 1 < 2 and [age] > [age] / 2 and [age] = 4",
        "false()",
    ],
)
def test_a_condition_comes_back_from_its_text(text, meaning):
    condition = read_condition(text, PLAN, meaning)
    assert parse_condition(format_condition(condition), PLAN, "q") == condition


def test_odd_names_and_answers_come_back_from_their_text():
    condition = tuple(Comparison(ODD.id, "<>", answer.code) for answer in ODD.answers)
    assert parse_condition(format_condition(condition), PLAN, "q") == condition


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datediff([dob], 'today', 'y') > 18", 'not understood at "datediff'),
        ("[visit_1][a] = 'yes'", 'not understood at "visit_1'),
        ("[a] = 'yes' [b] = 'no'", r'not understood from "\[b'),
        ("([a] = 'yes'", "ends too soon"),
        ("[zz] = 1", '"zz", which is not a question'),
        ("[a] = 'maybe'", 'Use one of "no" and "yes"'),
        ("[age] > 'old'", "Use a number"),
        ("[sure] > 'dk'", "means unknown"),
        ("[a]", "not understood"),
        ("string-length([a]) > 2", "not understood"),
        ("int([age], 2) > 2", "not understood"),
        ("[q] = 'yes'", "wait for each other"),
        ("not " * 5000 + "[a] = 1", "nested more than"),
    ],
    ids=range(13),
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
