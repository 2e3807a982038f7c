import os
from dataclasses import replace

import pytest

import core
from core.errors import FileError
from core.files.case_file import record_of
from core.workstation.folders import site_models_folder
from core.workstation.library import Origin, find_model, install, installed_models, uninstall
from core.workstation.recent import remember
from tests.builders import numbered_questions
from tests.consultations import busy_case, clinic_model


def model_file(folder, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    core.save(clinic_model(seed=seed), folder / "chest.nextdx")
    return folder / "chest.nextdx"


def listed(origin):
    return [model for model in installed_models() if model.origin is origin]


def test_an_example_is_listed_and_is_not_installed_again(tmp_path):
    examples = [model_file(tmp_path)]
    assert install(examples[0], examples) == examples[0]
    assert [(model.origin, model.problem) for model in installed_models(examples)] == [(Origin.EXAMPLE, "")]


def test_a_sites_models_come_first_and_cannot_be_removed():
    path = model_file(site_models_folder())
    first = installed_models()[0]
    assert (first.path, first.origin, first.title) == (path, Origin.SITE, "Chest clinic, version 2")
    assert first.detail.startswith("4 diagnoses · 8 questions")
    with pytest.raises(FileError, match="not installed by you"):
        uninstall(path)
    assert path.exists()


def test_installing_neither_repeats_nor_replaces_a_model(tmp_path):
    first, again, second = (install(model_file(tmp_path, seed)) for seed in (0, 0, 1))
    assert (first, second.name) == (again, "chest (2).nextdx")
    assert len({model.fingerprint for model in listed(Origin.USER)}) == 2
    uninstall(first)
    assert [model.path for model in listed(Origin.USER)] == [second]


def test_a_model_that_holds_patient_data_is_marked_and_stays_private(tmp_path):
    model = clinic_model(seed=1)
    core.save(replace(model, training=replace(model.training, holds_patient_data=True)), tmp_path / "rare.nextdx")
    copy, _ = install(tmp_path / "rare.nextdx"), install(model_file(tmp_path))
    assert {each.path.stem: each.holds_patient_data for each in listed(Origin.USER)} == {"rare": True, "chest": False}
    assert os.name != "posix" or copy.stat().st_mode & 0o777 == 0o600


def test_a_damaged_model_is_listed_with_its_problem_and_is_not_installed():
    path = model_file(site_models_folder())
    path.write_bytes(path.read_bytes()[:100])
    assert "damaged" in listed(Origin.SITE)[0].problem
    with pytest.raises(FileError, match="damaged"):
        install(path)


def test_a_case_finds_its_own_model_or_else_another_build(tmp_path):
    record, path = record_of(busy_case()), model_file(tmp_path)
    remember(tmp_path / "gone.nextdx")
    core.save(clinic_model(numbered_questions([2, 2])), tmp_path / "namesake.nextdx")
    install(tmp_path / "namesake.nextdx")
    assert find_model(record) is None
    retrained = model_file(site_models_folder(), seed=1)
    assert find_model(record).path == retrained
    remember(path)
    assert find_model(record).path == path
    installed = install(path)
    path.unlink()
    assert find_model(record).path == installed
