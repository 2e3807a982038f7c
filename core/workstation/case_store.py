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
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from core.consultation.case import Case, CaseOutcome
from core.consultation.finishing import name_of_case
from core.consultation.search import holds_words
from core.consultation.spelling import fold, search_words, searchable
from core.errors import FileError
from core.files.case_file import SUFFIX, CaseHeading, CaseRecord, read_case, read_heading, record_of
from core.files.documents import write_document
from core.support.phrases import moment
from core.workstation.folders import cases_folder, make_private

_NAME = re.compile(rf"(?P<case>[0-9a-f]{{32}})-(?P<revision>[0-9a-f]+)-(?P<previous>[0-9a-f]+){re.escape(SUFFIX)}")
_ABANDONED_SECONDS = 60
_DERIVED = 5
"""The version of a UUID that is made from another."""


@dataclass(frozen=True)
class StoredCase:
    path: Path
    title: str
    saved: datetime
    heading: CaseHeading | None = None
    problem: str = ""
    """Why the file cannot be opened, and has no heading. It is listed so that it can be deleted."""
    superseded: bool = False
    """Another copy of the case was saved later."""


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
        """A case that holds nothing, or no longer does, has no file."""
        kept = self._kept.get(case.id)
        if case.is_empty and (kept is None or self._discard(kept.name)):
            self.release(case.id)
        else:
            self._write(record_of(case))

    def record_outcome(self, path: Path, outcome: CaseOutcome | None) -> None:
        """For a case that is not open. It needs no model, and leaves the rest as the clinician saw it."""
        record = self.open(path)
        self._write(replace(record, outcome=outcome, saved=datetime.now(UTC)))
        self.release(record.id)

    def _write(self, record: CaseRecord) -> None:
        if record.id not in self._kept:
            self._recognise(record)
        kept, digest = self._kept.get(record.id), _digest(record)
        if kept and kept.digest == digest:
            return
        previous = kept.name.split("-")[1] if kept else "0"
        name = f"{record.id.hex}-{time.time_ns() // 1000:014x}{secrets.token_hex(3)}-{previous}{SUFFIX}"
        write_document(make_private(self.folder) / name, record, private=True)
        self._kept[record.id] = _Kept(name, digest)
        # Windows cannot remove a file while another program reads it, so the next save tries again.
        self._outdated = {old for old in self._outdated | ({kept.name} if kept else set()) if not self._discard(old)}

    def open(self, path: Path) -> CaseRecord:
        """Read a case from any folder. If the store has it, later saves replace it there."""
        record = read_case(self.current(path))
        self._recognise(record)
        return record

    def current(self, path: Path) -> Path:
        """Where a case is now, if it has been saved again since it was listed."""
        if path.parent != self.folder or path.exists():
            return path
        return self.folder / max(self._versions(path.name[:32]), default=path.name)

    def release(self, case_id: uuid.UUID) -> None:
        """The case is no longer open, so which file it grew from can be forgotten."""
        self._kept.pop(case_id, None)

    def latest(self, case_id: uuid.UUID | None = None) -> Path | None:
        """The file saved last, of this case or of any."""
        names = self._versions(case_id.hex if case_id else "")
        return self.folder / max(names, key=lambda name: name.split("-")[1]) if names else None

    def find(self, text: str = "") -> list[StoredCase]:
        """By reference, note, diagnosis, awaited test, model or date. Closest reference first, then newest."""
        self._listed = {name: entry for name in self._names() if (entry := self._listed.get(name) or self._list(name))}
        words = search_words(text)
        listed = sorted(self._listed.values(), key=lambda entry: entry[0].saved, reverse=True)
        latest = {copies[0].path for copies in copies_by_case(case for case, _ in listed).values()}
        found = [case for case, folded in listed if not words or holds_words(folded, text)]
        if words:  # "room 3" is also in "Room 1, 13:40", and Enter opens the first
            found.sort(key=lambda case: _distance(words, case.heading.reference if case.heading else ""))
        return [replace(case, superseded=True) if case.heading and case.path not in latest else case for case in found]

    def delete(self, path: Path) -> None:
        if path.parent != self.folder:
            raise FileError(f"{path} is not among the saved cases. Delete it in your file manager.")
        if not path.exists() and any(name > path.name for name in self._versions(path.name[:32])):
            raise FileError("Another window has changed this case, so it was not deleted. Look at it again first.")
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
            return StoredCase(path, "A case that cannot be opened", saved, problem=str(error)), ""
        started = moment(heading.started)
        title = name_of_case(heading.reference, heading.started)
        texts = [heading.reference, heading.note, *heading.awaited, heading.model.name, started, moment(heading.saved)]
        texts.append((heading.outcome and heading.outcome.diagnosis) or heading.leading)
        return StoredCase(path, title, heading.saved, heading), searchable(" ".join(texts))

    def _changed(self, name: str) -> float:
        with suppress(OSError):
            return (self.folder / name).stat().st_mtime
        return time.time()

    def _discard(self, name: str) -> bool:
        with suppress(OSError):
            (self.folder / name).unlink(missing_ok=True)
            return True
        return False


def _distance(words: list[str], reference: str) -> tuple[int, int]:
    """How many of the words are not in the reference, and how many are not whole words of it."""
    return sum(word not in fold(reference) for word in words), len(set(words).difference(search_words(reference)))


def copies_by_case(cases: Iterable[StoredCase]) -> dict[uuid.UUID, list[StoredCase]]:
    """The copies of each consultation, in the order given, under the id of the first one made."""
    readable = [(case, case.heading.copy_of or case.heading.id, case.heading.started) for case in cases if case.heading]
    # A copy of format 1 does not name its original. It has a derived id, and the same start to the microsecond.
    originals = {started: first for _, first, started in readable if first.version != _DERIVED}
    copies: dict[uuid.UUID, list[StoredCase]] = {}
    for case, first, started in readable:
        copies.setdefault(originals.setdefault(started, first) if first.version == _DERIVED else first, []).append(case)
    return copies


def _digest(record: CaseRecord) -> bytes:
    """Of what the clinician entered. The rest follows from that, and another release may work it out differently."""
    answers = [(each.question, each.text) for each in (*record.answers, *record.unused)]
    choices = record.focus, record.per_cost, record.prevalence, record.put_off
    entered = record.model.fingerprint, record.reference, record.note, record.outcome, answers, choices
    return hashlib.sha256(json.dumps(msgspec.to_builtins(entered)).encode()).digest()
