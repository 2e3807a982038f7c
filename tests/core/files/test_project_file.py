import json
import shutil
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import FileError, InputError
from core.facts import Diagnosis, Facts
from core.files.project_file import Project, load_project, save_project
from core.tables.apply.building import build_cases
from core.tables.dictionary.conditions import format_condition
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.snapshots import snapshot
from core.tables.table import ReadOptions
from core.training.settings import TrainingSettings
from core.validation.schemes import Scheme
from core.workflows.project import open_project
from tests.core.tables.samples import clinic, planned, write

FIXTURE = Path(__file__).parents[2] / "fixtures/format-1/project.nextdx-project"


def test_a_project_comes_back_and_moves_with_its_table(tmp_path):
    (folder := tmp_path / "Jiří").mkdir()
    table, plan = planned(folder, clinic())
    project = Project(
        *(str(table.path), ReadOptions(separator=","), plan, TrainingSettings(seed=7), Scheme(folds=3), Facts("咳嗽")),
        *((Diagnosis("Flu", code="J11", miss_cost=10),), 0.9, snapshot(table, plan)),
    )
    save_project(project, folder / "a.nextdx-project")
    assert load_project(folder / "a.nextdx-project") == project
    shutil.move(folder, tmp_path / "moved")
    assert load_project(tmp_path / "moved/a.nextdx-project").data == str(tmp_path / "moved/cases.csv")


def test_a_project_of_format_1_opens_and_applies(tmp_path):
    project = load_project(FIXTURE)
    assert (project.training.seed, project.scheme.folds, project.facts.name, project.threshold) == (7, 3, "Clinic", 0.9)
    assert project.diagnoses[0].cant_miss and project.last_validation.cases == 60
    table = read_table(write(tmp_path, clinic()))
    again = reapply_plan(table, project.plan, project.last_table)
    assert again.changes == ("60 rows, as last time.",)
    age, _, _, cough = build_cases(table, again.plan).questionnaire
    assert (age.scale.cuts, cough.labels) == ((40, 65), ("None", "Mild"))
    assert format_condition(cough.condition) == "[fever] = 'yes'"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"version": 1', '"version": 3', 1), "newer NextDx"),
        (lambda text: text[:500], "damaged"),
        (lambda text: text.replace('"id": "fever"', '"id": "age"'), "damaged"),
        (lambda text: "a,b\n1,2\n", "not a NextDx project"),
    ],
)
def test_newer_damaged_and_foreign_files_are_refused(tmp_path, change, message):
    with pytest.raises(FileError, match=message):
        load_project(write(tmp_path, change(FIXTURE.read_text(encoding="utf-8")), "a.nextdx-project"))


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        if key != "last_validation":
            yield from places_in(child)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return read_table(write(tmp_path_factory.mktemp("fuzz"), clinic()))


VALUES = st.one_of(
    st.sampled_from([None, True, [], {}, "", "age", "fever", "yes", "pool", ["cough", "Mild"], [1, 0], 0, -1, 10**400]),
    st.integers(),
    st.floats(),
    st.text(max_size=4),
)


@given(st.lists(st.tuples(st.integers(0, 9999), VALUES), min_size=1, max_size=2))
def test_any_changed_project_opens_or_is_refused(table, edits):
    document = json.loads(FIXTURE.read_bytes())
    places = list(places_in(document))
    for place, value in edits:
        node, key = places[place % len(places)]
        node[key] = value
    path = write(table.path.parent, json.dumps(document), "any.nextdx-project")
    try:
        project = load_project(path)
    except FileError as error:
        assert str(path) in str(error)
        return
    save_project(project, path)
    assert load_project(path) == project
    try:
        prepared = open_project(replace(project, data=str(table.path)))
        cases, notes = prepared.cases, prepared.notes
    except InputError:
        return
    assert 0 < len(cases) <= len(table)
    assert all(table.find(question.column) for question in cases.questionnaire)
    assert all(notes)


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (("data",), "a\0b"),
        (("threshold",), 1.5),
        (("training", "seed"), -1),
        (("scheme", "folds"), 1),
        (("diagnoses", 0, "miss_cost"), 0),
        (("plan", "entries"), None),
    ],
)
def test_an_impossible_setting_is_refused(tmp_path, keys, value):
    document = json.loads(FIXTURE.read_bytes())
    reduce(getitem, keys[:-1], document["project"])[keys[-1]] = value
    with pytest.raises(FileError, match="damaged"):
        load_project(write(tmp_path, json.dumps(document), "a.nextdx-project"))
