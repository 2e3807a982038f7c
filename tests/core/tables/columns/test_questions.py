import math
import random

import pytest

from core.question import Question
from core.tables.apply.building import build_cases
from core.tables.columns.questions import tidy_wording, without_group_paths
from core.tables.plan.notes import plan_notes
from core.tables.plan.tallies import tally
from core.tables.vocabulary import in_natural_order
from tests.core.tables.samples import clinic, entry_for, planned, with_column

AGES = list(range(20, 80, 3))


@pytest.mark.parametrize(
    "order",
    [
        "None|Mild|Moderate|Severe",
        "no|yes",
        "N|Y",
        "2|10|10+",
        "-2|-1|0|1",
        "very low|low|normal|high|very high",
        "never|rarely|sometimes|often|always",
        "<5|5-10|11-20|>20",
        "lt-80|80-89|90-100",
        "april|may|june|october",
        "I|II|IV|V|IX",
        "type 2|type 10",
        "Absent|Rare__1_|Present__3_|Many__16_|not applicable",
        "normal|fixed defect|reversible defect|other",
    ],
)
def test_answers_are_in_natural_order(order):
    expected = order.split("|")
    for seed in range(3):
        assert in_natural_order(random.Random(seed).sample(expected, len(expected))) == expected


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([0, 1, 2, 3], "choice"),
        ([3, 6, 7], "choice"),
        (["010", "020", "A10"], "choice"),
        (["<40", "40-60", ">60"], "choice"),
        ([0, 1, 2, "3+"], "choice"),
        (["yes, mild", "yes, severe", "no"], "choice"),
        (["left, upper", "left, lower", "right, upper", "right, lower"], "choice"),
        ([0, 116, 254], "number"),
        ([36.5, 37], "number"),
        (list(range(12)), "number"),
        ([*range(10), 99, -9], "number"),
        ([*AGES, "see chart"], "number"),
        (["a|b", "a", "c"], "option"),
        (["cough; rash", "cough", "rash", "itch; rash"], "option"),
        (["cough, rash", "cough", "rash", "itch, rash"], "option"),
    ],
)
def test_the_type_follows_from_the_cells(tmp_path, cells, kind):
    entry = entry_for(tmp_path, cells)
    assert (entry.kind, entry.use) == (kind, True)
    if kind != "option":
        for cell in cells:
            entry.question.value_of(str(cell))


@pytest.mark.parametrize(
    ("cells", "unknown"),
    [
        (["yes", "no", "NA"], {"NA"}),
        (["None", "Mild", "not applicable"], set()),
        ([34, 61, 999], {"999"}),
        ([*AGES, 99, 99], {"99"}),
        ([*range(40, 98, 2), 99], set()),
        ([*range(100, 1100, 50), 999], set()),
        ([0, 1, 9], {"9"}),
        ([1, 2, 7, 9], {"7", "9"}),
        ([5, 7, 8, 9], set()),
        ([*AGES, -1], {"-1"}),
        ([0, 1, -9], {"-9"}),
        ([-1, 0, 1], set()),
        ([-9, -1, 0, 1], {"-9"}),
        ([-2, -1, 0, 1, *AGES], {"-1", "-2"}),
        ([-8, -6, -5, -3, 0, 2, 4], set()),
        ([-2, -1, 0, 1, 2], set()),
        ([-2.5, -1, 0.5, 3, -999], {"-999"}),
        ([*AGES[:9], "?", "n/a", "#VALUE!"], {"?", "n/a", "#VALUE!"}),
        (["-", "+", "++"], set()),
        (["yes", "no", "-"], {"-"}),
    ],
)
def test_codes_for_unknown(tmp_path, cells, unknown):
    assert set(entry_for(tmp_path, cells).question.unknown) == unknown


def test_a_doubtful_code_stays_a_number_and_is_pointed_out(tmp_path):
    entry = entry_for(tmp_path, [*AGES * 2, 99])
    assert entry.question.value_of("99") == 99 and entry.caution.values == ("99",)


def test_unknown_cells_are_counted_and_listed(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "crp", ["?", "?", "#VALUE!", "", *map(str, AGES[:14] * 4)]))
    counts = tally(table, plan.entry("crp").question)
    assert (counts.known, counts.unknown, counts.blank) == (56, {"?": 2, "#VALUE!": 1}, 1)
    assert 'Took "?" and "#VALUE!" as unknown in 3 cells of "crp".' in plan_notes(table, plan)


def test_censored_laboratory_values_lie_at_the_ends(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "crp", ["<0.1", ">500", "0.1", "500", "12"] * 12))
    values = build_cases(table, plan).columns[0].values
    assert values[0] < values[2] < values[4] < values[3] < values[1]


def test_a_unit_in_the_cells(tmp_path):
    question = entry_for(tmp_path, [f"{n}%" for n in range(80, 100)]).question
    assert (question.scale.unit, question.value_of("95%"), question.value_of("70")) == ("%", 95, 70)


@pytest.mark.parametrize("tick", ["x", "1", "Yes", "✓", "rash"])
def test_a_blank_among_ticks_means_no(tmp_path, tick):
    question = entry_for(tmp_path, [tick, "", tick], name="rash").question
    assert [label.lower() for label in question.labels] == ["no", "yes"]
    assert (question.value_of(""), question.value_of("no"), question.value_of(tick)) == (0, 0, 1)


def test_ticks_as_r_writes_them(tmp_path):
    question = entry_for(tmp_path, ["yes", "NA"]).question
    assert (question.value_of("NA"), question.value_of("yes")) == (0, 1)


def test_a_blank_elsewhere_is_unknown(tmp_path):
    assert math.isnan(entry_for(tmp_path, ["yes", "no", "", "", ""]).question.value_of(""))


def test_a_tick_sheet(tmp_path):
    rng, rows = random.Random(0), [["a", "b", "only no", "pain", "sex", "crp", "diagnosis"]]
    for diagnosis in "pq" * 100:
        a, b = (0.5, 0.1) if diagnosis == "p" else (0.1, 0.5)
        cells = [(a, "yes no"), (b, "yes no"), (0.2, "no"), (0.2, "mild severe"), (0.3, "F M"), (0.3, "31 55 78")]
        rows.append([rng.choice(texts.split()) * (rng.random() < share) for share, texts in cells] + [diagnosis])
    _, plan = planned(tmp_path, rows)
    assert {q.id: q.blank for q in plan.used} == {"a": "no", "b": "no", "pain": "no", "sex": None, "crp": None}
    assert plan.entry("pain").question.labels == ("no", "mild", "severe")


def test_laboratory_gaps_make_no_tick_sheet(tmp_path):
    rows = clinic()
    for test in range(12):
        rows = with_column(rows, f"lab{test}", lambda place, row: f"{place}.5" if place % 9 == 0 else "")
    assert planned(tmp_path, rows)[1].entry("fever").question.blank is None


def test_several_answers_in_a_cell(tmp_path):
    table, plan = planned(tmp_path, with_column(clinic(), "pain", ["head|Back", "back", "", "NA", "back | head"] * 12))
    cases = build_cases(table, plan)
    assert [(q.id, q.wording) for q in plan.used[:2]] == [("pain: back", "Pain: back"), ("pain: head", "Pain: head")]
    codes = cases.codes(cases.questionnaire)
    assert codes[:5, :2].tolist() == [[1, 1], [1, 0], [0, 0], [-1, -1], [1, 1]]


def test_redcap_tick_boxes(tmp_path):
    question = entry_for(tmp_path, [0, 1], name="pain___head").question
    assert (question.wording, question.labels, question.value_of("1")) == ("Pain: head", ("no", "yes"), 1)


@pytest.mark.parametrize(
    ("header", "wording"),
    [
        *(("chest_pain", "Chest pain"), ("chest.pain", "Chest pain"), ("chestPain", "Chest pain")),
        *(("pH", "pH"), ("HbA1c", "HbA1c"), ("咳嗽", "咳嗽"), ("_", "_"), ("Any fever? [fievre]", "Any fever?")),
    ],
)
def test_wording_from_the_header(header, wording):
    assert tidy_wording(header) == wording


@pytest.mark.parametrize(
    ("headers", "wordings"),
    [
        (["form/ill/chest_pain", "form/age", "nausea/vomiting"], ["Chest pain", "Age", "Nausea/vomiting"]),
        (["ill-fever", "ill-cough", "KEY"], ["Fever", "Cough", "KEY"]),
        (["spots-halo", "spots-size", "a/days", "a/b/days"], ["Spots-halo", "Spots-size", "A/days", "A/b/days"]),
    ],
)
def test_a_forms_groups_stay_out_of_the_wording(headers, wordings):
    questions = without_group_paths([Question(header, tidy_wording(header)) for header in headers], headers)
    assert [question.wording for question in questions] == wordings
