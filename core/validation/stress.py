"""Patients unlike the table's: those with a diagnosis that the model lacks, and those who slip."""

from dataclasses import replace

import numpy as np

from core.cases import PastCases, Values
from core.model import Model

SLIP_RATE = 0.05


def with_slips(cases: PastCases, others: PastCases, rng: np.random.Generator) -> PastCases:
    """One answer in twenty is any of those that the `others` gave. Both come from one table."""
    columns = []
    for own, other in zip(cases.columns, others.columns, strict=True):
        slipped = rng.random(len(cases)) < SLIP_RATE
        columns.append(
            Values(own.distinct, np.where(slipped, rng.choice(np.unique(other.index), len(cases)), own.index))
        )
    return replace(cases, columns=tuple(columns))


def without_diagnosis(model: Model, place: int) -> Model:
    offsets = np.delete(np.broadcast_to(model.evidence.offsets, len(model.diagnoses)), place)
    return replace(
        model,
        diagnoses=model.diagnoses[:place] + model.diagnoses[place + 1 :],
        mixture=model.mixture.without(place),
        evidence=replace(model.evidence, offsets=offsets),
        original=None,
    )
