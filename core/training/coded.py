"""Coded cases in which a patient counts once, however many rows they have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.mixture.design import Design
from core.mixture.layout import Layout
from core.support.arrays import Floats, Ints

ROUNDING = 1e-3
"""The weights of a patient's rows may sum to this much under 1."""


def row_weights(patients: Ints, labels: Ints) -> Floats | None:
    """(cases,) under which a patient's rows of one diagnosis sum to 1. None if each row is a patient."""
    pairs = patients.astype(np.int64) * (int(labels.max(initial=0)) + 2) + labels + 1
    _, pair_of, rows = np.unique(pairs, return_inverse=True, return_counts=True)
    return None if len(rows) == len(labels) else (1 / rows[pair_of]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class CodedCases:
    codes: Ints
    layout: Layout
    labels: Ints
    patients: Ints

    def count(self, rows: Ints) -> Floats:
        """(columns,) patients who gave each answer."""
        return self.layout.count(self.codes[rows], self._weights_of(rows))

    def design(self, rows: Ints) -> Design:
        return Design(self.codes[rows], self.layout, self._weights_of(rows))

    def patients_among(self, rows: Ints) -> int:
        return len(rows) if self._weights is None else len(np.unique(self.patients[rows]))

    def _weights_of(self, rows: Ints) -> Floats | None:
        return None if self._weights is None else self._weights[rows]

    @cached_property
    def _weights(self) -> Floats | None:
        return row_weights(self.patients, self.labels)
