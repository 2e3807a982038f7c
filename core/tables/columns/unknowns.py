"""Cells that stand for a missing value: `NA`, `#VALUE!`, an age of 999."""

from collections.abc import Collection
from itertools import takewhile

import numpy as np

from core.support.arrays import Flags, Floats
from core.support.cell_text import spelling_key
from core.tables.table import Column
from core.tables.vocabulary import NO, UNKNOWN, YES

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999)
_HIGH_CODES = (*_NINES, 98, 97, 88, 77, 998, 997, 888, 777, 9998, 9997, 8888, 7777)
_SMALL_NEGATIVES = (-1, -2, -3, -4, -5, -6, -7, -8, -9)
_CODES = np.array([*_HIGH_CODES, *(-code for code in _HIGH_CODES), *_SMALL_NEGATIVES, 7, 8, 9])


def unknown_texts(column: Column, table_codes: Collection[float] = ()) -> Flags:
    """For each text, whether it says that the value is missing. `table_codes` do so in other columns."""
    keys, labels = column.keys, column.value_labels
    unknown = np.array([key in UNKNOWN or key.startswith("###") for key in keys], dtype=bool)
    if "-" in keys and _dash_means_no(keys):
        unknown[[key == "-" for key in keys]] = False
    codes = _missing_codes(column, unknown, table_codes)
    unknown |= np.isin(column.numbers, codes)
    if labels or column.missing:
        for place, text in enumerate(column.texts):
            if text in column.missing or text in labels:
                unknown[place] = text in column.missing or spelling_key(labels[text]) in UNKNOWN
    unknown[[not key for key in keys]] = False
    return unknown


def codes_outside(numbers: Floats, low: float, high: float) -> Flags:
    """Customary codes that lie far from the real values of an earlier table."""
    negative = (numbers < 0) & (low >= 0) & (high > 1)
    return np.isin(numbers, _CODES) & (negative | (np.abs(numbers) > max(10, 2 * abs(low), 2 * abs(high))))


def _dash_means_no(keys: tuple[str, ...]) -> bool:
    others = set(keys) - UNKNOWN - {""}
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
    is_scale = real[-1] < 2 * len(run) and not (len(run) == 1 and -1 in table_codes)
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
