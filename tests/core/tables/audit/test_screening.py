import random

import pytest

import core
from core.files.project_file import Project, save_project
from core.tables.apply.building import build_cases
from core.tables.concerns import CONSTANT, DATE, EMPTY, FREE_TEXT, GIVE_AWAY, IDENTIFIER, TELLING
from core.tables.dictionary.own import export_dictionary
from core.tables.plan.changes import reapply_plan
from core.tables.plan.notes import plan_notes
from core.tables.plan.snapshots import snapshot
from tests.core.tables.samples import clinic, entry_for, planned, with_column

CODES = {"Flu": "J11.1", "None": "Z00.0", "Ménière, left": "H81.0"}
KIND = {name: place for place, name in enumerate(CODES)}
PRIVATE = {
    "patient_id": (lambda n, row: str(731000 + n // 2), IDENTIFIER),
    "MRN": (lambda n, row: str(424200 + n * n % 47), IDENTIFIER),
    "Name": (lambda n, row: ("Quill", "Zarn", "Voss")[n % 5 % 3], IDENTIFIER),
    "kto": (lambda n, row: f"Anna K{n}ova", IDENTIFIER),
    "lfd": (lambda n, row: str(550000 + n * 37 % 60), IDENTIFIER),
    "contact": (lambda n, row: f"someone{n % 7}@example.org", IDENTIFIER),
    "born": (lambda n, row: f"{n % 28 + 1}/{n % 12 + 1}/19{n + 20}", DATE),
    "seen": (lambda n, row: ("3 March 2021", "Jan 5, 2020", "2022-10-04 10:30")[n % 5 % 3], DATE),
    "dob": (lambda n, row: str(19500101 + n % 9 * 10000), DATE),
    "q7": (lambda n, row: str(random.Random(n).randint(3_000_000, 3_999_999)), IDENTIFIER),
    "q8": (lambda n, row: str(2011 + n * n % 7), DATE),
    "q9": (lambda n, row: str(44_000 + n * n * 7 % 901), DATE),
    "q10": (lambda n, row: f"{n % 28 + 1} de marzo de 2021", DATE),
    "history": (lambda n, row: f"came in after {n} days, with a cough", FREE_TEXT),
    "notes": (lambda n, row: "Ring Mrs Quill" if n == 4 else "", FREE_TEXT),
    "consultant": (lambda n, row: "Dr Voss", CONSTANT),
}


@pytest.mark.parametrize("name", PRIVATE)
def test_private_columns_start_off_with_their_reason(tmp_path, name):
    cells, reason = PRIVATE[name]
    table, plan = planned(tmp_path, with_column(clinic(), name, cells))
    assert name not in build_cases(table, plan).questionnaire
    assert name == plan.patient or plan.entry(name).reason == reason
    assert any(f'"{name}"' in note for note in plan_notes(table, plan))


def test_none_of_their_values_is_in_any_saved_file(tmp_path):
    rows = clinic()
    for name, (cells, _) in PRIVATE.items():
        rows = with_column(rows, name, cells)
    table, plan = planned(tmp_path, rows)
    core.save(core.train(table.path), tmp_path / "model")
    save_project(Project(str(table.path), plan=plan, last_table=snapshot(table, plan)), tmp_path / "project")
    export_dictionary(plan, tmp_path / "dictionary")
    saved = b"".join((tmp_path / name).read_bytes() for name in ("model", "project", "dictionary"))
    assert b"Severe" in saved
    assert not [text for name in PRIVATE for text in table.column(name).texts if text and text.encode() in saved]


def test_a_long_column_is_judged_by_its_first_rows_and_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("core.tables.audit.screening._SAMPLE_ROWS", 25)
    rows = with_column(clinic(), "crp", lambda n, row: "haemolysed" if n == 59 else f"{n}.5")
    _, plan = planned(tmp_path, with_column(rows, "key", lambda n, row: f"K{n}"))
    assert (plan.entry("key").reason, plan.entry("crp").question.withheld) == (IDENTIFIER, True)


@pytest.mark.parametrize("count", [12, 40])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Patient", lambda n, row: f"Anna {'BCDFGHJKLM'[n // 4]}erg"),
        ("Seen by", lambda n, row: ("Ines Quill", "Omar Zarn")[n % 5 % 2]),
        ("who", lambda n, row: ("Dr Quill", "Dr. Zarn")[n % 5 % 2]),
        ("kin", lambda n, row: f"wife, number {n}" if n % 6 == 2 else ""),
        ("rc", lambda n, row: f"7001{n // 4:02}/1234"),
        ("x", lambda n, row: f"H7001{n // 4:02}"),
        ("call", lambda n, row: f"0770090{n:04}" if n % 4 == 0 else ""),
    ],
)
def test_people_are_recognised_in_small_tables_and_over_repeated_visits(tmp_path, name, cells, count):
    table, plan = planned(tmp_path, with_column(clinic(count), name, cells))
    assert name not in build_cases(table, plan).questionnaire


@pytest.mark.parametrize("usual", [["yes", "no"], ["none", "penicillin"], ["a|b", "a", "b"], ["1.5", "20", "31.5"]])
@pytest.mark.parametrize("remark", ["ask her daughter Ines Quill", "Dr Quill"])
def test_a_remark_among_the_answers_is_unknown_and_in_no_model(tmp_path, usual, remark):
    rows = with_column(clinic(), "x", lambda n, row: remark if n == 4 else usual[n % 7 % len(usual)])
    table, plan = planned(tmp_path, rows)
    assert plan.entries[0].use
    core.save(core.train(table.path), tmp_path / "model")
    assert b"Quill" not in (tmp_path / "model").read_bytes()
    earlier = planned(tmp_path, rows[:5] + rows[6:], name="earlier.csv")[1]
    assert "Quill" not in repr(build_cases(table, reapply_plan(table, earlier).plan).questionnaire.questions)


def test_measurements_that_never_repeat_are_no_identifiers(tmp_path):
    assert entry_for(tmp_path, lambda n, row: f"{50 + n * 7 % 31} kg", count=10).question.scale.unit == "kg"
    assert entry_for(tmp_path, lambda n, row: f"{100 + n}/{60 + n % 9}").use


@pytest.mark.parametrize("name", ["Patient ID", "record_id", "Hosp No", "ID"])
def test_repeated_patients_are_kept_together_unasked(tmp_path, name):
    table, plan = planned(tmp_path, with_column(clinic(), name, lambda n, row: f"P{n // 2}" if n > 3 else ""))
    patients = build_cases(table, plan).patients.tolist()
    assert patients[4] == patients[5] != patients[6]
    assert len(set(patients[:4])) == 4


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("icd_code", lambda n, row: CODES[row[-1]]),
        ("icd_code", lambda n, row: "R69" if n < 2 else CODES[row[-1]] + str(n % 2)),
        ("z", lambda n, row: str(KIND[row[-1]] + 1)),
        ("z", lambda n, row: str(KIND[row[-1]] * 2 + n // 6 % 2 + 1)),
        ("z", lambda n, row: "abcdef"[KIND[row[-1]] * 2 + n // 6 % 2]),
        ("is flu", lambda n, row: "1" if row[-1] == "Flu" else "0"),
        ("z", lambda n, row: str(KIND[row[-1]] * 100 + 301)),
        ("treatment", lambda n, row: ("oseltamivir", "rest", "betahistine")[KIND[row[-1]]]),
        ("diagnosis_group", lambda n, row: "well" if row[-1] == "None" else "ill"),
    ],
)
def test_a_recoding_of_the_diagnosis_gives_it_away(tmp_path, name, cells):
    entry = entry_for(tmp_path, cells, name)
    assert (entry.use, entry.reason) == (False, GIVE_AWAY)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("date", ["april", "may", "june"]),
        ("id reaction", ["absent", "mild", "severe"]),
        ("drug name", ["aspirin", "insulin", "warfarin"]),
        ("chest_pain_id", [1, 2, 3, 4]),
        ("number of cases in the family", [0, 1, 2]),
        ("days since date of onset", list(range(30))),
        ("age band", ["10-14", "15-19", "5-9"]),
        ("titre", ["1:20", "1:40", "1:160"]),
        ("acuity", ["6/6", "6/9", "6/12"]),
        ("platelets", lambda n, row: str(random.Random(n).randint(150_000, 450_000))),
        ("crp", lambda n, row: str(random.Random(n).random())),
        ("koplik spots", lambda n, row: "yes" if row[-1] == "Flu" else "no"),
        ("heart condition", lambda n, row: "yes" if n == 7 else "no"),
        ("tsh", lambda n, row: str(KIND[row[-1]] * 20 + n % 5)),
        ("PT", list(range(60, 100))),
        ("NO", [f"{n}.5" for n in range(30)]),
        ("phone use minutes", list(range(0, 300, 10))),
        ("red cells", lambda n, row: str(random.Random(n).randint(4_000_000, 6_000_000))),
        ("Id10120", list(range(30))),
        ("Id10019", ["male", "female"]),
        ("birth weight", lambda n, row: str(1000 + 37 * n + n * n % 11)),
        ("bw", lambda n, row: str(1000 + 37 * n + n * n % 11)),
        ("day of illness", list(range(1, 31))),
        ("age in months", list(range(1, 13))),
        ("duration", list(range(1, 20))),
        ("pulse", lambda n, row: str(60 + n % 30)),
        ("site", ["left arm", "leg", "trunk"]),
        ("imaging", ["MR normal", "MR abnormal"]),
        ("relieved by", ["Leaning Forward", "Lying Down"]),
        ("blood group", ["A", "B", "AB", "O", "O"]),
    ],
)
def test_real_questions_stay_on(tmp_path, name, cells):
    assert entry_for(tmp_path, cells, name).use


@pytest.mark.parametrize(("absent", "present"), [("no", ["yes"] * 2), ("0", "23"), ("none", ["mild", "severe"])])
def test_a_sign_that_settles_two_diagnoses_stays_on_with_a_caution(tmp_path, absent, present):
    rows = [["rash", "diagnosis"], *[[present[0], "measles"], [absent, "flu"], [present[1], "measles"]] * 20]
    entry = planned(tmp_path, rows)[1].entry("rash")
    assert (entry.use, entry.caution) == (True, TELLING)


@pytest.mark.parametrize(("cells", "reason"), [(["no"], CONSTANT), (["no", "", "NA"], CONSTANT), (["", "?"], EMPTY)])
def test_columns_that_say_nothing(tmp_path, cells, reason):
    assert entry_for(tmp_path, cells).reason == reason
