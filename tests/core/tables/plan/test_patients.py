from dataclasses import replace

import numpy as np
import pytest

import core
from core.facts import POOLED
from core.files.project_file import Project, save_project
from core.tables.apply.building import build_cases
from core.tables.audit.copies import link_groups
from core.tables.plan.deciding import decide, plan_decisions
from core.tables.plan.patients import patients_of
from core.tables.plan.snapshots import snapshot
from core.training.settings import TrainingSettings
from core.workflows.project import train_project
from tests.core.tables.samples import planned, with_column


def noise(patients, questions, share=0.5, seed=0):
    return (np.random.default_rng(seed).random((patients, questions)) < share).astype(int)


def visits(answers, each=1, changed=0.0):
    """The rows in a random order, and whose each is. A patient's diagnosis has nothing to do with the answers."""
    rng = np.random.default_rng(1)
    whose = rng.permutation(np.repeat(np.arange(len(answers)), each))
    cells = answers[whose]
    cells = np.where(rng.random(cells.shape) < changed, rng.permuted(cells, axis=0), cells)
    header = [*(f"s{place}" for place in range(cells.shape[1])), "diagnosis"]
    return [header, *([*row, "abc"[who % 3]] for row, who in zip(cells.tolist(), whose, strict=True))], whose


def kept_together(whose, found):
    """The share of the pairs of one patient's rows."""
    pairs = np.triu(whose[:, None] == whose, 1)
    return (found[:, None] == found)[pairs].mean()


@pytest.mark.parametrize(
    ("answers", "each", "changed"),
    [
        (noise(24, 14), 8, 0),
        (noise(300, 14), 2, 0),
        (noise(150, 30), 4, 0.1),
        (noise(150, 90, 0.06), 3, 0),
        (noise(450, 40), 4, 0.08),  # more rows of a diagnosis than are compared at once
        (np.random.default_rng(0).normal(size=(90, 4)).round(1), 3, 0),
        (noise(400, 25), np.where(np.arange(400) < 15, 3, 1), 0),
    ],
)
def test_copies_and_repeat_visits_are_one_patient(tmp_path, answers, each, changed):
    rows, whose = visits(answers, each, changed)
    found = patients_of(*planned(tmp_path, with_column(rows, "row", lambda n, row: n + 1)))
    assert kept_together(whose, found) > 0.95
    assert found.max() + 1 > 0.8 * len(answers)


def test_measurements_that_drift_between_visits(tmp_path):
    rng = np.random.default_rng(0)
    rows, whose = visits(rng.normal(size=(60, 8)), 5)
    rows[1:] = [[*(np.array(row[:-1]) + rng.normal(size=8) / 20).round(6), row[-1]] for row in rows[1:]]
    assert kept_together(whose, patients_of(*planned(tmp_path, rows))) > 0.9


def in_subtypes(count, kinds, questions):
    typical = noise(kinds, questions)[np.arange(count) % kinds]
    return typical ^ noise(count, questions, 0.1, seed=1)


@pytest.mark.parametrize(
    "answers",
    [
        noise(120, 4),
        noise(900, 9),
        noise(900, 50, 0.03),
        np.tile(noise(600, 6), 2),
        np.eye(4, dtype=int)[np.random.default_rng(0).integers(4, size=(600, 3))].reshape(600, -1),
        in_subtypes(240, 6, 20),
        in_subtypes(180, 9, 40),
        noise(3, 20)[np.arange(60) % 3],
    ],
)
def test_rows_that_are_equal_by_chance_are_different_patients(tmp_path, answers):
    assert patients_of(*planned(tmp_path, visits(answers)[0])).max() + 1 == len(answers)


@pytest.mark.parametrize(("sections", "each", "skipped"), [(3, 4, ""), (5, 10, ""), (5, 10, "0")])
def test_rows_that_skip_the_same_sections_are_different_patients(tmp_path, sections, each, skipped):
    asked = np.arange(sections * each) // each == np.random.default_rng(3).integers(sections, size=(200, 1))
    rows, _ = visits(np.where(asked, noise(200, sections * each).astype(str), skipped))
    assert patients_of(*planned(tmp_path, rows)).max() + 1 > 195


@pytest.mark.parametrize("written", ["K{:06}", "{}", "P{:02}", "31{:05}7", "5{:02}", "{}3"])
def test_a_repeating_identifier_is_found_under_any_header(tmp_path, written):
    """The answers are drawn afresh at each visit, so only the identifier shows whose rows they are."""
    rows, whose = visits(noise(60, 4), 4, changed=1)
    table, plan = planned(tmp_path, with_column(rows, "Fallnr", [written.format(who + 1) for who in whose]))
    found = patients_of(table, plan)
    assert (plan.patient, found.max() + 1, kept_together(whose, found)) == ("Fallnr", 60, 1)


def test_words_for_unknown_join_no_rows(tmp_path):
    rows = with_column(visits(noise(60, 4))[0], "MRN", lambda n, row: f"P{n // 2}" if n < 40 else "not recorded")
    assert patients_of(*planned(tmp_path, rows)).max() + 1 == 40


def test_an_identifier_is_found_although_the_diagnosis_changes_between_visits(tmp_path):
    rows, whose = visits(noise(80, 4), 4, changed=0.5)
    rows[1::3] = [[*row[:-1], "d"] for row in rows[1::3]]
    numbers = np.random.default_rng(0).choice(np.arange(1000, 9999), 80, replace=False)
    assert planned(tmp_path, with_column(rows, "henkilö", numbers[whose].tolist()))[1].patient == "henkilö"


def test_one_patient_s_visits_with_a_diagnosis_of_their_own(tmp_path):
    rows = with_column(visits(noise(150, 15, 0.3))[0], "temp", lambda n, row: f"{36 + n * 7 % 30 / 10:.1f}")
    rows += [[f"37.{visit}", *noise(1, 15, 0.3, seed=5)[0], "Rabies"] for visit in range(6)]
    assert len(set(patients_of(*planned(tmp_path, rows))[-6:])) == 1


def test_a_patient_who_was_entered_under_two_numbers_is_one(tmp_path):
    rows, whose = visits(noise(100, 24), 4)
    table, plan = planned(tmp_path, with_column(rows, "MRN", lambda n, row: f"{whose[n]}-{n % 2}"))
    found = patients_of(table, plan)
    assert (plan.patient, found.max() + 1, kept_together(whose, found)) == ("MRN", 100, 1)


def test_a_measurement_that_copies_share_stays_a_question(tmp_path):
    rows, whose = visits(noise(90, 14), 4)
    levels = np.random.default_rng(0).integers(120, 380, size=90)
    _, plan = planned(tmp_path, with_column(rows, "chol", levels[whose].tolist()))
    assert plan.patient is None and plan.entry("chol").use


def test_copied_noise_is_no_better_than_guessing_and_the_analyst_can_say_otherwise(tmp_path):
    table, plan = planned(tmp_path, visits(noise(30, 14), 6)[0])
    project = Project(str(table.path), plan=plan, training=TrainingSettings(components=1, calibrate=False))
    assert not train_project(table, project).trained.model.validation.beats_guessing
    (decision,) = plan_decisions(table, plan)
    assert "150 rows" in decision.text and "--separate-rows" in decision.text
    assert build_cases(table, decide(table, plan, decision, "many")).patient_count == 180


def test_what_one_patient_gave_six_times_is_in_no_model_or_project(tmp_path):
    rows = with_column(visits(noise(150, 16))[0], "told by", lambda n, row: ("mother", "father")[n % 2])
    rows += [["Ines Quill", *noise(1, 16, seed=5)[0], "Rabies"]] * 6
    table, plan = planned(tmp_path, rows)
    core.save(core.train(table.path, components=1, calibrate=False), tmp_path / "model")
    save_project(Project(str(table.path), plan=plan, last_table=snapshot(table, plan)), tmp_path / "project")
    for name in ("model", "project"):
        saved = (tmp_path / name).read_bytes()
        assert b"mother" in saved and b"Quill" not in saved and b"Rabies" not in saved
    apart = decide(table, plan, *plan_decisions(table, plan), "many")
    assert "Ines Quill" in apart.entry("told by").question.labels


def test_a_diagnosis_is_rare_by_its_patients_and_not_its_rows(tmp_path):
    rows, whose = visits(noise(60, 4), 4, changed=1)
    rows[1:] = [
        [*row[:-1], f"rare {who // 3}" if who < 6 else row[-1]] for row, who in zip(rows[1:], whose, strict=True)
    ]
    table, plan = planned(tmp_path, with_column(rows, "patient", [f"P{who}" for who in whose]))
    cases = build_cases(table, plan)
    assert (cases.diagnoses[-1], cases.counts[-1], cases.patient_counts[-1]) == (POOLED, 24, 6)
    assert build_cases(table, replace(plan, rare="keep")).patient_counts.tolist()[-2:] == [3, 3]


def test_joining_gives_the_connected_groups():
    links = np.random.default_rng(0).integers(60, size=(2, 45))
    reach = np.eye(60, dtype=bool)
    reach[links[0], links[1]] = reach[links[1], links[0]] = True
    for _ in range(6):
        reach = reach @ reach
    assert link_groups(np.arange(60), *links).tolist() == reach.argmax(axis=1).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_small_diagnosis_whose_patients_answer_few_questions_alike_is_not_one_patient(tmp_path, seed):
    rng = np.random.default_rng(seed)
    rows, _ = visits(rng.integers(4, size=(300, 35)))
    months = [4 + place % 7 for place in range(12)]
    rows += [[month, place // 7, *"3" * 8, *[""] * 25, "rare"] for place, month in enumerate(months)]
    assert len(set(patients_of(*planned(tmp_path, rows))[-12:])) == 12
