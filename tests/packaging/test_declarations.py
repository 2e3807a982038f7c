"""Facts that the installers and the lock state apart from the code."""

import re
from pathlib import Path

import pytest

from core.files import case_file, model_file, project_file
from desktop_app.support.system_check import DRAWING_LIBRARIES, PLATFORM_LIBRARIES

ROOT = Path(__file__).parents[2]


def found(pattern, name):
    return set(re.findall(pattern, (ROOT / name).read_text("utf-8"), re.MULTILINE))


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        (r'glob pattern="\*\.(.+)"', "packaging/linux/nextdx.xml"),
        (r"\$\{ACTION\} \.(\S+)", "packaging/windows/installer.nsi"),
        (r'"(nextdx\S*)": "(?:model|case|project)"', "packaging/nextdx.spec"),
    ],
)
def test_each_system_registers_the_files_that_the_app_writes(pattern, name):
    assert found(pattern, name) == {kind.SUFFIX[1:] for kind in (model_file, case_file, project_file)}


def test_the_menu_entry_opens_each_type():
    kinds = r"application/x-nextdx-\w+"
    assert found(kinds, "packaging/linux/nextdx.desktop") == found(kinds, "packaging/linux/nextdx.xml") != set()


def test_a_new_machine_gets_every_library_that_qt_needs():
    tables = (DRAWING_LIBRARIES, *PLATFORM_LIBRARIES.values())
    assert {package for table in tables for package in table.values()} <= found("^.+$", ".ci/debian-packages.txt")


def test_the_lock_names_no_mirror():
    assert found(r'"\w+://([^/"]*)', "uv.lock") == {"pypi.org", "files.pythonhosted.org"}
