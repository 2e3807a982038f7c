"""Measurements written at full precision, such as 37.4182736450918, which would each be held as a text of its own."""

import math
from collections.abc import Hashable

import numpy as np

from core.support.arrays import Floats, Ints

_MANY_DECIMALS = 6
_STEPS_IN_A_TENTH = 30


def fine_number(cell: Hashable) -> float:
    """NaN for any other cell."""
    if isinstance(cell, float):
        return cell if math.isfinite(cell) and round(cell, _MANY_DECIMALS - 1) != cell else math.nan
    if isinstance(cell, str) and len(cell) > _MANY_DECIMALS and cell[-_MANY_DECIMALS:].isdigit():
        try:
            return float(cell.replace(",", ".")) if "." in cell or "," in cell else math.nan
        except ValueError:
            pass
    return math.nan


def coarsened(numbers: Floats) -> tuple[list[str], Ints]:
    """Far fewer texts, and each number's place among them.

    A number moves to the middle of a step: a power of ten, far narrower than any tenth of the numbers. So it stays on
    its side of every round number, as cut points and the bounds in conditions are.
    """
    gaps = np.diff(np.quantile(numbers, np.linspace(0, 1, 11)))
    narrowest = gaps[gaps > 0].min() if gaps.any() else 1.0
    # Small numbers keep two digits of their own.
    sizes = np.minimum(narrowest / _STEPS_IN_A_TENTH, np.abs(numbers) / 10)
    steps = 10.0 ** np.floor(np.log10(np.maximum(sizes, 1e-300)))
    counted = np.round(numbers / steps, 3)  # single precision misses a round number by a hair
    moved = np.where(counted == np.floor(counted), counted, np.floor(counted) + 0.5) * steps
    values, index = np.unique(moved, return_inverse=True)
    texts = (f"{value + 0.0:.13g}" for value in values.tolist())
    # Three decimals could be taken for a thousand.
    return [text + "0" * (text[-4:-3] == ".") for text in texts], index
