"""Which of a known set of options a cell names, whatever stands between them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.support.answer_words import NO, NOTHING, vocabulary
from core.support.cell_text import spelling_key

_SEPARATOR = re.compile(r"[|;,/、\n]| - |(?<=.)[+&](?= ?\w)")
_AROUND = " []{}\"'"
"""As in `['fever', 'cough']`."""
_AND = vocabulary("and, und, et, y, e, en, и")

_Parts = tuple[str, ...]


class Named(NamedTuple):
    options: frozenset[str]
    others: tuple[str, ...]
    """What else the cell says, which may be one of the options in other words."""


class Options:
    """The longest option wins, so `Nausea, with or without vomiting` is one."""

    def __init__(self, options: Sequence[str]) -> None:
        self._by_pieces = {_pieces(option): option for option in options}
        self._by_words = {_words(pieces): option for pieces, option in self._by_pieces.items()}
        self._longest = max(map(len, self._by_words), default=1)
        self._exact = {spelling_key(option): option for option in options}
        self.named_in = lru_cache(maxsize=1 << 16)(self._named_in)

    def _named_in(self, cell: str) -> Named:
        if option := self._exact.get(spelling_key(cell)):
            return Named(frozenset([option]), ())
        found, rest = self._matched(_pieces(cell), self._by_pieces)
        others = []
        for piece in rest:
            # Spaces separate only where every word is accounted for, so that `no fever` is no fever.
            spaced, words = self._matched(_words((piece,)), self._by_words)
            if spaced and _AND.issuperset(words):
                found += spaced
            elif piece not in NOTHING and (piece not in NO or found):
                others.append(piece)
        return Named(frozenset(found), tuple(others))

    def _matched(self, parts: _Parts, known: dict[_Parts, str]) -> tuple[list[str], list[str]]:
        found, rest, start = [], [], 0
        while start < len(parts):
            ends = range(min(start + self._longest, len(parts)), start, -1)
            if end := next((end for end in ends if parts[start:end] in known), None):
                found.append(known[parts[start:end]])
            else:
                rest.append(parts[start])
            start = end or start + 1
        return found, rest


@lru_cache(maxsize=16)
def options_reader(options: tuple[str, ...]) -> Options:
    """Shared by a column's questions, so that each cell is taken apart once."""
    return Options(options)


def without_brackets(piece: str) -> str:
    return piece.strip(_AROUND)


def _pieces(text: str) -> _Parts:
    lines = "\n".join(map(spelling_key, text.splitlines()))
    return tuple(key for piece in _SEPARATOR.split(lines) if (key := spelling_key(without_brackets(piece))))


def _words(pieces: _Parts) -> _Parts:
    return tuple(word for piece in pieces for word in piece.split())
