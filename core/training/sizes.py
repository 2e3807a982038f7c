"""How many components and runs each diagnosis gets."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.support.arrays import Ints
from core.training.settings import TrainingSettings

PATIENTS_PER_COMPONENT = 12
_USUAL_COMPONENTS, _MOST_COMPONENTS = 4000, 12_000
_PATIENTS_PER_POOLED = 5
_MOST_PARAMETERS = 20_000_000
"""These bound the file's size and the time that an answer takes."""


@dataclass(frozen=True)
class Size:
    components: int
    """The most of a diagnosis in one run."""
    runs: int
    iterations: int
    budget: float | None = None
    """The share of the parameter budget to keep within; None when the analyst has fixed the size."""

    def reduced(self, share: float) -> "Size":
        """The same kind of mixture from fewer runs, for a trial."""
        return replace(self, runs=math.ceil(share * self.runs), budget=self.budget and share * self.budget)

    def allot(self, counts: Ints, columns: int) -> tuple[Ints, Ints]:
        """From each diagnosis's patients, its components in a run and its runs."""
        components = np.clip(counts // PATIENTS_PER_COMPONENT, 1, self.components)
        runs = np.where(components > 1, self.runs, 1)
        if self.budget is None:
            return components, runs
        total = min(
            max(_USUAL_COMPONENTS, counts.sum() // _PATIENTS_PER_POOLED), _MOST_COMPONENTS, _MOST_PARAMETERS // columns
        )
        most = _water_level(components * runs, self.budget * total)
        components = np.minimum(components, most)
        return components, np.minimum(runs, most // components)


def sizes_to_try(settings: TrainingSettings) -> list[Size]:
    """Richest first."""
    if settings.components:
        return [Size(settings.components, settings.runs or 10, iterations=30)]
    return [
        Size(components=400, runs=settings.runs or 20, iterations=6, budget=1),
        Size(components=4, runs=settings.runs or 4, iterations=20, budget=1),
        Size(components=1, runs=1, iterations=0),
    ]


def background_size(cases: int) -> Size:
    """16 components for most tables; fewer below 400 cases, and up to 128 from 10,000 on."""
    components = int(np.clip(cases // 600, np.clip(cases // 25, 1, 16), 128))
    return Size(components, runs=min(3, math.ceil(48 / components)), iterations=6)


def _water_level(wanted: Ints, budget: float) -> int:
    """The highest cap, of 1 or more, under which the wishes fit the budget together."""
    caps = np.arange(1, wanted.max() + 1)
    return max(1, int(np.count_nonzero(np.minimum(wanted, caps[:, None]).sum(axis=1) <= budget)))
