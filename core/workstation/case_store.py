"""This user's cases, saved as they go.

No file is ever rewritten. A save writes a new file, and then removes the one that it grew from, which its name records.
So a kill or a full disk leaves one of the two whole, and two running copies that both go on with a case each keep
their own version, without any lock.
"""

import hashlib
import json
import os
import re
import secrets
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from core.consultation.case import Case
from core.consultation.search import fold, words_of
from core.errors import FileError
from core.files.case_file import SUFFIX, CaseRecord, ModelStamp, read_case, read_heading, record_of
from core.files.documents import write_document
from core.support.phrases import moment, shorten
from core.workstation.folders import cases_folder, make_private

_NAME = re.compile(rf"(?P<case>[0-9a-f]{{32}})-(?P<revision>[0-9a-f]+)-(?P<previous>[0-9a-f]+){re.escape(SUFFIX)}")
_ABANDONED_SECONDS = 60


@dataclass(frozen=True)
class StoredCase:
    path: Path
    title: str
    saved: datetime
    model: ModelStamp
    result: str = ""
    answers: int = 0
    problem: str = ""
    """Why the file cannot be opened. It is listed so that it can be deleted."""


@dataclass(frozen=True)
class _Kept:
    name: str
    digest: bytes


class CaseStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cases_folder()
        self._kept: dict[uuid.UUID, _Kept] = {}
        self._outdated: set[str] = set()
        self._listed: dict[str, tuple[StoredCase, str]] = {}

    def save(self, case: Case) -> None:
        """Does nothing for a case that is unchanged, or that never held anything."""
        if case.is_empty and case.id not in self._kept:
            return
        record = record_of(case)
        if case.id not in self._kept:
            self._recognise(record)
        kept, digest = self._kept.get(case.id), _digest(record)
        if kept and kept.digest == digest:
            return
        previous = kept.name.split("-")[1] if kept else "0"
        name = f"{case.id.hex}-{time.time_ns() // 1000:014x}{secrets.token_hex(3)}-{previous}{SUFFIX}"
        write_document(make_private(self.folder) / name, record, private=True)
        self._kept[case.id] = _Kept(name, digest)
        # Windows cannot remove a file while another program reads it, so the next save tries again.
        self._outdated = {old for old in self._outdated | ({kept.name} if kept else set()) if not self._discard(old)}

    def open(self, path: Path) -> CaseRecord:
        """Read a case from any folder. If the store has it, later saves replace it there."""
        if path.parent == self.folder and not path.exists():  # another copy has saved it since it was listed
            path = self.folder / max(self._versions(path.name[:32]), default=path.name)
        record = read_case(path)
        self._recognise(record)
        return record

    def release(self, case_id: uuid.UUID) -> None:
        """The case is no longer open, so which file it grew from can be forgotten."""
        self._kept.pop(case_id, None)

    def latest(self, case_id: uuid.UUID | None = None) -> Path | None:
        """The file saved last, of this case or of any."""
        names = self._versions(case_id.hex if case_id else "")
        return self.folder / max(names, key=lambda name: name.split("-")[1]) if names else None

    def find(self, text: str = "") -> list[StoredCase]:
        """Newest first, by reference, note, leading diagnosis, model or date."""
        self._listed = {name: entry for name in self._names() if (entry := self._listed.get(name) or self._list(name))}
        words = words_of(text)
        found = [case for case, folded in self._listed.values() if all(word in folded for word in words)]
        return sorted(found, key=lambda case: case.saved, reverse=True)

    def delete(self, path: Path) -> None:
        if path.parent != self.folder:
            raise FileError(f"{path} is not among the saved cases. Delete it in your file manager.")
        if not self._discard(path.name):
            raise FileError(f"{path} could not be deleted. Close any program that has it open, and try again.")

    def _recognise(self, record: CaseRecord) -> None:
        """Only an identical file is ever replaced, so opening an old copy of a case never costs a newer one."""
        self.release(record.id)
        digest = _digest(record)
        for name in self._versions(record.id.hex):
            with suppress(FileError):
                if _digest(read_case(self.folder / name)) == digest:
                    self._kept[record.id] = _Kept(name, digest)

    def _versions(self, case_id: str) -> list[str]:
        return [name for name in self._names(case_id) if _NAME.fullmatch(name)]

    def _names(self, start: str = "") -> list[str]:
        """Of current cases. What a kill left behind is cleared away, so that a deleted case is really gone."""
        try:
            with os.scandir(self.folder) as entries:
                names = [entry.name for entry in entries if entry.name.startswith(start)]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise FileError(f"{self.folder} could not be read: {error.strerror}. Check its permissions.") from error
        parts = [match for name in names if (match := _NAME.fullmatch(name))]
        replaced = {(part["case"], part["previous"]) for part in parts}
        stale = {part[0] for part in parts if (part["case"], part["revision"]) in replaced}
        for name in names:
            if name in stale or (name.endswith(".part") and time.time() - self._changed(name) > _ABANDONED_SECONDS):
                self._discard(name)
        return [name for name in names if name.endswith(SUFFIX) and name not in stale]

    def _list(self, name: str) -> tuple[StoredCase, str] | None:
        path = self.folder / name
        try:
            heading = read_heading(path)
        except FileError as error:
            if not path.exists():
                return None
            saved = datetime.fromtimestamp(self._changed(name), UTC)
            return StoredCase(path, "A case that cannot be opened", saved, ModelStamp("", ""), problem=str(error)), ""
        started = moment(heading.started)
        title = shorten(heading.reference, 80) or f"Case of {started}"
        texts = heading.reference, heading.note, heading.leading, heading.model.name, started, moment(heading.saved)
        case = StoredCase(path, title, heading.saved, heading.model, heading.result, heading.answered)
        return case, fold(" ".join(texts))

    def _changed(self, name: str) -> float:
        with suppress(OSError):
            return (self.folder / name).stat().st_mtime
        return time.time()

    def _discard(self, name: str) -> bool:
        with suppress(OSError):
            (self.folder / name).unlink(missing_ok=True)
            return True
        return False


def _digest(record: CaseRecord) -> bytes:
    """Of what the clinician entered."""
    entered = replace(record, saved=record.started, probability=0.0)
    return hashlib.sha256(json.dumps(msgspec.to_builtins(entered)).encode()).digest()
