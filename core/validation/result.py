"""Everything that one validation found. Only its summary goes into the model file."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.cases import PastCases
from core.summary import Scores, Summary
from core.support.arrays import Flags, Floats, Ints
from core.training.folds import units
from core.validation import measures
from core.validation.profile import Profile
from core.validation.stops import Interviews

CONFIDENT = 0.9
"""A wrong leader with this probability or more is a confident mistake."""


@dataclass(frozen=True)
class Mistake:
    row: int
    """As the analyst sees it in the file."""
    recorded: str
    leading: str
    probability: float


@dataclass(frozen=True, eq=False)
class Scored:
    """Cases with the probabilities that every answer gave them, by a model that had not seen them."""

    cases: PastCases
    places: Ints
    """In `cases`. A case that was held out several times is here as often."""
    posteriors: Floats

    @cached_property
    def labels(self) -> Ints:
        return self.cases.labels[self.places]

    @cached_property
    def independence(self) -> float:
        return independence_of(self.cases, self.places)

    @cached_property
    def outcomes(self) -> Floats:
        return measures.outcomes(self.posteriors, self.labels)

    @property
    def scores(self) -> Scores:
        return measures.scores(self.outcomes, self.independence)

    def where(self, kept: Flags) -> "Scored":
        return Scored(self.cases, self.places[kept], self.posteriors[kept])

    def by(self, index: Ints) -> dict[int, "Scored"]:
        """Split by a number that each of the table's cases has, such as its site's."""
        own = index[self.places]
        return {number: self.where(own == number) for number in np.unique(own).tolist()}


@dataclass(frozen=True, eq=False)
class Validation:
    summary: Summary
    mistakes: tuple[Mistake, ...]
    """The confident ones, surest first."""
    profile: Profile
    """Of the table that the scored cases came from."""
    interviews: Interviews = field(repr=False)
    replayed: Ints = field(repr=False)
    """The places of those interviews' cases."""
    scored: Scored = field(repr=False)
    at_unseen_sites: Scored | None = field(default=None, repr=False)


def independence_of(cases: PastCases, places: Ints) -> float:
    """Distinct patients per prediction."""
    return len(np.unique(units(cases)[places])) / len(places)
