"""Why a column starts switched off, or deserves a look: codes that are stored and compared, and their words."""

from dataclasses import dataclass
from typing import Literal

Code = Literal[
    "identifier",
    "date",
    "free_text",
    "attachments",
    "pairs",
    "bookkeeping",
    "unnamed",
    "empty",
    "constant",
    "new",
    "give_away",
    "telling",
    "likely_code",
]


@dataclass(frozen=True)
class Concern:
    code: Code
    values: tuple[str, ...] = ()
    """What its sentence names, such as a number or other columns. Never a patient's own text."""


IDENTIFIER = Concern("identifier")
DATE = Concern("date")
FREE_TEXT = Concern("free_text")
ATTACHMENTS = Concern("attachments")
PAIRS = Concern("pairs")
BOOKKEEPING = Concern("bookkeeping")
UNNAMED = Concern("unnamed")
EMPTY = Concern("empty")
CONSTANT = Concern("constant")
NEW = Concern("new")
GIVE_AWAY = Concern("give_away")
TELLING = Concern("telling")

_WORDS: dict[Code, str] = {
    "identifier": "{it} identifies a patient or a record.",
    "date": "{it} holds dates or times.",
    "free_text": "{it} holds free text.",
    "attachments": "{it} holds attached files.",
    "pairs": "{it} holds two numbers in a cell. Give each a column of its own.",
    "bookkeeping": "{it} is the form's record keeping.",
    "unnamed": "{it} has no header.",
    "empty": "{it} holds no answers.",
    "constant": "Every case has the same answer.",
    "new": "{it} is new since the last table.",
    "give_away": "{it} gives the diagnosis away.",
    "telling": "{it} all but settles the diagnosis. Switch it off if it is only known once the diagnosis is.",
    "likely_code": "Its highest value is {values}. Mark that as unknown if it is a code.",
}


def explain(concern: Concern | None, several: bool = False) -> str:
    """A sentence about one column or about `several`; empty if there is no concern."""
    if concern is None:
        return ""
    return _WORDS[concern.code].format(it="Each" if several else "It", values=", ".join(concern.values))
