"""Remarks typed among a column's answers, such as `ask her daughter Ines`. They must not reach a model."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from core.question import Question
from core.support.cell_text import parse_number, spelling_key
from core.tables.table import Column
from core.tables.vocabulary import NO, NOT_APPLICABLE, TITLE, UNKNOWN, YES

_COMMON = 3
_PERSONAL = re.compile(rf"{TITLE}|\d{{6}}|\w@\w")


def remarks_among(counted: Iterable[tuple[str, int]]) -> set[str]:
    """The spelling keys of rare texts that are far wordier than the common ones, or that point to a person."""
    counts: Counter[str] = Counter()
    for text, count in counted:
        counts[spelling_key(text)] += count
    common = {key for key, count in counts.items() if count >= _COMMON}
    if not common:
        return set()
    most_words = 1 if common <= YES | NO else max(len(key.split()) for key in common) + 2
    impersonal = not any(map(_PERSONAL.search, common))
    rare = counts.keys() - common - NOT_APPLICABLE
    return {key for key in rare if len(key.split()) > most_words or (impersonal and _PERSONAL.search(key))}


def without_rare_unknowns(question: Question, column: Column) -> Question:
    """For the model, which needs no list of them: a text that it does not know is unknown in a new table too."""
    if not question.unknown or question.option_of:
        return question
    common = {key for key, count in zip(column.keys, column.counts.tolist(), strict=True) if count >= _COMMON}
    harmless = common | UNKNOWN | NOT_APPLICABLE | set(map(spelling_key, column.missing))
    kept = (t for t in question.unknown if spelling_key(t) in harmless or parse_number(t) is not None)
    return replace(question, unknown=tuple(kept))
