from dataclasses import replace

import numpy as np
import pytest

from core.errors import TableError
from core.question import Answer
from core.tables import read_cases
from core.tables.apply.building import build_cases
from core.tables.concerns import BOOKKEEPING, DATE, FOLLOWS, GIVE_AWAY, IDENTIFIER, SITE_PROXY, TELLING, TOGETHER
from core.tables.plan.changes import reapply_plan
from core.tables.plan.deciding import decide, plan_decisions
from core.tables.plan.editing import set_use
from core.tables.plan.groupings import set_subgroups
from core.tables.plan.notes import plan_notes
from core.tables.plan.opening import opening_suggestions
from core.tables.plan.suggestion import set_roles
from core.tables.vocabulary import MONTHS
from tests.core.tables.samples import planned

COUNT = 360
KIND, HALF, PLACE, ANY = (np.random.default_rng(size).integers(size, size=COUNT) for size in (6, 2, 3, 1000))
TOWNS = np.array(["Nord", "Ost", "Süd"])


def study(folder, columns):
    """These columns before three signs that say nothing, and six diagnoses."""
    signs = {f"s{place}": np.random.default_rng(place + 9).choice(["yes", "no"], COUNT) for place in range(3)}
    columns = columns | signs | {"diagnosis": np.array([*"UVWXYZ"])[KIND]}
    return planned(folder, [list(columns), *zip(*columns.values(), strict=True)])


def reasons(plan):
    return {entry.question.id: entry.reason for entry in plan.entries if not entry.use}


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"liste2": 2 * KIND + HALF + 1}, GIVE_AWAY),
        ({"k": (4 * KIND + ANY % 4) * 7 % 24 + 250.01}, GIVE_AWAY),
        ({"kapitel": TOWNS[KIND // 2]}, GIVE_AWAY),
        ({"erstverdacht": np.array([*"klmopq"])[np.where(ANY < 50, (KIND + 1) % 6, KIND)]}, GIVE_AWAY),
        ({f"k{kind}": kind == KIND for kind in range(6)}, TOGETHER),
        ({f"k{kind}": np.where(kind == KIND, "x", "") for kind in range(1, 6)}, TOGETHER),
        ({f"k{bit}": KIND >> bit & 1 for bit in range(3)}, TOGETHER),
        ({f"k{kind}": (kind == 2 * KIND + HALF).astype(int) for kind in range(12)}, TOGETHER),
        ({"k1": np.array([*"klmopq"])[ANY % 6], "k2": np.array([*"klmopq"])[(KIND + ANY) % 6]}, TOGETHER),
        ({name: (kind == KIND) ^ (kind == ANY % 50) for kind, name in enumerate("UVWXYZ")}, GIVE_AWAY),
        ({"v": [10_000 * kind + (KIND[:row] == kind).sum() for row, kind in enumerate(KIND)]}, IDENTIFIER),
        ({f"p{kind}": 0.9 * (kind == KIND) + np.roll(ANY, kind) / 1e4 for kind in range(6)}, TOGETHER),
        ({"typ": np.where(KIND == 2, TOWNS[PLACE], "")}, FOLLOWS),
    ],
)
def test_recodings_of_the_diagnosis_start_off_whatever_their_headers(tmp_path, columns, reason):
    assert reasons(study(tmp_path, columns)[1]) == dict.fromkeys(columns, reason)


def test_signs_that_each_belong_to_one_diagnosis_stay_on(tmp_path):
    columns = {f"k{kind}": np.where((kind == KIND) & (ANY < 800), "yes", "no") for kind in range(6)}
    assert reasons(study(tmp_path, columns | {"spots": np.where(KIND == 0, "yes", "no")})[1]) == {}


def test_an_old_project_loses_its_give_aways_unless_the_analyst_switched_them_on(tmp_path):
    table, plan = study(tmp_path, {"liste2": 2 * KIND + HALF + 1})
    chosen = set_use(table, plan, "liste2", True)
    assert reapply_plan(table, chosen).plan == chosen
    again = reapply_plan(table, plan.with_entries(replace(plan.entry("liste2"), use=True, reason=None)))
    assert again.plan == plan and '"liste2" is switched off' in again.changes[0]


STAND_INS = {"q1": 10 * PLACE + ANY % 3 + 1, "q2": np.array([310.5, 12.5, 88.5])[PLACE]}


@pytest.mark.parametrize("name", ["site", "Study centre", "Krankenhaus", "hospital_id", "医院"])
def test_a_named_site_is_taken_with_its_names_and_stand_ins(tmp_path, name):
    table, plan = study(tmp_path, {name: TOWNS[PLACE]} | STAND_INS)
    cases = build_cases(table, plan)
    assert reasons(plan) == dict.fromkeys(STAND_INS, SITE_PROXY)
    assert [cases.site_names[site] for site in cases.sites] == TOWNS[PLACE].tolist()
    assert reasons(set_roles(table, plan, plan.target, None, None)).keys().isdisjoint(STAND_INS)


def test_a_bare_site_may_be_where_it_hurts_and_a_score_is_no_patient(tmp_path):
    _, plan = study(tmp_path, {"site": np.array(["epigastrium", "RUQ", "RLQ"])[PLACE], "ID migraine score": ANY % 30})
    assert (plan.site, plan.patient, reasons(plan)) == (None, None, {})


def test_a_site_is_suggested_by_its_values(tmp_path):
    table, plan = study(tmp_path, {"v3": TOWNS[PLACE]} | STAND_INS)
    assert plan.site is None and any('--site "v3"' in note for note in plan_notes(table, plan))
    (decision,) = (each for each in plan_decisions(table, plan) if each.topic.code == "site")
    plan = decide(table, plan, decision, "site")
    assert (plan.site, reasons(plan)) == ("v3", dict.fromkeys(STAND_INS, SITE_PROXY))
    assert not any("--site" in note for note in plan_notes(table, plan))


def test_a_likely_site_that_tells_the_diagnosis_stops_the_command_until_it_is_settled(tmp_path):
    place = np.where(ANY < 900, KIND // 2, PLACE)
    table, _ = study(tmp_path, {"v3": TOWNS[place], "q1": 10 * place + ANY % 3 + 1})
    with pytest.raises(TableError, match='--site "v3"'):
        read_cases(table.path, "diagnosis")
    assert "v3" in read_cases(table.path, "diagnosis", site="").questionnaire
    assert "q1" not in read_cases(table.path, "diagnosis", site="v3").questionnaire


def test_one_sign_that_halves_the_diagnoses_is_pointed_out(tmp_path):
    entry = study(tmp_path, {"g": KIND // 3})[1].entry("g")
    assert (entry.use, entry.caution) == (True, TELLING)


def test_sites_and_subgroups_go_by_the_labels_of_their_codes(tmp_path):
    table, plan = study(tmp_path, {"v1": HALF + 1, "v2": PLACE % 2 + 1})
    for name, labels in (("v1", ("Hill", "Coast")), ("v2", ("Female", "Male"))):
        plan = plan.with_question(replace(plan.entry(name).question, answers=tuple(map(Answer, "12", labels))))
    cases = build_cases(table, set_subgroups(table, set_roles(table, plan, "diagnosis", None, "v1"), ("v2",)))
    assert (cases.site_names, cases.subgroups[0].names) == (("Hill", "Coast"), ("Female", "Male"))


def test_no_site_or_subgroup_of_under_five_patients_is_named(tmp_path):
    towns = np.where(np.arange(COUNT) < 2, "Zarn", TOWNS[PLACE])
    table, plan = study(tmp_path, {"clinic": towns, "home": towns[::-1], "age": ANY % 90})
    cases = build_cases(table, set_subgroups(table, plan, ("home", "age")))
    home, age = cases.subgroups
    assert (cases.site_names, home.names) == ((*TOWNS, "Small site 4"), tuple(TOWNS))
    assert (home.index < 0).sum() == 2
    assert len(age.names) == 3 and np.bincount(age.index).min() > COUNT / 4


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"v1": ANY % 28 + 1, "v2": ANY // 28 % 12 + 1, "v3": 2018 + PLACE}, DATE),
        ({"v1": np.array(MONTHS)[ANY % 12], "v2": np.where(np.arange(COUNT) == 7, 218, 2018 + PLACE)}, DATE),
        ({"Date of visit [day]": ANY % 9 + 1, "admission_month": PLACE + 4}, DATE),
        ({"Progress": 100 - 50 * HALF, "Duration (in seconds)": ANY, "LocationLatitude": ANY / 7}, BOOKKEEPING),
        ({"SubmitterID": PLACE, "AttachmentsPresent": HALF, "Edits": PLACE, "Status": TOWNS[PLACE]}, BOOKKEEPING),
        ({"_status": TOWNS[PLACE], "__version__": HALF, "_submitted_by": TOWNS[HALF]}, BOOKKEEPING),
        ({"Complete?": np.array(["Complete", "Incomplete"])[HALF], "nextdx.asked": PLACE}, BOOKKEEPING),
    ],
)
def test_date_parts_and_a_survey_s_own_columns_start_off(tmp_path, columns, reason):
    assert reasons(study(tmp_path, columns)[1]) == dict.fromkeys(columns, reason)


def test_the_same_words_are_questions_in_any_other_table(tmp_path):
    columns = {"progress": TOWNS[PLACE], "duration": ANY % 30 + 1, "status": HALF, "notes taken": HALF}
    assert reasons(study(tmp_path, columns)[1]) == {}


def test_opening_questions_are_only_suggested(tmp_path):
    columns = {
        "age at onset": ANY % 70,
        "Alter": ANY % 80,
        "respondent": np.array(["M", "F"])[PLACE % 2],
        "v4": np.array(["F", "M"])[HALF],
    }
    table, plan = study(tmp_path, columns | {"Chief complaint": np.array(["cough", "cough|rash", "rash"])[PLACE]})
    suggested = opening_suggestions(plan)
    assert [each.columns for each in suggested] == [("Chief complaint",), ("Alter", "v4")]
    assert not any(question.ask_first for question in build_cases(table, plan).questionnaire)
    opened = decide(table, plan, suggested[0], "first")
    assert [q.id for q in opened.used if q.ask_first] == ["Chief complaint: cough", "Chief complaint: rash"]
