"""Figures as stored files hold them: finite, and within their bounds."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=1 << 40)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Bounds = tuple[Amount, Amount]
"""The ends of a 95% interval."""


@dataclass(frozen=True)
class Estimate:
    """A share with its 95% interval."""

    value: Share
    low: Share
    high: Share
