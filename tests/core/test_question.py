import math
from dataclasses import replace

import pytest

from core.errors import AnswerError, TableError
from core.question import Answer, Question, Scale


def number(seen, **fields):
    return Question("q", "q", scale=Scale(seen=seen, **fields))


def choice(*texts, id="q", **fields):
    answers = tuple(Answer(*(text.split("=") * 2)[:2]) for text in texts)
    return Question(id, id, answers=answers, **fields)


@pytest.mark.parametrize(
    ("seen", "text", "value"),
    [
        *((seen, "15,000", 15000) for seen in (None, (1000, 20000), (0, 40000), (1000, 5000))),
        *(((1000, 20000), "15.000", 15000), ((0, 20000), "1.234", 1.234), ((1, 1.1), "1.025", 1.025)),
    ],
)
def test_the_past_cases_settle_a_doubtful_mark(seen, text, value):
    assert number(seen).value_of(text) == value


@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize("seen", [(3, 20), (0, 9000)])
def test_thousands_never_pass_for_decimals(seen, withheld):
    with pytest.raises(AnswerError, match="could mean 15 or 15000"):
        replace(number(seen), withheld=withheld).value_of("15,000")


def test_three_decimals_after_a_comma_are_read_as_the_table_wrote_them():
    assert number((1, 1.1), comma_decimals=True).value_of("1,025") == 1.025


def test_customary_words_need_not_be_stored():
    fever = choice("no", "yes")
    assert [fever.value_of(text) for text in ("Y", "oui", "Nein")] == [1, 1, 0]
    assert all(math.isnan(fever.value_of(text)) for text in ("refused", "dk", "NA"))
    assert choice("DE", "DK").value_of("dk") == 1
    with pytest.raises(AnswerError, match="not one of no, yes"):
        fever.value_of("maybe")
    assert math.isnan(replace(fever, withheld=True).value_of("maybe"))


def test_answers_that_only_case_tells_apart():
    gene = choice("AA", "Aa", "aa")
    gene.check()
    assert [gene.value_of(text) for text in ("AA", " Aa ", "aa")] == [0, 1, 2]
    assert not gene.understands("aA")


@pytest.mark.parametrize(
    ("cell", "fever", "neck"),
    [
        *((cell, 1, 1) for cell in ("Fever;stiff neck", "fever/stiff neck", "stiff neck + fever", "fever stiff neck")),
        *(("fever and stiff neck", 1, 1), ("['fever', 'stiff neck']", 1, 1), ("fever\nstiff neck", 1, 1)),
        *(("nausea, or vomiting", 0, 0), ("none", 0, 0), ("fever", 1, 0)),
        *(("fever, stif neck", 1, -1), ("no fever", -1, -1), ("fiebre", -1, -1), ("NA", -1, -1), ("", -1, -1)),
    ],
)
def test_options_in_a_cell(cell, fever, neck):
    options = ("fever", "stiff neck", "nausea, or vomiting")
    questions = [choice("no", "yes", option_of=("signs", option), options=options) for option in options[:2]]
    assert [question.code_of(question.value_in(cell)) for question in questions] == [fever, neck]


@pytest.mark.parametrize(
    ("question", "no", "yes"),
    [
        *((choice("yes", "no"), 1, 0), (choice("2=Nein", "1=Ja"), 0, 1), (choice("0", "1"), 0, 1)),
        *((choice("none", "mild", "severe"), 0, None), (choice("0", "1", "2"), 0, None)),
        *((choice("F", "M"), None, None), (choice("0=Female", "1=Male"), None, None)),
        (choice("0", "1", id="sex"), None, None),
    ],
)
def test_which_answer_denies_the_finding(question, no, yes):
    assert (question.no, question.yes) == (no, yes)


def test_order_is_a_setting():
    assert [choice("1", "2", "3", in_order=setting).ordered for setting in (None, False)] == [True, False]
    assert [choice("a", "b", "c", in_order=setting).ordered for setting in (None, True)] == [False, True]


@pytest.mark.parametrize(
    "question",
    [
        choice(),
        choice("yes", "YES"),
        choice("1", "1.0"),
        choice("a", cost=0),
        choice("a", blank="b"),
        number(None, cuts=(2, 1)),
    ],
)
def test_what_cannot_be_asked(question):
    with pytest.raises(TableError, match='"q"'):
        question.check()
