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
