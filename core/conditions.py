"""When a question applies."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["=", "<>", "<", "<=", ">", ">="]


@dataclass(frozen=True)
class Comparison:
    question: str
    relation: Relation
    answer: str
    """A number, or an answer's code. Answers compare by their order in the question."""


Condition = tuple[tuple[Comparison, ...], ...]
"""Alternatives, each of which holds when all its comparisons do. Empty for a question that always applies."""


def only_if(question: str, relation: Relation, answer: str) -> Condition:
    return ((Comparison(question, relation, answer),),)


def questions_named(condition: Condition) -> list[str]:
    return list(dict.fromkeys(question for question, _ in answers_named(condition)))


def answers_named(condition: Condition) -> list[tuple[str, str]]:
    """(question, answer)"""
    return [(comparison.question, comparison.answer) for terms in condition for comparison in terms]
