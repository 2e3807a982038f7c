"""Python environments made from uv.lock, for someone who has nothing but Python."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
_UV_FOLDER = BUILD / "uv"


def call(*command: str | Path, cwd: Path = ROOT, variables: Mapping[str, str] | None = None) -> None:
    """Run one step, and end the script if it fails."""
    status = subprocess.call(command, cwd=cwd, env={**os.environ, **(variables or {})})
    if status:
        sys.exit(f"This step failed with status {status}: {' '.join(map(str, command))}")


def require(program: str, remedy: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is not installed. {remedy}")


def synced(folder: Path, *options: str) -> Path:
    """Install the locked dependencies into an environment, and return its Python."""
    python = python_in(folder)
    interpreter = [] if python.exists() else ["--python", sys.executable]
    if interpreter:
        print(f"Installing NextDx and its libraries into {folder}. This happens once.", file=sys.stderr)
    variables = {"UV_PROJECT_ENVIRONMENT": str(folder), "VIRTUAL_ENV": str(folder)}
    call(uv(), "sync", "--quiet", "--frozen", *interpreter, *options, variables=variables)
    return python


def uv() -> Path:
    """The clone's own uv, or the system's, or else one that pip fetches now."""
    installed = _private_uv() or shutil.which("uv")
    if installed:
        return Path(installed)
    print(f"Getting the installer uv into {_UV_FOLDER}.", file=sys.stderr)
    # Either way nothing outside the clone changes, so this works where pip refuses to install for the system.
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-user", "uv")
    if importlib.util.find_spec("pip"):
        call(sys.executable, *install, "--target", _UV_FOLDER, variables={"PIP_REQUIRE_VIRTUALENV": "0"})
    elif importlib.util.find_spec("ensurepip"):
        call(sys.executable, "-m", "venv", _UV_FOLDER)
        call(python_in(_UV_FOLDER), *install)
    else:
        sys.exit("This Python came without pip. On Debian or Ubuntu, add it with: sudo apt install python3-venv")
    return _private_uv() or sys.exit(f"uv did not install. Delete {_UV_FOLDER} and try again.")


def _private_uv() -> Path | None:
    return next((path for path in _UV_FOLDER.glob("*/uv*") if path.stem == "uv"), None)


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
