"""How the advice to stop fared in validation, as a model file stores it."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from core.support.estimates import Amount, Count, Estimate, Share


@dataclass(frozen=True)
class Ending:
    """The replayed interviews that ended in one way."""

    share: Share
    right: Estimate


@dataclass(frozen=True)
class Stop:
    """What stopping at one threshold costs in questions and errors."""

    threshold: Share
    """The leading diagnosis's probability: 0.9 is odds of 9 to 1."""
    questions: Amount
    """On average."""
    accuracy: Estimate
    confident: Ending | None
    inconclusive: Ending | None
    unfinished: Ending | None
    """Still going when the replay ended, and counted as stopping there."""


@dataclass(frozen=True)
class NoveltyLimit:
    """One held-out case in twenty was more surprising than this after so many answers."""

    answers: Count
    surprise: Annotated[float, Meta(ge=-1e9, le=1e9)]
