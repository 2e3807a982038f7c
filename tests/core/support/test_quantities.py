import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.support.quantities import number_in, parse_pair


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        *(
            (text, "", 10.3)
            for text in ("10.3 L", "10,3 (H)", "10.3*", "↓10.3", "H 10.3", "10.3 [LL]", "10.3↑", "~10.3")
        ),
        *((text, "g/dL", 10.3) for text in ("10.3 g/dl", "10.3g/dL L", "10.3 g/dL (low)", "10.3 H", "10.3 g/dL*")),
        *((text, "years", 1.5) for text in ("18 months", "18m", "1 year 6 months", "1y6m", "18 Monate", "1岁6个月")),
        *(("3 yrs old", "months", 36), ("2 weeks", "days", 14), ("36 h", "days", 1.5), ("90+", "", 90)),
        *(("3200 g", "kg", 3.2), ("1.72 m", "cm", 172), ("5'10\"", "cm", 177.8), ("98.6 °F", "°C", 37)),
        *(("7 lb 8 oz", "g", 3401.94), ("4.5 x10^9/L", "x10^9/L", 4.5), ("12 500 /µL", "/µL", 12500)),
    ],
)
def test_a_number_with_its_unit_or_flag(text, unit, number):
    assert number_in(text, unit) == pytest.approx(number, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("5 mmol/L", "mg/dL"),
        ("6 months", ""),
        ("5 kg", "years"),
        ("10-14", ""),
        ("120/80", ""),
        ("12a", ""),
        ("L4", ""),
    ],
)
def test_what_measures_something_else_is_no_number(text, unit):
    assert number_in(text, unit) is None


def test_a_comparator_holds_through_a_conversion():
    assert 0.999 < number_in("<12 months", "years") < 1 < number_in("over 12 months", "years") < 1.001


def test_pairs():
    assert [parse_pair(text) for text in ("120 / 80 mmHg", "120 over 80", "1/2/2020", "3/2020")] == [
        *(("120", "80", "mmHg"), ("120", "80", ""), None, None)
    ]


@given(st.text("0123456789.,' -<e/ymLH*(", max_size=14), st.sampled_from(["", "years", "g", "°C"]))
def test_any_text_is_a_finite_number_or_none(text, unit):
    number = number_in(text, unit)
    assert number is None or math.isfinite(number)
