from core.workstation.folders import cases_folder, user_folder
from core.workstation.recent import clear_recent, forget, recent_files, remember


def test_newest_first_and_each_once(tmp_path):
    a, b, c = (tmp_path / name for name in ("a", "咳嗽", "c"))
    for path in (a, b, c, a, cases_folder() / "renamed at each save"):
        remember(path)
    assert (recent_files(), recent_files(2)) == ([a, c, b], [a, c])
    forget(c)
    assert recent_files() == [a, b]
    clear_recent()
    assert recent_files() == []


def test_a_damaged_list_starts_again(tmp_path):
    remember(tmp_path / "a")
    (user_folder() / "recent.json").write_bytes(b"\xff[1")
    assert recent_files() == []
    remember(tmp_path / "b")
    assert recent_files() == [tmp_path / "b"]
