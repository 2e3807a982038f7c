"""JSON files that say what they are, and in which version of their format."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from core.errors import FileError
from core.files.migrations import upgraded
from core.limits import MOST_DOCUMENT_BYTES
from core.support.storage import read_file, write_file


@dataclass(frozen=True)
class Document:
    format: str
    """Such as "NextDx case"."""
    version: int


_Kind = TypeVar("_Kind", bound=Document)


def write_document(path: Path, document: Document, private: bool = False) -> None:
    try:
        content = msgspec.json.format(msgspec.json.encode(document), indent=1)
    except UnicodeEncodeError:
        raise FileError(f"{path} could not be saved: a name or a note has a broken character. Retype it.") from None
    if len(content) > MOST_DOCUMENT_BYTES:
        raise FileError(f"{path} would be over the limit of {MOST_DOCUMENT_BYTES >> 20} MB. Shorten what it holds.")
    write_file(path, content, private)


def read_document(path: Path, kind: type[_Kind], newest: Document) -> _Kind:
    """`newest` is the format expected, in the latest version that this release knows."""
    content = read_file(path, MOST_DOCUMENT_BYTES).removeprefix(codecs.BOM_UTF8)
    if newest.format.encode() not in content:
        raise FileError(f"{path} is not a {newest.format}. Choose one that NextDx saved.")
    try:
        found = msgspec.json.decode(content, type=Document)
        if found.format != newest.format:
            raise ValueError("impossible format")
        if found.version < newest.version:
            content = upgraded(content, found.format)
        if found.version <= newest.version:
            return msgspec.json.decode(content, type=kind)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path} is damaged ({error}). Restore it from a copy.") from error
    raise FileError(f"{path} was saved by a newer NextDx (format {found.version}). Update NextDx to open it.")
