"""A number as the clinician types it, and when to ask whether it was meant."""

import math
import re
from dataclasses import dataclass

from core.errors import AnswerError
from core.question import Question, Scale
from core.support.answer_words import says_none_detected
from core.support.cell_text import doubtful_mark, format_number, without_mark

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
    typed, scale = text.translate(_SIGNS).strip(), question.scale or Scale()
    comparator, number = _split_number(typed, scale)
    if math.isnan(number):
        raise AnswerError(f'"{typed}" is not a number. Type digits with a point or a comma, such as 37.5.')
    numbers = [number]
    if mark := doubtful_mark(typed):
        large = _split_number(without_mark(typed), scale)[1]
        grouping_first = mark == "," and not scale.comma_decimals
        numbers = sorted([large, number] if grouping_first else [number, large], key=scale.is_far)
        if not grouping_first and scale.is_far(large) and not scale.is_far(number):
            numbers = [number]  # a urine density of 1.025 is not worth a query
    # A fourth decimal keeps 1.025 from being doubted again.
    texts = [comparator + plain + "0" * bool(doubtful_mark(plain)) for plain in map(format_number, numbers)]
    meanings = tuple(Meaning(plain, describe_number(question, plain)) for plain in texts)
    if len(meanings) == 2:
        return TypedNumber(meanings, f'"{typed}" could mean {meanings[0].label} or {meanings[1].label}. Which is it?')
    if math.isnan(question.value_of(texts[0])):
        return TypedNumber(meanings, f'In this model, {typed} stands for "don\'t know". Record it as that?')
    if outside := _outside(question, scale, number):
        return TypedNumber(meanings, f"{meanings[0].label} is {outside}. Check the number and its unit.")
    return TypedNumber(meanings)


def stated_number(question: Question, text: str) -> tuple[str, float]:
    """An answer's comparator, and the number that the question took it for."""
    # Rounding undoes the step by which `<5` lies under 5.
    number = round(float(format_number(question.value_of(text))), 300)
    return _split_number(text, question.scale or Scale())[0], number


def describe_number(question: Question, text: str) -> str:
    """With its unit, and with its comparator if it has one."""
    comparator, number = stated_number(question, text)
    return question.describe(number) if math.isnan(number) else comparator + question.describe(number)


def _split_number(text: str, scale: Scale) -> tuple[str, float]:
    """A laboratory's `<0.1` as ("<", 0.1). Most numbers have no comparator, and what is no number is NaN."""
    *_, comparator, rest = _COMPARATOR.split(text.translate(_SIGNS), maxsplit=1)
    if says_none_detected(text):
        return "", 0.0
    number = None if rest.lstrip().startswith(("<", ">")) else scale.number_in(rest)
    return comparator or "", math.nan if number is None else number


def _outside(question: Question, scale: Scale, number: float) -> str:
    least, most = scale.limits
    if least is not None and number < least:
        return f"under {question.describe(least)}, the least that the form allows"
    if most is not None and number > most:
        return f"over {question.describe(most)}, the most that the form allows"
    if scale.seen and scale.is_far(number):
        low, high = format_number(scale.seen[0]), question.describe(scale.seen[1])
        return f"far outside the past cases, which nearly all ran from {low} to {high}"
    # Format 1 kept the whole range, which one slip in the table could stretch past all sense.
    top = max(scale.cuts, default=0)
    if scale.seen and scale.seen[1] > 300 * top > 0 and top <= 20 * scale.cuts[0] and number > 4 * top:
        return f"far above the model's highest range, which starts at {question.describe(top)}"
    return ""
