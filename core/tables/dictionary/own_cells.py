"""The headings of our own dictionary, and how its cells write lists. docs/dictionary.md describes both."""

import re
from collections.abc import Iterable

HEADER = (
    *("Column", "Use", "Wording", "Help", "Other words", "Type", "Unit", "Answers", "Ordered", "Merged spellings"),
    *("Unknown", "Blank means", "Means zero", "Least", "Most", "Cut method", "Most bins", "Bounds", "Cut points"),
    *("Test", "Cost", "Ask first", "Ask only if", "Remark"),
)
TRANSLATED = ("Wording", "Help", "Other words", "Answers", "Test")
"""Each may come again with a language, as in `Wording (fr)`."""
ROLES = ("diagnosis", "patient", "site")
_BETWEEN_WORDS = "[;,，；、،]"
_ITEM = re.compile(r"(?:\\.|[^|\\]|\\$)++", re.DOTALL)
_PAIR = re.compile(r"((?:\\.|[<>]=|[^=\\])*+)=(.*)", re.DOTALL)

Row = dict[str, str]


def list_text(texts: Iterable[str]) -> str:
    return " | ".join(map(_escaped, texts))


def pairs_text(pairs: Iterable[tuple[str, str]]) -> str:
    return " | ".join(_escaped(left) + ("" if right == left else f" = {_escaped(right)}") for left, right in pairs)


def items_in(text: str) -> tuple[str, ...]:
    return tuple(_unescaped(item) for item in _ITEM.findall(text) if item.strip())


def words_text(words: tuple[str, ...]) -> str:
    return list_text(words) + " |" if re.search(rf"{_BETWEEN_WORDS}|[|=\\]", "".join(words)) else "; ".join(words)


def words_in(text: str) -> tuple[str, ...]:
    """With semicolons or commas between them, or with bars if they hold those."""
    return items_in(text if "|" in text else re.sub(_BETWEEN_WORDS, "|", text))


def pairs_in(text: str) -> list[tuple[str, str]]:
    """`a = b | c` → (a, b), (c, c)"""
    items = [match.groups() if (match := _PAIR.fullmatch(item)) else (item, "") for item in _ITEM.findall(text)]
    return [(_unescaped(left), _unescaped(right) or _unescaped(left)) for left, right in items if left.strip() or right]


def _escaped(text: str) -> str:
    return re.sub(r"([\\|=])", r"\\\1", text) if not re.fullmatch(r"[<>]=[^\\|=]+", text) else text


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\|=])", r"\1", text.strip())
