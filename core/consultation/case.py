"""One patient's consultation: the interview, and what the clinician keeps with it."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum
from typing import Annotated

from msgspec import Meta

from core.interview.state import Interview

Time = Annotated[datetime, Meta(tz=True)]


@dataclass(frozen=True)
class RecordedAnswer:
    """An answer with enough of its question to be understood without the model."""

    question: str
    text: str | None
    """None is "don't know"."""
    wording: str = ""
    label: str = ""
    unit: str | None = None
    """None for a choice among answers."""
    set_aside: bool = False
    """Its question did not apply, so it was no evidence."""


@dataclass(frozen=True)
class CaseOutcome:
    """How the clinician finished a case. It never comes from the model."""

    diagnosis: str = ""
    """One of the model's, in its default language, or the clinician's own words. Empty while it is not known."""
    confirmed: bool = False
    code: str = ""
    recorded: Time = field(default_factory=lambda: datetime.now(UTC))


class CaseState(Enum):
    OPEN = "open"
    WAITING = "waiting"
    FINISHED = "finished"


@dataclass(frozen=True)
class Case:
    interview: Interview
    reference: str = ""
    note: str = ""
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    unused: tuple[RecordedAnswer, ...] = ()
    """Answers given under another model that this one cannot take. They are kept, and are no evidence."""
    outcome: CaseOutcome | None = None
    copy_of: uuid.UUID | None = None
    """The id of the first case, when this is a copy made for another model."""

    @property
    def is_empty(self) -> bool:
        interview = self.interview
        return not any((interview.replies, interview.put_off, self.unused, self.reference, self.note, self.outcome))


def state_of(outcome: CaseOutcome | None, awaited: Sequence[str]) -> CaseState:
    return CaseState.FINISHED if outcome else CaseState.WAITING if awaited else CaseState.OPEN
