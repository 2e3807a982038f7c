"""A column that says how many cases each row stands for, as in a published table of frequencies."""

from dataclasses import replace

import numpy as np

from core.errors import TableError
from core.support.answer_words import vocabulary
from core.support.arrays import Flags
from core.tables.shapes import topics
from core.tables.shapes.gathering import check_size
from core.tables.shapes.grouping import chance_of_a_match, groups_of
from core.tables.shapes.names import is_named, may_be_diagnosis
from core.tables.table import Column, Table, name_key
from core.tables.vocabulary import words_of

COUNT_WORDS = vocabulary("count, counts, freq, cases, patients, anzahl, haufigkeit, casos, effectif, pocet, 例数, 人数")
_PERHAPS_COUNT = vocabulary("n, num, number, no, of, total, frequency, frecuencia, weight, case, patient, subjects")
_FEW_ANSWERS, _MANY_ANSWERS, _MOST_ROWS = 12, 30, 100_000


def counts_as_cases(table: Table, chosen: Column | None, known: frozenset[str]) -> Table:
    column, evidence, sure = (chosen, "it was chosen as the count", True) if chosen else _find_count(table, known)
    if column is None:
        return table
    whole = _whole(column)
    if not whole.all():
        text = column.texts[int(whole.argmin())]
        raise TableError(
            f'Row {table.first_row(column, text)}, {column.name}: "{text}" is no count of cases. '
            "Write a whole number there, or choose another column."
        )
    counts = np.minimum(column.numbers, 1 << 32).astype(np.int64)[column.index]
    total, refused = int(counts.sum()), table.options.count_column == ""
    taken = sure and not refused
    choices: topics.Choices = {"cases": {"count_column": column.name}, "question": {"count_column": ""}}
    values = {"rows": len(table), "cases": total, "evidence": evidence}
    code = "cases" if taken else "question"
    table = topics.decided(table, topics.COUNTS, (column.name,), code, sure or refused, choices, **values)
    if not taken:
        return table
    if not total or len(table.columns) == 1:
        raise TableError(f'{table.path.name} has no cases by its column "{column.name}". Choose another column.')
    check_size(table.path, total, len(table.columns))
    others = tuple(other for other in table.columns if other is not column)
    table = replace(table, columns=others, counted=True, options=replace(table.options, count_column=column.name))
    return table.take(np.repeat(np.arange(len(table)), counts))


def _whole(column: Column) -> Flags:
    whole: Flags = (column.numbers >= 0) & (column.numbers == np.round(column.numbers))
    return whole


def _find_count(table: Table, known: frozenset[str]) -> tuple[Column | None, str, bool]:
    """Without it, no two rows are alike, although among cases many would be. Also whether that is beyond doubt."""
    if sum(len(column.texts) > _MANY_ANSWERS for column in table.columns) > 2 or not 4 <= len(table) <= _MOST_ROWS:
        return None, "", False
    # A row number makes every row differ, and says nothing.
    columns = [column for column in table.columns if not _numbers_the_rows(column)]
    matches = {column: chance_of_a_match(column.index) for column in columns}
    by_chance = len(table) * (len(table) - 1) / 2 * float(np.prod(list(matches.values())))
    for column in reversed(columns):
        if len(column.texts) < 2 or name_key(column.name) in known or may_be_diagnosis(column) or column.value_labels:
            continue
        hinted = set(words_of(column.name)) <= COUNT_WORDS | _PERHAPS_COUNT
        named, alike = hinted and is_named(column, COUNT_WORDS), by_chance / matches[column]
        if not (named or alike >= (2 if hinted else 8)) or not _whole(column).all():
            continue
        others = [other for other in columns if other is not column]
        # Patients and their visits also give rows that all differ.
        sizes = [len(other.texts) for other in others if not may_be_diagnosis(other)]
        few = max(sizes, default=0) <= _FEW_ANSWERS
        if len(others) < 2 or column.numbers.max() < 2 or len(table) in sizes or not (few or named):
            continue
        if groups_of(*(other.index for other in others)).max() + 1 == len(table):
            sure = few and alike >= 2 and hinted and words_of(column.name) != ["weight"]
            return column, "no two rows are otherwise alike", sure
        if named:
            return column, "is named like a count", False
    return None, "", False


def _numbers_the_rows(column: Column) -> bool:
    return len(column.texts) == len(column.index) and bool((np.diff(column.numbers[column.index]) == 1).all())
