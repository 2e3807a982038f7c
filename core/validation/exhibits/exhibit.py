"""One topic, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.summary import CalibrationBin
from core.support.arrays import Floats


class SummaryChart(Enum):
    """The charts that are drawn straight from a summary."""

    ACCURACY = auto()
    STOPPING = auto()
    CALIBRATION = auto()
    CONFUSION = auto()


@dataclass(frozen=True, eq=False)
class Trace:
    label: str
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    references: tuple[Trace, ...]
    """What the model is held against."""
    line: Trace | None = None
    bins: tuple[CalibrationBin, ...] = ()
    top: float = 1.0


@dataclass(frozen=True, eq=False)
class Panels:
    """Small charts with the same axes, which are shares."""

    x_label: str
    y_label: str
    panels: tuple[Panel, ...]


@dataclass(frozen=True, eq=False)
class Exhibit:
    title: str
    text: str = ""
    """What it shows."""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    """Without a header, each is a label and a text."""
    note: str = ""
    """How to read it."""
    chart: SummaryChart | Panels | None = None
    lists_patients: bool = False
