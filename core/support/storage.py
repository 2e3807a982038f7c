"""Reading and replacing whole files, with errors that a user can act on."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import FileError

_PAUSES = (0.01, 0.04, 0.1)
"""Seconds. Windows denies access to a file for a moment while another program renames or removes it."""


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yield a draft file that takes `path`'s place once complete, so a kill or a full disk leaves the old file whole.

    A `private` file can be read by this user alone. Nobody can read the new file who could not read the old one.
    """
    draft = path.parent / f".nextdx-{secrets.token_hex(8)}.part"
    try:
        old = path.stat() if os.name == "posix" and path.exists() else None
        draft.touch(mode=0o600 if private or old else 0o666, exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if old:
            _hand_on_permissions(old, draft, 0o600 if private else 0o666)
        draft.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise FileError(
            f"{path} could not be saved: {error.strerror or error}. "
            "Free some space, close any program that has it open, or choose another folder."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def _hand_on_permissions(old: os.stat_result, draft: Path, most: int) -> None:
    with suppress(OSError):  # a memory stick may know no permissions
        with suppress(PermissionError):
            shutil.chown(draft, group=old.st_gid)
        same_group = draft.stat().st_gid == old.st_gid
        draft.chmod(old.st_mode & most & (0o777 if same_group else 0o707))


def _sync_folder(folder: Path) -> None:
    """The new name is the folder's to remember. Windows and some network drives cannot be asked to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_file(path: Path, content: bytes, private: bool = False) -> None:
    with replacing(path, private) as draft:
        draft.write_bytes(content)


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise FileError(
                f"{path} is larger than the limit of {most_bytes >> 20:,} MB. Check that it is the right file."
            )
        for pause in _PAUSES:
            with suppress(PermissionError):
                return path.read_bytes()
            time.sleep(pause)
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"{path} could not be opened: {error.strerror}. Check the name and the folder.") from error
