"""Coded answers as the matrix that both EM steps multiply."""

import numpy as np

from core.mixture.layout import Layout
from core.support.arrays import Floats, Ints


class Design:
    """One-hot answers without the columns that add nothing.

    An answer that nobody gave needs no column. Nor does the commonest answer of a question that everybody answered:
    it is implied by the others, which halves the work on yes/no questions. A last column of ones carries the rest.
    """

    def __init__(self, codes: Ints, layout: Layout, weights: Floats | None = None) -> None:
        self.layout, self.cases = layout, len(codes)
        self.weights = np.ones(len(codes), dtype=np.float32) if weights is None else weights
        """(cases,) how much each counts."""
        self._weighted = weights is not None
        self.totals = layout.count(codes, weights)
        """(columns,) cases that gave each answer."""
        commonest = np.lexsort((-self.totals, layout.question_of))[layout.starts]
        self._complete = np.flatnonzero(codes.min(axis=0, initial=0) >= 0)
        self._implied = commonest[self._complete]
        self._kept = np.setdiff1d(np.flatnonzero(self.totals), self._implied, assume_unique=True)
        self._relative = np.flatnonzero(np.isin(layout.question_of[self._kept], self._complete))
        self._relative_to = commonest[layout.question_of[self._kept[self._relative]]]
        self.matrix = np.ones((len(codes), len(self._kept) + 1), dtype=np.float32)
        self.matrix[:, :-1] = layout.matches(codes, self._kept)

    def terms(self, log_theta: Floats) -> Floats:
        """(columns, components) → what `matrix` multiplies to give Σ log θ[m, q, x[q]] for each case."""
        terms = np.empty((self.matrix.shape[1], log_theta.shape[1]), dtype=np.float32)
        terms[:-1] = log_theta[self._kept]
        terms[self._relative] -= log_theta[self._relative_to]
        terms[-1] = log_theta[self._implied].sum(axis=0)
        return terms

    def log_joint(self, log_weights: Floats, log_theta: Floats) -> Floats:
        """(components,), (columns, components) → (components, cases): log w[m] + Σ log θ[m, q, x[q]]."""
        terms = self.terms(log_theta)
        terms[-1] += log_weights
        return terms.T @ self.matrix.T

    def tally(self, shares: Floats) -> tuple[Floats, Floats]:
        """(components, cases) → the cases in each component (components,), and their answers (columns, components)."""
        sums = ((shares * self.weights if self._weighted else shares) @ self.matrix).T
        counts = np.zeros((self.layout.columns, len(shares)), dtype=np.float32)
        counts[self._kept] = sums[:-1]
        counts[self._implied] = np.maximum(sums[-1] - self.layout.sum_answer_rows(counts)[self._complete], 0)
        return sums[-1], counts
