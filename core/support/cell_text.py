"""What the text of one cell says, whether it comes from a table or from the keyboard."""

import math
import re
import unicodedata

from core.support.arrays import Flags, Floats

_NUMBER = re.compile(r"(<=?|>=?|≤|≥)?\s*([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?)", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[<>=≤≥ ]*[+-]?[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_LEADING_DIGITS = re.compile(r"[<>=≤≥$€£ ]*[+-]?([\d.,]*\d)(?!\d|e[+-]?\d|[.,/:-]\d)", re.ASCII)
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_WHOLE_WITH_DECIMALS = re.compile(r"([+-]?\d+)(?:\.0+|,00?)")
# Not NFKC, which would make 10³ into 103.
_PLAIN_CHARACTERS = str.maketrans("−–’´`ʼ\xa0\u2009\u202f", "--''''   ", "\u200b\u200e\u200f\ufeff\xad") | {
    wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)
}


def spelling_key(text: str) -> str:
    """Equal for spellings of one answer: `Yes`, `yes.` and `YES`; `1` and `1.0`. `007` and `7` stay apart."""
    key = " ".join(_plain(text).split())
    if key.endswith("0") and (whole := _WHOLE_WITH_DECIMALS.fullmatch(key)):
        return whole[1]
    if key.endswith(".") and key[-2:-1].isalpha():
        return key[:-1]
    return text if key == text else key  # a million distinct cells are then held once


def parse_number(text: str, unit: str = "") -> float | None:
    """The number, written with a decimal point or comma, and with or without its unit.

    `<0.1` lies just below 0.1, and `>500` just above 500. A lone mark, as in `1,234`, is a decimal one.
    """
    try:
        if "_" not in text and math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    text = _plain(text)
    if unit:
        text = text.removesuffix(_plain(unit)).removeprefix(_plain(unit)).strip()
    match = _NUMBER.fullmatch(text)
    if not match and (grouped := _THOUSANDS.fullmatch(text)):
        match = _NUMBER.fullmatch(text.replace(grouped[1], ""))
    if not match:
        return None
    number = float(match[2].replace(",", "."))
    if match[1] in ("<", ">"):
        number = math.nextafter(number, -math.inf if match[1] == "<" else math.inf)
    return number if math.isfinite(number) else None


def doubtful_mark(text: str) -> str:
    """The mark in `1,234` or `>15.000 /µL`, which may group thousands or begin decimals. Otherwise empty."""
    match = _ONE_GROUP.fullmatch(_leading_digits(text))
    return match[1] if match else ""


def without_mark(text: str) -> str:
    """With its doubtful mark read as grouping thousands."""
    return plain_characters(text).replace(doubtful_mark(text), "", 1)


def decimal_mark(text: str) -> str:
    """The mark that this text shows to be the decimal one: a comma for `37,5`, `1.234,5` and `1.234.567`."""
    digits = _leading_digits(text)
    marks = [mark for mark in digits if mark in ".,"]
    if not marks or _ONE_GROUP.fullmatch(digits) or (len(marks) > 1 and not _THOUSANDS.fullmatch(digits)):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


def format_number(number: float) -> str:
    return f"{number:.12g}"


def far_outside(numbers: Floats, low: float, high: float) -> Flags:
    """Over half a range beyond it. Where it has no negatives, also under half the least, as in another unit."""
    margin = (high - low) / 2
    return (numbers > high + margin) | (numbers < low - margin) | ((numbers < low / 2) & (low >= 0))


def plain_characters(text: str) -> str:
    """Without typographic signs, full-width letters and invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN_CHARACTERS))


def _leading_digits(text: str) -> str:
    match = _LEADING_DIGITS.match(_plain(text))
    return match[1] if match else ""


def _plain(text: str) -> str:
    return text.strip().lower() if text.isascii() else plain_characters(text.casefold()).strip()
