"""Holding cases out. One patient's rows are never on both sides."""

import numpy as np

from core.cases import PastCases
from core.support.arrays import Ints


def units(cases: PastCases) -> Ints:
    """(cases,) equal for rows that are not independent of each other."""
    return np.arange(len(cases)) if cases.patients is None else cases.patients


def by_diagnosis(labels: Ints, rng: np.random.Generator) -> Ints:
    """Places, shuffled within each diagnosis, so that every k-th of them makes a stratified fold."""
    shuffled = rng.permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]


def stratified_folds(cases: PastCases, places: Ints, count: int, rng: np.random.Generator) -> list[Ints]:
    """`places` dealt into `count` folds, or into one for each patient if there are fewer."""
    _, firsts, unit_of = np.unique(units(cases)[places], return_index=True, return_inverse=True)
    count = min(count, len(firsts))
    fold_of = np.empty(len(firsts), dtype=int)
    fold_of[by_diagnosis(cases.labels[places[firsts]], rng)] = np.arange(len(firsts)) % count
    return [places[fold_of[unit_of] == fold] for fold in range(count)]


def training_places(cases: PastCases, held_out: Ints) -> Ints:
    """Every row that a fold may learn from. Rows without a diagnosis are among them."""
    unit_of = units(cases)
    return np.flatnonzero(~np.isin(unit_of, unit_of[held_out]))
