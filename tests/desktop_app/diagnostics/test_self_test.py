import os
import subprocess
import sys


def self_test(home, preparation="pass"):
    folders = dict.fromkeys(("HOME", "USERPROFILE", "NEXTDX_HOME", "TMPDIR"), str(home))
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | folders
    script = f"import sys; {preparation}; from desktop_app.cli.main import main; sys.exit(main(['--self-test']))"
    return subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, errors="replace")


def test_it_passes_and_leaves_nothing_in_the_users_folders(tmp_path):
    result = self_test(tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.endswith("The self-test passed.\n")
    assert list(tmp_path.iterdir()) == []


def test_a_library_that_is_imported_late_is_missed(tmp_path):
    result = self_test(tmp_path, "sys.modules['chardet'] = None")
    assert result.returncode == 1
    assert "chardet" in result.stderr
    assert result.stdout.endswith("The self-test FAILED.\n")
