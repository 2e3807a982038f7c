"""A number as the clinician types it, and when to ask whether it was meant."""

import math
import re
from dataclasses import dataclass

import numpy as np

from core.errors import AnswerError
from core.question import Question
from core.support.cell_text import doubtful_mark, far_outside, format_number, parse_number

_COMPARATOR = re.compile(r"\s*([<>]=?)?")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "＜": "<", "＞": ">", "。": ".", "．": ".", "，": ","})


@dataclass(frozen=True)
class Meaning:
    text: str
    """For `Interview.answer`."""
    label: str


@dataclass(frozen=True)
class TypedNumber:
    meanings: tuple[Meaning, ...]
    """What the text may mean, the likelier first."""
    query: str = ""
    """To put to the clinician before a meaning is used. Empty when there is no doubt."""


def check_number(question: Question, text: str) -> TypedNumber:
    typed = text.translate(_SIGNS).strip()
    comparator, number = split_number(typed, question.scale.unit if question.scale else "")
    if math.isnan(number):
        raise AnswerError(f'"{typed}" is not a number. Type digits with a point or a comma, such as 37.5.')
    numbers = [number]
    if doubtful_mark(typed):
        numbers = sorted([number, number * 1000], key=lambda meaning: _is_far(question, meaning))
        if "." in typed and _is_far(question, number * 1000) and not _is_far(question, number):
            numbers = [number]  # a urine density of 1.025 is not worth a query
    texts = [comparator + format_number(meaning) for meaning in numbers]
    meanings = tuple(Meaning(plain, describe_number(question, plain)) for plain in texts)
    if len(meanings) == 2:
        return TypedNumber(meanings, f'"{typed}" could mean {meanings[0].label} or {meanings[1].label}. Which is it?')
    if math.isnan(question.value_of(texts[0])):
        return TypedNumber(meanings, f'In this model, {typed} stands for "don\'t know". Record it as that?')
    if question.scale and question.scale.seen and _is_far(question, number):
        low, high = question.scale.seen
        return TypedNumber(
            meanings,
            f"{meanings[0].label} is far outside the past cases, which ran from {format_number(low)} to "
            f"{question.describe(high)}. Check the number and its unit.",
        )
    return TypedNumber(meanings)


def split_number(text: str, unit: str = "") -> tuple[str, float]:
    """A laboratory's `<0.1` as ("<", 0.1). Most numbers have no comparator, and what is no number is NaN."""
    *_, comparator, rest = _COMPARATOR.split(text.translate(_SIGNS), maxsplit=1)
    number = None if rest.lstrip().startswith(("<", ">")) else parse_number(rest, unit)
    return comparator or "", math.nan if number is None else number


def describe_number(question: Question, text: str) -> str:
    """With its unit, and with its comparator if it has one."""
    value = question.value_of(text)
    comparator, bound = split_number(text, question.scale.unit if question.scale else "")
    return comparator + question.describe(bound) if comparator and not math.isnan(value) else question.describe(value)


def _is_far(question: Question, value: float) -> bool:
    seen = question.scale and question.scale.seen
    return bool(seen and far_outside(np.array(value), *seen))
