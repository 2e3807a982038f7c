"""Several answers in one cell, as in `cough|fever`. Each becomes a yes/no question."""

import re
from collections import Counter
from dataclasses import replace

from core.limits import MOST_ANSWERS
from core.question import Question
from core.support.cell_text import spelling_key
from core.tables.columns.questions import YES_OR_NO, Contents, bare_question, usual_spellings
from core.tables.columns.remarks import remarks_among
from core.tables.vocabulary import NOTHING, in_natural_order

_SEPARATORS = "|;,"
_ENOUGH_TO_TELL = 20_000
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]{0,200}\))")


def separator_in(texts: list[str] | tuple[str, ...]) -> str | None:
    cells = "".join(texts)
    return next((separator for separator in _SEPARATORS if separator in cells), None)


def split_cell(text: str, separator: str | None) -> list[str]:
    parts = _COMMA_OUTSIDE_BRACKETS.split(text) if separator == "," else text.split(separator or "|")
    return [part.strip() for part in parts if part.strip()]


def holds_several(contents: Contents) -> bool:
    """Options turn up again in other company; the parts of `yes, mild` or of a sentence do not."""
    separator = separator_in(contents.texts)
    if separator is None or contents.column.value_labels:
        return False
    cells = {frozenset(split_cell(spelling_key(text), separator)) for text in contents.texts[:_ENOUGH_TO_TELL]}
    company = Counter(option for cell in cells for option in cell)
    recurring = sum(count > 1 for count in company.values())
    if len(company) > min(MOST_ANSWERS, contents.filled) or all(len(cell) < 2 for cell in cells):
        return False
    if separator == "|":
        return recurring >= len(company) / 4
    alone = sum(len(cell) == 1 and company[next(iter(cell))] > 1 for cell in cells)
    varied = len({len(cell) for cell in cells}) > 1
    return recurring > len(company) / 2 and (alone >= 2 or (varied and len(cells) > len(company)))


def option_questions(contents: Contents) -> tuple[Question, ...]:
    column, separator = contents.column, separator_in(contents.texts)
    counts: Counter[str] = Counter()
    for text, count in contents.counted:
        counts.update(dict.fromkeys(split_cell(text, separator), count))
    usual = usual_spellings(counts.items())
    # Where "none" is written out, a blank is a question that was not asked.
    blank = None if NOTHING.intersection(usual) else "no"
    base = replace(bare_question(column), answers=YES_OR_NO, blank=blank, unknown=contents.unknown_cells())
    stem = base.wording if base.wording.endswith(("?", ":")) else f"{base.wording}:"
    no_options = NOTHING | remarks_among(counts.items())
    return tuple(
        replace(base, id=f"{column.name}: {option}", wording=f"{stem} {option}", option_of=(column.name, option))
        for option in in_natural_order(usual.values())
        if spelling_key(option) not in no_options
    )
