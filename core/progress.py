"""How long work reports its progress and is cancelled, without knowing who watches."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum


class Cancelled(Exception):
    """Raised by a listener to stop the work that called it."""


class Stage(Enum):
    """What work is doing. The value is only for `Update.caption`."""

    READING = "Reading the table"
    SURVEYING = "Looking at the columns"
    CODING = "Reading the answers"
    FINDING_FOLLOW_UPS = "Looking for follow-ups"
    TRAINING = "Training"
    TRYING_SIZES = "Trying sizes on held-out cases"
    WEIGHING = "Weighing the evidence"
    TRYING_UNLABELLED = "Trying the rows without a diagnosis"
    LEARNING = "Learning from all cases"
    GROUPING = "Finding groups"
    VALIDATING = "Validating"
    FINDING_SUBTYPES = "Finding subtypes"
    CHECKING = "Checking"
    PREDICTING = "Predicting"
    SAVING = "Saving"


@dataclass(frozen=True)
class Update:
    stage: Stage | None
    fraction: float
    loss: float | None = None
    """A point for the live training curve: held-out log loss so far."""
    fold: tuple[int, int] | None = None
    """Which of how many, counted from 1."""

    @property
    def caption(self) -> str:
        doing = self.stage.value if self.stage else ""
        return f"{doing}: fold {self.fold[0]:,} of {self.fold[1]:,}" if self.fold else doing


@dataclass(frozen=True)
class Progress:
    """A share of one job. Work calls `report` several times a second, which is where it can be cancelled."""

    listener: Callable[[Update], None] | None = None
    stage: Stage | None = None
    start: float = 0.0
    end: float = 1.0
    in_fold: tuple[int, int] | None = None

    def report(self, fraction: float, loss: float | None = None) -> None:
        if self.listener:
            self.listener(Update(self.stage, self._overall(fraction), loss, self.in_fold))

    def part(self, start: float, end: float, stage: Stage | None = None) -> "Progress":
        return replace(self, stage=stage or self.stage, start=self._overall(start), end=self._overall(end))

    def step(self, index: int, count: int, stage: Stage | None = None) -> "Progress":
        return self.part(index / count, (index + 1) / count, stage)

    def fold(self, index: int, count: int) -> "Progress":
        return replace(self.step(index, count, Stage.VALIDATING), in_fold=(index + 1, count))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
