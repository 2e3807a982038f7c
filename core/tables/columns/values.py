"""From a column's texts to a question's values."""

from dataclasses import replace

import numpy as np

from core.cases import Values
from core.errors import AnswerError, TableError
from core.question import Question
from core.support.answer_words import NO, SEXES, YES, says_unknown
from core.support.arrays import Floats
from core.support.cell_text import spelling_key
from core.support.quantities import parse_pair
from core.tables.columns.contents import Contents, numbers_on
from core.tables.table import Column, Table


def values_of(question: Question, column: Column) -> tuple[Floats, list[int]]:
    """The value of each of the column's texts, and the places of those that the question does not understand."""
    if column.name == question.id:
        question = replace(question, option_of=None, part_of=None) if question.column != question.id else question
    elif question.option_of and not question.options:
        question = replace(question, options=(question.option_of[1], *Contents.of(column).options))
    values = np.full(len(column.texts), np.nan)
    if question.scale:
        values = _numbers(question, column)
    strict, refused = replace(question, withheld=False) if question.withheld else question, []
    for place in np.flatnonzero(np.isnan(values)).tolist():
        text = column.texts[place]
        if question.part_of and column.numbers[place] == column.numbers[place]:
            refused += [] if spelling_key(text) in map(spelling_key, question.unknown) else [place]
            continue  # one number alone could be either of the two
        try:
            values[place] = strict.value_in(text)
        except AnswerError:
            refused.append(place)
    return values, refused


def column_values(table: Table, question: Question) -> Values:
    """Words among numbers are unknown, but a choice's column must hold its answers, unless some were withheld."""
    found = []
    for column in columns_of(table, question) or [table.column(question.column)]:
        values, refused = values_of(question, column)
        if refused and not (question.scale or question.withheld):
            raise refusal(table, question, column, refused)
        found.append((values, column))
    return joined(found)


def columns_of(table: Table, question: Question) -> list[Column]:
    """Where it is written. Exported cases give each option a column of its own, which comes last."""
    return [column for name in dict.fromkeys((question.column, question.id)) if (column := table.find(name))]


def joined(found: list[tuple[Floats, Column]]) -> Values:
    """From the values of each column's texts. A row's last cell that is not blank counts."""
    (values, column), *others = found
    index = column.index
    for more, other in others:
        index = np.where(other.holds(""), index, other.index.astype(np.int32) + len(values))
        values = np.concatenate([values, more])
    return Values(values, index)


def refusal(table: Table, question: Question, column: Column, refused: list[int]) -> TableError:
    first = int(np.isin(column.index, refused).argmax())
    return TableError(f"Row {table.rows[first]}, {question.refusal(column.texts[column.index[first]])}")


def with_synonyms(question: Question, column: Column) -> Question:
    """Accepting this column's own way of writing the answers: `Y` for yes, or a code whose label is an answer."""
    if question.scale or (question.option_of and column.name != question.id):
        return question
    refused = values_of(question, column)[1]
    if question.blank is not None and not column.blanks and "NA" in column.texts and "NA" not in question.unknown:
        refused += [column.texts.index("NA")] if np.isnan(question.value_of("NA")) else []
    if not refused:
        return question
    said = {key for key in column.keys if key and not says_unknown(key)}
    meanings = [{spelling_key(answer.code), spelling_key(answer.label)} for answer in question.answers]
    for groups in ((NO, YES), SEXES):
        widened = [next((keys | group for group in groups if keys & group), None) for keys in meanings]
        # 1 and 2 could stand for anything, and 1 for either sex.
        if len(meanings) == 2 and all(widened) and said <= groups[0] | groups[1]:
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


def _numbers(question: Question, column: Column) -> Floats:
    assert question.scale
    unknown = set(map(spelling_key, question.unknown))
    wanted = np.array([key not in unknown for key in column.keys]) if unknown else np.ones(len(column.texts), bool)
    if not question.part_of:
        return numbers_on(question.scale, column, wanted)
    pairs = (parse_pair(text) if use else None for text, use in zip(column.texts, wanted.tolist(), strict=True))
    return np.array([pair and question.scale.number_in(pair[question.part_of[1]]) for pair in pairs], dtype=float)
