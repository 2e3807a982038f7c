"""Everything that one validation found. Only its summary goes into the model file."""

from dataclasses import dataclass, field

from core.summary import Summary
from core.support.estimates import Estimate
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


@dataclass(frozen=True)
class Site:
    first_row: int
    cases: int
    accuracy: Estimate


@dataclass(frozen=True, eq=False)
class Validation:
    summary: Summary
    mistakes: tuple[Mistake, ...]
    """The confident ones, surest first."""
    sites: tuple[Site, ...]
    profile: Profile
    """Of the table that the scored cases came from."""
    interviews: Interviews = field(repr=False)
