"""One patient's consultation: the interview, and what the clinician keeps with it."""

import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime

from core.interview.state import Interview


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


@dataclass(frozen=True)
class Case:
    interview: Interview
    reference: str = ""
    note: str = ""
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    unused: tuple[RecordedAnswer, ...] = ()
    """Answers given under another model that this one cannot take. They are kept, and are no evidence."""

    @property
    def is_empty(self) -> bool:
        return not (self.interview.replies or self.interview.put_off or self.unused or self.reference or self.note)
