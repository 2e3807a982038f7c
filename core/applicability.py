"""Which questions apply, for one case or for many at once.

A set of cases is an integer with a bit for each, so that "and" and "or" are as quick for one case as arrays are for
thousands. A test gives two sets: the cases in which it surely holds, and those in which it still may.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from core.conditions import (
    AllOf,
    AnyOf,
    Blank,
    Calculation,
    Comparison,
    Constant,
    Either,
    Not,
    Number,
    NumberOf,
    Operation,
    Relates,
    Relation,
    Selected,
    Test,
)
from core.errors import AnswerError, TableError
from core.question import Question
from core.support.arrays import Flags, Floats
from core.support.cell_text import parse_number, spelling_key

RELATIONS: dict[Relation, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATIONS: dict[Operation, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "mod": np.fmod,
    "pow": np.float_power,
    "abs": np.abs,
    "int": np.trunc,
    "round": lambda number, places: np.floor(number * 10.0**places + 0.5) / 10.0**places,
    "min": np.fmin,
    "max": np.fmax,
    "sum": lambda a, b: np.where(np.isnan(a), b, np.where(np.isnan(b), a, a + b)),
}


class Replies(NamedTuple):
    """To one question."""

    values: Floats | float
    """For each case, or for the only one. NaN is unknown."""
    asked: Flags | bool
    unknown_as: str
    """What a form would hold where it was asked and is unknown: `dk`, `99`, or nothing."""


class Rules:
    """A questionnaire's conditions, with each distinct test numbered so that it is evaluated once."""

    def __init__(self, questions: Sequence[Question], parents: Mapping[int, tuple[int, ...]]) -> None:
        self.questions, self.parents = questions, parents
        self.places = {question.id: place for place, question in enumerate(questions)}
        self.numbers: dict[Test, int] = {}
        self.steps: list[tuple[Test, Any]] = []
        """Each test with what it needs. Its parts, and the rules of the questions that it names, come before it."""
        self.rule_of = {place: self._add(AllOf(questions[place].condition), questions[place]) for place in parents}

    def _add(self, test: Test, asker: Question) -> int:
        if test not in self.numbers:
            needs: Any = None
            match test:
                case AllOf(parts) | AnyOf(parts):
                    needs = [self._add(part, asker) for part in parts]
                case Not(part):
                    needs = self._add(part, asker)
                case Relates(left, _, right):
                    self._add_within((left, right), asker)
                case Blank(name):
                    needs = self.places[name], math.nan, ""
                case Selected(name, answer):
                    needs = self.places[name], self._value(name, answer), spelling_key(answer)
                case Comparison(name, _, answer):
                    needs = self.places[name], self._value(name, answer)
                    if math.isnan(needs[1]):
                        raise TableError(
                            f'"{asker.id}" depends on the answer "{answer}", which "{name}" does not have. '
                            "Correct the condition."
                        )
            self.numbers[test] = len(self.steps)
            self.steps.append((test, needs))
        return self.numbers[test]

    def _add_within(self, numbers: Sequence[Number], asker: Question) -> None:
        for number in numbers:
            if isinstance(number, Either):
                self._add(number.test, asker)
                self._add_within((number.then, number.otherwise), asker)
            elif isinstance(number, Calculation):
                if len(number.terms) != (1 if number.operation in ("abs", "int") else 2):
                    raise TableError(f'The condition of "{asker.id}" has an impossible calculation. Correct it.')
                self._add_within(number.terms, asker)

    def _value(self, name: str, answer: str) -> float:
        try:
            return self.questions[self.places[name]].value_of(answer)
        except AnswerError:
            return math.nan


class _Parent(NamedTuple):
    values: Floats | float
    unknown_as: str
    shown: int
    """The cases that its own condition does not exclude. The next two are among them."""
    unknown: int
    unasked: int


class Applicability:
    """Shaped (cases, questions). A question neither applies nor is excluded while its condition is undecided.

    It is then not offered, but an answer to it counts.
    """

    def __init__(self, rules: Rules, count: int, replies_to: Callable[[int], Replies]) -> None:
        self._rules, self._count, self._replies_to = rules, count, replies_to
        self._everyone = (1 << count) - 1
        self._parents: dict[int, _Parent] = {}
        self._sure: list[int] = []
        self._possible: list[int] = []
        for test, needs in rules.steps:
            sure, possible = self._evaluate(test, needs)
            self._sure.append(sure)
            self._possible.append(possible)

    @cached_property
    def applies(self) -> Flags:
        return ~self._table({place: self._everyone ^ self._sure[n] for place, n in self._rules.rule_of.items()})

    @cached_property
    def excluded(self) -> Flags:
        return self._table({place: self._everyone ^ self._possible[n] for place, n in self._rules.rule_of.items()})

    @cached_property
    def awaited(self) -> Flags:
        """Unasked, while a question that is evidence waits for its answer, directly or through others."""
        wanted = dict.fromkeys(self._parents, 0)
        for place, rule in reversed(self._rules.rule_of.items()):
            waiting = self._possible[rule] ^ self._sure[rule]
            if not self._rules.questions[place].evidence:
                waiting &= wanted.get(place, 0)
            for parent in self._rules.parents[place] if waiting else ():
                wanted[parent] |= waiting
        return self._table({place: cases & self._parents[place].unasked for place, cases in wanted.items()})

    def _evaluate(self, test: Test, needs: Any) -> tuple[int, int]:
        sure, possible = self._sure.__getitem__, self._possible.__getitem__
        if isinstance(test, AllOf | AnyOf):
            join, start = (operator.and_, self._everyone) if isinstance(test, AllOf) else (operator.or_, 0)
            return reduce(join, map(sure, needs), start), reduce(join, map(possible, needs), start)
        if isinstance(test, Not):
            return self._everyone ^ possible(needs), self._everyone ^ sure(needs)
        if isinstance(test, Relates):
            with np.errstate(all="ignore"):
                (left, left_open), (right, right_open) = self._number(test.left), self._number(test.right)
            holds, undecided = self._set(RELATIONS[test.relation](left, right)), left_open | right_open
            return holds & ~undecided, holds | undecided
        parent = self._parent(needs[0])
        if isinstance(test, Comparison):
            undecided = parent.unknown | parent.unasked
            holds = self._set(RELATIONS[test.relation](parent.values, needs[1])) & parent.shown & ~undecided
            return holds, holds | undecided
        holds = self._everyone ^ parent.shown if isinstance(test, Blank) else self._set(parent.values == needs[1])
        if isinstance(test, Selected):
            holds &= parent.shown
        if parent.unknown_as == needs[2]:
            holds |= parent.unknown
        return holds, holds | parent.unasked

    def _parent(self, place: int) -> _Parent:
        if place not in self._parents:
            values, asked, unknown_as = self._replies_to(place)
            rule = self._rules.rule_of.get(place)
            shown = self._everyone if rule is None else self._possible[rule]
            lacking, answered = self._set(values != values) & shown, self._set(asked)
            self._parents[place] = _Parent(
                values, spelling_key(unknown_as), shown, lacking & answered, lacking & ~answered
            )
        return self._parents[place]

    def _number(self, number: Number) -> tuple[Any, int]:
        """Its value in each case, NaN if blank, and the cases in which it is not decided yet."""
        match number:
            case Constant(value):
                return np.float64(math.nan if value is None else value), 0
            case Calculation(operation, terms):
                values, undecided = zip(*map(self._number, terms), strict=True)
                return _OPERATIONS[operation](*values), reduce(operator.or_, undecided)
            case Either(test, then, otherwise):
                sure, possible = (found[self._rules.numbers[test]] for found in (self._sure, self._possible))
                (first, first_open), (second, second_open) = self._number(then), self._number(otherwise)
                chosen = np.where(self._flags([sure])[0], first, second)
                return chosen, (sure ^ possible) | (sure & first_open) | (second_open & ~possible)
            case NumberOf(name):
                place = self._rules.places[name]
                parent, codes = self._parent(place), [a.code for a in self._rules.questions[place].answers]
                shown, unknown = self._flags([parent.shown, parent.unknown])
                *numbers, stand_in = np.array([parse_number(text) for text in (*codes, parent.unknown_as)], float)
                given = np.take(numbers, np.nan_to_num(parent.values).astype(int)) if codes else parent.values
                return np.where(shown, np.where(unknown, stand_in, given), np.nan), parent.unasked

    def _set(self, flags: Any) -> int:
        if isinstance(flags, np.ndarray) and flags.ndim:
            return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
        return self._everyone if flags else 0

    def _flags(self, sets: Sequence[int]) -> Flags:
        """(sets, cases)"""
        size = -(-self._count // 8)
        packed = np.frombuffer(b"".join([cases.to_bytes(size, "little") for cases in sets]), np.uint8)
        return np.unpackbits(packed.reshape(len(sets), size), 1, self._count, "little").view(bool)

    def _table(self, sets: dict[int, int]) -> Flags:
        table = np.zeros((self._count, len(self._rules.questions)), dtype=bool)
        table[:, list(sets)] = self._flags(list(sets.values())).T
        return table
