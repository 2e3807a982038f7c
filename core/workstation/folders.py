"""Where NextDx keeps things. docs/storage.md lists the places on each system."""

import os
import sys
from pathlib import Path

import platformdirs

from core.errors import FileError

_APP = "NextDx"


def user_folder() -> Path:
    return Path(os.environ.get("NEXTDX_HOME") or platformdirs.user_data_dir(_APP, appauthor=False))


def cases_folder() -> Path:
    return user_folder() / "cases"


def models_folder() -> Path:
    return user_folder() / "models"


def log_folder() -> Path:
    return user_folder() / "logs"


def site_folder() -> Path:
    """Shared by every user of the machine, and only ever read."""
    # Outside Windows, platformdirs' answer varies with the desktop session and with how Python was installed.
    fixed = {"linux": "/etc/nextdx", "darwin": f"/Library/Application Support/{_APP}"}.get(sys.platform)
    return Path(os.environ.get("NEXTDX_SITE") or fixed or platformdirs.site_data_dir(_APP, appauthor=False))


def site_models_folder() -> Path:
    return site_folder() / "models"


def make_private(folder: Path) -> Path:
    """Create the folder if need be, so that only this user can read it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name == "posix" and (mode := folder.stat().st_mode) & 0o077:
            folder.chmod(mode & 0o700)
    except OSError as error:
        raise FileError(
            f"The folder {folder} could not be prepared: {error.strerror}. Free some space, or check its permissions."
        ) from error
    return folder
