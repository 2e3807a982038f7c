"""How numbers and lists are put into words, so that every screen and report says them alike."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime

DISCLAIMER = "Decision support from past cases, not a diagnosis. The clinician decides."


def percent(probability: float) -> str:
    """A whole percentage. Nothing is ever shown as impossible or certain."""
    if probability < 0.01:
        return "<1%"
    return ">99%" if probability > 0.99 else f"{probability:.0%}"


def share(part: float, whole: float = 1) -> str:
    """A counted share as a whole percentage. Unlike a probability, it can be 0% or 100%."""
    return f"{part / whole:.0%}" if part in (0, whole) else percent(part / whole)


def bits(information: float) -> str:
    return "<0.01" if 0 < information < 0.005 else f"{information:.2f}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 case`, `1,250 cases`, `2 diagnoses`. Give `nouns` where the plural is irregular."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {nouns or (noun[:-2] + 'es' if noun.endswith('sis') else noun + 's')}"


def listing(items: Sequence[str], most: int = 5, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 7 more` when there are over `most`."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def is_right_to_left(text: str) -> bool:
    """By its first letter, as Unicode decides a paragraph's direction."""
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"


def isolated(text: str) -> str:
    """For users' text within a sentence: right-to-left words would otherwise take its numbers and signs with them."""
    return f"\u2067{text}\u2069" if is_right_to_left(text) else text


def answered(wording: str, answer: str) -> str:
    """After right-to-left wording, an answer such as `38.5 °C` keeps its own order."""
    return f"{wording} — \u2068{answer}\u2069" if is_right_to_left(wording) else f"{wording} — {isolated(answer)}"


def moment(time: datetime) -> str:
    """In the workstation's time zone, in a form that no country misreads."""
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
