"""When a question applies: a tree of tests on other questions' answers. core/applicability.py evaluates it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

Relation = Literal["=", "<>", "<", "<=", ">", ">="]
Operation = Literal["+", "-", "*", "/", "mod", "pow", "abs", "int", "round", "min", "max", "sum"]


class _Node(msgspec.Struct, frozen=True, cache_hash=True, tag=str.lower):
    pass


class Comparison(_Node, frozen=True):
    """False if the question does not apply, and undecided while its answer is unknown."""

    question: str
    relation: Relation
    answer: str
    """A number, or an answer's code. Answers compare by their order in the question."""


class Selected(_Node, frozen=True):
    """As on a form, any reply decides it. The answer may be one that means unknown, such as `dk`."""

    question: str
    answer: str


class Blank(_Node, frozen=True):
    """The question does not apply, or was left empty."""

    question: str


class Not(_Node, frozen=True):
    test: Test


class AllOf(_Node, frozen=True):
    tests: tuple[Test, ...]


class AnyOf(_Node, frozen=True):
    tests: tuple[Test, ...]


class Relates(_Node, frozen=True):
    """Of two numbers. If either is blank, only "<>" holds."""

    left: Number
    relation: Relation
    right: Number


class Constant(_Node, frozen=True):
    value: float | None
    """None is blank."""


class NumberOf(_Node, frozen=True):
    """The number given, or the chosen answer's code as a number."""

    question: str


class Calculation(_Node, frozen=True):
    operation: Operation
    terms: tuple[Number, ...]


class Either(_Node, frozen=True):
    test: Test
    then: Number
    otherwise: Number


Test = Comparison | Selected | Blank | Not | AllOf | AnyOf | Relates
Number = Constant | NumberOf | Calculation | Either
Condition = tuple[Test, ...]
"""All of them must hold. Empty for a question that always applies."""

TRUE, FALSE = AllOf(()), AnyOf(())


def only_if(question: str, relation: Relation, answer: str) -> Condition:
    return (Comparison(question, relation, answer),)


def condition_of(*tests: Test) -> Condition:
    whole = all_of(tests)
    return whole.tests if isinstance(whole, AllOf) else (whole,)


def all_of(tests: Iterable[Test]) -> Test:
    return _joined(AllOf, tests, FALSE)


def any_of(tests: Iterable[Test]) -> Test:
    return _joined(AnyOf, tests, TRUE)


def negated(test: Test) -> Test:
    return test.test if isinstance(test, Not) else FALSE if test == TRUE else TRUE if test == FALSE else Not(test)


def questions_named(condition: Condition) -> list[str]:
    return list(dict.fromkeys(leaf.question for leaf in _leaves(condition)))


def answers_named(condition: Condition) -> list[tuple[str, str]]:
    """(question, answer)"""
    return [(leaf.question, leaf.answer) for leaf in _leaves(condition) if isinstance(leaf, Comparison | Selected)]


def is_form_rule(condition: Condition) -> bool:
    """Whether it goes by what a form shows, and so needs its questions asked even if they are no evidence."""
    return not all(isinstance(leaf, Comparison) for leaf in _leaves(condition))


def _joined(kind: type[AllOf | AnyOf], tests: Iterable[Test], deciding: Test) -> Test:
    parts = tuple({part: None for test in tests for part in (test.tests if isinstance(test, kind) else (test,))})
    return deciding if deciding in parts else parts[0] if len(parts) == 1 else kind(parts)


def _leaves(nodes: Iterable[Test | Number]) -> Iterator[Comparison | Selected | Blank | NumberOf]:
    """In reading order, and each once: a form's rules repeat its calculations many times."""
    pending, seen = list(nodes)[::-1], set()
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        match node:
            case Comparison() | Selected() | Blank() | NumberOf():
                yield node
            case Not(test):
                pending.append(test)
            case AllOf(parts) | AnyOf(parts) | Calculation(_, parts):
                pending += parts[::-1]
            case Relates(left, _, right):
                pending += (right, left)
            case Either(test, then, otherwise):
                pending += (otherwise, then, test)
