"""Columns such as Symptom 1, Symptom 2, …, which together list a case's findings in any order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from core.support.answer_words import NO, NOT_APPLICABLE, NOTHING, YES, vocabulary
from core.support.cell_text import spelling_key
from core.tables.shapes import topics
from core.tables.shapes.grouping import combined
from core.tables.shapes.header import is_figure
from core.tables.shapes.names import FINDING_WORDS, distinct, is_named, may_be_diagnosis
from core.tables.table import Column, Table, name_key
from core.tables.vocabulary import is_degree_word

_NUMBERING = re.compile(
    r"\(?#?\d+(?:st|nd|rd|th)?\)?|(?<![^\W_])(?:first|second|third|fourth|fifth|main|other)(?![^\W_])"
    r"|(?<=[ _.])(?:[a-h]|[ivx]{1,4})$|[一二三四五六七八九十]$",
    re.IGNORECASE,
)
_FILLERS = NOTHING | NOT_APPLICABLE | NO | vocabulary(", na, n/a, #n/a, <na>, nan, null, ., --, ---, —")
"""What programs and typists put in an empty slot. "Don't know" is kept, and leaves the other findings unknown."""
_SAMPLE_ROWS, _FEWEST_WORDS, _MOST_WORDS = 2000, 4, 5000


def slots_as_lists(table: Table, chosen: Sequence[Column] | None, known: frozenset[str]) -> Table:
    """Each run of slots becomes one column of lists. `chosen` is None where the analyst has not said."""
    if chosen:
        runs = list(_runs(chosen).values())
        runs = [run for run in [*runs, [run[0] for run in runs if len(run) == 1]] if len(run) > 1] or runs
    else:
        runs = [run for stem, run in _runs(table.columns).items() if _are_slots(run, stem, known)]
    if not runs:
        return table
    names, taken = tuple(column.name for run in runs for column in run), chosen is None or bool(chosen)
    choices: topics.Choices = {"list": {"slots": names}, "apart": {"slots": ()}}
    table = topics.decided(table, topics.SLOTS, names, "list" if taken else "apart", True, choices)
    if not taken:
        return table
    others = [column.name for column in table.columns if column.name not in names]
    stems = distinct([*others, *(_stem(run[0]) for run in runs)])[len(others) :]
    lists = {run[0]: _joined(run, stem) for run, stem in zip(runs, stems, strict=True)}
    columns = tuple(lists.get(c, c) for c in table.columns if c in lists or c.name not in names)
    return replace(table, columns=columns, options=replace(table.options, slots=names))


def as_list(cells: Iterable[str]) -> str:
    """In one order, so that equal lists are one text."""
    cells = list(cells)
    findings = sorted({cell.replace("|", "/") for cell in cells if not _is_filler(cell)})
    return "|".join(findings) or next((cell for cell in cells if spelling_key(cell) in NOTHING), "")


@lru_cache(maxsize=_MOST_WORDS)
def _is_filler(text: str) -> bool:
    return spelling_key(text) in _FILLERS


def _stem(column: Column) -> str:
    return " ".join(_NUMBERING.sub("", column.name).strip(" _.-").split()) or column.name


def _runs(columns: Sequence[Column]) -> dict[str, list[Column]]:
    """By their names without the numbering. Columns without a header go with the one before them."""
    runs: dict[str, list[Column]] = defaultdict(list)
    stem = ""
    for column in columns:
        stem = stem if column.unnamed else name_key(_stem(column))
        runs[stem].append(column)
    return runs


def _labelled(column: Column) -> Column:
    labels = column.value_labels
    return column.respelled("" if text in column.missing else labels.get(text, text) for text in column.texts)


def _joined(run: list[Column], name: str) -> Column:
    joined = combined([_labelled(column) for column in run], as_list)
    return Column(name, joined.texts, joined.index, listed=True)


def _are_slots(run: list[Column], stem: str, known: frozenset[str]) -> bool:
    """They share their words, yet a row seldom has one twice, as it often would if each were a question."""
    if any(name_key(column.name) in known - {stem} for column in run):
        return False
    if stem in known:
        return name_key(run[0].name) != stem or len(run) > 1
    if len(run) < 2 or any(may_be_diagnosis(column) or len(column.texts) > _MOST_WORDS for column in run):
        return False
    numbers = [int(found[-1]) for column in run if (found := re.findall(r"\d{1,9}", column.name))]
    if numbers and (numbers[0] > 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers)))):
        return False
    words: dict[str, int] = {}
    codes = []
    for column in run:
        texts = (column.value_labels.get(text, text) for text in column.texts)
        places = [-1 if _is_filler(text) else words.setdefault(spelling_key(text), len(words)) for text in texts]
        codes.append(np.array(places)[column.index[:_SAMPLE_ROWS]])
    uses = np.array([np.bincount(each[each >= 0], minlength=len(words)) for each in codes])
    # Numbers that never repeat may as well be rising ages or days, unless the header says that they are findings.
    coded = is_named(run[0], FINDING_WORDS)
    findings = np.array(
        [coded if is_figure(word) else not (word in YES or is_degree_word(word)) for word in words], dtype=bool
    )
    shared = findings & ((uses > 0).sum(axis=0) > 1)
    strangers = (uses @ shared < uses.sum(axis=1) / 5) & (uses.sum(axis=1) >= 20)
    if shared.sum() < _FEWEST_WORDS or (uses @ findings).sum() < 0.8 * uses.sum() or strangers.any():
        return False
    cells = np.sort(np.column_stack(codes), axis=1)
    given = (cells >= 0).sum(axis=1)
    twice = int(((cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] >= 0)).any(axis=1).sum())
    shares = uses / np.maximum(uses.sum(axis=1, keepdims=True), 1)
    pairs = combinations(range(min(len(run), 12)), 2)
    by_chance = sum(float(shares[a] @ shares[b]) * int(((codes[a] >= 0) & (codes[b] >= 0)).sum()) for a, b in pairs)
    # Slots are filled from the left, so that the last are often empty.
    packed = given.min() < given.max() and all(
        (each >= 0).tolist() == (given > at).tolist() for at, each in enumerate(codes)
    )
    ranking = given.mean() > 0.8 * len(words)
    return not ranking and twice <= by_chance / 4 and by_chance >= (1 if packed else 5)
