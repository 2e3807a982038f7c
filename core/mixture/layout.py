"""Where each answer of each question sits among the one-hot columns."""

from functools import cached_property

import numpy as np

from core.support.arrays import Flags, Floats, Ints

_COUNTED_AT_ONCE = 4096


class Layout:
    def __init__(self, widths: Ints, ordered: Flags | None = None) -> None:
        self.widths = widths
        """(questions,) answers of each question."""
        self.starts = np.cumsum(widths) - widths
        self.columns = int(widths.sum())
        self.question_of = np.repeat(np.arange(len(widths)), widths)
        self.code_of = (np.arange(self.columns) - self.starts[self.question_of]).astype(np.int16)
        has_next = self.code_of < widths[self.question_of] - 1
        self.lower_neighbours = np.flatnonzero(has_next & (ordered is not None and ordered[self.question_of]))
        """Columns whose next column is the next grade or bin of the same `ordered` question."""

    def matches(self, codes: Ints, columns: Ints | slice = slice(None)) -> Flags:
        """(cases, questions) → (cases, columns). An unanswered question matches none, so it drops out of products."""
        found: Flags = codes.take(self.question_of[columns], axis=1) == self.code_of[columns].astype(codes.dtype)
        return found

    def one_hot(self, codes: Ints) -> Floats:
        return self.matches(codes).astype(np.float32)

    def count(self, codes: Ints, weights: Floats | None = None) -> Floats:
        """(cases, questions) → (columns,) cases that gave each answer, or the sum of their `weights`."""
        counts, wanted = np.zeros(self.columns), self.code_of.astype(codes.dtype)[:, None]
        for start in range(0, len(codes), _COUNTED_AT_ONCE):
            some = slice(start, start + _COUNTED_AT_ONCE)
            gave = np.ascontiguousarray(codes[some].T)[self.question_of] == wanted  # whole rows gather quickly
            counts += gave.sum(axis=1, dtype=np.uint16) if weights is None else gave @ weights[some]
        return counts

    def sum_answers(self, table: Floats) -> Floats:
        """(..., columns) → (..., questions)."""
        return np.add.reduceat(table, self.starts, axis=-1)

    def sum_answer_rows(self, table: Floats) -> Floats:
        """(columns, components) → (questions, components). Adding whole rows is several times quicker than reduceat."""
        sums: Floats = table[self.starts]
        for questions, columns in self._later_answers:
            sums[questions] += table[columns]
        return sums

    def normalise_rows(self, table: Floats) -> Floats:
        normalised: Floats = table / self.sum_answer_rows(table)[self.question_of]
        return normalised

    @cached_property
    def _later_answers(self) -> list[tuple[Ints | slice, Ints]]:
        later = [np.flatnonzero(self.code_of == code) for code in range(1, self.widths.max())]
        return [(slice(None) if len(c) == len(self.widths) else self.question_of[c], c) for c in later]

    def normalise(self, table: Floats) -> Floats:
        """Scale each question's columns to sum to 1."""
        normalised: Floats = table / self.sum_answers(table).take(self.question_of, axis=-1)
        return normalised

    def span(self, question: int) -> slice:
        return slice(self.starts[question], self.starts[question] + self.widths[question])
