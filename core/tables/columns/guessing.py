"""The questions that a column most likely asks, and where a blank means no."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.question import Question
from core.support.arrays import Flags, Floats, Ints
from core.tables.columns.contents import Contents
from core.tables.columns.questions import (
    choice_question,
    holds_only_ticks,
    number_question,
    option_questions,
    pair_questions,
)
from core.tables.vocabulary import is_degree

_MOST_CODES = 200
_ENOUGH_ROWS = 4_000
_BEYOND_CHANCE = 4
"""Standard deviations."""


def guess_questions(contents: Contents, blank_is_no: bool, labels: Ints) -> tuple[Question, ...]:
    """`labels` are the rows' diagnoses, which show whether numbers are mere codes."""
    if contents.is_pair:
        return pair_questions(contents)
    if options := option_questions(contents) if contents.options else ():
        return options
    if are_nominal_codes(contents, labels):
        return (replace(choice_question(contents), in_order=False),)
    return (number_question(contents) if contents.is_number else choice_question(contents, blank_is_no),)


def tick_columns(columns: Sequence[Contents], labels: Ints) -> set[str]:
    """The signs of a tick sheet, where only what was noticed is written down.

    Most of its cells are blank, they are not skipped a section at a time, and which are filled follows the diagnosis.
    """
    signs = [contents for contents in columns if records_a_sign(contents)]
    if 2 * sum(contents.column.blanks for contents in signs) <= len(signs) * len(labels):
        return set()
    step = len(labels) // _ENOUGH_ROWS + 1
    filled = np.array([~contents.column.holds("")[::step] for contents in signs])
    ticks = np.array([holds_only_ticks(contents) for contents in signs])
    partners = np.zeros(len(signs), dtype=int)
    partners[~ticks] = _filled_together(filled[~ticks].astype(np.float32))
    if (~filled[partners > 0]).sum() > (~filled).sum() / 4:
        return set()
    loose = partners < 2
    if ticks.mean() < 0.25 and (labels >= 0).any() and not _follow_diagnosis(filled[loose], labels[::step]):
        return set()
    return {contents.column.name for contents, stays in zip(signs, loose.tolist(), strict=True) if stays}


def records_a_sign(contents: Contents) -> bool:
    """Yes, absent, mild or a small grade. A blank could not mean "no" beside married and single."""
    if not contents.keys or contents.is_measured or contents.options:
        return False
    labels = {code.lower(): label.lower() for code, label in contents.column.value_labels.items()}
    keys = {labels.get(key, key) for key in contents.without_rare.keys}
    graded = all(key.isdecimal() for key in keys) and "0" in keys
    return holds_only_ticks(contents) or graded or (bool(keys) and all(map(is_degree, keys)))


def are_nominal_codes(contents: Contents, labels: Ints) -> bool:
    """Whole numbers from 0 or 1 up, whose neighbours differ in their diagnoses as much as any two of them do."""
    if not 6 <= len(contents.texts) <= _MOST_CODES or contents.scale.unit:
        return False
    codes, rank = np.unique(contents.numbers, return_inverse=True)
    codes = codes[~np.isnan(codes)]
    if len(codes) < 6 or (codes % 1).any() or codes[-1] - codes[0] > 2 * len(codes):
        return False
    rank, kinds = rank[contents.column.index], int(labels.max(initial=0)) + 1
    counted = (labels >= 0) & (rank < len(codes))
    table = np.bincount(rank[counted] * kinds + labels[counted], minlength=len(codes) * kinds).reshape(-1, kinds)
    table = table[table.sum(axis=1) >= 5]
    if len(table) < 6 or table.sum() < 0.9 * counted.sum():
        return False
    # A measurement's floor and ceiling may well be unlike their neighbours.
    scores = _departures(table[1:-1].astype(float))
    freedom = (len(scores) - 1) * (scores.shape[1] - 1)
    excess = (scores**2).sum() - freedom
    # In a measurement, neighbours depart from the whole table in the same direction.
    alike = (scores[:-1] * scores[1:]).sum()
    return bool(excess > max(_BEYOND_CHANCE * np.sqrt(2 * freedom), freedom) > 0 and alike < 0.25 * excess)


def _filled_together(filled: Floats) -> Ints:
    """For each column, how many others are filled in nearly the same rows."""
    both = filled @ filled.T
    own = np.diag(both)
    together = (both >= 0.75 * (own[:, None] + own - both)) & (both >= 5)
    np.fill_diagonal(together, False)
    counts: Ints = together.sum(axis=1)
    return counts


def _follow_diagnosis(filled: Flags, labels: Ints) -> bool:
    """Answers that went missing by chance are as often blank in every diagnosis."""
    members = labels[:, None] == np.unique(labels[labels >= 0])
    sizes, counts = members.sum(axis=0), filled.astype(np.float32) @ members.astype(np.float32)
    shares = (counts.sum(axis=1, keepdims=True) / max(sizes.sum(), 1)).clip(1e-9, 1 - 1e-6)
    freedom = len(counts) * (len(sizes) - 1)
    statistic = ((counts - shares * sizes) ** 2 / (shares * (1 - shares) * sizes)).sum()
    return bool(statistic > freedom + _BEYOND_CHANCE * np.sqrt(2 * freedom))


def _departures(table: Floats) -> Floats:
    """Pearson's residuals of (codes, diagnoses) counts."""
    table = table[:, table.any(axis=0)]
    expected = table.sum(axis=1, keepdims=True) * table.sum(axis=0) / table.sum()
    residuals: Floats = (table - expected) / np.sqrt(expected)
    return residuals
