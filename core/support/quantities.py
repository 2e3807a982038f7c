"""A measurement as a cell writes it: `<0.1`, `10.3 g/dL L`, `1 year 3 months`, `120/80`."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from core.support.answer_words import vocabulary
from core.support.cell_text import format_number, parse_number, plain_characters, spelling_key


def _sizes(*units: tuple[float, str]) -> dict[str, float]:
    return {name: size for size, names in units for name in vocabulary(names)}


DAYS = _sizes(
    (1 / 1440, "min, mins, minute, minutes, minuten, minutos, 分钟"),
    (1 / 24, "h, hr, hrs, hour, hours, std, stunde, stunden, heure, heures, hora, horas, ore, uur, 小时"),
    (
        1,
        "d, day, days, tag, tage, jour, jours, día, días, dia, dias, giorno, giorni, dagen, день, дня, дней, 天, 日",
    ),
    (1, "dy, dys"),
    (7, "w, wk, wks, week, weeks, woche, wochen, sem, semaine, semaines, semana, semanas, settimane, weken, нед, 周"),
    (
        30.4375,
        "m, mo, mos, mth, mths, mon, month, months, monat, monate, mois, mes, mês, meses, mese, mesi, maanden",
    ),
    (30.4375, "mnth, мес, месяц, месяца, месяцев, 月, 个月"),
    (365.25, "y, yr, yrs, yo, y/o, year, years, jahr, jahre, an, ans, año, años, ano, anos, anno, anni, jaar"),
    *((1, "/7"), (7, "/52"), (30.4375, "/12")),  # British notes write six months as 6/12
    (365.25, "год, года, лет, 岁, 年, 歳"),
)
DURATIONS = ("minutes", "hours", "days", "weeks", "months", "years")
_GRAMS = _sizes(
    *((1e-6, "µg, μg, ug, mcg"), (1e-3, "mg"), (1, "g, gm, gr, gram, grams"), (28.349523125, "oz")),
    *((453.59237, "lb, lbs, pound, pounds"), (1000, "kg, kgs, kilo, kilos, kilograms")),
)
_METRES = _sizes((0.001, "mm"), (0.01, "cm"), (0.0254, 'in, inch, inches, "'), (0.3048, "ft, feet, '"), (1, "m"))
_CELSIUS, _FAHRENHEIT = vocabulary("°c, ° c, ºc, ℃, c, celsius"), vocabulary("°f, ° f, ºf, ℉, f, fahrenheit")

_DIGITS = r"[+-]?(?:\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d{1,3})?(?![\d.,])"
_QUANTITY = re.compile(
    r"(?:[*!↑↓] ?|(?:hh?|ll?) )?(?:(?P<under><(?!=)|less than|under|below)"
    r"|(?P<over>>(?!=)|more than|greater than|over|above)"
    r"|[<>]=|[≤≥~≈=]|approx\.?|about|ca\.)? ?(?P<currency>[$€£])? ?"
    rf"(?P<digits>{_DIGITS})\+? ?(?P<suffix>(?:[^\W\d²³]|[%‰°℃℉×$€£'\"*!↑↓(\[]|/ ?(?!\d)).{{0,30}}"
    r"|/(?:7|10|12|15|20|30|52|100))?",
    re.IGNORECASE,
)
_FLAG = re.compile(
    r"(?:^|(?<=[ (\[]))(?:hh?|ll?|(?-i:[AN]))(?=$|[ )\]*!↑↓])|[*!↑↓]"
    r"|\b(?:high|low|crit|critical|abn|abnormal|normal)(?=$|[)\]*!↑↓])"
    r"|(?<=[(\[])[\d.,<> -]+(?=[)\]])",
    re.IGNORECASE,
)
"""A laboratory's flag or reference range."""
_WEEKS_AND_DAYS = re.compile(r"([1-4]\d) ?\+ ?([0-6])")
_SECOND_TERM = re.compile(r"(\D+?)(?:,| and)? ?(\d.*)")
_PART = r"(\d{1,3}(?:[.,]\d+)?)"
_PAIR = re.compile(rf"{_PART} ?(?:[/\\x×]|over|(-)) ?{_PART}(?![\d.,/^*¹²³⁰-⁹]|[eE]\d) ?(\D{{0,30}})")
_FRACTIONS = str.maketrans({"½": ".5", "¼": ".25", "¾": ".75"})


class Quantity(NamedTuple):
    number: float
    suffix: str
    """Its unit, a laboratory's flag, both or neither."""
    side: int
    """-1 for `<5` and 1 for `>5`."""

    @property
    def unit(self) -> str:
        """The first, where there are two as in `1 y 3 m`. A lone `L` or `h` is taken for a flag."""
        terms = _SECOND_TERM.fullmatch(self.suffix)
        return terms[1] if terms and is_known_unit(terms[1]) else _bare(self.suffix)


def parse_quantity(text: str) -> Quantity | None:
    if gestation := _WEEKS_AND_DAYS.fullmatch(text):
        return Quantity(int(gestation[1]) + int(gestation[2]) / 7, "weeks", 0)
    match = _QUANTITY.fullmatch(" ".join(plain_characters(text).translate(_FRACTIONS).split()).replace(" .", "."))
    if not match or (number := parse_number(match["digits"])) is None:
        return None
    return Quantity(number, match["currency"] or match["suffix"] or "", bool(match["over"]) - bool(match["under"]))


def number_in(text: str, unit: str = "") -> float | None:
    """In this unit, which a bare number is taken to have. None if it is no number, or measures something else."""
    if (number := parse_number(text, unit)) is not None or not (quantity := parse_quantity(text)):
        return number
    written = quantity.suffix
    number = converted(quantity.number, written, unit)
    if number is None:
        number = converted(quantity.number, _bare(written) or unit, unit)
    if number is None and (terms := _SECOND_TERM.fullmatch(written)) and is_known_unit(terms[1]):
        first, second = converted(quantity.number, terms[1], unit), number_in(terms[2], unit)
        number = None if first is None or second is None or terms[2].isdecimal() else first + second
    return math.nextafter(number, quantity.side * math.inf) if number is not None and quantity.side else number


def converted(number: float, unit: str, wanted: str) -> float | None:
    """The two units together tell whether `m` is months or metres."""
    unit, wanted = unit_key(unit), unit_key(wanted)
    if unit == wanted or {unit, wanted} <= _CELSIUS or {unit, wanted} <= _FAHRENHEIT:
        return number
    if unit in _FAHRENHEIT and wanted in _CELSIUS:
        return round((number - 32) / 1.8, 2)
    if unit in _CELSIUS and wanted in _FAHRENHEIT:
        return round(number * 1.8 + 32, 2)
    for sizes in (DAYS, _GRAMS, _METRES):
        if unit in sizes and wanted in sizes and math.isfinite(result := number * sizes[unit] / sizes[wanted]):
            return float(format_number(result))
    return None


def parse_pair(text: str) -> tuple[str, str, str] | None:
    """`120/80 mmHg` as its two numbers and their unit."""
    match = _PAIR.fullmatch(plain_characters(text).strip())
    if not match or (match[2] and (parse_number(match[1]) or 0) <= (parse_number(match[3]) or 0)):
        return None  # 10-14 is a range
    return match[1], match[3], _bare(match[4])


def is_known_unit(unit: str) -> bool:
    return any(unit_key(unit) in sizes for sizes in (DAYS, _GRAMS, _METRES))


def _bare(suffix: str) -> str:
    return re.sub(r"\(\)|\[\]", "", _FLAG.sub("", suffix)).strip()


@lru_cache(maxsize=256)
def unit_key(unit: str) -> str:
    """Without a plural or case ending, where that leaves a known unit: `Monaten` is `monate`."""
    if unit.rstrip(".") in ("J", "j"):
        return "jahr" if unit[0] == "J" else "jour"
    key = spelling_key(unit).removesuffix(" old").removesuffix("(s)")
    stems = (key, key[:-1]) if len(key) > 2 and key[-1] in "sn" else ()
    return next((stem for stem in stems if stem in DAYS or stem in _GRAMS or stem in _METRES), key)
