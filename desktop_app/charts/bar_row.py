"""What one row of a bar chart says. It needs no matplotlib, so the cards can be filled before that has loaded."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BarRow:
    key: str | None
    """What a click chooses. None for a row that sums up the others."""
    label: str
    length: float
    """0 to 1."""
    value: str
    marked: bool = False
    before: float | None = None
    """Where the tick goes."""
    unit: str = ""
    tags: tuple[str, ...] = ()
    """The first is the one to keep when room is short."""
    alarming: bool = False
    detail: str = ""
    striped: bool = False
    """Its length is provisional."""

    @property
    def in_words(self) -> str:
        return f"{self.label}\n" + ", ".join(filter(None, [self.value + self.unit, *self.tags, self.detail]))
