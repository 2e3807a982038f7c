"""How the advice to stop fared in validation, as a model file stores it."""

from dataclasses import dataclass

from core.support.estimates import Amount, Count, Estimate, Share

LEAST_MISFIT = 0.9
"""Answers fit nothing known from here on, unless validation finds that ordinary patients get this far."""


@dataclass(frozen=True)
class Ending:
    """The replayed interviews that ended in one way."""

    share: Share
    right: Estimate
    by_leader: tuple[tuple[Count, Count], ...] = ()
    """For each diagnosis, how often it led such an ending and how often it was then right."""


@dataclass(frozen=True)
class Effort:
    """Means over interviews as the window holds them, with tick lists and whole tests."""

    cases: Count
    screens: Amount
    questions: Amount
    cost: Amount
    accuracy: Estimate
    tests: tuple[tuple[str, Estimate], ...]
    """The share of patients who needed each."""


@dataclass(frozen=True)
class Stop:
    """What stopping at one threshold costs in questions and errors."""

    threshold: Share
    """The leading diagnosis's probability: 0.9 is odds of 9 to 1."""
    questions: Amount
    """On average, asked one at a time."""
    accuracy: Estimate
    confident: Ending | None
    inconclusive: Ending | None
    unfinished: Ending | None
    """Still going when the replay ended, and counted as stopping there."""
    independence: Share = 1.0
    """Distinct patients per interview."""
    effort: Effort | None = None
    sure_of_unlisted: Estimate | None = None
    """Patients confidently misnamed when their diagnosis was taken out of the model."""
    sure_and_wrong_with_slips: Estimate | None = None
    """Patients confidently misnamed when one answer in twenty was another patient's."""


@dataclass(frozen=True)
class Record:
    """How often one diagnosis led in validation, and how often it was then right."""

    times: int
    right: int
    independence: float
    at_the_stop: bool
    """Among interviews that ended with the same verdict. Otherwise, among cases with every answer."""
