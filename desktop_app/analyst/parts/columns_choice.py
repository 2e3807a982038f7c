"""Picking any number of a table's columns, in the room of one drop-down."""

from collections.abc import Callable, Sequence

from core.support.phrases import listing, shorten
from desktop_app.analyst.parts.fields import Choice


class ColumnsChoice(Choice):
    """Choosing a column adds it, and choosing it again takes it out."""

    def __init__(self, name: str, chosen: Callable[[tuple[str, ...]], object]) -> None:
        super().__init__(name, self._toggle)
        self._chosen, self._names = chosen, tuple[str, ...]()
        self.picked: tuple[str, ...] = ()

    def offer_columns(self, names: Sequence[str], picked: Sequence[str] = ()) -> None:
        self._names, self.picked = tuple(names), tuple(name for name in picked if name in names)
        self.setPlaceholderText(shorten(listing(self.picked, 3), 60) or "None")
        self.offer([(name, f"✓ {name}" if name in self.picked else name) for name in names], None)
        self.setAccessibleDescription(listing(self.picked, len(self.picked)))

    def _toggle(self, name: str) -> None:
        others = tuple(other for other in self.picked if other != name)
        self.offer_columns(self._names, others if name in self.picked else (*others, name))
        self._chosen(self.picked)
