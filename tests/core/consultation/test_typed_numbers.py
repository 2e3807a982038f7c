import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.consultation.typed_numbers import check_number
from core.errors import AnswerError
from core.question import Question, Scale


def number(seen, unit="", **fields):
    return Question("q", "q", scale=Scale(unit, seen=seen), **fields)


def values(question, text):
    return [question.value_of(meaning.text) for meaning in check_number(question, text).meanings]


@pytest.mark.parametrize("text", ["37.5", "37,5", " 37,50 ", "37.5 °C", "37,5°c", "３７．５", "37。5"])
def test_a_number_as_people_type_it(text):
    entry = check_number(number((35, 42), "°C"), text)
    assert ([meaning.label for meaning in entry.meanings], entry.query) == (["37.5 °C"], "")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 250", 1250),
        ("1,250.5", 1250.5),
        ("1.250,5", 1250.5),
        ("1,250,000", 1.25e6),
        ("0,250", 0.25),
        ("1'250", 1250),
    ],
)
def test_grouping_that_leaves_no_doubt(text, value):
    assert values(number(None), text) == [value]


@pytest.mark.parametrize(
    ("seen", "text", "meanings"),
    [
        ((500, 5000), "1,250", [1250, 1.25]),
        ((500, 5000), "１，２５０", [1250, 1.25]),
        ((500, 5000), "1.250", [1250, 1.25]),
        ((0, 5), "1,250", [1.25, 1250]),
        ((0, 5000), "1.250", [1.25, 1250]),
        (None, "-1,250", [-1250, -1.25]),
    ],
)
def test_an_ambiguous_number_is_queried_with_the_likelier_meaning_first(seen, text, meanings):
    assert values(number(seen), text) == meanings
    assert "could mean" in check_number(number(seen), text).query


def test_a_decimal_point_is_trusted_where_thousands_make_no_sense():
    assert (values(number((1, 1.1)), "1.025"), check_number(number((1, 1.1)), "1.025").query) == ([1.025], "")


@pytest.mark.parametrize(
    ("seen", "text", "queried"),
    [
        ((35, 42), "98.6", True),
        ((35, 42), "3.75", True),
        ((35, 42), "42.5", False),
        ((120, 570), "5.2", True),
        ((120, 570), "100", False),
        ((0, 75), "-3", True),
        ((0, 75), "0", False),
        ((0, 75), "95", False),
        ((0, 75), "550", True),
        ((-10, 10), "-12", False),
    ],
)
def test_a_number_far_outside_the_training_range_is_queried(seen, text, queried):
    assert (f"from {seen[0]} to {seen[1]}" in check_number(number(seen), text).query) == queried


def test_a_code_for_unknown_is_not_swallowed():
    assert "don't know" in check_number(number((0, 2000), unknown=("999",)), "999").query


def test_a_laboratory_bound_keeps_its_sign():
    assert check_number(number((0, 9), "mg/L"), "< 0,1").meanings[0].label == "<0.1 mg/L"


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e999", "10²", "1,2,3", "99 kg", "120/80", "<<5"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(AnswerError, match="is not a number"):
        check_number(number((35, 42), "°C"), text)


@given(st.text("0123456789.,' -<=e", max_size=10))
def test_every_reading_is_an_answer(text):
    question = number((0, 100))
    try:
        entry = check_number(question, text)
    except AnswerError:
        return
    assert entry.meanings
    assert all(question.code_of(value) == 0 for value in values(question, text))


def test_a_chosen_meaning_is_not_doubted_again():
    assert values(number((500, 5000)), "1,234") == [1234, 1.234]


def test_other_units_and_the_forms_limits():
    assert values(number((35, 42), "°C"), "102.2 °F") == [39]
    question = Question("q", "q", scale=Scale(limits=(0, 120)))
    assert ["form allows" in check_number(question, text).query for text in ("-1", "60", "121")] == [True, False, True]


def test_a_range_that_a_slip_stretched_still_queries():
    age = Question("q", "q", scale=Scale(cuts=(30, 60), seen=(0, 66000)))
    marker = Question("q", "q", scale=Scale(cuts=(0.1, 6), seen=(0, 66000)))
    assert [bool(check_number(*typed).query) for typed in ((age, "455"), (age, "95"), (marker, "455"))] == [
        True,
        False,
        False,
    ]
