"""Cells that stand for a missing value: `NA`, `#VALUE!`, an age of 999."""

from collections.abc import Collection
from itertools import takewhile

import numpy as np

from core.support.answer_words import (
    NO,
    SEXES,
    UNKNOWN_BESIDE_YES_OR_NO,
    UNKNOWN_INITIALS,
    YES,
    says_unknown,
    vocabulary,
)
from core.support.arrays import Flags, Floats
from core.support.cell_text import parse_number, spelling_key
from core.tables.table import Column
from core.tables.vocabulary import is_degree_word

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999)
_HIGH_CODES = (*_NINES, 98, 97, 88, 77, 998, 997, 888, 777, 9998, 9997, 8888, 7777)
_SMALL_NEGATIVES = (-1, -2, -3, -4, -5, -6, -7, -8, -9)
_CODES = np.array([*_HIGH_CODES, *(-code for code in _HIGH_CODES), *_SMALL_NEGATIVES, 7, 8, 9])
_COURSES = vocabulary("improved, stable, unchanged, accepted, given")
"""Beside these, "declined" is what happened."""
_PLAIN_ANSWERS = YES | NO | SEXES[0] | SEXES[1]


def unknown_texts(column: Column, table_codes: Collection[float] = ()) -> Flags:
    """For each text, whether it says that the value is missing. `table_codes` do so in other columns."""
    keys, labels = column.keys, column.value_labels
    unknown = np.zeros(len(keys), dtype=bool)
    words = np.flatnonzero(np.isnan(column.numbers)).tolist()
    unknown[words] = [says_unknown(keys[place]) for place in words]
    if also := _unknown_here(column, unknown):
        unknown |= [key in also for key in keys]
    if "-" in keys and _dash_means_no(keys):
        unknown[[key == "-" for key in keys]] = False
    if "Na" in column.texts and {"K", "Cl", "Ca", "Mg"}.intersection(column.texts):
        unknown[column.texts.index("Na")] = False  # sodium
    unknown |= np.isin(column.numbers, _missing_codes(column, unknown, table_codes))
    if _zero_stands_apart(column, unknown):
        unknown |= column.numbers == 0
    if labels or column.missing:
        for place, text in enumerate(column.texts):
            if text in column.missing or text in labels:
                unknown[place] = text in column.missing or label_says_unknown(labels[text])
    unknown[[not key for key in keys]] = False
    return unknown


def label_says_unknown(label: str) -> bool:
    return says_unknown(label) or spelling_key(label) in ("dk", "ref")


def is_customary_code(text: str) -> bool:
    """Such as 999. Unlike a word for unknown, it would pass for a number if it were not stored."""
    number = parse_number(text)
    return number is not None and (number == 0 or number in _CODES)


def codes_outside(numbers: Floats, low: float, high: float) -> Flags:
    """Customary codes that lie far from the real values of an earlier table."""
    negative = (numbers < 0) & (low >= 0) & (high > 1)
    apart = negative | (np.abs(numbers) > max(10, 2 * abs(low), 2 * abs(high)))
    outside: Flags = (np.isin(numbers, _CODES) & apart) | ((numbers == 0) & (low > high / 5 > 0))
    return outside


def zero_is_heaped(column: Column, unknown: Flags) -> bool:
    """Many cells hold 0 and none lies near it, so it may stand for unmeasured, or else for none."""
    real = np.unique(column.numbers[(column.numbers > 0) & ~unknown])
    heaped = len(real) >= 10 and column.counts[column.numbers == 0].sum() >= 5 and not (column.numbers < 0).any()
    return bool(heaped and real[0] > max(3 * np.median(np.diff(real)), real[-1] / 100))


def _unknown_here(column: Column, unknown: Flags) -> set[str]:
    """The words that are answers in some columns, as far as this one's other texts show that they are not."""
    found = (UNKNOWN_INITIALS | UNKNOWN_BESIDE_YES_OR_NO).intersection(column.keys)
    if not found:
        return set()
    codes = words = total = 0
    for key, skip, count in zip(column.keys, unknown.tolist(), column.counts.tolist(), strict=True):
        if key and not skip and key not in found:
            total += count
            if key not in _PLAIN_ANSWERS and parse_number(key) is None:
                words += count
                codes += count * (len(key) <= 3 and key.isascii() and not is_degree_word(key))
    if codes > total / 2:
        return set()
    refusals = set() if _COURSES.intersection(column.keys) else {"declined"}
    return set(found if total and words <= total / 20 else found & (UNKNOWN_INITIALS | refusals))


def _zero_stands_apart(column: Column, unknown: Flags) -> bool:
    """No one has a glucose of 0: it lies far below measurements that keep close together."""
    numbers, counts = column.numbers, column.counts
    real = (numbers > 0) & ~unknown
    if real.sum() < 10 or not 0 < counts[numbers == 0].sum() < counts[real].sum() / 2 or (numbers[~unknown] < 0).any():
        return False
    least, lower, upper = np.quantile(numbers[real], [0.01, 0.25, 0.75], weights=counts[real], method="inverted_cdf")
    return bool(
        lower > 1.25 * (upper - lower) and least > max(lower / 3, 3 * np.median(np.diff(np.unique(numbers[real]))))
    )


def _dash_means_no(keys: tuple[str, ...]) -> bool:
    others = {key for key in keys if key and not says_unknown(key)}
    return bool(others & {"+", "++"}) or (bool(others) and others <= YES and not others & NO)


def _missing_codes(column: Column, unknown: Flags, table_codes: Collection[float]) -> list[float]:
    """Customary codes count only where they stand apart from the column's real values."""
    numbers = column.numbers
    values = np.unique(numbers[~np.isnan(numbers)])
    suspects = values[np.isin(values, _CODES)]
    if not len(suspects):
        return []
    words = sum(bool(key) for key, skip in zip(column.keys, unknown | ~np.isnan(numbers), strict=True) if not skip)
    if words and len(suspects) == len(values):
        return [code for code in suspects.tolist() if code not in (7, 8) and (code != 9 or words > 1)]
    low = _low_codes(values, suspects[suspects < 0], table_codes)
    real = values[~np.isin(values, low)]
    for start in np.flatnonzero(np.isin(real, _CODES) & (real > 0)).tolist():
        below, codes = real[:start], real[start:]
        repeats = int(column.counts[np.isin(numbers, codes)].sum())
        if len(below) and np.isin(codes, _CODES).all() and _stand_apart(below, codes, repeats, len(column.index)):
            return [*low, *codes.tolist()]
    return low


def _low_codes(values: Floats, suspects: Floats, table_codes: Collection[float]) -> list[float]:
    real = values[~np.isin(values, suspects)]
    if not len(real):
        return []
    small = suspects[suspects > -10]
    far = [code for code in suspects.tolist() if code < -10 and code < real[0] - (real[-1] - real[0]) * (real[0] < 0)]
    if real[0] < 0 or len(small) > 3:
        return far
    # A scale such as -1, 0, 1 or -2 … 2 runs through zero; codes hang below values that cannot be negative.
    run = list(takewhile(lambda code: code in small, _SMALL_NEGATIVES))
    is_scale = real[-1] < (5 if len(run) > 1 else 2) * len(run) and not (len(run) == 1 and -1 in table_codes)
    return far + [code for code in small.tolist() if not (is_scale and code in run)]


def _stand_apart(below: Floats, codes: Floats, repeats: int, rows: int) -> bool:
    top, lowest = float(below[-1]), float(codes[0])
    if lowest < 10:
        graded = len(below) > 1 and below[0] in (0, 1) and bool((np.diff(below) == 1).all())
        return graded and 9 in codes and top <= 5 and lowest - top >= 4
    if repeats < 3 and not np.isin(codes, _NINES).any():
        return False
    if len(below) == 1:
        return lowest >= 777 or top == 1
    heaped = repeats >= max(3, rows / 200) and lowest > 1.1 * top and lowest - top > 2 * float(np.diff(below).max())
    return heaped or lowest > 2 * top
