"""How a sheet's rows were made into cases, and the means to do it otherwise."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from core.tables.shapes.header import MOST_HEADER_ROWS
from core.tables.table import ReadOptions
from desktop_app.analyst.parts.columns_choice import ColumnsChoice
from desktop_app.analyst.parts.fields import Choice, LineField, form

_NONE = ("", "None")
_VISITS = {"first": "The first counts", "last": "The last counts", "each": "Each is a case"}
_ACROSS = 4


class ShapeOptions(QWidget):
    def __init__(self, changed: Callable[..., object]) -> None:
        """`changed` is given the options that change, by name."""
        super().__init__()
        self.header_rows = Choice("Rows of the header", lambda count: changed(header_rows=count))
        self.fill_down = ColumnsChoice("A blank means “as above” in", lambda names: changed(fill_down=names))
        self.slots = ColumnsChoice("Columns that are one list", lambda names: changed(slots=names))
        self.count = Choice("Count of cases", lambda name: changed(count_column=name))
        self.case = ColumnsChoice("Rows of one case share", self._set_case)
        self.finding = Choice("Each row’s finding", lambda name: changed(finding_column=name or None))
        self.value = Choice("That finding’s value", lambda name: changed(value_column=name))
        self.visits = Choice("Of repeated answers", lambda which: changed(visits=which))
        self.where = LineField("Keep only rows where", self._set_rules, "age >= 18; site = North|South")
        self._changed = changed
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        grid.addLayout(form(self.where), 0, 0, 1, _ACROSS)
        upper = (self.header_rows, self.fill_down, self.slots, self.count)
        for place, field in enumerate((*upper, self.case, self.finding, self.value, self.visits)):
            grid.addLayout(form(field, stacked=True), *divmod(_ACROSS + place, _ACROSS))
            grid.setColumnStretch(place % _ACROSS, 1)

    def show_shape(self, found: ReadOptions, headers: Sequence[str]) -> None:
        """`found` are the options in force, and `headers` the sheet's own columns."""
        columns: list[tuple[Any, str]] = [_NONE, *((name, name) for name in headers)]
        self.where.fill("; ".join(found.where))
        self.header_rows.offer(((n, str(n)) for n in range(1, MOST_HEADER_ROWS + 1)), found.header_rows)
        self.fill_down.offer_columns(headers, found.fill_down or ())
        self.slots.offer_columns(headers, found.slots or ())
        self.count.offer(columns, found.count_column or "")
        self.case.offer_columns(headers, found.case_columns or ())
        self.finding.offer(columns, found.finding_column or "")
        self.value.offer(columns, found.value_column or "")
        self.visits.offer(_VISITS.items(), found.visits or "first")
        self.header_rows.setEnabled(bool(found.header_row))
        self.value.setEnabled(bool(found.finding_column))
        self.visits.setEnabled(bool(found.case_columns))

    def _set_rules(self, text: str) -> None:
        self._changed(where=tuple(filter(None, map(str.strip, text.split(";")))))

    def _set_case(self, names: tuple[str, ...]) -> None:
        self._changed(case_columns=names, **({} if names else {"finding_column": None, "value_column": None}))
