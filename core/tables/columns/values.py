"""From a column's texts to a question's values."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.cases import Values
from core.errors import AnswerError, TableError
from core.question import Question
from core.support.arrays import Floats, Ints
from core.support.cell_text import spelling_key
from core.tables.columns.options import separator_in, split_cell
from core.tables.table import Column, Table
from core.tables.vocabulary import NO, SEXES, UNKNOWN, YES


def values_of(question: Question, column: Column) -> tuple[Floats, list[int]]:
    """The value of each of the column's texts, and the places of those that the question refuses."""
    if question.option_of and column.name != question.id:
        return _option_values(question, question.option_of[1], column), []
    values = np.full(len(column.texts), np.nan)
    places: Sequence[int] = range(len(values))
    if question.scale:
        unknown = set(map(spelling_key, question.unknown))
        values = (
            np.where([key in unknown for key in column.keys], np.nan, column.numbers)
            if unknown
            else column.numbers.copy()
        )
        places = np.flatnonzero(np.isnan(values)).tolist()
    refused = []
    for place in places:
        try:
            values[place] = question.value_of(column.texts[place])
        except AnswerError:
            refused.append(place)
    return values, refused


def column_values(table: Table, question: Question) -> Values:
    column = table.column(question.column)
    values, refused = values_of(question, column)
    if refused:
        raise refusal(table, question, column, refused)
    return Values(values, column.index)


def refusal(table: Table, question: Question, column: Column, refused: list[int]) -> TableError:
    first = int(np.isin(column.index, refused).argmax())
    return TableError(f"Row {table.rows[first]}, {question.refusal(column.texts[column.index[first]])}")


def with_synonyms(question: Question, column: Column) -> Question:
    """Accepting this column's own way of writing the answers: `Y` for yes, or a code whose label is an answer."""
    if question.scale or not (refused := values_of(question, column)[1]):
        return question
    meanings = [{spelling_key(answer.code), spelling_key(answer.label)} for answer in question.answers]
    for groups in ((NO, YES), SEXES):
        widened = [next((keys | group for group in groups if keys & group), None) for keys in meanings]
        # 1 and 2 could stand for anything, and 1 for either sex.
        if len(meanings) == 2 and all(widened) and set(column.keys) - UNKNOWN - {""} <= groups[0] | groups[1]:
            meanings = [keys for keys in widened if keys]
            break
    answers = list(question.answers)
    for text in (column.texts[place] for place in refused):
        key = spelling_key(column.value_labels.get(text, text))
        if key == "na" and question.blank is not None and not column.blanks:
            key = spelling_key(question.blank)  # as R writes a tick sheet
        fitting = [place for place, keys in enumerate(meanings) if key in keys]
        if not fitting and key.isdecimal():  # a spreadsheet saves 01 as 1
            fitting = [place for place, a in enumerate(answers) if a.code.lstrip("0") == key.lstrip("0")]
        if len(fitting) == 1:
            answers[fitting[0]] = replace(answers[fitting[0]], spellings=(*answers[fitting[0]].spellings, text))
    return replace(question, answers=tuple(answers))


def groups_of(table: Table, name: str | None, blank_alone: bool) -> Ints | None:
    """Equal for rows with the same patient or site. With `blank_alone`, each blank is a group of its own."""
    if name is None:
        return None
    column = table.column(name)
    places = {key: place for place, key in enumerate(sorted(set(column.keys)))}
    groups = np.array([places[key] for key in column.keys], dtype=np.int32)[column.index]
    if blank_alone:
        unnamed = np.array([not key or key in UNKNOWN for key in column.keys])[column.index]
        groups[unnamed] = len(places) + np.arange(unnamed.sum())
    return groups


def _option_values(question: Question, option: str, column: Column) -> Floats:
    wanted, unknown = spelling_key(option), set(map(spelling_key, question.unknown))
    no, yes, blank = (question.value_of(text) for text in ("no", "yes", ""))
    return np.array(
        [
            blank if not key else math.nan if key in unknown else yes if wanted in cell or wanted == key else no
            for key, cell in zip(column.keys, _split(column.keys), strict=True)
        ]
    )


@lru_cache(maxsize=1)
def _split(keys: tuple[str, ...]) -> list[set[str]]:
    """Remembered, since a column's options are read one after another."""
    separator = separator_in(keys)
    return [set(map(spelling_key, split_cell(key, separator))) for key in keys]
