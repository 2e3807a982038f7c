"""Whether a column's cells are lists, as in `cough|fever`, and of which options."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.cases import FEW_PATIENTS
from core.limits import MOST_ANSWERS
from core.support.answer_words import NOTHING, vocabulary
from core.support.cell_text import parse_number, spelling_key
from core.support.option_text import without_brackets

_OUTSIDE_BRACKETS = r"(?![^()]{0,200}\))"
_BAR, _COMMA = re.compile(r"(\|)"), re.compile(rf"(, *){_OUTSIDE_BRACKETS}")
_ANY = re.compile(rf"([|;；\n、]|[,，] *{_OUTSIDE_BRACKETS})")
_PROSE = re.compile(rf"(, *(?:and )?| (?:and|und|et|y|e) ){_OUTSIDE_BRACKETS}")
_SURE = (_BAR, re.compile("([;；])"), re.compile("(\n)"), _COMMA, _ANY, _PROSE)
_UNSURE = tuple(
    re.compile(rf"({mark}){_OUTSIDE_BRACKETS}") for mark in (" ?/ ?", r" ?[+&] ?(?=\w)", " and ", " - ", " +")
)
"""These are more often part of an answer."""
_CONTINUES = vocabulary("with, without, or, but, including, such, e.g, i.e, not, mit, ohne, avec, sans, con, sin, com")
_ENOUGH_TO_TELL = 5_000

Counted = Sequence[tuple[str, int]]
_Lists = list[tuple[list[str], int]]


def options_among(counted: Counted, certain: bool = False) -> dict[str, int]:
    """The rows that name each option. Empty if the cells are no lists, unless the analyst is `certain` they are."""
    sample = counted[:_ENOUGH_TO_TELL]
    if not certain and _are_codes(sample):
        return _counts(_split(counted, _COMMA))
    if not certain and sum(parse_number(text) is not None for text, _ in sample) > 0.8 * len(sample):
        return {}
    cells = "".join(text for text, _ in sample)
    for separators in (_SURE, _UNSURE):
        present = (each for each in separators if each.search(cells) and (each is not _PROSE or "," in cells))
        ways = {separator: _split(sample, separator) for separator in present}
        fitting = {s: lists for s, lists in ways.items() if (certain or _are_lists(lists, s)) and _has_lists(lists)}
        if fitting:
            # The right separator explains the cells with the fewest options.
            best = min(fitting, key=lambda separator: len(_counts(fitting[separator])))
            return _counts(fitting[best] if len(counted) == len(sample) else _split(counted, best))
    return {}


def options_between_bars(counted: Counted) -> dict[str, int]:
    return _counts(_split(counted, _BAR))


def usual_spellings(texts: Iterable[tuple[str, int]]) -> dict[str, str]:
    """For each spelling key, the way it is most often written."""
    usual: dict[str, str] = {}
    for text, _ in sorted(texts, key=lambda pair: (-pair[1], len(pair[0]), pair[0].swapcase())):
        key = spelling_key(text)
        usual.setdefault(key, key if key.lstrip("+-").isdecimal() else " ".join(text.split()))
    return usual


def _counts(lists: _Lists) -> dict[str, int]:
    written: Counter[str] = Counter()
    for pieces, count in lists:
        written.update(dict.fromkeys(pieces, count))
    usual, totals = usual_spellings(written.items()), Counter[str]()
    for text, count in written.items():
        totals[usual[spelling_key(text)]] += count
    return totals


def _split(counted: Counted, separator: re.Pattern[str]) -> _Lists:
    """A separator within an option, as in `Nausea, with or without vomiting`, is left in it."""
    cells = [(separator.split(_unwrapped(text)), count) for text, count in counted]
    inside = _within_options([[piece.strip() for piece in parts[::2]] for parts, _ in cells], separator)
    lists = []
    for parts, count in cells:
        pieces = parts[:1]
        for before, mark, piece in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
            if mark[0] not in "|;\n" and (before.strip(), piece.strip()) in inside:
                pieces[-1] += mark + piece
            else:
                pieces.append(piece)
        lists.append(([piece.strip() for piece in pieces if piece.strip()], count))
    return lists


def _unwrapped(text: str) -> str:
    """`['fever', 'cough']`, as programs write a list."""
    wrapped = text[0] + text[-1] in ("[]", "{}")
    return ",".join(map(without_brackets, text.split(","))) if wrapped else text


def _within_options(cells: list[list[str]], separator: re.Pattern[str]) -> set[tuple[str, str]]:
    """Neighbours of which the second never comes without the first, and that read as one."""
    times = Counter(piece for cell in cells for piece in cell)
    together = Counter(pair for cell in cells for pair in pairwise(cell))
    follows = {pair for pair, count in together.items() if count == times[pair[1]] > 1 and all(pair)}
    inseparable = {pair for pair in follows if together[pair] == times[pair[0]]}
    if separator in _UNSURE:
        return inseparable
    capitals = sum(second[:1].isupper() for _, second in together) > 1
    whole = {pair for cell in cells if inseparable.issuperset(pairwise(cell)) for pair in pairwise(cell)}
    return whole | {
        (first, second)
        for first, second in follows
        if spelling_key(second).split(" ")[0] in _CONTINUES or (capitals and second[0].islower())
    }


def _has_lists(lists: _Lists) -> bool:
    return any(len(pieces) > 1 for pieces, _ in lists)


def _are_lists(lists: _Lists, separator: re.Pattern[str]) -> bool:
    """Options turn up again in other company; the parts of `yes, mild` or of a sentence do not."""
    rows: Counter[frozenset[str]] = Counter()
    for pieces, count in lists:
        rows[frozenset(map(spelling_key, pieces)) - NOTHING] += count
    del rows[frozenset()]
    company = Counter(option for cell in rows for option in cell)
    several = [cell for cell in rows if len(cell) > 1]
    least = max(FEW_PATIENTS, 0 if separator is _BAR else rows.total() / 50)
    if len(company) > min(MOST_ANSWERS, rows.total()) or sum(rows[cell] for cell in several) < least:
        return False
    recurring = {option for option, count in company.items() if count > 1}
    if separator is _BAR:
        return len(recurring) >= len(company) / 4
    # Counted by rows, so that remarks and slips of the pen change nothing.
    regular = sum(count for cell, count in rows.items() if cell <= recurring) > rows.total() / 2
    alone = {option for cell in rows if len(cell) == 1 for option in cell} & recurring
    varied = len({len(cell) for cell in rows}) > 1
    if separator in _UNSURE:
        mixes = sum(cell <= alone for cell in several)
        rich = len(rows) >= 3 * len(company) and len({len(cell) for cell in rows}) > 2 and len(alone) > 1
        return regular and not frozenset.intersection(*several) and (rich or mixes >= max(3, len(several) / 2))
    return regular and len(several) > 1 and (len(alone) > 1 or (varied and len(rows) > len(company)))


def _are_codes(counted: Counted) -> bool:
    """`1,2` is two options if both sides of the comma draw on the same few numbers, and none is named twice."""
    cells = [text.replace(" ", "").split(",") for text, _ in counted]
    several = [cell for cell in cells if len(cell) > 1 and all(code.isdecimal() for code in cell)]
    firsts, seconds = {cell[0] for cell in cells}, {cell[1] for cell in several}
    repeats = sum(len(set(cell)) < len(cell) for cell in several)
    one_set = len(seconds) > 2 and len(seconds - firsts) <= 1 and len(firsts - seconds) <= max(2, len(seconds) / 2)
    threes = sum(count for text, count in counted if re.fullmatch(r"\d\d?(?:, ?\d\d?){2,}", text))
    likely = threes >= FEW_PATIENTS or (len(several) >= 5 and one_set and "0" not in seconds)
    return likely and repeats <= len(several) // 20
