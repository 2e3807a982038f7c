"""Installs setup.exe from dist/, uses it, upgrades it and removes it. For an administrator, on Windows or wine.

python packaging/check_windows.py [EARLIER.exe]    with an earlier setup, it first upgrades from that one
"""

import json
import os
import secrets
import shutil
import struct
import subprocess
import sys
import time
import winreg
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import DIST, VERSION
from environment import ROOT
from windows.installer import SETUP_NAME

ENTRY = r"Microsoft\Windows\CurrentVersion\Uninstall\NextDx"
SHORTCUT = "Microsoft/Windows/Start Menu/Programs/NextDx.lnk"
HEART = "nextdx-files/resources/examples/heart.csv"
STILL_RUNNING = 32
WITHOUT_CONSOLE = 2


def main(earlier: list[str]) -> None:
    for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        if registered(hive, ENTRY, "InstallLocation"):
            sys.exit("NextDx is installed here. Remove it first, or use another machine.")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "Jiří Novák", "Next Dx")
        os.environ["NEXTDX_HOME"] = str(folder.parent / "home")
        if earlier:
            check_upgrade_from(Path(earlier[0]), folder)
        else:
            assert setup(f"/CurrentUser /D={folder}") == 0
        check_installed(winreg.HKEY_CURRENT_USER, folder, "APPDATA")
        model = check_commands(folder)
        check_window(folder, model)
        check_upgrade_and_removal(winreg.HKEY_CURRENT_USER, folder, "APPDATA")
    folder = Path(os.environ["PROGRAMFILES"], "NextDx")
    assert setup("/AllUsers") == 0
    check_installed(winreg.HKEY_LOCAL_MACHINE, folder, "PROGRAMDATA")
    assert Path(os.environ["PROGRAMDATA"], "NextDx/models").is_dir()
    check_upgrade_and_removal(winreg.HKEY_LOCAL_MACHINE, folder, "PROGRAMDATA")
    print("All is well.")


def check_upgrade_from(earlier: Path, folder: Path) -> None:
    """With a model that the earlier release trained, and a case that the first release saved."""
    assert setup(f"/CurrentUser /D={folder}", earlier) == 0
    home, table = Path(os.environ["NEXTDX_HOME"]), folder.parent / "cases.csv"
    model, case = home / "models/chest.nextdx", home / f"cases/{'0' * 32}-1-0.nextdx-case"
    for path in (model, case):
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(ROOT / "tests/fixtures/format-1/examples/heart.nextdx-case", case)
    output(folder, "train", folder / HEART, "--target", "diagnosis", "-o", model)
    version, before = output(folder, "--version").strip(), posterior(folder, model)
    kept = model.read_bytes(), case.read_bytes()
    assert setup("") == 0
    assert (model.read_bytes(), case.read_bytes()) == kept
    assert all(abs(chance - before[name]) < 1e-6 for name, chance in posterior(folder, model).items())
    output(folder, "cases", "-o", table, "--references")
    assert "Room 2" in table.read_text("utf-8")
    print(f"Upgraded from {version}: its model gives the same probabilities, and its case is there")


def check_installed(hive: int, folder: Path, profile: str) -> None:
    window = folder / "nextdx-window.exe"
    assert registered(hive, ENTRY, "DisplayVersion") == VERSION
    assert Path(os.environ[profile], SHORTCUT).exists()
    for suffix in (".nextdx", ".nextdx-case", ".nextdx-project"):
        kind = registered(hive, rf"Classes\{suffix}")
        assert registered(hive, rf"Classes\{kind}\shell\open\command") == f'"{window}" "%1"'
    program = window.read_bytes()
    header = struct.unpack_from("<I", program, 0x3C)[0]
    assert struct.unpack_from("<H", program, header + 92)[0] == WITHOUT_CONSOLE
    assert output(folder, "--version").strip() == f"NextDx {VERSION}"
    print(f"Installed in {folder!a}, with a Start menu entry and the file types")


def check_commands(folder: Path) -> Path:
    assert "The self-test passed." in output(folder, "--self-test")
    table, model = folder / HEART, folder.parent / "srdce č. 1.nextdx"
    assert "Sensitivity" in output(folder, "train", table, "--target", "diagnosis", "-o", model)
    assert abs(sum(posterior(folder, model).values()) - 1) < 1e-6
    print("The self-test passes, and the commands print")
    return model


def check_window(folder: Path, model: Path) -> None:
    remembered = Path(os.environ["NEXTDX_HOME"], "windows.ini")
    with subprocess.Popen([folder / "nextdx-window.exe", model]) as app:
        try:
            wait(lambda: remembered.exists() and b"srdce" in remembered.read_bytes())
            assert setup("") == STILL_RUNNING
            assert uninstall(winreg.HKEY_CURRENT_USER) == STILL_RUNNING
            assert app.poll() is None
        finally:
            app.kill()
    print("The app opens a model, and neither setup nor removal touches a running app")


def check_upgrade_and_removal(hive: int, folder: Path, profile: str) -> None:
    places = [
        folder,
        Path(os.environ["LOCALAPPDATA"], "NextDx/cases"),
        Path(os.environ["PROGRAMDATA"], "NextDx/models"),
    ]
    kept = [place / f"check-{secrets.token_hex(4)}" for place in places]
    outdated = folder / "nextdx-files/of-the-last-version.dll"
    for path in (*kept, outdated):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert setup("") == 0
    assert not outdated.exists()
    check_installed(hive, folder, profile)

    assert uninstall(hive) == 0
    assert not registered(hive, ENTRY, "InstallLocation")
    (folder / "uninstall.exe").unlink(missing_ok=True)  # a running program cannot delete itself
    assert list(folder.iterdir()) == kept[:1]
    assert not Path(os.environ[profile], SHORTCUT).exists()
    assert not registered(hive, r"Classes\.nextdx")
    for path in kept:
        path.unlink()
    folder.rmdir()
    print("Upgraded in place and removed, keeping every file of the user's")


def setup(options: str, program: Path = DIST / SETUP_NAME) -> int:
    return subprocess.call(f'"{program}" /S {options}')  # one string, since /D= takes no quotes


def uninstall(hive: int) -> int:
    return subprocess.call(registered(hive, ENTRY, "QuietUninstallString"))


def output(folder: Path, *arguments: str | Path) -> str:
    return subprocess.check_output([folder / "nextdx.exe", *arguments], encoding="utf-8")


def posterior(folder: Path, model: Path) -> dict[str, float]:
    return dict(json.loads(output(folder, "next", model, "--answer", "age", "61", "--json"))["posterior"])


def registered(hive: int, key: str, name: str = "") -> str:
    try:
        with winreg.OpenKey(hive, rf"Software\{key}") as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return ""


def wait(until: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 180
    while not until():
        assert time.monotonic() < deadline, "still waiting after three minutes"
        time.sleep(0.2)


if __name__ == "__main__":
    main(sys.argv[1:])
