"""What a column's cells hold, before any question is made of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import Scale
from core.support.answer_words import NO, NO_MARKS, NOTHING, vocabulary
from core.support.arrays import Flags, Floats, Ints
from core.support.cell_text import doubtful_mark, spelling_key
from core.support.quantities import (
    DAYS,
    DURATIONS,
    Quantity,
    converted,
    is_known_unit,
    parse_pair,
    parse_quantity,
    unit_key,
)
from core.tables.columns.lists import options_among, options_between_bars
from core.tables.columns.rare_texts import storable
from core.tables.columns.unknowns import label_says_unknown, unknown_texts
from core.tables.table import Column
from core.tables.vocabulary import AGE, words_of

MANY_NUMBERS = 12
_MEASURES = AGE | vocabulary("years, months, weeks, days, hours, weight, height")
_ENOUGH_TO_TELL = 1000


@dataclass(frozen=True, eq=False)
class Contents:
    """A column, with the cells that say something told from those that do not."""

    column: Column
    unknown: Flags
    """For each text."""

    @staticmethod
    def of(column: Column, table_codes: Collection[float] = ()) -> "Contents":
        if table_codes:
            return Contents(column, unknown_texts(column, table_codes))
        # Kept on the column, like its cached properties, so that it goes when the column does.
        kept: dict[str, Contents] = vars(column)
        if "contents" not in kept:
            kept["contents"] = Contents(column, unknown_texts(column))
        return kept["contents"]

    @cached_property
    def known(self) -> Flags:
        return np.where(self.unknown, False, [bool(text) for text in self.column.texts])

    @cached_property
    def texts(self) -> list[str]:
        return self.select(self.known)

    @cached_property
    def keys(self) -> set[str]:
        return {key for key, known in zip(self.column.keys, self.known.tolist(), strict=True) if known}

    @cached_property
    def filled(self) -> int:
        return int(self.column.counts[self.known].sum())

    @cached_property
    def counted(self) -> list[tuple[str, int]]:
        return list(zip(self.texts, self.column.counts[self.known].tolist(), strict=True))

    @cached_property
    def rare(self) -> Flags:
        """For each text: too few rows hold it for it to become an answer."""
        kept = storable(self.counted) | set(map(spelling_key, self.column.value_labels))
        return self.known & [key not in kept for key in self.column.keys]

    @cached_property
    def without_rare(self) -> "Contents":
        return Contents(self.column, self.unknown | self.rare)

    @cached_property
    def units(self) -> Counter[str]:
        """Rows for each unit that is written in the cells themselves, as in `45%`."""
        found: Counter[str] = Counter()
        for quantity, count in self._quantities:
            if (unit := quantity.unit) and (" " not in unit or "/" in unit or converted(1, unit, "years")):
                found[unit] += count
        return found

    @cached_property
    def scale(self) -> Scale:
        """How its cells are read, if they are numbers."""
        column, plain = self.column, self.known & ~self._worded
        numbers = np.append(column.numbers[plain], [quantity.number for quantity, _ in self._quantities])
        counts = np.append(column.counts[plain], [count for _, count in self._quantities]).astype(int)
        if all(converted(1, unit, "°C") for unit in self.units) and _in_both_degrees(numbers, counts):
            return Scale("°C", takes_fahrenheit=True)
        commas = "," in "".join(self.texts) and any(doubtful_mark(text) == "," for text in self.texts)
        from_zero = len(numbers) > 0 and 0 <= numbers.min() <= max(min(5, numbers.max() / 4), numbers.max() / 20)
        words = self.select(self._worded & (column.counts >= FEW_PATIENTS)) if from_zero else []
        zeros = tuple(filter(_may_be_zero, words))
        return Scale(self._unit(int(column.counts[plain].sum())), zeros=zeros, comma_decimals=commas)

    @cached_property
    def numbers(self) -> Floats:
        """For each text; NaN where it is unknown or no number."""
        return numbers_on(self.scale, self.column, self.known)

    @cached_property
    def is_number(self) -> bool:
        column, numeric = self.column, ~np.isnan(self.numbers)
        values = np.unique(self.numbers[numeric])
        if not len(values) or sum(text in column.value_labels for text in self.texts) > len(self.texts) / 2:
            return False
        # A second unit that cannot be converted leaves its cells unknown, but they are measurements still.
        other_unit = max((n for u, n in self.units.items() if converted(1, u, self.scale.unit) is None), default=0)
        rows = int(column.counts[numeric].sum())
        mostly = rows + min(other_unit, rows) * bool(self.scale.unit) >= 0.8 * self.filled
        if self.scale.unit and len(values) >= 8 and rows >= self.filled / 2:
            return True  # the others are such as `today` or `2-5 days`
        if max(len(values), len(np.unique(column.numbers[~np.isnan(column.numbers)]))) >= MANY_NUMBERS:
            return bool(mostly or (self.known & ~numeric).sum() <= len(values) / 4) and not self.options
        texts, counts, numbers = self.select(numeric), column.counts[numeric], self.numbers[numeric]
        odd = max(1, rows // 100) if (counts >= FEW_PATIENTS).sum() > 1 else 0
        padded = counts[[bool(re.match(r"0\d", text)) for text in texts]].sum() > odd
        if not mostly or padded or all(text[0] in "<>≤≥" for text in texts) or self.options:
            return False
        graded = counts[(numbers != numbers.round()) | (np.abs(numbers) >= MANY_NUMBERS)].sum() <= odd
        return not graded or (len(values) > 5 and bool(_MEASURES.intersection(words_of(column.name))))

    @cached_property
    def is_pair(self) -> bool:
        """Two numbers in each cell, as in `120/80`. A few such texts are answers."""
        counted = self.counted[:_ENOUGH_TO_TELL]
        pairs = [(pair, count) for text, count in counted if (pair := parse_pair(text))]
        both_vary = all(len({pair[side] for pair, _ in pairs}) > 2 for side in (0, 1))
        mostly = sum(count for _, count in pairs) >= 0.8 * sum(count for _, count in counted)
        durations = all(f"/{pair[1]}" in DAYS for pair, _ in pairs)
        return not (self.column.listed or durations) and len(pairs) >= 8 and both_vary and mostly

    @cached_property
    def options(self) -> dict[str, int]:
        """The rows that name each option, if its cells are lists of them."""
        if self.column.listed:
            return options_between_bars(self.counted)
        return {} if self.column.value_labels or self.is_pair else options_among(self.counted)

    @property
    def is_measured(self) -> bool:
        return self.is_number or self.is_pair

    def select(self, chosen: Flags) -> list[str]:
        return [self.column.texts[place] for place in np.flatnonzero(chosen).tolist()]

    def unknown_cells(self, also: Iterable[str] = ()) -> tuple[str, ...]:
        """With the codes that the file labels as unknown, although no case has them yet."""
        labelled = (code for code, label in self.column.value_labels.items() if label_says_unknown(label))
        texts = {*self.select(self.unknown), *self.column.missing, *labelled, *also}
        return tuple({spelling_key(text): text for text in sorted(texts)}.values())

    @cached_property
    def _worded(self) -> Flags:
        return self.known & np.isnan(self.column.numbers)

    @cached_property
    def _quantities(self) -> list[tuple[Quantity, int]]:
        """Of the first texts that are more than a number, with their rows."""
        texts, places = self.column.texts, np.flatnonzero(self._worded)[:_ENOUGH_TO_TELL].tolist()
        return [(found, int(self.column.counts[p])) for p in places if (found := parse_quantity(texts[p]))]

    def _unit(self, bare: int) -> str:
        """The one that bare numbers have, or else the commonest. A few texts such as `5 mg` are answers."""
        ranked = [unit for unit, _ in self.units.most_common()]
        if not ranked:
            return ""
        alike = [unit for unit in ranked if converted(1, unit, ranked[0]) is not None]
        mixed = len({converted(1, unit, ranked[0]) for unit in alike}) > 1
        if len(self.texts) < (6 if mixed else 8 if unit_key(ranked[0]) in DAYS else MANY_NUMBERS) and len(
            self.texts
        ) <= max(5, self.filled / 2):
            return ""
        header = words_of(f"{self.column.name} {self.column.label}")
        named = [word for word in header if word not in ("in", "an") and converted(1, ranked[0], word) is not None]
        if bare and named:
            return named[-1]
        if bare and unit_key(ranked[0]) in DAYS and AGE.intersection(header):
            return "years"
        # A slip such as `7o` is no unit.
        likely = is_known_unit(ranked[0]) or not ranked[0].isalpha()
        if sum(self.units[unit] for unit in alike) < max(FEW_PATIENTS, 0 if likely else self.filled / 4):
            return ""
        # Alone, `m` may be metres and `/12` a score's top.
        keys = set(map(unit_key, alike))
        if not keys <= DAYS.keys() or keys <= {"m"} or (not mixed and ranked[0][0] == "/"):
            return ranked[0]
        # Among bare numbers, a duration is written out to mark the exceptions, and their own unit is not known.
        spelt = next((name for name in DURATIONS if len(ranked[0]) < 4 and converted(1, ranked[0], name) == 1), "")
        return "" if bare > 2 * self.units.total() else spelt if spelt and ranked[0].isascii() else ranked[0]


def numbers_on(scale: Scale, column: Column, wanted: Flags) -> Floats:
    """For each text; NaN where it is no number, or is not wanted."""
    numbers = np.where(wanted, column.numbers, np.nan)
    slow = wanted & (np.isnan(numbers) | scale.takes_fahrenheit)
    numbers[slow] = np.array([scale.number_in(column.texts[p]) for p in np.flatnonzero(slow).tolist()], dtype=float)
    return numbers


def _may_be_zero(text: str) -> bool:
    """Such as `never` or `no parasites`. Python writes `None` for a missing value."""
    key = spelling_key(text)
    return text != "None" and (key in NOTHING or key in NO - NO_MARKS or bool(re.fullmatch(r"no \w+s", key)))


def _in_both_degrees(numbers: Floats, counts: Ints) -> bool:
    """Body temperatures are around 37 or around 99, and never in between."""
    celsius, fahrenheit = (counts[(low <= numbers) & (numbers <= high)].sum() for low, high in ((33, 43), (92, 110)))
    between = counts[(numbers > 45) & (numbers < 85)].sum()
    varied = len(numbers) >= 8
    return varied and min(celsius, fahrenheit) > between == 0 and celsius + fahrenheit >= 0.95 * counts.sum()
