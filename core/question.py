"""A question, and how its answers become numbers.

An answer is read in two steps. Its *value* is the number itself, or its position among a question's answers, or NaN
when unknown. Its *code* is the bin or position that the mixture sees, or UNANSWERED.
"""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from core.conditions import Condition
from core.errors import AnswerError, TableError
from core.limits import MOST_ANSWERS
from core.support.answer_words import (
    NO,
    NO_MARKS,
    NOTHING,
    SEX_WORDS,
    UNKNOWN_INITIALS,
    YES,
    YES_MARKS,
    says_none_detected,
    says_unknown,
)
from core.support.arrays import UNANSWERED, Floats, Ints
from core.support.cell_text import doubtful_mark, far_outside, format_number, parse_number, spelling_key, without_mark
from core.support.option_text import options_reader
from core.support.quantities import converted, number_in, parse_pair

CutMethod = Literal["labels", "steps", "quantiles", "own"]
_HOTTEST_CELSIUS = 60


@dataclass(frozen=True)
class Answer:
    code: str
    """The answer as the table spells it."""
    label: str
    spellings: tuple[str, ...] = ()
    """Other cell texts that mean this answer."""
    translations: tuple[tuple[str, str], ...] = ()
    """(language, label)"""


@dataclass(frozen=True)
class Translation:
    """A question's texts in another language. An empty one falls back to the default."""

    language: str
    wording: str = ""
    help: str = ""
    other_words: tuple[str, ...] = ()
    test: str = ""


@dataclass(frozen=True)
class Scale:
    """A numeric question's bins. A number equal to a cut point belongs to the bin above it."""

    unit: str = ""
    method: CutMethod = "labels"
    bins: int = 8
    """The most bins that training may make."""
    bounds: tuple[float, float] | None = None
    """Where equal steps start and end; the training range when not given."""
    cuts: tuple[float, ...] = ()
    """Rising. Training fills them in, unless the method is "own"."""
    seen: tuple[float, float] | None = None
    """The range of nearly all training cases, rounded outwards."""
    limits: tuple[float | None, float | None] = (None, None)
    """What the form allows."""
    zeros: tuple[str, ...] = ()
    """Texts that mean 0, besides the customary words for "none detected"."""
    takes_fahrenheit: bool = False
    """A body temperature in °C, of which the table gave some in °F."""
    comma_decimals: bool = False
    """The table wrote numbers such as `1,025` and meant decimals."""

    @property
    def labels(self) -> tuple[str, ...]:
        cuts = [format_number(cut) for cut in self.cuts]
        if not cuts:
            return ("any",)
        ranges = [f"under {cuts[0]}", *(f"{a} to under {b}" for a, b in pairwise(cuts)), f"{cuts[-1]} or more"]
        return tuple(f"{text} {self.unit}".rstrip() for text in ranges)

    def number_in(self, text: str) -> float | None:
        """As a table's cell, where a lone mark is a decimal one. None if the text is no number."""
        number = number_in(text, self.unit)
        if number is None:
            return 0.0 if says_none_detected(text) or spelling_key(text) in map(spelling_key, self.zeros) else None
        return converted(number, "°F", "°C") if self.takes_fahrenheit and number > _HOTTEST_CELSIUS else number

    def meanings(self, text: str) -> tuple[float, ...]:
        """What a text may mean outside its table, where nothing but the past cases tells 15,000 from 15.

        Two, the decimal one first, if they leave it open. None, if the text is no number.
        """
        small, mark = self.number_in(text), doubtful_mark(text)
        large = self.number_in(without_mark(text)) if mark else None
        if small is None or large is None:
            return () if small is None else (small,)
        if mark == ".":
            return (large,) if self.seen and small < self.seen[0] / 10 > 0 and not self.is_far(large) else (small,)
        if self.is_far(small):
            return (large,)
        return (small,) if self.comma_decimals else (small, large) if self.is_far(large) else (large,)

    def is_far(self, number: float) -> bool:
        return bool(self.seen and far_outside(np.array(number), *self.seen))


@dataclass(frozen=True)
class Question:
    """Either a choice among `answers`, or a number on a `scale`."""

    id: str
    wording: str
    help: str = ""
    answers: tuple[Answer, ...] = ()
    scale: Scale | None = None
    cost: float = 1.0
    condition: Condition = ()
    ask_first: bool = False
    blank: str | None = None
    """The answer that a blank cell stands for; None when a blank is unknown."""
    unknown: tuple[str, ...] = ()
    """Cell texts that mean unknown, such as `NA` or `999`."""
    option_of: tuple[str, str] | None = None
    """(column, option), when this yes/no question is one of several answers written in one cell."""
    test: str = ""
    """The biopsy, scan or panel that yields it. That test's cost, the highest among its questions, is paid once."""
    other_words: tuple[str, ...] = ()
    """What else a clinician may call it when searching."""
    options: tuple[str, ...] = ()
    """With `option_of`, every option of its column, in use or not."""
    part_of: tuple[str, Literal[0, 1]] | None = None
    """(column, place), when this number is one of two written in one cell, as in `120/80`."""
    in_order: bool | None = None
    """Whether its answers are steps of a scale. None leaves that to their codes."""
    defined: tuple[str, ...] = field(default=(), compare=False)
    """Texts that a dictionary or the analyst gave. They are stored however few patients gave them."""
    withheld: bool = False
    """Its column held other texts, too rare to be stored, so any that it does not know is unknown."""
    evidence: bool = True
    """False for one that is asked only because others depend on it."""
    form: str = ""
    """The REDCap instrument or XLSForm that defines it."""
    headings: tuple[tuple[str, str], ...] = ()
    """Other headers under which a form's exports hold it: (the field's path or label, the option's label or "")."""
    language: str = ""
    """The code of the language of its texts, where a dictionary gave one."""
    translations: tuple[Translation, ...] = ()

    @property
    def column(self) -> str:
        """The name of the column that it is read from."""
        return (self.option_of or self.part_of or (self.id,))[0]

    @property
    def labels(self) -> tuple[str, ...]:
        """What to show for each code."""
        return self.scale.labels if self.scale else tuple(answer.label for answer in self.answers)

    @property
    def width(self) -> int:
        return len(self.scale.cuts) + 1 if self.scale else len(self.answers)

    @property
    def ordered(self) -> bool:
        """Whether neighbouring codes are alike: bins, and by default, grades numbered in steps of one."""
        grades = [parse_number(answer.code) for answer in self.answers]
        in_steps = all(a is not None and b is not None and abs(b - a) == 1 for a, b in pairwise(grades))
        return self.width > 2 and (in_steps if self.scale or self.in_order is None else self.in_order)

    @cached_property
    def no(self) -> int | None:
        """The code that denies the finding: no, absent, none, or an unlabelled 0. It is the same in every language."""
        for place, answer in enumerate(self.answers):
            labels = {spelling_key(label) for label in (answer.label, *(text for _, text in answer.translations))}
            if not (NOTHING | NO - NO_MARKS).isdisjoint({*labels, spelling_key(answer.code)}):
                return place
        keys = [spelling_key(answer.label) for answer in self.answers]
        marks = all(key in YES | NO or key.strip("+").isdecimal() or not key.strip("+") for key in keys)
        if marks and not SEX_WORDS.intersection(re.findall(r"[^\W\d_]+", self.id.lower())):
            return next((place for place, key in enumerate(keys) if key in NO_MARKS), None)
        return None

    @property
    def yes(self) -> int | None:
        """The other code, where it has only `no` and one more."""
        return 1 - self.no if self.no is not None and self.width == 2 else None

    @property
    def typical_values(self) -> Floats:
        """One value for each code."""
        if not self.scale:
            return np.arange(self.width, dtype=float)
        cuts = self.scale.cuts
        return np.array([cuts[0] - 1, *((a + b) / 2 for a, b in pairwise(cuts)), cuts[-1] + 1] if cuts else [0.0])

    def check(self) -> None:
        """Raise a TableError unless it can be asked. Plans, dictionaries and stored files all go by this."""
        scale, keys = self.scale, [key for a in self.answers for key in set(map(_cased_key, (a.code, *a.spellings)))]
        if not 0 < self.width <= MOST_ANSWERS or bool(scale) == bool(self.answers):
            problem = f"has {self.width:,} answers. Give it 1 to {MOST_ANSWERS}, or switch it off"
        elif len(keys) > len(set(keys)) or "" in keys:
            problem = "has an empty answer, or the same answer twice. Remove or merge it"
        elif not 0 < self.cost < 1e12:
            problem = "needs a cost above 0. Give 1 for an ordinary question"
        elif scale and (list(scale.cuts) != sorted(set(scale.cuts)) or (scale.method == "own" and not scale.cuts)):
            problem = "needs cut points that rise. List them from the lowest, or let training choose them"
        elif scale and (not 2 <= scale.bins <= MOST_ANSWERS or (scale.bounds and scale.bounds[0] >= scale.bounds[1])):
            problem = f"needs 2 to {MOST_ANSWERS} bins, and a lower bound under its upper bound. Correct them"
        elif self.blank is not None and not self.understands(self.blank):
            problem = f'has no answer "{self.blank}" for a blank to mean. Choose one of its answers, or unknown'
        else:
            return
        raise TableError(f'"{self.id}" {problem}.')

    def value_of(self, text: str | None) -> float:
        """An answer to this question. None, and the customary words for don't know, are NaN."""
        if text is not None and not text.strip():
            text = self.blank
        if text is None:
            return math.nan
        value = self._understood(text)
        if value is None and (not self.withheld or (self.scale and self.scale.meanings(text))):
            raise self.refusal(text)
        return math.nan if value is None else value

    def value_in(self, cell: str) -> float:
        """From a cell of its column, which may hold other options too."""
        if not self.option_of or not cell.strip():
            return self.value_of(cell)
        if spelling_key(cell) in self._unknown_keys:
            return math.nan
        named = options_reader(self.options or self.option_of[1:]).named_in(cell)
        # What is not understood may be this very option, in other words.
        return self.value_of("yes" if self.option_of[1] in named.options else None if named.others else "no")

    def understands(self, text: str) -> bool:
        """As an answer, a number, or a way of saying unknown."""
        return self._understood(text) is not None

    def refusal(self, text: str) -> AnswerError:
        if self.scale and len(meanings := self.scale.meanings(text)) > 1:
            small, large = map(format_number, meanings)
            return AnswerError(f'{self.id}: "{text}" could mean {small} or {large}. Write it without the comma.')
        expected = "a number" if self.scale else "one of " + ", ".join(answer.code for answer in self.answers)
        return AnswerError(f'{self.id}: "{text}" is not {expected}. Correct it, or mark it as unknown.')

    def code_of(self, value: float) -> int:
        return int(self.codes_of(np.array([value]))[0])

    def codes_of(self, values: Floats) -> Ints:
        codes = np.searchsorted(self.scale.cuts, values, side="right") if self.scale else values
        return np.where(np.isnan(values), UNANSWERED, codes).astype(np.int16)

    def describe(self, value: float) -> str:
        if math.isnan(value):
            return "Don't know"
        return f"{format_number(value)} {self.scale.unit}".rstrip() if self.scale else self.answers[int(value)].label

    def _understood(self, text: str) -> float | None:
        if text.strip() in self._exact:
            return self._exact[text.strip()]
        key = spelling_key(text)
        if key in self._values:
            return self._values[key]
        if self.part_of and (pair := parse_pair(text)):
            return self._understood(pair[self.part_of[1]])
        if self.scale and (meanings := self.scale.meanings(text)):
            return meanings[0] if len(meanings) == 1 else None
        return math.nan if key in UNKNOWN_INITIALS or says_unknown(text) else None

    @cached_property
    def _unknown_keys(self) -> frozenset[str]:
        return frozenset(map(spelling_key, self.unknown))

    @cached_property
    def _exact(self) -> dict[str, float]:
        return {text: float(place) for place, a in enumerate(self.answers) for text in (*a.spellings, a.code)}

    @cached_property
    def _values(self) -> dict[str, float | None]:
        """By spelling key. Later entries win, so a label never hides another answer's code."""
        answers = [(answer, float(place)) for place, answer in enumerate(self.answers)]
        values: dict[str, float | None] = {}
        for answer, place in answers if len(answers) == 2 else ():
            for words in (YES - YES_MARKS | {"y"}, NO - NO_MARKS | {"n"}):
                values |= dict.fromkeys(words, place) if spelling_key(answer.label) in words else {}
        values |= {spelling_key(label): place for answer, place in answers for _, label in answer.translations}
        values |= {spelling_key(answer.label): place for answer, place in answers}
        values |= dict.fromkeys(self._unknown_keys, math.nan)
        places: dict[str, set[float]] = {}
        for text, place in self._exact.items():
            places.setdefault(spelling_key(text), set()).add(place)
        # Where only case tells answers apart, as with AA and Aa, another spelling is neither.
        return values | {key: found.pop() if len(found) == 1 else None for key, found in places.items()}


def _cased_key(text: str) -> str:
    """Case tells short codes apart, as with AA and Aa, but never yes from YES."""
    key = spelling_key(text)
    return text if key == text.lower() and len(key) <= 8 and key not in YES | NO else key
