import math
import random
from itertools import combinations

import numpy as np
import pytest

from core.tables.columns.contents import Contents
from core.tables.columns.guessing import guess_questions, tick_columns
from core.tables.columns.oddities import oddity
from core.tables.columns.values import values_of
from core.tables.table import Column


def contents(cells, name="x", **fields):
    texts, index = np.unique([str(cell) for cell in cells], return_inverse=True)
    return Contents.of(Column(name, tuple(texts.tolist()), index, **fields))


def read(cells, name="x", labels=None, **fields):
    """The column's questions, and each one's value for each text."""
    found = contents(cells, name, **fields)
    questions = guess_questions(found, False, np.zeros(len(cells), int) if labels is None else np.array(labels))
    return questions, [dict(zip(found.column.texts, values_of(q, found.column)[0], strict=True)) for q in questions]


def lists(options, mark):
    return [mark.join(chosen) for size in (1, 2, 3) for chosen in combinations(options, size)] * 3


@pytest.mark.parametrize(
    ("name", "cells", "unit", "text", "value"),
    [
        ("x", [f"{n} ans" for n in range(2, 14)] + ["6 mois", "9 mois"], "years", "6 mois", 0.5),
        ("age", [*range(1, 16), "3/12", "6/12", "9/12"], "years", "9/12", 0.75),
        ("x", [f"{week}+{day}" for week in range(36, 41) for day in (0, 2, 5)], "weeks", "38+0", 38),
        ("x", [f"{n / 10} {'LNH'[n % 3]} g/dL (12-16)" for n in range(99, 130)], "g/dL", "9.9 L g/dL (12-16)", 9.9),
        ("age", [*range(2, 70), "6 months"], "years", "6 months", 0.5),
        ("x", [f"{n / 100} m" for n in range(160, 180)] + ["150 cm"], "m", "150 cm", 1.5),
        ("x", [f"{n}×10⁹/L" for n in range(150, 400, 7)], "×10⁹/L", "157×10⁹/L", 157),
        ("x", [f"{n} Jahren" for n in range(2, 14)] + ["3 Monaten", "1½ Jahre"], "Jahren", "1½ Jahre", 1.5),
        ("x", [f"{n}/30" for n in range(12, 31)], "/30", "24/30", 24),
        ("x", [f"{n}/{of}" for of in (7, 7, 52, 12) for n in (1, 2, 3, 4)], "days", "2/52", 14),
        ("fever_days", [*range(1, 14), "2 weeks", "3 weeks"], "days", "3 weeks", 21),
        ("x", [f"{n / 10} kg" for n in range(25, 45)] + ["2750 g"], "kg", "2750 g", 2.75),
        ("x", [f"{n / 10} (H)" for n in range(150, 170)] + [12.5], "", "15.5 (H)", 15.5),
        ("x", [*range(100, 3000, 100), *["Not detected"] * 70], "", "Not detected", 0),
        ("cigarettes", [*range(1, 30), *["none"] * 20], "", "none", 0),
        ("x", [n / 10 for n in (*range(365, 395), 1013, 1022)], "°C", "102.2", 39),
    ],
)
def test_numbers_however_they_are_written(name, cells, unit, text, value):
    (question,), (values,) = read(cells, name)
    assert (question.scale.unit, values[text], question.value_of(text)) == (unit, value, value)
    assert not any(map(math.isnan, values.values()))


def test_a_few_durations_in_words_or_slips_of_the_pen_are_unknown():
    (question,), (values,) = read([f"{n} days" for n in range(1, 10)] * 2 + ["today", "2-5 days"] * 5)
    assert question.scale and math.isnan(values["2-5 days"])
    assert math.isnan(read([*range(40, 120), *["7o"] * 6])[1][0]["7o"])


def test_pythons_none_is_no_zero():
    assert math.isnan(read([*range(1, 90), *["None"] * 9])[1][0]["None"])


def test_a_pair_is_two_numbers():
    cells = [f"{high} / {low} mmHg" for high in range(100, 160, 10) for low in (60, 70, 90)]
    questions, values = read([*cells, "130", "refused"], "BP")
    assert [(q.id, q.scale.unit) for q in questions] == [("BP: systolic", "mmHg"), ("BP: diastolic", "mmHg")]
    assert [each["120 / 90 mmHg"] for each in values] == [q.value_of("120/90") for q in questions] == [120, 90]
    assert all(math.isnan(each["130"]) for each in values) and questions[0].value_of("130") == 130


@pytest.mark.parametrize("mark", ["|", "; ", ", ", ",", "/", " + ", " and ", " - ", " ", "\n", "、"])
@pytest.mark.parametrize("options", [("cough", "itch", "rash", "stiff neck"), ("1", "2", "3", "4", "5")])
def test_options_whatever_stands_between_them(options, mark):
    questions, values = read([*lists(options, mark), f"{options[0]} ;{options[1]}"])
    assert tuple(question.option_of[1] for question in questions) == options
    for option, each in zip(options, values, strict=True):
        assert all(value == (option in text) for text, value in each.items())


@pytest.mark.parametrize(
    "options",
    [
        ("Cough", "Rash", "Übelkeit, auch Erbrechen"),
        ("cough", "itch (day, night)", "nausea, with or without vomiting", "rash"),
        ("Cough", "Pain, left", "Pain, right", "Rash"),
    ],
)
def test_a_comma_within_an_option(options):
    assert tuple(question.option_of[1] for question in read(lists(options, ", "))[0]) == options


@pytest.mark.parametrize(
    "answers",
    [
        ("agree", "disagree", "neutral", "strongly agree", "strongly disagree"),
        ("mild", "mild/moderate", "moderate", "moderate/severe", "severe"),
        ("left lower", "left upper", "right lower", "right upper"),
        *(
            ("0", "1", "X"),
            ("BB", "Bb", "bb"),
            ("A/A", "A/a", "a/a"),
            ("DE", "DK", "FR"),
            ("K", "Na"),
            ("alt", "het", "ref"),
        ),
        *(("1/2", "1/4", "3/4"), ("no response", "to pain", "to voice"), ("1", "N", "0")),
    ],
)
def test_different_answers_stay_different(answers):
    (question,), (values,) = read(list(answers) * 8)
    assert sorted(question.labels) == sorted(answers) and len(set(values.values())) == len(answers)


@pytest.mark.parametrize(
    "cells", [("yes", "Y", "TRUE", "no", "n"), ("1", "0", "yes", "no"), ("ICU", "icu", "ward", "Ward")]
)
def test_spellings_are_one_answer(cells):
    assert read(list(cells) * 8)[0][0].width == 2


@pytest.mark.parametrize("odd", ["maybe", "2.5", "50", "007", "x", "yes, no", "mild", "0; 1", "5 mg"])
@pytest.mark.parametrize("usual", [("yes", "Y", "no", "N"), ("0", "1", "2", "3"), ("hard", "loose", "")])
def test_a_single_odd_cell_changes_nothing(usual, odd):
    (before,), _ = read(list(usual) * 12)
    (after,), (values,) = read([*usual * 12, odd])
    assert (after.answers, after.blank, after.ordered) == (before.answers, before.blank, before.ordered)
    assert math.isnan(values[odd]) and math.isnan(after.value_of(odd))


def test_one_written_no_leaves_ticks_as_ticks():
    assert read(["x", "", ""] * 20 + ["no"])[1][0] == {"": 0, "no": 0, "x": 1}


def test_decimal_commas_are_no_options():
    rng = random.Random(0)
    for low, high in ((0, 9), (3, 6), (1, 4)):
        (question,), _ = read([f"{rng.uniform(low, high):.1f}".replace(".", ",").removesuffix(",0") for _ in range(80)])
        assert question.scale


def test_labelled_codes_are_unknown_used_or_not():
    labels = {"1": "Yes", "2": "No", "3": "Don't know/Refused", "4": "DK"}
    (question,), (values,) = read([1, 2, 3] * 8, value_labels=labels)
    assert question.labels == ("Yes", "No") and math.isnan(values["3"]) and math.isnan(question.value_of("4"))


@pytest.mark.parametrize(
    ("others", "unknown"),
    [(range(60, 180), True), (range(18, 50), True), (range(1, 90), False), (range(5, 200), False)],
)
def test_a_zero_far_below_the_rest_is_unknown(others, unknown):
    assert math.isnan(read([*others, *[0] * 6])[1][0]["0"]) == unknown


def test_the_diagnoses_tell_codes_from_amounts():
    rng = np.random.default_rng(0)
    codes = rng.integers(1, 21, 900)
    noise = rng.random(900) < 0.2
    amounts = (codes // 7, codes * 0, (codes == 1) + 2 * (codes == 20))
    for usual, is_number in ((rng.integers(0, 3, 21)[codes], False), *((each, True) for each in amounts)):
        (question,), _ = read(codes.tolist(), labels=np.where(noise, rng.integers(0, 3, 900), usual))
        assert (bool(question.scale), question.ordered) == (is_number, False)


@pytest.mark.parametrize(
    ("answers", "ordered"),
    [
        (("none", "mild", "severe"), True),
        (("<5", "5-9", "10+"), True),
        (("I", "II", "IV"), True),
        (("a", "b", "c"), False),
    ],
)
def test_grades_are_ordered(answers, ordered):
    assert read(list(answers) * 6)[0][0].ordered == ordered


@pytest.mark.parametrize("pattern", ["noticed", "by chance", "in sections"])
def test_only_a_tick_sheets_blanks_mean_no(pattern):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 300)
    columns = []
    for place in range(9):
        own = labels == place % 3
        filled = {"noticed": rng.random(300) < 0.05 + 0.4 * own, "by chance": rng.random(300) < 0.3, "in sections": own}
        columns.append(contents(np.where(filled[pattern], rng.choice(["yes", "no"], 300), ""), f"sign {place}"))
    marital = contents(np.where(rng.random(300) < 0.2, rng.choice(["married", "single"], 300), ""), "marital")
    expected = {found.column.name for found in columns} if pattern == "noticed" else set()
    assert tick_columns([*columns, marital], labels) == expected


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([n / 10 for n in (*range(365, 395), *range(990, 1010))], "two_temperature_scales"),
        ([*(n / 10 for n in range(25, 45)), *range(2600, 4400, 100)], "two_units"),
        ([f"{n} mg/dL" for n in range(80, 110)] + [f"{n / 10} mmol/L" for n in range(45, 60)], "two_units"),
        (["0-4", "09-May", "Oct-14", "15-19"] * 6, "bands_as_dates"),
        ([round(1.2**n, 2) for n in range(60)], None),
    ],
)
def test_a_spoilt_column_is_pointed_out(cells, code):
    found = oddity(contents(cells))
    assert (found and found.code) == code
