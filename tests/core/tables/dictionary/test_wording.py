import pytest

from core.tables.dictionary.wording import without_number, xlsform_text
from core.tables.dictionary.xlsform.constraints import limits_and_codes
from core.tables.dictionary.xlsform.sheets import Field


@pytest.mark.parametrize(
    ("label", "wording"),
    [
        ("(q12) Any **fever**?", "Any fever?"),
        ("q12. Any *fever* or _chills_?", "Any fever or chills?"),
        ("[Id10184_a] [Enter it in days:]", "Enter it in days"),
        ("3.2.1 Any fever?", "Any fever?"),
        ("B7) Any fever?", "Any fever?"),
        (
            '### <span style="color:red">Fever</span>,<br/>see [the chart](https://example.org/a_b_c)',
            "Fever, see the chart",
        ),
        ("Was ${name} ill?", "Was … ill?"),
        *(
            (plain, plain)
            for plain in ("2.5 kg or less?", "24 hours or more?", "B12 level", "(s)he fell?", "# of fits")
        ),
        *((plain, plain) for plain in ("Age <5 or >65?", "snake_case_name", "2 * 3 * 4 cm?", "CD4: result")),
    ],
)
def test_wording_loses_its_number_and_markup_and_nothing_else(label, wording):
    assert without_number(xlsform_text(label), "q12") == wording


@pytest.mark.parametrize(
    ("constraint", "hint", "limits", "codes"),
    [
        (". >= 1 and . <= 99", 'Enter "99" for "don\'t know." Enter "88" for "refuse."', (1, 99), ("99", "88")),
        ("(0 <= . and ${n} < 30) or . = 998 or . = -1", "", (0, 29), ("998", "-1")),
        ("(. > 0 and . <= ${other}) or . = 99", "Ne sait pas = 99", (1, None), ("99",)),
        (". = 0 or (. >= 20 and . <= 45)", "", (0, 45), ()),
        ("", "Enter 0-99 days, or -9 if unknown", (None, None), ("-9",)),
        ("regex(., '[0-9]+'", "A fever is over 99", (None, None), ()),
    ],
)
def test_the_range_of_a_number_and_its_codes(constraint, hint, limits, codes):
    field = Field("n", "n", "number", {"": "How many?"}, {"": hint}, constraint=constraint, whole=True)
    assert limits_and_codes(field) == (limits, codes)
