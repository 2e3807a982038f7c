"""A question, and how its answers become numbers.

An answer is read in two steps. Its *value* is the number itself, or its position among a question's answers, or NaN
when unknown. Its *code* is the bin or position that the mixture sees, or UNANSWERED.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from core.conditions import Condition
from core.errors import AnswerError, TableError
from core.limits import MOST_ANSWERS
from core.support.arrays import UNANSWERED, Floats, Ints
from core.support.cell_text import format_number, parse_number, spelling_key

CutMethod = Literal["labels", "steps", "quantiles", "own"]


@dataclass(frozen=True)
class Answer:
    code: str
    """The answer as the table spells it."""
    label: str
    spellings: tuple[str, ...] = ()
    """Other cell texts that mean this answer."""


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
    """The training range, rounded outwards."""

    @property
    def labels(self) -> tuple[str, ...]:
        cuts = [format_number(cut) for cut in self.cuts]
        if not cuts:
            return ("any",)
        ranges = [f"under {cuts[0]}", *(f"{a} to under {b}" for a, b in pairwise(cuts)), f"{cuts[-1]} or more"]
        return tuple(f"{text} {self.unit}".rstrip() for text in ranges)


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

    @property
    def column(self) -> str:
        """The name of the column that it is read from."""
        return self.option_of[0] if self.option_of else self.id

    @property
    def labels(self) -> tuple[str, ...]:
        """What to show for each code."""
        return self.scale.labels if self.scale else tuple(answer.label for answer in self.answers)

    @property
    def width(self) -> int:
        return len(self.scale.cuts) + 1 if self.scale else len(self.answers)

    @property
    def ordered(self) -> bool:
        """Whether neighbouring codes are alike: bins, or grades numbered in steps of one."""
        grades = [parse_number(answer.code) for answer in self.answers]
        in_steps = all(a is not None and b is not None and abs(b - a) == 1 for a, b in pairwise(grades))
        return self.width > 2 and in_steps

    @property
    def typical_values(self) -> Floats:
        """One value for each code."""
        if not self.scale:
            return np.arange(self.width, dtype=float)
        cuts = self.scale.cuts
        return np.array([cuts[0] - 1, *((a + b) / 2 for a, b in pairwise(cuts)), cuts[-1] + 1] if cuts else [0.0])

    def check(self) -> None:
        """Raise a TableError unless it can be asked. Plans, dictionaries and stored files all go by this."""
        scale, keys = self.scale, [key for a in self.answers for key in set(map(spelling_key, (a.code, *a.spellings)))]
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
        elif self.blank is not None and self._understood(self.blank) is None:
            problem = f'has no answer "{self.blank}" for a blank to mean. Choose one of its answers, or unknown'
        else:
            return
        raise TableError(f'"{self.id}" {problem}.')

    def value_of(self, text: str | None) -> float:
        if text is not None and not text.strip():
            text = self.blank
        if text is None:
            return math.nan
        value = self._understood(text)
        if value is None:
            raise self.refusal(text)
        return value

    def refusal(self, text: str) -> AnswerError:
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
        value = self._values.get(spelling_key(text))
        return parse_number(text, self.scale.unit) if value is None and self.scale else value

    @cached_property
    def _values(self) -> dict[str, float]:
        # Later entries win, so a label never hides another answer's code.
        texts = [(answer.label, float(place)) for place, answer in enumerate(self.answers)]
        texts += [(text, math.nan) for text in self.unknown]
        for place, answer in enumerate(self.answers):
            texts += [(text, float(place)) for text in (*answer.spellings, answer.code)]
        return {spelling_key(text): value for text, value in texts}
