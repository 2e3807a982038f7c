"""Why a column starts switched off, or deserves a look: codes that are stored and compared, and their words."""

from dataclasses import dataclass
from typing import Literal

from core.support.phrases import listing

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
    "follows",
    "calculated",
    "no_option",
    "two_units",
    "two_temperature_scales",
    "bands_as_dates",
    "rare_texts",
    "give_away_together",
    "site_proxy",
    "unworded",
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
BOOKKEEPING = Concern("bookkeeping")
UNNAMED = Concern("unnamed")
EMPTY = Concern("empty")
CONSTANT = Concern("constant")
NEW = Concern("new")
GIVE_AWAY = Concern("give_away")
TELLING = Concern("telling")
FOLLOWS = Concern("follows")
CALCULATED = Concern("calculated")
UNWORDED = Concern("unworded")
NO_OPTION = Concern("no_option")
TOGETHER = Concern("give_away_together")
SITE_PROXY = Concern("site_proxy")
RARE_TEXTS = Concern("rare_texts")
LEAKS = (GIVE_AWAY, TOGETHER, FOLLOWS, SITE_PROXY, TELLING)
"""These depend on which columns hold the diagnosis and the site."""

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
    "follows": "{it} gives the diagnosis away, since it is only filled in for a certain diagnosis.",
    "give_away_together": "{it} gives the diagnosis away, together with other columns.",
    "site_proxy": "{it} stands in for the site.",
    "calculated": "{it} is worked out from other answers.",
    "no_option": "{it} only says that no other option was chosen.",
    "unworded": "The form gives it no wording of its own, or quotes an earlier answer. Word it for the clinician.",
    "rare_texts": "{it} holds only texts that under five patients gave.",
    "two_units": "{it} holds two groups of numbers, around {values}, as if in two units. Convert one of them.",
    "two_temperature_scales": "{it} mixes Celsius and Fahrenheit. Numbers over 60 were taken as °F, and converted.",
    "bands_as_dates": (
        "{it} holds dates among ranges such as {values}: a spreadsheet turns 1-4 into a date. "
        "Format the column as text, and type them again."
    ),
}


def explain(concern: Concern | None, several: bool = False) -> str:
    """A sentence about one column or about `several`; empty if there is no concern."""
    if concern is None:
        return ""
    return _WORDS[concern.code].format(it="Each" if several else "It", values=listing(concern.values))
