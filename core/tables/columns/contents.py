"""What a column's cells hold, before any question is made of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import HOTTEST_CELSIUS, Scale
from core.support.answer_words import NO, NO_MARKS, NOTHING, vocabulary
from core.support.arrays import Flags, Floats
from core.support.cell_text import doubtful_mark, spelling_key
from core.support.quantities import DAYS, converted, parse_pair, parse_quantity
from core.tables.columns.lists import options_among, options_between_bars
from core.tables.columns.rare_texts import storable
from core.tables.columns.unknowns import label_says_unknown, unknown_texts
from core.tables.table import Column
from core.tables.vocabulary import words_of

MANY_NUMBERS = 12
_AGE = vocabulary("age, alter, edad, idade, eta, leeftijd, vek, wiek, возраст, 年龄")
_MEASURES = _AGE | vocabulary("years, months, weeks, days, hours, weight, height")
_ENOUGH_TO_TELL = 1000


@dataclass(frozen=True, eq=False)
class Contents:
    """A column, with the cells that say something told from those that do not."""

    column: Column
    unknown: Flags
    """For each text."""

    @staticmethod
    def of(column: Column, table_codes: Collection[float] = ()) -> "Contents":
        return Contents(column, unknown_texts(column, table_codes))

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
        for place in np.flatnonzero(self._worded)[:_ENOUGH_TO_TELL].tolist():
            if (quantity := parse_quantity(self.column.texts[place])) and quantity.unit:
                found[quantity.unit] += int(self.column.counts[place])
        return found

    @cached_property
    def scale(self) -> Scale:
        """How its cells are read, if they are numbers."""
        column, plain = self.column, self.known & ~self._worded
        numbers, counts = column.numbers[plain], column.counts[plain]
        commas = "," in "".join(self.texts) and any(doubtful_mark(text) == "," for text in self.texts)
        if _in_both_degrees(numbers, counts):
            return Scale("°C", takes_fahrenheit=True)
        # Python writes None for a missing value.
        from_zero = len(numbers) > 0 and 0 <= numbers.min() <= min(5, numbers.max() / 4)
        words = self.select(self._worded & (column.counts >= FEW_PATIENTS)) if from_zero else []
        zeros = (text for text in words if spelling_key(text) in NOTHING | (NO - NO_MARKS) and text != "None")
        return Scale(self._unit(int(counts.sum())), zeros=tuple(zeros), comma_decimals=commas)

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
        pairs = [count for text, count in counted if parse_pair(text)]
        return not self.column.listed and len(pairs) >= 8 and sum(pairs) >= 0.8 * sum(count for _, count in counted)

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

    def _unit(self, bare: int) -> str:
        """The one that bare numbers have, or else the commonest. A few texts such as `5 mg` are answers."""
        ranked = [unit for unit, _ in self.units.most_common()]
        if not ranked:
            return ""
        alike = [unit for unit in ranked if converted(1, unit, ranked[0]) is not None]
        mixed = len({converted(1, unit, ranked[0]) for unit in alike}) > 1
        if len(self.texts) < (6 if mixed else MANY_NUMBERS) and len(self.texts) <= max(5, self.filled / 2):
            return ""
        header = words_of(f"{self.column.name} {self.column.label}")
        named = [word for word in header if word not in ("in", "an") and converted(1, ranked[0], word) is not None]
        if bare and named:
            return named[-1]
        if bare and spelling_key(ranked[0]) in DAYS and _AGE.intersection(header):
            return "years"
        if sum(self.units[unit] for unit in alike) < FEW_PATIENTS:
            return ""
        # Among bare numbers, another unit is written to mark the exceptions, and theirs is not known.
        return "" if bare > 2 * self.units.total() and spelling_key(ranked[0]) in DAYS else ranked[0]


def numbers_on(scale: Scale, column: Column, wanted: Flags) -> Floats:
    """For each text; NaN where it is no number, or is not wanted."""
    numbers = np.where(wanted, column.numbers, np.nan)
    slow = wanted & (np.isnan(numbers) | scale.takes_fahrenheit)
    numbers[slow] = np.array([scale.number_in(column.texts[p]) for p in np.flatnonzero(slow).tolist()], dtype=float)
    return numbers


def _in_both_degrees(numbers: Floats, counts: Floats) -> bool:
    """Body temperatures are around 37 or around 99, and never in between."""
    celsius, fahrenheit = (counts[(low <= numbers) & (numbers <= high)].sum() for low, high in ((33, 43), (92, 110)))
    between = counts[(numbers > 45) & (numbers < HOTTEST_CELSIUS + 25)].sum()
    varied = len(numbers) >= MANY_NUMBERS and bool((numbers % 1).any())
    return varied and min(celsius, fahrenheit) > between == 0 and celsius + fahrenheit >= 0.95 * counts.sum()
