"""Each shape is made from a plain table, and must give that table back."""

import random
from collections import Counter
from itertools import product

import pytest

from core.errors import TableError
from core.tables.apply.building import build_cases
from core.tables.loading import read_table
from core.tables.plan.suggestion import suggest_plan
from core.tables.table import ReadOptions
from tests.core.tables.samples import clinic, with_column, write

NAMES, *CASES = clinic()
WORDS = ["fever", "dry cough", "rash", "low mood", "high fever", "headache", "Pain, sharp", "sweats"]


def read(folder, rows, known=(), every_row=False, **options):
    return read_table(write(folder, rows), ReadOptions(**options), known=known, every_row=every_row)


def records(table, names=NAMES):
    return [list(row) for row in zip(*(table.column(name).cells() for name in names), strict=True)]


def melted(cases=CASES):
    return [[f"K{n}", name, row[at], row[-1]] for n, row in enumerate(cases) for at, name in enumerate(NAMES[:-1])]


def with_diagnosis_as_a_finding():
    return [
        ["k", "f", "v"],
        *([f"K{n}", *pair] for n, row in enumerate(CASES) for pair in zip(NAMES, row, strict=True)),
    ]


LONG = {
    "by case": [["Fall", "Merkmal", "Wert", "diagnosis"], *melted()],
    "by finding": [["a", "b", "c", "diagnosis"], *sorted(melted(), key=lambda row: row[1])],
    "blanks left out": [["a", "b", "c", "diagnosis"], *(row for row in melted() if row[2])],
    "diagnosis as a finding": with_diagnosis_as_a_finding(),
    "diagnosis once": [["a", "b", "c", "diagnosis"], *([*r[:3], r[3] * (r[1] == "age")] for r in melted())],
    "row numbers, times and codes": [
        ["line", "case", "code", "item", "taken", "result", "diagnosis"],
        *([n, r[0], NAMES.index(r[1]), r[1], f"08:{n % 60:02}", r[2], r[3]] for n, r in enumerate(melted())),
    ],
    "with who asked": [
        ["a", "who", "b", "c", "diagnosis"],
        *([r[0], "XYZ"[n * n % 7 % 3], *r[1:]] for n, r in enumerate(melted())),
    ],
    "a patient and a day": [
        ["patient", "day", "variable", "value", "diagnosis"],
        *([f"P{n // 15}", f"2024-01-0{n // 5 % 3 + 1}", *row[1:]] for n, row in enumerate(melted())),
    ],
}


@pytest.mark.parametrize("kind", LONG)
def test_a_row_for_each_finding(tmp_path, kind):
    table = read(tmp_path, LONG[kind])
    assert records(table) == CASES
    [decision] = table.decisions
    as_rows = read_table(table.path, decision.settle(ReadOptions(), "rows"))
    assert (decision.safe, len(as_rows)) == (True, len(LONG[kind]) - 1)
    assert records(read_table(table.path, as_rows.decisions[0].settle(as_rows.options, "cases"))) == CASES


def test_a_few_cases_are_reshaped_by_the_models_columns_or_by_the_analyst(tmp_path):
    rows = [["a", "b", "c"], *(row[:3] for row in melted(CASES[:2]))]
    assert len(read(tmp_path, rows)) == 10
    for table in (read(tmp_path, rows, known=NAMES[:-1]), read(tmp_path, rows, finding_column="b")):
        assert records(table, NAMES[:-1]) == [row[:-1] for row in CASES[:2]]


def test_units_join_their_values_and_a_repeated_finding_is_said(tmp_path):
    rows = [
        ["id", "test", "value", "unit", "diagnosis"],
        *([*r[:3], "°C" * (r[1] == NAMES[1]), r[3]] for r in melted()),
    ]
    rows.append(["K0", NAMES[1], "104", "°F", CASES[0][-1]])
    table = read(tmp_path, rows)
    assert table.column(NAMES[1]).cells()[0] == f"{CASES[0][1]} °C" and "1 row gave" in table.notes[-1]
    assert read(tmp_path, rows, visits="last").column(NAMES[1]).cells()[0] == "104 °F"


def complaints():
    rng = random.Random(0)
    return [rng.sample(WORDS, rng.randint(1, 4)) for _ in range(90)]


def findings_of(table):
    """What training sees: for each case, the options that it has."""
    cases = build_cases(table, suggest_plan(table, "diagnosis"))
    yes = {
        q.option_of[1]: c.values == q.value_of("yes") for q, c in zip(cases.questionnaire, cases.columns, strict=True)
    }
    return [{word for word in yes if yes[word][place]} for place in range(len(cases))]


@pytest.mark.parametrize(
    ("header", "filler"),
    [
        (["Symptôme 1", "Symptôme 2", "Symptôme 3", "Symptôme 4"], ""),
        (["症状一", "症状二", "症状三", "症状四"], ""),
        (["sx_a", "sx_b", "sx_c", "sx_d"], "none"),
        (["Main complaint", "Second complaint", "Third complaint", "Other complaint"], "-"),
        (["Symptoms", "", "", ""], ""),
    ],
)
def test_slots_become_a_question_for_each_finding(tmp_path, header, filler):
    rows = [[*had, *[filler] * (4 - len(had)), "ab"[n % 2]] for n, had in enumerate(complaints())]
    assert findings_of(read(tmp_path, [[*header, "diagnosis"], *rows])) == list(map(set, complaints()))


def test_a_bare_list_of_findings_becomes_the_same(tmp_path):
    rows = [[f"V{n}", word, "ab"[n % 2]] for n, had in enumerate(complaints()) for word in had]
    assert findings_of(read(tmp_path, [["visit", "what", "diagnosis"], *rows])) == list(map(set, complaints()))


def test_dont_know_in_a_slot_is_never_no(tmp_path):
    rows = [
        [*had, *["NA"] * (4 - len(had)), "ab"[n % 2]]
        for n, had in enumerate([["unknown"], ["rash", "don't know"], ["rash"], *complaints()])
    ]
    table = read(tmp_path, [["s1", "s2", "s3", "s4", "diagnosis"], *rows])
    cases = build_cases(table, suggest_plan(table, "diagnosis"))
    assert [sorted(row) for row in cases.codes(cases.questionnaire)[:3].tolist()] == [
        [-1] * 8,
        [-1] * 7 + [1],
        [0] * 7 + [1],
    ]


def test_a_filter_reads_units(tmp_path):
    rows = [["age", "diagnosis"], *([age, "flu"] for age in ("30", "20 months", "20 years", "?", "17"))]
    table = read(tmp_path, rows, where=("age >= 18",))
    assert table.column("age").cells() == ["30", "20 years"] and "1 could not" in table.notes[0]


def test_one_new_patients_slots(tmp_path):
    rows = [["sym1", "sym2"], ["rash", "fever"]]
    for table in (read(tmp_path, rows, known=["sym"]), read(tmp_path, rows, slots=("sym*",))):
        assert records(table, ["sym"]) == [["fever|rash"]]


def look_alikes():
    rng = random.Random(1)

    def table(header, row):
        return [header, *(row(n) for n in range(120))]

    yield table(["q1", "q2", "q3", "diagnosis"], lambda n: [*rng.choices(WORDS, k=3), n % 2])
    yield table(["rank1", "rank2", "rank3", "rank4", "diagnosis"], lambda n: [*rng.sample(WORDS[:4], 4), n % 2])
    yield table(["age", "diagnosis_1", "diagnosis_2"], lambda n: [rng.randint(1, 90), *rng.sample(WORDS, 2)])
    yield table(["V1", "V2", "V3", "V4"], lambda n: [("Flu", "Cold")[n % 2], *rng.sample(WORDS, 3)])
    yield table(["Id312", "Id315"], lambda n: rng.sample(["days", "weeks", "months", "years"], 2))
    yield table(["age", "town", "diagnosis"], lambda n: [rng.randint(20, 40), f"town {rng.randint(1, 35)}", n % 2])
    yield table(["id", "visit", *NAMES], lambda n: [n // 3, ("first", "second", "third")[n % 3], *CASES[n % 60]])
    yield table(
        ["id", "when", "pain", "diagnosis"],
        lambda n: [n // 3, ("baseline", "week 2", "week 6")[n % 3], rng.randint(0, 9), n // 3 % 2],
    )
    yield table(["n", "a", "b", "diagnosis"], lambda n: [n + 1, *rng.choices("xy", k=2), n % 2])
    yield table(["frequency", "a", "diagnosis"], lambda n: [rng.randint(1, 12), rng.choice("xy"), n % 2])
    yield [
        ["a", "b", "c", "d", "class"],
        *([*row, row[0] * row[1] > row[2] * row[3]] for row in product(range(1, 5), repeat=4)),
    ]


@pytest.mark.parametrize("rows", list(look_alikes()), ids=range(11))
def test_tables_that_only_look_so_are_left_alone(tmp_path, rows):
    table = read(tmp_path, rows)
    assert (len(table), table.names, table.decisions) == (len(rows) - 1, tuple(rows[0]), ())


def frequencies(name):
    rng = random.Random(0)
    rows = product(["no", "yes"], ["no", "yes"], ["mild", "bad", "worst"], ["Flu", "Cold"])
    return [["fever", "rash", "pain", "diagnosis", name], *([*row, rng.randint(0, 40)] for row in rows)]


@pytest.mark.parametrize("name", ["Freq", "n", "Number of patients", "Anzahl"])
def test_a_row_stands_for_its_count(tmp_path, name):
    header, *rows = frequencies(name)
    table = read(tmp_path, [header, *rows])
    assert Counter(map(tuple, records(table, table.names))) == Counter({tuple(row[:-1]): row[-1] for row in rows})
    assert build_cases(table, suggest_plan(table, "diagnosis")).patient_count == len(table)
    assert len(read(tmp_path, [header, *rows], every_row=True)) == 24


def test_a_count_under_another_name_is_put_to_the_analyst(tmp_path):
    rows = frequencies("lukumäärä")
    [decision] = read(tmp_path, rows).decisions
    assert not decision.safe and '--count-column "lukumäärä"' in decision.text
    assert len(read(tmp_path, rows, count_column="lukumäärä")) == sum(row[-1] for row in rows[1:])
    assert read(tmp_path, rows, count_column="").decisions[0].safe
    with pytest.raises(TableError, match='Row 2, fever: "no" is no count'):
        read(tmp_path, rows, count_column="fever")


REDCAP = [
    "record_id",
    "redcap_event_name",
    "redcap_repeat_instrument",
    "redcap_repeat_instance",
    "sex",
    "temp",
    "box___1",
    "dx",
]


def test_a_records_rows_are_one_case(tmp_path):
    rows = [
        ["1", "day_1", "", "", "F", "", "0", ""],
        ["1", "day_1", "exam", "1", "", "39", "1", ""],
        ["1", "day_1", "exam", "2", "", "37", "0", ""],
        ["2", "day_1", "", "", "M", "", "0", ""],
        ["1", "day_9", "", "", "", "", "", "Flu"],
        ["2", "day_9", "", "", "", "", "", "Cold"],
    ]
    second = ["2", "M", "", "", "Cold"]
    names = [REDCAP[0], *REDCAP[4:]]
    table = read(tmp_path, [REDCAP, *rows])
    assert (records(table, table.names), table.rows.tolist()) == ([["1", "F", "39", "1", "Flu"], second], [2, 5])
    first, last = ["1", "F", "39", "1", "Flu"], ["1", "F", "37", "0", "Flu"]
    assert records(read(tmp_path, [REDCAP, *rows], visits="last"), names) == [last, second]
    assert records(read(tmp_path, [REDCAP, *rows], visits="each"), names) == [first, last, second]
    assert records(read(tmp_path, [REDCAP, *rows], where=("sex = F",)), names) == [first]
    assert read(tmp_path, [REDCAP, *rows], where=("redcap_event_name = day_1",)).column("dx").texts == ("",)
    assert len(read(tmp_path, [REDCAP, *rows], case_columns=())) == 6


def test_visits_with_a_diagnosis_of_their_own_are_cases(tmp_path):
    rows = [["1", "e", "", "", "F", "", "", ""], *(["1", "e", "visit", n, "", 36 + n, "", f"d{n}"] for n in (1, 2))]
    assert records(read(tmp_path, [REDCAP, *rows]), ["sex", "temp", "dx"]) == [["F", "37", "d1"], ["F", "38", "d2"]]


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        (["age >= 40"], lambda row: row[0] and int(row[0]) >= 40),
        (["COUGH = mild|'severe'", "[fever] != "], lambda row: row[3] != "None" and row[2]),
        (["grade<2"], lambda row: int(row[4]) < 2),
        (["day <= 2024-01-02"], lambda row: row[4] in "01"),
    ],
)
def test_rows_can_be_filtered(tmp_path, rules, kept):
    rows = with_column(clinic(), "day", lambda _, row: f"2024-01-0{int(row[4]) + 1} 10:00")
    assert records(read(tmp_path, rows, where=tuple(rules))) == list(filter(kept, CASES))


@pytest.mark.parametrize(
    ("rule", "message"),
    [("age", "Write it like"), ("agee > 3", 'Did you mean "age"'), ("age > old", "a number"), ("age > 300", "No row")],
)
def test_a_filter_that_cannot_work_says_why(tmp_path, rule, message):
    with pytest.raises(TableError, match=message):
        read(tmp_path, clinic(), where=(rule,))
