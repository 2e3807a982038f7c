"""Settings that were never saved as a project, kept so that neither a crash nor closing the window loses them."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from core.errors import FileError
from core.files.project_file import SUFFIX, Project, load_project, save_project
from core.workstation.folders import make_private, user_folder


@dataclass(frozen=True)
class Unfinished:
    path: Path
    project: Project
    saved: datetime


class Recovery:
    """One wizard's copy. Its lock keeps other wizards from offering the copy while this one lives."""

    def __init__(self) -> None:
        self._held: tuple[Path, QLockFile] | None = None

    def keep(self, project: Project) -> None:
        path = self._held[0] if self._held else make_private(_folder()) / f"{secrets.token_hex(8)}{SUFFIX}"
        self._held = self._held or (path, _lock(path))
        save_project(project, path, private=True)

    def adopt(self, unfinished: Unfinished) -> None:
        self.release()
        self._held = unfinished.path, _lock(unfinished.path)

    def discard(self) -> None:
        if self._held:
            forget(self._held[0])
        self.release()

    def release(self) -> None:
        """The copy stays, to be offered next time."""
        if self._held:
            self._held[1].unlock()
        self._held = None


def unfinished_work(most: int) -> list[Unfinished]:
    """Newest first."""
    times, found = {}, list[Unfinished]()
    with suppress(OSError):
        times = {path: path.stat().st_mtime for path in _folder().glob(f"*{SUFFIX}")}
    for path in sorted(times, key=times.__getitem__, reverse=True):
        if len(found) < most and (lock := _lock(path)).isLocked():
            with suppress(FileError):
                found.append(Unfinished(path, load_project(path), datetime.fromtimestamp(times[path])))
            lock.unlock()
    return found


def forget(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _folder() -> Path:
    return user_folder() / "unfinished"


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however long the analyst works
    lock.tryLock(0)
    return lock
