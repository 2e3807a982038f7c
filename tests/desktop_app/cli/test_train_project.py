import json
from dataclasses import replace

import pandas
import pytest

import core
from core.errors import InputError
from core.facts import Diagnosis, Facts
from core.files.model_file import fingerprint
from core.files.project_file import Project, load_project, save_project
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.plan.editing import set_use
from core.training.settings import TrainingSettings
from core.validation.schemes import Scheme
from core.workflows.project import open_project
from desktop_app.analyst import tasks
from desktop_app.cli.main import main
from tests.desktop_app.cli.test_cli import QUICK, write_cases


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Two cases of Kuru are pooled, Flu must not be missed, and the ward is switched off."""
    monkeypatch.chdir(tmp_path)
    data = write_cases(tmp_path / "cases.csv")
    with data.open("a", encoding="utf-8") as file:
        file.writelines(f"X{n},A,no,no,0.5,{name}\n" for n, name in enumerate(["Kuru", "Yaws", "Pinta"] * 2))
    prepared = open_project(Project(str(data)))
    project = Project(
        str(data),
        plan=replace(set_use(prepared.table, prepared.plan, "ward", False), rare="pool"),
        training=TrainingSettings(seed=3, components=1, calibrate=False),
        scheme=Scheme(folds=2),
        facts=Facts("Ward", "7"),
        diagnoses=(Diagnosis("Flu", note="Isolate.", miss_cost=20),),
        threshold=0.95,
    )
    save_project(project, "p.nextdx-project")
    return project


def train(*arguments):
    assert main(["train", *arguments, "-o", "m.nextdx"]) == 0
    return core.load("m.nextdx")


def test_a_project_trains_with_all_its_settings_as_in_the_wizard(project):
    model = train("p.nextdx-project")
    flu = model.diagnoses[model.diagnosis_place("Flu")]
    assert (flu.miss_cost, flu.note, model.validation.threshold, model.facts) == (20, "Isolate.", 0.95, project.facts)
    assert [diagnosis.cases for diagnosis in model.diagnoses] == [50, 50, 50, 6]
    assert [question.id for question in model.questions] == ["fever", "rash", "base_excess"]
    opened = tasks.open_source(tasks.Source(load_project("p.nextdx-project")), core.SILENT)
    wizard = tasks.train(opened.table, replace(project, plan=opened.plan), core.SILENT)
    assert fingerprint(wizard.trained.model) == fingerprint(model)


def test_a_flag_overrides_only_its_own_setting(project):
    model = train("p.nextdx-project", "--seed", "0", "--name", "Other")
    assert (model.training.seed, model.training.calibrated, model.facts) == (0, False, Facts("Other", "7"))


def test_retraining_takes_the_newer_export_and_leaves_the_project_alone(project, tmp_path):
    before = (tmp_path / "p.nextdx-project").read_bytes()
    write_cases(tmp_path / "cases.csv", 210, seed=5)
    assert train("p.nextdx-project").training.cases == 210
    assert (tmp_path / "p.nextdx-project").read_bytes() == before


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("patient_id,ward,fever,rash,base_excess,outcome", 'no column "diagnosis"'),
        ("patient_id,ward,a,b,c,diagnosis", "none of the project's questions"),
    ],
)
def test_retraining_stops_on_another_kind_of_table(project, tmp_path, capsys, header, message):
    data = tmp_path / "cases.csv"
    data.write_text(header + "\n" + data.read_text("utf-8").split("\n", 1)[1], "utf-8")
    assert main(["train", "p.nextdx-project", "-o", "m.nextdx"]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "m.nextdx").exists()


def test_the_api_and_the_command_learn_the_same(project):
    command, api = (
        train("cases.csv", "--target", "diagnosis", *QUICK),
        core.train("cases.csv", components=1, calibrate=False),
    )
    assert (api.validation, api.facts.name) == (None, "cases")
    assert fingerprint(api) == fingerprint(replace(command, validation=None))


def test_a_test_file_is_read_with_the_training_files_options(tmp_path, monkeypatch, capsys):
    """Nothing in these bytes tells that they are Greek."""
    monkeypatch.chdir(tmp_path)
    for name, count in (("a.csv", 6), ("b.csv", 3)):
        (tmp_path / name).write_bytes(
            ("sign,diagnosis\n" + ("Δ,Flu\nΩ,Cold\n" * 4 + "Δ,Cold\nΩ,Flu\n") * count).encode("cp737")
        )
    train("a.csv", "--target", "diagnosis", "--encoding", "cp737", "--test-file", "b.csv", "--json", *QUICK)
    assert json.loads(capsys.readouterr().out)["scores"]["accuracy"]["value"] == pytest.approx(0.8)


def test_tables_after_a_project_take_the_place_of_its_own(project, tmp_path):
    write_cases(tmp_path / "north.csv", 60, seed=6), write_cases(tmp_path / "south.csv", 90, seed=7)
    model = train("p.nextdx-project", "north.csv", "south.csv")
    assert (model.training.cases, model.training.seed, model.facts) == (150, 3, project.facts)
    assert "ward" not in model.questionnaire


def test_the_api_takes_a_project(project):
    assert fingerprint(core.train("p.nextdx-project")) == fingerprint(train("p.nextdx-project"))
    with pytest.raises(InputError, match="before any tables"):
        core.train(["cases.csv", "p.nextdx-project"])


def test_a_data_frame_gives_the_model_of_its_csv(project):
    frame, quick = pandas.read_csv("cases.csv"), {"components": 1, "calibrate": False}
    frame.loc[::7, "base_excess"] = None
    frame.to_csv("gaps.csv", index=False)
    frame[100:].to_csv("rest.csv", index=False)
    wanted = replace(core.train("gaps.csv", **quick), facts=Facts())
    for source in (frame, [frame[:100], "rest.csv"]):
        assert fingerprint(core.train(source, **quick)) == fingerprint(wanted)


def test_a_data_frames_columns_may_be_numbered(project):
    frame = pandas.read_csv("cases.csv").set_axis(range(6), axis="columns")
    assert "Flu" in core.train(frame, target=5, components=1, calibrate=False).diagnosis_names


def test_the_api_takes_reading_settings_by_name(project):
    assert core.train("cases.csv", where=["ward = B"], components=1).training.cases == 38
    with pytest.raises(InputError, match="where"):
        core.train("cases.csv", where="ward = B")
    with pytest.raises(InputError, match='no setting "encodng"'):
        core.train("cases.csv", encodng="utf-8")


def test_a_cant_miss_diagnosis_is_found_in_any_spelling_and_its_loss_is_told(project, capsys):
    marked = Diagnosis("FLU", miss_cost=9), Diagnosis("Kuru", miss_cost=50)
    save_project(replace(project, diagnoses=marked), "p.nextdx-project")
    model = train("p.nextdx-project")
    assert model.diagnoses[model.diagnosis_place("Flu")].miss_cost == 9
    assert 'never warn of it: "Kuru".' in capsys.readouterr().err


def test_a_workbooks_sheet_and_header_row_do_not_hold_for_a_text_test_file(project, tmp_path, capsys):
    rows = [line.split(",") for line in (tmp_path / "cases.csv").read_text("utf-8").splitlines()]
    write_spreadsheet(tmp_path / "w.xlsx", [["A study"], ["of fevers"], *rows])
    write_cases(tmp_path / "t.csv", 30, seed=2)
    model = train("w.xlsx", "--target", "diagnosis", "--header-row", "3", "--test-file", "t.csv", *QUICK)
    assert model.validation.cases == 30


def test_an_unsafe_reading_stops_the_command_and_the_api_until_it_is_settled(project, tmp_path, capsys):
    data = tmp_path / "cases.csv"
    data.write_text(data.read_text("utf-8").replace("rash", "fever", 1), "utf-8")
    assert main(["train", "cases.csv", "--target", "diagnosis", "-o", "m.nextdx"]) == 1
    assert "--number-twins" in capsys.readouterr().err
    with pytest.raises(InputError, match="number-twins"):
        core.train("cases.csv")
    assert "fever (2)" in train("cases.csv", "--target", "diagnosis", "--number-twins", *QUICK).questionnaire
    assert "fever (2)" in core.train("cases.csv", number_twins=True, components=1).questionnaire


def test_validation_by_patient_insists_on_a_patient_column(project, capsys):
    assert main(["train", "p.nextdx-project", "--scheme", "patient", "-o", "m.nextdx"]) == 1
    assert "needs a patient column" in capsys.readouterr().err
