import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.support.cell_text import decimal_mark, doubtful_mark, parse_number, spelling_key


@pytest.mark.parametrize(
    "texts",
    [("Yes", "yes ", "YES", "yes.", "ｙｅｓ", "\xa0yes\u200b"), ("1", "1.0", "1,00", "1.000"), ("é", "e\u0301", "É")],
)
def test_spellings_of_one_answer_share_a_key(texts):
    assert len(set(map(spelling_key, texts))) == 1


@pytest.mark.parametrize("pair", [("007", "7"), ("10", "1"), ("1,000", "1"), ("10³", "103"), (".", "")])
def test_different_answers_keep_different_keys(pair):
    assert spelling_key(pair[0]) != spelling_key(pair[1])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *(("37,5", 37.5), (" 37.5 ", 37.5), ("−2", -2), ("1e3", 1000), ("≤5", 5), ("１２", 12), ("1,234", 1.234)),
        *(("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234", 1234), ("1'234'567", 1234567)),
        *((text, None) for text in ("", "nan", "inf", "1_000", "1e999", "1,2,3", "10-14", "10³", "12 mg")),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert parse_number(text) == number


def test_a_number_may_carry_its_own_unit_and_no_other():
    assert (parse_number("37,5 °c", "°C"), parse_number("$5", "$"), parse_number("5 g", "mg")) == (37.5, 5, None)


def test_censored_numbers_lie_just_beyond_their_limit():
    assert 0.0999 < parse_number("<0.1") < 0.1
    assert 500 < parse_number("> 500") < 500.001


@given(st.text(), st.text(max_size=3))
def test_any_text_is_a_finite_number_or_none(text, unit):
    number = parse_number(text, unit)
    assert number is None or math.isfinite(number)


@pytest.mark.parametrize(
    ("text", "doubtful", "decimal"),
    [
        *(("1,234", ",", ""), (">15.000 /µL", ".", ""), ("−1,234", ",", ""), ("37,5", "", ","), ("0,123", "", ",")),
        *(("1.234,5", "", ","), ("1.234.567", "", ","), ("1234.567", "", "."), (".5", "", "."), ("12", "", "")),
        *(("1,2,3", "", ""), ("01.02.2020", "", ""), ("1.234e5", "", ""), ("type 1,234", "", "")),
    ],
)
def test_what_a_number_shows_about_its_mark(text, doubtful, decimal):
    assert (doubtful_mark(text), decimal_mark(text)) == (doubtful, decimal)
