"""The files that this user opened last. The list is a convenience, so a failure to keep it is never an error."""

from contextlib import suppress
from pathlib import Path

import msgspec

from core.errors import FileError
from core.limits import MOST_DOCUMENT_BYTES
from core.support.storage import read_file, write_file
from core.workstation.folders import cases_folder, make_private, user_folder

MOST_REMEMBERED = 100
"""More than a menu shows, so that an old case can still find its model."""


def recent_files(most: int = 10) -> list[Path]:
    """Newest first. A file may be gone, or on a drive that is away."""
    try:
        names = msgspec.json.decode(read_file(_list(), MOST_DOCUMENT_BYTES), type=list[str])
    except ValueError:
        return []
    return [Path(name) for name in names[:most]]


def remember(path: Path) -> None:
    """The case store's own files are left out: it lists them itself, and renames them at every save."""
    if path.absolute().parent != cases_folder().absolute():
        _write([path.absolute(), *_all_but(path)])


def forget(path: Path) -> None:
    _write(_all_but(path))


def clear_recent() -> None:
    _write([])


def _all_but(path: Path) -> list[Path]:
    return [other for other in recent_files(MOST_REMEMBERED) if other != path.absolute()]


def _write(paths: list[Path]) -> None:
    with suppress(FileError, UnicodeError):
        make_private(user_folder())
        write_file(_list(), msgspec.json.encode([str(path) for path in paths[:MOST_REMEMBERED]]), private=True)


def _list() -> Path:
    return user_folder() / "recent.json"
