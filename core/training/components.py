"""Each diagnosis's components: pooled EM runs, shrunk towards the diagnosis and towards similar cases of any other."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from core.mixture import em
from core.mixture.design import Design
from core.mixture.parameters import Mixture
from core.mixture.shrinkage import blur_classes, blur_components, shrink_classes
from core.progress import Progress
from core.support.arrays import UNANSWERED, Floats, Ints
from core.support.lazy import lazy
from core.training.coded import CodedCases
from core.training.privacy import (
    LEAST_IN_COMPONENT,
    least_to_count,
    projected,
    seldom_answered,
    without_rare_evidence,
    without_rare_links,
)
from core.training.sizes import Size, background_size

_PSEUDO_CASES = 1.5
_LEAST_SAMPLE = 4000
_CELLS_AT_ONCE = 1 << 23
_COPY_DISTANCE = 0.01
"""Components nearer than this, in squared Hellinger distance summed over questions, are one component."""


class _Tally(NamedTuple):
    support: Floats
    """(components,) cases."""
    counts: Floats
    """(columns, components) answers."""
    backgrounds: Floats
    """(background components, components) cases that the two share."""


class ComponentLearner:
    """Learns mixtures of any size from one set of coded cases."""

    def __init__(self, coded: CodedCases, diagnoses: int, rng: np.random.Generator, progress: Progress) -> None:
        self._coded, self._layout, self._rng = coded, coded.layout, rng
        order = np.argsort(coded.labels, kind="stable")
        self._members = np.split(order, np.searchsorted(coded.labels[order], np.arange(diagnoses)))[1:]
        self._patients = np.array([coded.patients_among(members) for members in self._members])
        self._counts = np.empty((self._layout.columns, diagnoses))
        for label, members in enumerate(self._members):
            progress.report(0.5 * label / diagnoses)
            self._counts[:, label] = coded.count(members)
        seldom = seldom_answered(self._counts, self._patients, self._layout)
        if self._counts[seldom].any():
            # Out of every sum, or the difference between two of them would be these patients' answers.
            hidden = seldom[self._layout.starts].T[coded.labels]
            self._coded = replace(coded, codes=np.where(hidden, UNANSWERED, coded.codes))
            self._counts[seldom] = 0
        self._totals = self._counts.sum(axis=1)
        self._overall = self._layout.normalise_rows(self._totals[:, None] + 0.5).astype(np.float32)
        self._centres = shrink_classes(
            blur_classes(self._counts, self._layout), self._overall, self._layout, progress.part(0.5, 1).report
        )

    def learn(self, size: Size, progress: Progress) -> Mixture:
        components, runs = size.allot(self._patients, self._layout.columns)
        work = np.cumsum([0, *((self._patients + 100) * components * runs)])
        weights, thetas = [], []
        for label, members in enumerate(self._members):
            centre, part = self._centres[:, label : label + 1], progress.part(*work[label : label + 2] / work[-1])
            if components[label] > 1:
                own = Size(int(components[label]), int(runs[label]), size.iterations)
                shares, theta = self._subtypes(label, own, part)
            else:
                shares, theta = np.ones(1), centre
            weights.append(shares * (len(members) + 0.5))
            thetas.append(theta)
        joined = np.concatenate(weights)
        sizes = np.array([len(shares) for shares in weights])
        theta = without_rare_evidence(
            np.hstack(thetas), self._overall, self._totals, self._layout, least_to_count(self._patients)
        )
        return Mixture(self._layout, sizes, joined / joined.sum(), np.ascontiguousarray(theta.T))

    @lazy
    def _background(self) -> em.Runs:
        """Patterns that run through all diagnoses, such as sites' habits or questions that go together."""
        size = background_size(int(self._patients.sum()))
        sample = self._rng.permutation(np.concatenate(self._members))[: _sample_for(size, 100)]
        return self._run_em(self._coded.design(sample), self._coded.codes[sample], self._overall, size, Progress())

    def _subtypes(self, label: int, size: Size, progress: Progress) -> tuple[Floats, Floats]:
        """Shares (components,) and θ (columns, components). A large diagnosis is sampled for EM, then tallied whole."""
        members, centre, most = self._members[label], self._centres[:, label : label + 1], _sample_for(size, 30)
        sample = members if len(members) <= most else self._rng.permutation(members)[:most]
        design = self._coded.design(sample)
        runs = self._run_em(design, self._coded.codes[sample], centre, size, progress.part(0, 0.5))
        designs = [design] if len(members) <= most else self._batches(members, runs.weights.size, progress.part(0.5, 1))
        support, counts, backgrounds = reduce(_add, (self._tally(part, runs) for part in designs))
        kept = np.flatnonzero(support >= LEAST_IN_COMPONENT)
        if len(kept) < 2:
            return np.ones(1), centre
        # A component leans towards what its background patterns answer, adjusted for how this diagnosis differs.
        expected = self._background.theta @ backgrounds[:, kept]
        prior = self._layout.normalise_rows(expected * (centre / expected.sum(axis=1, keepdims=True)))
        counts = without_rare_links(counts[:, kept], prior, self._counts[:, label], self._layout)
        theta = self._layout.normalise_rows(blur_components(counts, centre, self._layout) + _PSEUDO_CASES * prior)
        shares, theta = _merge_copies(support[kept] / support[kept].sum(dtype=float), theta)
        return shares, projected(theta, shares, centre, self._overall, self._counts[:, label], self._layout)

    def _run_em(self, design: Design, codes: Ints, centre: Floats, size: Size, progress: Progress) -> em.Runs:
        runs = em.seed_runs(design, codes, centre, size.runs, size.components, self._rng)
        for done, step in enumerate(
            em.iterate(design, runs, _PSEUDO_CASES * centre, size.iterations - 1, LEAST_IN_COMPONENT)
        ):
            runs = step.runs
            progress.report(done / size.iterations)
        return runs

    def _tally(self, design: Design, runs: em.Runs) -> _Tally:
        shares = em.expect(design, runs)[0].reshape(-1, design.cases)
        backgrounds = em.expect(design, self._background)[0].reshape(-1, design.cases)
        return _Tally(*design.tally(shares), (backgrounds * design.weights) @ shares.T)

    def _batches(self, members: Ints, components: int, progress: Progress) -> Iterator[Design]:
        size = max(1, _CELLS_AT_ONCE // max(self._layout.columns, components))
        for start in range(0, len(members), size):
            progress.report(start / len(members))
            yield self._coded.design(members[start : start + size])


def _sample_for(size: Size, cases_each: int) -> int:
    return max(_LEAST_SAMPLE, cases_each * size.components)


def _add(first: _Tally, second: _Tally) -> _Tally:
    return _Tally(*map(np.add, first, second))


def _merge_copies(shares: Floats, theta: Floats) -> tuple[Floats, Floats]:
    roots = np.sqrt(theta)
    roots -= roots.mean(axis=1, keepdims=True)
    products = roots.T @ roots
    norms = np.diagonal(products)
    first_copy = (norms[:, None] + norms - 2 * products < 2 * _COPY_DISTANCE).argmax(axis=1)
    while (first_copy[first_copy] != first_copy).any():
        first_copy = first_copy[first_copy]
    kept = np.unique(first_copy)
    return np.bincount(first_copy, shares)[kept], theta[:, kept]
