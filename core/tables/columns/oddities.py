"""Signs that a column was spoilt on its way: two units in one column, or ranges that became dates."""

import re

import numpy as np

from core.cases import FEW_PATIENTS
from core.support.cell_text import format_number
from core.support.quantities import converted
from core.tables.columns.contents import Contents
from core.tables.concerns import Concern
from core.tables.vocabulary import MONTHS, looks_like_date

_DAY_AND_MONTH = re.compile(r"\d\d?[- ][^\W\d]{3,4}|[^\W\d]{3,4}[- ]\d\d?")
"""As a spreadsheet shows a range that it took for a date: `09-May`, `Oct-14`."""
_RANGE = re.compile(r"\d{1,3} ?- ?\d{1,3}")
_FEW_DATES = 8


def oddity(contents: Contents) -> Concern | None:
    if ranges := _ranges_beside_dates(contents):
        return Concern("bands_as_dates", ranges[:2])
    if not contents.is_number:
        return None
    if contents.scale.takes_fahrenheit:
        return Concern("two_temperature_scales")
    groups = _written_units(contents) or _two_groups(contents)
    return Concern("two_units", groups) if groups else None


def _ranges_beside_dates(contents: Contents) -> tuple[str, ...]:
    if len(contents.texts) > 50:
        return ()
    dates = sum(looks_like_date(key) or _names_a_month(key) for key in contents.keys)
    common = contents.without_rare.texts if 0 < dates <= _FEW_DATES else ()
    return tuple(sorted(text for text in common if _RANGE.fullmatch(text)))


def _names_a_month(key: str) -> bool:
    return bool(_DAY_AND_MONTH.fullmatch(key)) and any(month[:3] in key for month in MONTHS)


def _written_units(contents: Contents) -> tuple[str, ...]:
    """Such as mg/dL and mmol/L, which only the substance can convert."""
    own = contents.scale.unit
    others = [u for u, rows in contents.units.most_common() if rows >= FEW_PATIENTS and converted(1, u, own) is None]
    if not own or not others:
        return ()
    read = contents.numbers[~np.isnan(contents.numbers)]
    return f"{_rounded(float(np.median(read)))} {own}", f"others in {others[0]} (taken as unknown)"


def _two_groups(contents: Contents) -> tuple[str, ...]:
    """By ratio they are about as wide as each other, and narrower than the gap between them."""
    positive = contents.numbers > 0
    order = np.argsort(contents.numbers[positive])
    logs, counts = np.log(contents.numbers[positive][order]), contents.column.counts[positive][order]
    if len(logs) < 12 or (contents.numbers <= 0).any():
        return ()
    gaps = np.diff(logs)[2:-2]
    split = int(gaps.argmax()) + 3
    sides = (slice(None, split), slice(split, None))
    quartiles = [np.quantile(logs[s], [0.1, 0.5, 0.9], weights=counts[s], method="inverted_cdf") for s in sides]
    spreads = [high - low for low, _, high in quartiles]
    apart = gaps.max() > max(np.log(2), *spreads) and max(spreads) < 2.5 * min(spreads)
    if not apart or min(counts[side].sum() for side in sides) < max(FEW_PATIENTS, counts.sum() / 50):
        return ()
    return tuple(_rounded(float(np.exp(middle))) for _, middle, _ in quartiles)


def _rounded(number: float) -> str:
    return format_number(float(f"{number:.1g}"))
