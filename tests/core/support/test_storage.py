import os
import stat

import pytest

from core.support.storage import replacing, write_file

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has access lists, and syncs no folder")


@pytest.fixture
def path(tmp_path):
    before = os.umask(0o022)
    yield tmp_path / "file"
    os.umask(before)


@pytest.mark.parametrize(
    ("old", "private", "new"),
    [
        (None, False, 0o644),
        (None, True, 0o600),
        (0o600, False, 0o600),
        (0o640, False, 0o640),
        (0o664, False, 0o664),
        (0o400, False, 0o400),
        (0o666, True, 0o600),
    ],
)
def test_replacing_never_widens_permissions(path, old, private, new):
    if old:
        path.touch()
        path.chmod(old)
    with replacing(path, private) as draft:
        assert draft.stat().st_mode & 0o077 & ~new == 0
        draft.write_bytes(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", new)


def test_another_group_does_not_inherit_the_old_groups_access(path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    groups = {4321} if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
    if not groups:
        pytest.skip("needs a second group")
    path.touch(0o640)
    os.chown(path, -1, min(groups))
    write_file(path, b"")
    assert (path.stat().st_gid, path.stat().st_mode & 0o777) == (min(groups), 0o640)
    monkeypatch.setattr(os, "chown", refuse)
    write_file(path, b"")
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_file_is_synced_before_it_is_named_and_the_folder_after(path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((stat.S_ISDIR(os.fstat(fd).st_mode), path.exists())))
    write_file(path, b"new")
    assert synced == [(False, False), (True, True)]
