"""The question that a column asks, as far as its cells show it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.question import Answer, Question, Scale
from core.support.arrays import Flags, Floats
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.remarks import remarks_among
from core.tables.columns.unknowns import unknown_texts
from core.tables.table import Column
from core.tables.vocabulary import NO, NOTHING, SEXES, YES, in_natural_order, vocabulary, words_of

YES_OR_NO = (Answer("no", "no"), Answer("yes", "yes"))
CHECKBOX = re.compile(r"(.+?)___(\w+)")
"""How REDCap names the column of one tick box."""
_MANY_NUMBERS = 12
_MEASURES = vocabulary("age, years, months, weeks, days, hours, weight, height")
_TERSE = vocabulary("y, n, t, f, true, false, x, ✓, ✔, ☑, ☐, √, checked, unchecked")
_WITH_UNIT = re.compile(r"([$€£]?)\s*[<>=≤≥ ]*[+−-]?\d[\d.,]*\s*([%°µμ$€£a-zA-Z][^\s\d]{0,9}\d?)?")
_UNIT_IN_WORDING = re.compile(
    r"(.*\S)\s*[(\[]\s*(\S{1,8}/\S{1,8}|%|°\s?[CF]|[kmµμnp]?[glm]|cm|mm ?Hg|bpm|lbs?|kPa|fL|ms|min|hours|days|weeks"
    r"|months|years|kilograms)\s*[)\]]",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Contents:
    """A column, with the cells that say something told from those that do not."""

    column: Column
    unknown: Flags
    """For each text."""

    @staticmethod
    def of(column: Column, table_codes: Collection[float] = ()) -> "Contents":
        return Contents(column, unknown_texts(column, table_codes))

    @cached_property
    def known(self) -> Flags:
        return np.where(self.unknown, False, [bool(text) for text in self.column.texts])

    @cached_property
    def texts(self) -> list[str]:
        return self.select(self.known)

    @cached_property
    def keys(self) -> set[str]:
        return {key for key, known in zip(self.column.keys, self.known.tolist(), strict=True) if known}

    @cached_property
    def filled(self) -> int:
        return int(self.column.counts[self.known].sum())

    @cached_property
    def unit(self) -> str:
        """One that is written in the cells themselves, as in `45%`."""
        seldom_repeated = len(self.texts) > max(5, self.filled / 2)
        if len(self.texts) < _MANY_NUMBERS and not seldom_repeated:
            return ""
        found = [match[1] or match[2] for text in self.texts[:1000] if (match := _WITH_UNIT.fullmatch(text))]
        units = Counter(unit for unit in found if unit)
        one = len({unit.lower() for unit in units}) == 1 and len(found) > 0.8 * len(self.texts[:1000])
        return max(sorted(units), key=units.__getitem__) if one and units.total() > len(found) / 4 else ""

    @cached_property
    def numbers(self) -> Floats:
        """For each text; NaN where it is unknown or no number."""
        numbers = self.column.numbers
        if self.unit:
            numbers = np.array([parse_number(text, self.unit) for text in self.column.texts], dtype=float)
        return np.where(self.known, numbers, np.nan)

    @cached_property
    def is_number(self) -> bool:
        column, numeric = self.column, ~np.isnan(self.numbers)
        values, words = np.unique(self.numbers[numeric]), int((self.known & ~numeric).sum())
        if not len(values):
            return False
        if column.value_labels and sum(text in column.value_labels for text in self.texts) > len(self.texts) / 2:
            return False
        mostly = column.counts[numeric].sum() >= 0.8 * self.filled
        if max(len(values), len(np.unique(column.numbers[~np.isnan(column.numbers)]))) >= _MANY_NUMBERS:
            return bool(mostly or words <= len(values) / 4)
        texts = self.select(numeric)
        if not mostly or any(re.match(r"0\d", text) for text in texts) or all(text[0] in "<>≤≥" for text in texts):
            return False
        graded = bool((values == values.round()).all()) and np.abs(values).max() < _MANY_NUMBERS
        return not graded or (len(values) > 5 and bool(_MEASURES.intersection(words_of(column.name))))

    @cached_property
    def counted(self) -> list[tuple[str, int]]:
        return list(zip(self.texts, self.column.counts[self.known].tolist(), strict=True))

    @cached_property
    def remarks(self) -> Flags:
        """For each text."""
        found = set() if self.column.value_labels else remarks_among(self.counted)
        return np.array([key in found for key in self.column.keys], dtype=bool)

    def select(self, chosen: Flags) -> list[str]:
        return [self.column.texts[place] for place in np.flatnonzero(chosen).tolist()]

    def unknown_cells(self, also: Iterable[str] = ()) -> tuple[str, ...]:
        texts = {*self.select(self.unknown), *self.column.missing, *also}
        return tuple({spelling_key(text): text for text in sorted(texts)}.values())


def bare_question(column: Column) -> Question:
    """With none of the column's cells in it."""
    return Question(column.name, column.label or tidy_wording(column.name))


def guess_question(contents: Contents, tick_sheet: bool) -> Question:
    if contents.is_number:
        return number_question(contents)
    return choice_question(Contents(contents.column, contents.unknown | contents.remarks), tick_sheet)


def number_question(contents: Contents) -> Question:
    question = bare_question(contents.column)
    wording, unit = split_unit(question.wording)
    words = contents.select(contents.known & np.isnan(contents.numbers))
    return replace(question, wording=wording, scale=Scale(contents.unit or unit), unknown=contents.unknown_cells(words))


def choice_question(contents: Contents, tick_sheet: bool) -> Question:
    column = contents.column
    question = replace(bare_question(column), answers=_answers(contents), unknown=contents.unknown_cells())
    if CHECKBOX.fullmatch(column.name) and contents.keys <= {"0", "1"} and not column.value_labels:
        question = replace(question, answers=(Answer("0", "no"), Answer("1", "yes")))
    ticks = bool(contents.keys) and (contents.keys <= YES or contents.keys == {spelling_key(column.name)})
    if ticks and not column.blanks and contents.select(contents.unknown) == ["NA"] and len(question.answers) == 1:
        # R writes a tick sheet's blanks as NA. As unknowns, they would leave nothing to ask.
        return _ticks(replace(question, unknown=()), "NA")
    if not ((ticks and column.blanks) or tick_sheet):
        return question
    negative = [answer for answer in question.answers if _is_negative(answer, contents)]
    if negative:
        return replace(question, blank=negative[0].code)
    if ticks and column.blanks and len(question.answers) == 1:
        return _ticks(question)
    if column.blanks > len(column.index) / 2 and not _all_within(contents.keys, SEXES):
        return replace(question, answers=(YES_OR_NO[0], *question.answers), blank="no")
    return question


def _ticks(question: Question, *unticked: str) -> Question:
    (tick,) = question.answers
    no = Answer("0" if tick.code == "1" else "no", "no", unticked)
    return replace(question, answers=(no, replace(tick, label="yes")), blank=no.code)


def tidy_wording(header: str) -> str:
    """`chest_pain` → Chest pain. A header that is already written for people stays as it is."""
    if box := CHECKBOX.fullmatch(header):
        return f"{tidy_wording(box[1])}: {box[2]}"
    text = re.sub(r"(?<=[?:.])\s+\[\w+\]$", "", header)
    if " " not in text:
        text = re.sub(r"_+|(?<=[^\W\d]{2})\.(?=[^\W\d]{2})", " ", text).strip()
        text = re.sub(r"(?<=[a-z]{3})[A-Z](?=[a-z]{2})", lambda capital: f" {capital[0].lower()}", text)
    return (text[0].upper() + text[1:] if text and text.split()[0].islower() else text) or header


def split_unit(wording: str) -> tuple[str, str]:
    """`Height (cm)` → Height, cm."""
    match = _UNIT_IN_WORDING.fullmatch(wording) if len(wording) < 300 else None
    return (match[1], match[2]) if match else (wording, "")


def usual_spellings(texts: Iterable[tuple[str, int]]) -> dict[str, str]:
    """For each spelling key, the way it is most often written."""
    usual: dict[str, str] = {}
    for text, _ in sorted(texts, key=lambda pair: (-pair[1], len(pair[0]), pair[0].swapcase())):
        key = spelling_key(text)
        usual.setdefault(key, key if key.lstrip("+-").isdecimal() else " ".join(text.split()))
    return usual


def _answers(contents: Contents) -> tuple[Answer, ...]:
    column, counted = contents.column, list(contents.counted)
    labels = {spelling_key(code): label for code, label in column.value_labels.items()}
    if labels:
        # An answer that the file declares can be given, although no case has it yet.
        unknown = {spelling_key(text) for text in contents.unknown_cells()}
        counted += [(code, 0) for code in column.value_labels if spelling_key(code) not in unknown]
        usual = usual_spellings(counted)
        codes = in_natural_order(usual.values())
        return tuple(Answer(code, labels.get(spelling_key(code), code)) for code in codes)
    usual = usual_spellings(counted)
    for groups in ((NO, YES), SEXES):
        if _all_within(set(usual), groups) and (groups is SEXES or set(usual) != {"f"}):
            found = [[text for key, text in usual.items() if key in group] for group in groups]
            plain = ("no", "yes") if groups is not SEXES else (None, None)
            return tuple(_merged(texts, word) for texts, word in zip(found, plain, strict=True) if texts)
    return tuple(Answer(text, text) for text in in_natural_order(usual.values()))


def _merged(texts: list[str], plain: str | None) -> Answer:
    code, *others = texts
    return Answer(code, plain if plain and spelling_key(code) in _TERSE else code, tuple(sorted(others)))


def _all_within(keys: set[str], groups: tuple[frozenset[str], ...]) -> bool:
    return all(any(key in group for group in groups) for key in keys)


def _is_negative(answer: Answer, contents: Contents) -> bool:
    key = spelling_key(answer.label)
    return key in NOTHING or (key in NO and (len(key) > 1 or key in "0-否无" or contents.keys <= YES | NO))
