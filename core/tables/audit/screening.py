"""Columns whose cells could identify a patient: identifiers, dates and free text."""

import re
from collections.abc import Callable

import numpy as np

from core.limits import MOST_ANSWERS
from core.support.answer_words import NO, YES, vocabulary
from core.support.arrays import Floats
from core.support.cell_text import spelling_key
from core.tables.audit import headers
from core.tables.columns.contents import Contents
from core.tables.concerns import DATE, FREE_TEXT, IDENTIFIER, Concern
from core.tables.table import Column
from core.tables.vocabulary import is_degree, looks_like_date, words_of

_TEXT_WORDS = vocabulary("note, notes, comment, comments, remark, remarks, narrative, freetext, text, description")
_SAMPLE_ROWS = 100_000
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+$")
_TITLED = re.compile(r"(?:dr|mr|mrs|prof|mudr|herr|frau|mme)(?:\. ?| )[^\W\d]")
_SERIAL = re.compile(r"[^\W\d]{1,4}[-/ _]?\d{5,}[a-z]?|\d{6}/\d{3,4}|[0+][\d ()-]{8,}|\d+(?:[.-]\d+){3,}")
_YEARS = (1900, 2060)
_SPREADSHEET_DAYS = (36_526, 51_136)
"""2000 to 2040."""


def sample_rows(column: Column) -> Column:
    """Enough of a column to tell whether it is private, without parsing a million different identifiers."""
    return column if len(column.texts) <= _SAMPLE_ROWS else column.take(np.arange(len(column.index)) < _SAMPLE_ROWS)


def privacy_reason(contents: Contents) -> Concern | None:
    """Why this column's cells should stay out of models and projects, if they should."""
    column, keys = contents.column, contents.keys
    if not keys or keys <= YES | NO:
        return None
    if column.value_labels and not contents.is_number:
        graded = all(is_degree(spelling_key(label)) for label in column.value_labels.values())
        return IDENTIFIER if headers.names_a_detail(column) and not graded else None
    sample = [spelling_key(text) for text in contents.texts[:: len(contents.texts) // 200 + 1]]
    numbers = contents.numbers[~np.isnan(contents.numbers)]
    if _mostly(looks_like_date, sample) or _counts_time(contents, numbers):
        return DATE
    varied = len(keys) > 20 or len(keys) > contents.filled / 2
    fractions = (numbers % 1 > 0).sum() > len(keys) / 4
    named = (
        headers.names_a_detail(column) if fractions else headers.names_an_identifier(column, varied, len(numbers) > 0)
    )
    if (named and not all(map(is_degree, sample))) or _names_people(contents) or _mostly(_SERIAL.fullmatch, sample):
        return IDENTIFIER
    if contents.is_number or len(numbers) == len(contents.texts):
        return IDENTIFIER if _numbers_records(contents, numbers) else None
    if any(map(_EMAIL.match, sample)):
        return IDENTIFIER
    return None if contents.is_pair or contents.options else _text_reason(contents, sample)


def _mostly(fits: Callable[[str], object], sample: list[str]) -> bool:
    return sum(bool(fits(key)) for key in sample) > len(sample) / 2


def _text_reason(contents: Contents, sample: list[str]) -> Concern | None:
    """Answers repeat; names and sentences seldom do."""
    count, last = len(contents.keys), words_of(contents.column.name)[-1:]
    wordy = np.mean([max(len(key.split()), len(key) / 12) for key in sample]) > 3
    called_text = bool(_TEXT_WORDS.intersection(last))
    seldom_repeated = count > contents.filled / 2 and (count >= 8 or wordy or called_text)
    if seldom_repeated or count > min(MOST_ANSWERS, max(50, contents.filled / 10)):
        return FREE_TEXT if wordy or called_text else IDENTIFIER
    if count == contents.filled and any(" " in key and not is_degree(key) for key in sample):
        return FREE_TEXT
    called_text = called_text and bool(count > 6 or wordy)
    return FREE_TEXT if called_text and not all(map(is_degree, sample)) and last != ["description"] else None


def _names_people(contents: Contents) -> bool:
    """`Dr Patel`, or `Anna Berg` however often she came. `Left Arm` looks the same, so it takes a header or many."""
    texts = contents.texts[:200]
    titled = sum(bool(_TITLED.match(text.lower())) and text[1].islower() for text in texts)  # not "MR normal"
    if titled > max(1, len(texts) / 2):
        return True
    full_names = sum(1 < len(text.split()) < 5 and text.istitle() and not is_degree(text) for text in texts)
    if len(texts) > 1 and headers.names_a_person(contents.column):
        return full_names > 0.8 * len(texts)
    return full_names == len(texts) >= max(8, contents.filled / 5)


def holds_years(contents: Contents) -> bool:
    return len(whole_within(contents, *_YEARS)) > 0


def whole_within(contents: Contents, low: int, high: int) -> Floats:
    """Its whole numbers in this range, if they are what nearly all of its cells hold."""
    numbers = contents.numbers
    fitting = (low <= numbers) & (numbers <= high) & (numbers % 1 == 0)
    return numbers[fitting] if contents.column.counts[fitting].sum() >= 0.95 * contents.filled else numbers[:0]


def _counts_time(contents: Contents, numbers: Floats) -> bool:
    """Years, a spreadsheet's day numbers, or any large numbers or varied texts under a header that says date."""
    if headers.mentions(contents.column, headers.DATE):
        return bool(np.median(np.abs(numbers)) > _YEARS[0]) if len(numbers) else len(contents.keys) > 12
    if headers.mentions(contents.column, headers.MEASURE):
        return False
    days = len(whole_within(contents, *_SPREADSHEET_DAYS)) >= 20 and not _never_repeats(contents, numbers)
    return days or holds_years(contents)


def _never_repeats(contents: Contents, numbers: Floats) -> bool:
    """Although measurements so close together would."""
    count = len(numbers)
    return count >= max(20, 0.98 * contents.filled) and count > 40 * float(np.median(np.diff(np.sort(numbers))))


def _numbers_records(contents: Contents, numbers: Floats) -> bool:
    """Whole numbers that count the rows, never repeat, or have more digits than anything is measured to."""
    column, count = contents.column, len(numbers)
    if count < 3 or (numbers % 1).any() or headers.mentions(column, headers.MEASURE):
        return False
    in_rows = contents.numbers[column.index]
    rising = count == contents.filled and bool((np.diff(in_rows[~np.isnan(in_rows)]) > 0).all())
    if rising and (column.unnamed or (count >= 8 and numbers.min() in (0, 1) and np.ptp(numbers) == count - 1)):
        return True
    digits = np.floor(np.log10(np.abs(numbers) + 0.5)) + 1
    usual = float(np.median(digits))
    code = count >= 8 and (digits == usual).mean() > 0.85 and (numbers % 10 > 0).mean() > 0.5
    steps_of_one = rising and count >= 20 and np.ptp(numbers) < 3 * count
    return bool(code and usual >= (6 if rising else 7)) or bool(steps_of_one) or _never_repeats(contents, numbers)
