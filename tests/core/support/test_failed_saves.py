"""A full disk or a read-only folder gives a clear error, and leaves the earlier file whole."""

import os
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import core
from core.errors import FileError
from core.files.case_file import read_case, save_case
from core.files.fhir import save_bundle
from core.workstation.case_store import CaseStore
from core.workstation.library import install
from core.workstation.recent import recent_files, remember
from tests.consultations import busy_case, clinic_model

resource = pytest.importorskip("resource", reason="only POSIX lets a process limit its own writes")

FOLDER = Path("saved")
CASE = busy_case()
NOBODY = 65534


@contextmanager
def full_disk():
    """The system really stops every write after 100 bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only_folder():
    user = os.geteuid()
    FOLDER.chmod(0o500)
    if user == 0:  # permissions do not bind root
        Path().chmod(0o755)
        os.chown(FOLDER, NOBODY, -1)
        os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        FOLDER.chmod(0o700)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FOLDER.mkdir()


def contents(folder=FOLDER):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("trouble", [full_disk, read_only_folder])
@pytest.mark.parametrize("save", [save_case, save_bundle, lambda case, path: core.save(case.interview.model, path)])
def test_a_file(trouble, save):
    save(CASE, FOLDER / "file")
    before, other = contents(), busy_case(clinic_model(seed=1))
    with pytest.raises(FileError, match="file could not be saved"), trouble():
        save(other, FOLDER / "file")
    assert contents() == before


@pytest.mark.parametrize("trouble", [full_disk, read_only_folder])
def test_the_open_case_is_saved_again_once_it_can_be(trouble):
    store, later = CaseStore(FOLDER), replace(CASE, note="later")
    store.save(CASE)
    before = contents()
    with pytest.raises(FileError, match="could not be saved"), trouble():
        store.save(later)
    assert contents() == before
    store.save(later)
    assert [read_case(case.path).note for case in store.find()] == ["later"]


def test_the_library_and_the_recent_files():
    for seed in (0, 1):
        core.save(clinic_model(seed=seed), f"{seed}.nextdx")
    installed = install(Path("0.nextdx"))
    remember(installed)
    with full_disk():
        remember(Path("1.nextdx"))
    with pytest.raises(FileError, match="could not be saved"), full_disk():
        install(Path("1.nextdx"))
    assert list(contents(installed.parent)) == ["0.nextdx"]
    assert recent_files() == [installed]
