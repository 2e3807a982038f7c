"""Words that tables commonly use, as spelling keys, and the order in which people list answers."""

import math
import re
import unicodedata
from collections.abc import Collection

from core.support.answer_words import NO, NOT_APPLICABLE, YES, vocabulary
from core.support.cell_text import parse_number, spelling_key
from core.support.phrases import listing, shorten

AGE = vocabulary("age, alter, edad, idade, eta, leeftijd, vek, wiek, alder, возраст, 年龄")
DIAGNOSIS_WORDS = vocabulary(
    "diagnosis, diagnoses, diagnose, diagnostic, diagnostico, diagnosi, diagnoza, diag, dx, 诊断, диагноз"
)
OUTCOME_WORDS = vocabulary("disease, condition, prognosis, outcome, class, label, target, cause, disorder, pathology")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    rf"(?:[a-z]+,? )?(?:\d{{4}}[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?([-/.]) ?\d\d?\1 ?(?:\d{{4}}|\d\d)\b"
    rf"|\d\d?(?:st|nd|rd|th|\.)?(?:[-/ ]?{_MONTH}|(?: de)?[-/ ]?[^\W\d]{{3,10}}\.?(?: de)?(?=[-/ ]?\d{{4}}))[-/, ]*\d\d"
    rf"|{_MONTH}[ -]\d\d?(?:st|nd|rd|th)?[, -]+\d\d|{_MONTH}[ -]\d{{4}}|(?:19|20)\d\d[-/]?[qw]\d\d?$"
    r"|(?:19|20)\d\d[-/][01]\d$|[01]?\d/(?:19|20)\d\d$|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])?$)"
    r"|(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d|\s?[ap]m)|(?:0\d|1\d|2[0-3]):[0-5]\d$"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ROMAN = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_HOW_OFTEN = ("not at all", "several days", "more than half the days", "nearly every day")
_SEQUENCES = [
    *(MONTHS, tuple(month[:3] for month in MONTHS), _WEEKDAYS, tuple(day[:3] for day in _WEEKDAYS)),
    _ROMAN,
    ("never", "former", "current"),
    _HOW_OFTEN,
]
_INTENSIFIERS = ("very", "strongly", "much")
_UNRANKED = "*"
_DEGREES = (
    "no, not, none, nil, never, nowhere, absent, negative, neg",
    "low, decreased, reduced, poor, disagree, worse, small, short",
    "normal, norm, neutral, same, unchanged",
    "trace, minimal, rare, rarely, seldom",
    "slight, slightly, mild, minor, light, few, little, occasional, occasionally",
    "some, sometimes, somewhat, moderate, moderately, medium, intermediate, fair, borderline",
    "yes, present, positive, pos",
    _UNRANKED,
    "often, frequent, frequently, many, marked, prominent, high, raised, elevated, increased, good, agree, better",
    "severe, major, heavy, large, long, striking, usually",
    "always, constant, extreme, extremely, critical, excellent",
    "other, others",
)
_DEGREE = {word: float(rank) for rank, words in enumerate(_DEGREES) for word in vocabulary(words)}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_FIRST_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,]\d+)?", re.ASCII)
_BELOW = re.compile(r"<|≤|(?:under|less|below|lt|up to)\b")
_ABOVE = re.compile(r">|≥|(?:over|more|above|gt)\b")
_BAND = re.compile(rf"(?:(?:{_BELOW.pattern}|{_ABOVE.pattern})[= -]*)?[\d.]+(?: ?(?:[-:/]|to) ?[\d.]+|\+)?")


def words_of(header: str) -> list[str]:
    """`PatientID_2` → patient, id, 2. Accents are dropped."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", header) if not unicodedata.combining(c))
    return [word.casefold() for word in _WORD.findall(bare)]


def looks_like_date(key: str) -> bool:
    """Or like a time of day."""
    return bool(_DATE.match(key))


def is_degree(key: str) -> bool:
    """Whether this is how signs are recorded: yes, absent, mild…"""
    return key in YES or key in NO or _degree(key) != _DEGREE[_UNRANKED]


def in_natural_order(texts: Collection[str]) -> list[str]:
    """None, mild, severe; no, yes; 2 before 10. Spelling habits do not change the order."""
    keys = {text: spelling_key(text) for text in texts}
    for sequence in _SEQUENCES:
        if all(key in sequence for key in keys.values()):
            return sorted(texts, key=lambda text: sequence.index(keys[text]))
    if all(key in YES or key in NO for key in keys.values()):
        return sorted(texts, key=lambda text: (keys[text] in YES, keys[text]))
    return sorted(texts, key=lambda text: _rank(keys[text]))


def are_grades(texts: Collection[str]) -> bool:
    """Whether they are steps of one scale: none, mild, severe; I, II, III; under 5, 5-10, over 10."""
    keys = set(map(spelling_key, texts))
    degrees = set(map(_degree, keys))
    by_word = len(degrees) == len(keys) and degrees.isdisjoint((_DEGREE[_UNRANKED], _DEGREE["other"], math.inf))
    by_word &= all(word in _DEGREE or word in _INTENSIFIERS for key in keys for word in words_of(key))
    banded = all(_BAND.fullmatch(key) for key in keys) and not all(key.isdecimal() for key in keys)
    plusses = all((key.endswith("+") and not key[0].isalpha()) or key == "trace" or key in NO for key in keys)
    plusses &= not {"+", "1+"} <= keys  # two ways of writing one scale
    # Fractions are in order only if one side is the same in all, as with titres.
    sides = [re.split("[:/]", key) for key in keys]
    banded &= len({side[0] for side in sides}) == 1 or len({tuple(side[1:]) for side in sides}) == 1
    return by_word or banded or plusses or keys <= set(_ROMAN) or keys <= set(_HOW_OFTEN)


def is_degree_word(key: str) -> bool:
    """One of our own words for a grade, and nothing besides."""
    return key in _DEGREE or key in _ROMAN


def quoted(texts: Collection[str], most: int = 8) -> str:
    return listing([f'"{shorten(text, 80)}"' for text in texts], most)


def _degree(key: str) -> float:
    if key in NOT_APPLICABLE:
        return math.inf
    first, *rest = words_of(key)[:2] or [""]
    if first in _INTENSIFIERS and rest and rest[0] in _DEGREE:
        return _DEGREE[rest[0]] + (0.5 if _DEGREE[rest[0]] > _DEGREE["normal"] else -0.5)
    return _DEGREE.get(first, 0.0 if key == "-" else _DEGREE[_UNRANKED])


def _rank(key: str) -> tuple[float, str, float, int, str]:
    number = _FIRST_NUMBER.search(key)
    side = -1 if _BELOW.match(key) else 1 if _ABOVE.match(key) else 0
    stem = "" if side else key[: number.start()] if number else key
    value = parse_number(key) or (parse_number(number[0]) if number else None)
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), key)
    return _degree(key), stem, value or 0.0, side, padded
