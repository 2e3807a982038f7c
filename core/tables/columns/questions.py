"""A column as a number, two numbers, a choice or options."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import Answer, Question, Scale
from core.support.answer_words import NO, NOTHING, YES, says_unknown
from core.support.cell_text import parse_number, spelling_key
from core.support.quantities import parse_pair
from core.tables.columns.answers import answers_of
from core.tables.columns.contents import Contents
from core.tables.columns.lists import options_among
from core.tables.columns.unknowns import is_customary_code
from core.tables.table import Column
from core.tables.vocabulary import are_grades, in_natural_order

YES_OR_NO = (Answer("no", "no"), Answer("yes", "yes"))
CHECKBOX = re.compile(r"(.+?)___(\w+)")
"""How REDCap names the column of one tick box."""
_PLACES: tuple[Literal[0, 1], ...] = (0, 1)
_UNIT_IN_WORDING = re.compile(
    r"(.*\S)\s*[(\[]\s*(\S{1,8}/\S{1,8}|%|°\s?[CF]|[kmµμnp]?[glm]|cm|mm ?Hg|bpm|lbs?|kPa|fL|ms|min|hours|days|weeks"
    r"|months|years|kilograms)\s*[)\]]",
    re.IGNORECASE,
)


def bare_question(column: Column) -> Question:
    """With none of the column's cells in it."""
    return Question(column.name, column.label or tidy_wording(column.name))


def number_question(contents: Contents) -> Question:
    question, scale = bare_question(contents.column), contents.scale
    wording, unit = split_unit(question.wording)
    words = contents.select(contents.known & np.isnan(contents.numbers))
    unknown = _storable(contents, contents.unknown_cells(words))
    question = replace(question, wording=wording, scale=replace(scale, unit=scale.unit or unit), unknown=unknown)
    return _withholding(question, [*words, *contents.select(contents.unknown)])


def pair_questions(contents: Contents) -> tuple[Question, ...]:
    column = contents.column
    wording, unit = split_unit(bare_question(column).wording)
    pairs = [(pair, count) for text, count in contents.counted if (pair := parse_pair(text))]
    written, times = Counter(pair[2] for pair, _ in pairs).most_common(1)[0]
    unit = unit or (written if times >= FEW_PATIENTS else "")
    high, low = (np.median([parse_number(pair[place]) or 0 for pair, _ in pairs]) for place in _PLACES)
    names = ("systolic", "diastolic") if 80 <= high <= 200 and 0.4 * high < low < 0.85 * high else ("first", "second")
    base = Question("", "", scale=Scale(unit), unknown=_storable(contents, contents.unknown_cells()))
    return tuple(
        replace(base, id=f"{column.name}: {name}", wording=option_wording(wording, name), part_of=(column.name, place))
        for name, place in zip(names, _PLACES, strict=True)
    )


def option_questions(contents: Contents) -> tuple[Question, ...]:
    """A yes/no question for each option. Cells that do not look like lists are taken for them too."""
    column, counts = contents.column, contents.options or options_among(contents.counted, certain=True)
    none = {option for option in counts if spelling_key(option) in NOTHING}
    common = (option for option, count in counts.items() if count >= FEW_PATIENTS and not says_unknown(option))
    short = {"dk", "ref"} if max(map(len, counts), default=0) > 3 else set()
    options = tuple(in_natural_order({option for option in common if option.lower() not in short} - none))
    # Where "none" is written out, a blank is a question that was not asked.
    blank = "no" if sum(counts[option] for option in none) < min(FEW_PATIENTS, column.blanks or 1) else None
    unknown = _storable(contents, contents.unknown_cells())
    base = replace(bare_question(column), answers=YES_OR_NO, blank=blank, unknown=unknown, options=options)
    return tuple(
        replace(
            base,
            id=f"{column.name}: {o}",
            wording=option_wording(base.wording, o.replace("_", " ")),
            option_of=(column.name, o),
        )
        for o in options
    )


def choice_question(contents: Contents, blank_is_no: bool = False, by_case: bool | None = None) -> Question:
    """Among ticks alone a blank is always no. `by_case` tells AA from Aa; None leaves that to the texts."""
    column, common = contents.column, contents.without_rare
    answers, unknown = answers_of(common, by_case), _storable(contents, contents.unknown_cells())
    if CHECKBOX.fullmatch(column.name) and common.keys <= {"0", "1"} and not column.value_labels:
        answers = (Answer("0", "no"), Answer("1", "yes"))
    question = replace(bare_question(column), answers=answers, unknown=unknown, in_order=_in_order(contents, answers))
    question = _withholding(question, contents.select(common.unknown))
    ticks = holds_only_ticks(contents) and len(answers) == 1
    if ticks and not column.blanks and contents.select(contents.unknown) == ["NA"]:
        # R writes a tick sheet's blanks as NA. As unknowns, they would leave nothing to ask.
        return _ticks(replace(question, unknown=()), "NA")
    if ticks and column.blanks:
        return _ticks(question)
    return with_blank_as_no(question) if blank_is_no or (column.blanks and holds_only_ticks(contents)) else question


def holds_only_ticks(contents: Contents) -> bool:
    """Apart from an odd "no"."""
    common = contents.without_rare
    noes = sum(count for text, count in common.counted if spelling_key(text) in NO)
    keys = common.keys - NO if noes <= max(1, common.filled / 50) and common.filled >= 10 else common.keys
    return bool(keys) and (keys <= YES or keys == {spelling_key(contents.column.name)})


def with_blank_as_no(question: Question) -> Question:
    """Merged with its own "no" or "none", which is added if it has neither."""
    keys = [spelling_key(answer.label) for answer in question.answers]
    for answer, key in zip(question.answers, keys, strict=True):
        if key in NOTHING or (key in NO and (key not in ("n", "f") or (YES | NO).issuperset(keys))):
            return replace(question, blank=answer.code)
    return replace(question, answers=(YES_OR_NO[0], *question.answers), blank="no")


def tidy_wording(header: str) -> str:
    """`chest_pain` → Chest pain. A header that is already written for people stays as it is."""
    if box := CHECKBOX.fullmatch(header):
        return f"{tidy_wording(box[1])}: {box[2]}"
    text = re.sub(r"(?<=[?:.])\s+\[\w+\]$", "", header)
    if " " not in text:
        text = re.sub(r"_+|(?<=[^\W\d]{2})\.(?=[^\W\d]{2})", " ", text).strip()
        text = re.sub(r"(?<=[a-z]{3})[A-Z](?=[a-z]{2})", lambda capital: f" {capital[0].lower()}", text)
    return (text[0].upper() + text[1:] if text and text.split()[0].islower() else text) or header


def without_group_paths(questions: Sequence[Question], headers: Sequence[str]) -> list[Question]:
    """`form/illness/fever` is worded Fever. Unlike `nausea/vomiting`, a path is shared by other headers."""
    marks = "/-" if {"KEY", "SubmissionDate", "meta-instanceID"}.intersection(headers) else "/"
    path = re.compile(rf"(\w+)(?:[{marks}]\w+)*[{marks}](\w+)")
    found = {header: match for header in headers if (match := path.fullmatch(header))}
    groups, names = (Counter(match[part] for match in found.values()) for part in (1, 2))
    worded = []
    for question in questions:
        match, stem = found.get(question.column), tidy_wording(question.column)
        if match and groups[match[1]] > 1 and names[match[2]] == 1 and question.wording.startswith(stem):
            question = replace(question, wording=tidy_wording(match[2]) + question.wording.removeprefix(stem))
        worded.append(question)
    return worded


def split_unit(wording: str) -> tuple[str, str]:
    """`Height (cm)` → Height, cm."""
    match = _UNIT_IN_WORDING.fullmatch(wording) if len(wording) < 300 else None
    return (match[1], match[2]) if match else (wording, "")


def option_wording(stem: str, option: str) -> str:
    return f"{stem} {option}" if stem.endswith(("?", ":", ".", "؟", "？", "：")) else f"{stem}: {option}"


def _ticks(question: Question, *unticked: str) -> Question:
    (tick,) = question.answers
    no = Answer("0" if tick.code == "1" else "no", "no", unticked)
    return replace(question, answers=(no, replace(tick, label="yes")), blank=no.code)


def _in_order(contents: Contents, answers: tuple[Answer, ...]) -> bool | None:
    """True for grades in words or bands, and for numbered ones even if a rare one is left out."""
    numbers = np.unique(contents.numbers[~np.isnan(contents.numbers)])
    labels = [answer.label for answer in answers]
    numbered = all(map(str.isdecimal, labels)) and len(numbers) > len(labels) and (np.diff(numbers) == 1).all()
    as_listed = labels == in_natural_order(labels)
    return True if len(labels) > 2 and as_listed and (numbered or are_grades(labels)) else None


def _withholding(question: Question, left_out: list[str]) -> Question:
    return replace(question, withheld=not all(map(question.understands, left_out)))


def _storable(contents: Contents, unknown: tuple[str, ...]) -> tuple[str, ...]:
    """The customary words for unknown are understood without being stored."""
    column = contents.column
    common = set(contents.select(column.counts >= FEW_PATIENTS)) if unknown else set()
    kept = {*map(spelling_key, (*common, *column.missing, *column.value_labels))}
    return tuple(text for text in unknown if spelling_key(text) in kept or is_customary_code(text))
