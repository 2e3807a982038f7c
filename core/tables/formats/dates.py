"""Dates and times as SPSS, Stata and SAS hold them: a number, whose display format tells what it counts."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from core.tables.shapes.gathering import cell_text
from core.tables.table import Column

_SPSS, _STATA_AND_SAS = datetime(1582, 10, 14), datetime(1960, 1, 1)
_DAY = 86_400


def _seconds(epoch: datetime, each: float = 1) -> Callable[[float], object]:
    return lambda number: epoch + timedelta(seconds=number * each)


def _periods(in_a_year: int) -> Callable[[float], object]:
    return lambda number: datetime(1960 + int(number // in_a_year), 1 + int(number % in_a_year) * 12 // in_a_year, 1)


def _time(seconds: float) -> str:
    return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"


_FORMATS: dict[str, dict[str, Callable[[float], object]]] = {
    "SPSS": {r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR": _seconds(_SPSS), r"[DM]?TIME": _time},
    "Stata": {
        r"%-?t?d|%-?tb": _seconds(_STATA_AND_SAS, _DAY),
        r"%-?tc_?HH": lambda milliseconds: _time(milliseconds / 1000 % _DAY),
        r"%-?tc": _seconds(_STATA_AND_SAS, 0.001),
        r"%-?tw": lambda weeks: datetime(1960 + int(weeks // 52), 1, 1) + timedelta(weeks=weeks % 52),
        r"%-?tm": _periods(12),
        r"%-?tq": _periods(4),
        r"%-?th": _periods(2),
        r"%-?ty": lambda year: datetime(int(year), 1, 1),
    },
    "SAS": {
        r"DATETIME|DATEAMPM|MDYAMPM|DT|NLDATM|[EB]8601D[TNZX]|IS8601DT": _seconds(_STATA_AND_SAS),
        r"TIME|TOD|HHMM|[EB]8601TM|IS8601TM": _time,
        r"(?:NL|WEEK|WORD)?DAT[EX]\d*$|DDMMYY|MMDDYY|MMYY|MONYY|YY|JULIAN|EURDF|[EB]8601DA|IS8601DA": _seconds(
            _STATA_AND_SAS, _DAY
        ),
    },
}


def with_dates(column: Column, program: str, display_format: str) -> Column:
    """Written as 2024-12-31, if the format is a date's. Missing codes, and numbers that are no date, become blank."""
    formats = _FORMATS[program].items()
    convert = next((to for start, to in formats if re.match(start, display_format, re.IGNORECASE)), None)
    if convert is None or column.value_labels.keys() >= set(column.texts) - {""}:
        return column

    def written(text: str) -> str:
        try:
            return "" if text in column.missing else cell_text(convert(float(text)))
        except (ValueError, OverflowError):
            return ""

    return column.respelled(map(written, column.texts))
