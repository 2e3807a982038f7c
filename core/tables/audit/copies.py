"""Rows that are more alike than different patients would be by chance.

How often other rows of the diagnosis share each of a row's answers gives the number of equal or nearly equal rows that
chance would bring. With few questions or sparse ticks that number is high, and equal rows stay different patients.

Questions hang together, so that reckoning alone would find too much. A *sure* likeness is most unlikely even among the
row's nearest neighbours, and stands apart from them. A *likely* one is only unusual in the diagnosis as a whole, and
is believed in a table where many rows have a *striking* one. Neither counts if rows of other diagnoses are as near.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.progress import SILENT, Progress
from core.support.arrays import Flags, Floats, Ints

MOST_COMPARED = 255
"""So that a distance fits a byte."""
_BLOCK = 400
_NEIGHBOURS = 32
_MOST_NEAR = 12
_PRIOR_ROWS = 2
_FALSE_ALARM = 0.02
_ORDINARY = 0.01
"""Answers that so many of a table's patients would give by chance are no one's own."""
_MANY = 0.4
_STRAY = 0.1
"""So many recombined rows may be other visits of the same patient."""
_ANSWERS_OF_A_PICTURE = 20
_MOST_PASSES = 6
_WORTH_GOING_ON = 0.15
_LINK = np.dtype([("left", int), ("right", int), ("sure", bool), ("striking", bool)])
"""A sure or likely likeness between two kinds of row. A kind that is linked to itself repeats as copies."""


def link_groups(groups: Ints, left: Ints, right: Ints) -> Ints:
    """Each item's group, named by its first item, once each of `left` is in one group with its `right`."""
    while not (groups[left] == groups[right]).all():
        low, high = np.minimum(groups[left], groups[right]), np.maximum(groups[left], groups[right])
        groups = groups.copy()
        np.minimum.at(groups, high, low)
        while not (groups[groups] == groups).all():
            groups = groups[groups]
    return groups


def find_copies(codes: Ints, labels: Ints, progress: Progress = SILENT) -> Ints:
    """For each row, one row that stands for its patient. `codes` is (columns, rows) bytes, where 0 is a blank."""
    rng = np.random.default_rng(0)
    hashes = labels.astype(np.uint64)
    for column in codes:
        hashes += rng.integers(1 << 63, size=256, dtype=np.uint64).take(column)
    hashes, firsts, kind_of, repeats = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    sample = codes[:, rng.integers(len(labels), size=2000)]
    shares = np.stack([np.bincount(column, minlength=256) for column in sample]) / sample.shape[1]
    answers = np.unique(hashes - labels[firsts].astype(np.uint64), return_inverse=True)[1]
    kinds = _Kinds(codes, firsts, hashes, repeats, np.bincount(answers[kind_of])[answers] - repeats, shares)
    links, tried = _search(kinds, labels[firsts], rng, progress)
    equal = links["left"] == links["right"]
    believed = links["sure"] & (equal | ~_is_one_picture(kinds, labels[firsts], links[links["sure"]])[links["left"]])
    # A table with many copies need not have near-copies too.
    for sort, believing in ((np.ones_like(equal), equal), (~equal, ~equal)):
        striking = np.unique(links["left"][links["striking"] & sort])
        if repeats[striking].sum() > _MANY * repeats[tried].sum() and len(striking) >= max(_MOST_NEAR, tried.sum() / 4):
            believed |= believing
    links = links[believed]
    groups = link_groups(np.arange(len(firsts)), links["left"], links["right"])
    # What a fifth of a table has in common is a typical picture, and no patient.
    copied = np.isin(groups, groups[links["left"]]) & (np.bincount(groups, repeats)[groups] <= len(labels) / 5)
    return np.where(copied[kind_of], firsts[groups][kind_of], np.arange(len(labels)))


@dataclass(frozen=True, eq=False)
class _Kinds:
    """The different rows of a table."""

    codes: Ints
    firsts: Ints
    hashes: Ints
    """Sums over the columns, so that the hash of a row with some answers changed follows from those of others."""
    repeats: Ints
    elsewhere: Ints
    """Rows with the same answers and another diagnosis."""
    shares: Floats
    """(columns, 256) of each answer in the table."""


def _is_one_picture(kinds: _Kinds, labels: Ints, links: NDArray[np.void]) -> Flags:
    """For each kind: its group is most of a diagnosis, and fills in so few cells that they may be the disease's."""
    groups = link_groups(np.arange(len(labels)), links["left"], links["right"])
    most = 2 * np.bincount(groups, kinds.repeats)[groups] > np.bincount(labels, kinds.repeats)[labels]
    most[most] = np.count_nonzero(kinds.codes[:, kinds.firsts[most]], axis=0) < min(
        _ANSWERS_OF_A_PICTURE, len(kinds.codes) / 2
    )
    return most


def _search(
    kinds: _Kinds, labels: Ints, rng: np.random.Generator, progress: Progress
) -> tuple[NDArray[np.void], Flags]:
    """The links, and which kinds were tried.

    Every pair is compared within blocks of like rows. A large diagnosis is dealt into blocks in several ways, until a
    block chosen at random brings little that is new.
    """
    linked: Ints = np.arange(len(labels))
    found, tried = [], np.zeros(len(labels), dtype=bool)
    by_label, done = np.argsort(labels, kind="stable"), 0
    for own in np.split(by_label, np.flatnonzero(np.diff(labels[by_label])) + 1):
        others = rng.permutation(np.flatnonzero(labels != labels[own[0]]))[:_BLOCK]
        for _ in range(_MOST_PASSES if len(own) > _BLOCK else 1):
            keys = rng.permutation(len(kinds.codes))[:24]
            alike = own[np.lexsort([kinds.codes[key, kinds.firsts[own]] for key in keys])]
            blocks = np.array_split(alike, -(-len(own) // _BLOCK))
            first = blocks.pop(rng.integers(len(blocks)))
            progress.report(done / len(labels))
            links = _judge(kinds, first, others)
            found.append(links)
            new = (linked[links["left"]] != linked[links["right"]]) | ~tried[links["left"]]
            news = len(np.unique(links["left"][new & links["striking"]])) + 3 * (new & links["sure"]).sum()
            tried[first] = True
            if not blocks or news < _WORTH_GOING_ON * len(first):
                break
            for block in blocks:
                progress.report(done / len(labels))
                found.append(_judge(kinds, block, others))
            links, tried[own] = np.concatenate(found[-len(blocks) - 1 :]), True
            linked = link_groups(linked, links["left"], links["right"])
        done += len(own)
    return np.concatenate(found), tried


def _judge(kinds: _Kinds, block: Ints, others: Ints) -> NDArray[np.void]:
    """`others` are kinds of row with other diagnoses."""
    codes, repeats, count = kinds.codes[:, kinds.firsts[block]], kinds.repeats[block], len(block)
    varying = codes[(codes != codes[:, :1]).any(axis=1)]
    apart = _differences(varying, varying)
    nearest = np.argsort(apart, axis=1, kind="stable")[:, :_NEIGHBOURS]
    distances = np.take_along_axis(apart, nearest, axis=1).astype(int)
    # How far off other patients are: the last of the neighbours, or else any row of the table.
    far = np.full((count, 1), (1 - (kinds.shares**2).sum(axis=1)).sum())
    far = np.minimum(far, distances[:, -1:]) if count >= _NEIGHBOURS else far
    rows = np.flatnonzero((repeats > 1) | ((distances <= far / 2).sum(axis=1) > 1))
    if not len(rows):
        return np.zeros(0, dtype=_LINK)
    # From here on, arrays are (rows, neighbours), and a row's first neighbour is itself.
    beyond = np.column_stack([distances[rows, 1:], far[rows]])[:, : _MOST_NEAR + 1]
    nearest, far, distances = nearest[rows], far[rows], distances[rows, : _MOST_NEAR + 1]
    found = np.tile(np.arange(distances.shape[1]), (len(rows), 1))
    found[:, 0] = repeats[rows] - 1
    nearby, overall, peculiar = _by_chance(kinds, block, apart, nearest, distances)

    # Rows that skip the same sections are near each other whatever their diagnoses.
    across = np.sort(_differences(codes[:, rows], kinds.codes[:, kinds.firsts[others]]), axis=1, kind="stable")
    special = 2 * distances < across[:, 2:3] if len(others) > 2 else np.ones_like(distances, dtype=bool)
    special[:, 0] = 2 * kinds.elsewhere[block[rows]] < repeats[rows]
    isolated = (distances <= far / 4) & (beyond >= np.maximum(3 * distances, np.maximum(far / 3, 2)))
    isolated[:, 0] |= peculiar
    sure = isolated & special & (_poisson_tail(found, nearby) < _FALSE_ALARM / count)
    sure[:, 1:] = np.logical_or.accumulate(sure[:, :0:-1], axis=1)[:, ::-1]  # and so are any that are nearer
    likely = (overall < np.where(distances, 1, found) / 4) & (distances <= far / 2)
    subtype = (distances[:, -1:] <= far / 2) & (distances > far / 8) & (count > _MOST_NEAR)
    striking = likely & special & (distances <= far / 3) & ~subtype & ((distances == 0) | (overall < _FALSE_ALARM))
    row, rank = np.nonzero(sure | likely)
    links = np.zeros(len(row), dtype=_LINK)
    links["left"], links["right"] = block[rows[row]], block[nearest[row, rank]]
    links["sure"], links["striking"] = sure[row, rank], striking[row, rank]
    return links


def _differences(rows: Ints, others: Ints) -> Ints:
    """(rows, others) the number of columns in which they differ. Both are (columns, rows)."""
    apart = np.zeros((rows.shape[1], others.shape[1]), dtype=np.uint8)
    for column, other in zip(rows, others, strict=True):
        apart += (column[:, None] != other).view(np.uint8)
    return apart


def _by_chance(kinds: _Kinds, block: Ints, apart: Ints, nearest: Ints, distances: Ints) -> tuple[Floats, Floats, Flags]:
    """How many rows chance would bring within each distance, going by the row's neighbours and by the whole block.

    Also whether the row has an answer that is rare in the table and that no other row of the block has.
    """
    answers, repeats, rows = kinds.codes[:, kinds.firsts[block]].T.copy(), kinds.repeats[block], nearest[:, 0]
    columns = np.arange(answers.shape[1])
    # That a diagnosis leaves the same questions blank says nothing about whose rows they are.
    usual = np.where(answers[rows], kinds.shares[columns, answers[rows]], 1)
    recombined = _recombined(kinds.hashes[block], repeats, apart, nearest) - _STRAY

    def agreement(agreeing: Floats, total: Ints | int) -> Floats:
        """A diagnosis of a few rows may be one patient, so its own answers count for no more than the table's."""
        prior = np.where(repeats.sum() <= _MOST_NEAR, total, _PRIOR_ROWS)
        chance: Floats = (agreeing + prior * usual) / (total + prior)
        return chance

    def expected(agreeing_rows: Floats, total: Ints, agreeing_kinds: Floats, count: int) -> Floats:
        equal = total * agreement(agreeing_rows, total).prod(axis=1, keepdims=True)
        near = count * _chance_within(agreement(agreeing_kinds, count), distances[:, 1:])
        return np.hstack([equal, near]) * max(1, recombined / (equal.mean() + 1e-9))

    same, weights = (answers[nearest] == answers[rows, None]).astype(np.float32), repeats[nearest].astype(np.float32)
    total = repeats[nearest].sum(axis=1, keepdims=True)
    nearby = expected((weights[:, None] @ same)[:, 0], total, same.sum(axis=1), nearest.shape[1])
    cells = answers + 256 * columns
    in_rows = np.bincount(cells.ravel(), np.repeat(repeats, len(columns)))[cells[rows]].astype(float)
    in_kinds = np.bincount(cells.ravel())[cells[rows]].astype(float)
    overall = expected(in_rows, repeats.sum(keepdims=True), in_kinds, len(block))
    ordinary = usual.prod(axis=1) > _ORDINARY
    nearby[ordinary] = overall[ordinary] = np.inf
    return nearby, overall, ((in_kinds == 1) & (usual < 0.1)).any(axis=1)


def _recombined(hashes: Ints, repeats: Ints, apart: Ints, nearest: Ints) -> float:
    """How many cases are like a row with the differences of two of its neighbours at once.

    Columns that repeat each other, as one question spread over several does, make equal rows look rarer than they are.
    This count needs no such reckoning, so it shows by how much.
    """
    others = nearest[:, 1 : _MOST_NEAR + 3][:, -6:]  # the very nearest may be the patient's own
    left, right = np.triu_indices(others.shape[1], 1)
    row, one, other = nearest[:, :1], others[:, left], others[:, right]
    separate = apart[one, other] == apart[row, one].astype(int) + apart[row, other]
    wanted = (hashes[one] + hashes[other] - hashes[row])[separate]
    order = np.argsort(hashes)
    found = order[np.searchsorted(hashes, wanted, sorter=order) % len(order)]
    return float(repeats[found][hashes[found] == wanted].sum() / max(len(wanted), 10))


def _chance_within(agreement: Floats, distances: Ints) -> Floats:
    """For each row, the chance of differing from it in no more columns than each of its `distances`."""
    exactly = np.zeros((distances.max(initial=0) + 1, len(agreement)))
    exactly[0] = 1
    for agrees in agreement.T:
        differing = exactly[:-1] * (1 - agrees)
        exactly *= agrees
        exactly[1:] += differing
    return np.take_along_axis(exactly.cumsum(axis=0).T, distances, axis=1)


def _poisson_tail(count: Ints, mean: Floats) -> Floats:
    """Nearly the chance of `count` or more; 1 where that is no excess."""
    excess = count > mean
    count, mean = np.maximum(count, 1), np.clip(mean, 1e-300, np.maximum(count, 1))
    log_exactly = count * np.log(mean / count) + count - mean - np.log(2 * np.pi * count) / 2
    return np.where(excess, np.exp(log_exactly) / (1 - mean / (count + 1)), 1)
