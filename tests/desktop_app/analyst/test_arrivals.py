from dataclasses import replace

import pytest

import core
from core.files.project_file import load_project
from core.tables.plan.suggestion import set_roles
from core.training.settings import TrainingSettings
from core.validation.schemes import Scheme
from core.workstation.folders import user_folder
from tests.core.tables.dictionary.odk import Odk, write_form
from tests.core.tables.samples import write
from tests.desktop_app.analyst.analyst import ward_rows, write_rows


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    odk = Odk(form := write_form(folder))
    return {"form": form, "export": write(folder, odk.export(odk.submissions(120, consent="yes")), "export.csv")}


@pytest.mark.parametrize("drops", ["form export", "export form", "form, export", "export, form"])
def test_a_form_and_its_export_may_come_in_any_order(start, files, drops):
    analyst = start()
    for drop in drops.split(", "):
        analyst.drop(*(files[name] for name in drop.split()))
    assert analyst.window.draft.table.path == files["export"]
    assert analyst.question("fever").wording == "Fever?"
    assert analyst.question("fever_days").condition


def test_a_form_alone_asks_for_its_export_and_is_not_forced_on_an_example(start, files):
    analyst = start(files["form"])
    assert not analyst.window.draft.has_table
    assert "table of their answers" in analyst.notice[1]
    analyst.click(analyst.window.data.examples[-1])
    assert analyst.window.draft.has_table and not analyst.window.draft.unsaved


def test_a_diagnosis_chosen_later_gets_the_forms_names_and_the_project_reopens(start, files, tmp_path):
    analyst = start(files["export"])
    window, draft = analyst.window, analyst.window.draft
    draft.set_plan(set_roles(draft.table, draft.plan, None, None, None))
    analyst.drop(files["form"])
    analyst.go(window.diagnosis)
    draft.set_plan(set_roles(draft.table, draft.plan, "dx", None, None))
    draft.change(training=TrainingSettings(components=1, calibrate=False), scheme=Scheme(folds=2))
    analyst.go(window.questions)
    model = analyst.train().model
    assert set(model.diagnosis_names) == {"Influenza", "Malaria"}
    analyst.click(window.save_project, tmp_path / "p.nextdx-project")
    again = core.train(tmp_path / "p.nextdx-project")
    assert (again.questions, again.diagnoses) == (model.questions, model.diagnoses)


def test_several_tables_are_one_and_stay_so_in_the_project(start, ward, tmp_path):
    other = write_rows(tmp_path / "other.csv", ward_rows(60, seed=1))
    analyst = start()
    analyst.drop(ward, other)
    analyst.click(analyst.window.save_project, tmp_path / "p.nextdx-project")
    assert load_project(tmp_path / "p.nextdx-project").tables == (str(ward), str(other))
    assert len(start(tmp_path / "p.nextdx-project").window.draft.table) == 210


def test_a_drop_that_would_be_a_guess_is_refused(start, files, ward, tmp_path):
    analyst = start()
    analyst.drop(files["form"], write_form(tmp_path), ward)
    assert "one at a time" in analyst.error
    analyst.drop(tmp_path / "p.nextdx-project", ward)
    assert "on its own" in analyst.error
    assert not analyst.window.draft.has_table


def test_neither_a_project_nor_its_recovery_copy_holds_what_few_patients_wrote(start, tmp_path):
    home = user_folder()
    rows = ward_rows()
    secrets = {"rash": "Zorblat of Quux", "temp": "see Xanthe", "diagnosis": "Wumpus bite"}
    rows[7] |= secrets
    rows += [rows[7]] * 6  # copies are one patient
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    window = analyst.window
    window.draft.set_plan(replace(window.draft.plan, complete=True))  # only an edited plan is kept
    window.draft.change(training=TrainingSettings(components=1, calibrate=False), scheme=Scheme(folds=2))
    analyst.train()
    analyst.qtbot.waitUntil(lambda: any(home.rglob("*.nextdx-project")))
    kept = [path.read_text("utf-8") for path in home.rglob("*.nextdx-project")]
    analyst.click(window.save_project, tmp_path / "p.nextdx-project")
    model = analyst.save_model(tmp_path / "m.nextdx")
    assert window.save.warnings.isHidden()
    kept += [(tmp_path / "p.nextdx-project").read_text("utf-8"), model.read_text("latin-1")]
    assert all("sputum" in text and not any(secret in text for secret in secrets.values()) for text in kept)

    window.draft.set_plan(replace(window.draft.plan, rare="keep"))
    analyst.train()
    analyst.go(window.save)
    assert "holds patient data" in window.save.warnings.text()
