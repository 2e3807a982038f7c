"""Ways of holding cases out. In all of them, one patient's rows are never on both sides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from core.cases import PastCases
from core.errors import InputError
from core.summary import Holdout, Method
from core.support.arrays import Flags, Ints
from core.training.folds import by_diagnosis, stratified_folds, training_places, units

Kind = Literal["folds", "leave-one-out", "leave-p-out", "subsampling", "site", "patient", "test-file"]

KINDS: dict[Kind, str] = {
    "folds": "Stratified folds",
    "leave-one-out": "Leave one out",
    "leave-p-out": "Leave p out",
    "subsampling": "Repeated sub-sampling",
    "site": "By site",
    "patient": "By patient",
    "test-file": "A separate test file",
}
FIELDS: dict[Kind, tuple[str, ...]] = {
    "folds": ("folds",),
    "leave-one-out": (),
    "leave-p-out": ("leave_out",),
    "subsampling": ("repeats", "test_share"),
    "site": (),
    "patient": ("folds",),
    "test-file": ("test_file",),
}
"""The fields of a Scheme that each kind reads."""
MOST_FOLDS = 5_000
"""Each is a whole training."""
_MOST_SITE_FOLDS = 10


@dataclass(frozen=True)
class Scheme:
    kind: Kind = "folds"
    folds: int = 5
    leave_out: int = 2
    repeats: int = 10
    test_share: float = 0.2
    test_file: str = ""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f'There is no validation scheme "{self.kind}". Choose one of {", ".join(KINDS)}.')
        for name, count, least in (
            ("folds", self.folds, 2),
            ("cases to leave out", self.leave_out, 1),
            ("repeats", self.repeats, 1),
        ):
            if not least <= count <= MOST_FOLDS:
                raise InputError(f"The number of {name} is {count}. Give {least} to {MOST_FOLDS:,}.")
        if not 0 < self.test_share < 1:
            raise InputError(f"The share to hold out is {self.test_share}. Give a number between 0 and 1, such as 0.2.")


DEFAULT_SCHEME = Scheme()
TEST_TABLE = Method(Holdout.TEST_TABLE)


@dataclass(frozen=True, eq=False)
class Folds:
    method: Method
    held_out: Sequence[Ints]
    """Each fold's places in the cases."""


def scorable(cases: PastCases) -> Flags:
    """Whole forms with a diagnosis. A recorded interview lacks most answers, so it is scored only for want of those."""
    labelled: Flags = cases.labels >= 0
    whole = labelled if cases.whole is None else labelled & cases.whole
    return whole if whole.any() else labelled


def make_folds(cases: PastCases, scheme: Scheme, seed: int = 0) -> Folds:
    """Quick, so it also serves to refuse a scheme before any training."""
    if scheme.kind == "test-file":
        raise InputError("Validation on a separate test file needs that file. Choose one, or use another scheme.")
    labelled = np.flatnonzero(scorable(cases))
    _, firsts, unit_of = np.unique(units(cases)[labelled], return_index=True, return_inverse=True)
    if len(firsts) < 2:
        raise InputError("Validation needs at least two patients with a diagnosis. Add more cases.")
    rng, by_patient = np.random.default_rng(seed), len(firsts) < len(labelled)
    if scheme.kind == "site":
        return _by_site(cases, labelled)
    if scheme.kind in ("folds", "patient"):
        held_out = stratified_folds(cases, labelled, scheme.folds, rng)
        return Folds(Method(Holdout.FOLDS, len(held_out), by_patient=by_patient), held_out)
    if scheme.kind == "subsampling":
        labels = cases.labels[labelled[firsts]]
        chosen = [_stratified_sample(labels, scheme.test_share, rng) for _ in range(scheme.repeats)]
        method = Method(Holdout.SUBSAMPLES, scheme.repeats, scheme.test_share, by_patient)
    else:
        size = 1 if scheme.kind == "leave-one-out" else scheme.leave_out
        chosen = _every_choice(len(firsts), size, "patient" if by_patient else "case")
        method = Method(Holdout.LEAVE_OUT, size=size, by_patient=by_patient)
    return Folds(method, [labelled[np.isin(unit_of, some)] for some in chosen])


def _stratified_sample(labels: Ints, share: float, rng: np.random.Generator) -> Ints:
    size = min(max(1, round(share * len(labels))), len(labels) - 1)
    evenly: Ints = ((np.arange(size) + rng.random()) * len(labels) / size).astype(int)
    return by_diagnosis(labels, rng)[evenly]


def _every_choice(count: int, size: int, noun: str) -> list[Ints]:
    if size >= count:
        raise InputError(f"Leaving out {size} of {count} {noun}s leaves none to train on. Leave out fewer.")
    if count > MOST_FOLDS or math.comb(count, size) > MOST_FOLDS:
        raise InputError(
            f"Leaving out {size} of {count:,} {noun}s in every way means training over {MOST_FOLDS:,} models. "
            "Use folds or repeated sub-sampling."
        )
    return [np.array(choice) for choice in combinations(range(count), size)]


def site_folds(cases: PastCases, labelled: Ints, most: int) -> list[Ints]:
    """Each site alone, or dealt into `most` folds. Empty unless there are two sites."""
    if cases.sites is None:
        return []
    sites, sizes = np.unique(cases.sites[labelled], return_counts=True)
    count, by_size = min(len(sites), most), sites[np.argsort(-sizes, kind="stable")]
    return [np.flatnonzero(np.isin(cases.sites, by_size[fold::count])) for fold in range(count) if count > 1]


def _by_site(cases: PastCases, labelled: Ints) -> Folds:
    if cases.sites is None:
        raise InputError("Validation by site needs a site column. Name one, or use another scheme.")
    if not (held_out := site_folds(cases, labelled, _MOST_SITE_FOLDS)):
        raise InputError("Every case comes from one site, so no site can be held out. Use another scheme.")
    if any(cases.labels[training_places(cases, fold)].max(initial=-1) < 0 for fold in held_out):
        raise InputError("Every patient was seen at one of the sites, so it cannot be held out. Validate by patient.")
    return Folds(Method(Holdout.SITES, len(held_out), len(np.unique(cases.sites[labelled]))), held_out)
