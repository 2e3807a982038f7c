"""How a file was read, and the means to read it otherwise."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.tables.formats.delimited import ENCODINGS, SEPARATORS
from core.tables.table import ReadOptions, Table
from desktop_app.analyst.parts.decisions import DecisionList
from desktop_app.analyst.parts.fields import Choice, Count, form
from desktop_app.analyst.parts.shape_options import ShapeOptions
from desktop_app.widgets.controls import column, disclosure, row

_DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
_AUTOMATIC, _LAST_HEADER_ROW = -1, 10_000


class ReadingOptions(QWidget):
    def __init__(self, changed: Callable[[ReadOptions], object]) -> None:
        super().__init__()
        self._changed, self._chosen = changed, ReadOptions()
        self.sheet = Choice("Sheet", lambda sheet: self._set(sheet=sheet, header_row=None, header_rows=None))
        self.header_row = Count("Header row", _AUTOMATIC, _LAST_HEADER_ROW, self._set_header_row, "Automatic")
        self.header_row.setToolTip("0 if there is none: the columns are then numbered.")
        self.separator = Choice("Separator", lambda separator: self._set(separator=separator))
        self.encoding = Choice("Encoding", lambda encoding: self._set(encoding=encoding))
        self.decimal = Choice("Decimal mark", lambda decimal: self._set(decimal=decimal))
        self._holders: dict[QWidget, QWidget] = {}
        layout = row(spacing=12)
        for field in (self.sheet, self.header_row, self.separator, self.encoding, self.decimal):
            holder = self._holders[field] = QWidget()
            holder.setLayout(form(field, stacked=True))
            holder.setMaximumWidth(18 * self.fontMetrics().height())
            layout.addWidget(holder, 2 if field is self.header_row else 3)
        self.shape, self._headers = ShapeOptions(self._set), tuple[str, ...]()
        self.show_shape = disclosure("Rows and shape", self.shape)
        layout.addStretch()
        layout.addWidget(self.show_shape, 0, Qt.AlignmentFlag.AlignBottom)
        self.decisions = DecisionList(lambda decision, code: self._changed(decision.settle(self._chosen, code)))
        body = column(self, spacing=8)
        body.addLayout(layout)
        body.addWidget(self.shape)
        body.addWidget(self.decisions)

    def show_options(self, chosen: ReadOptions, table: Table | None) -> None:
        """`table` is None when the file could not be read with the chosen options."""
        self._chosen, found = chosen, table.options if table is not None else chosen
        sheets = table.sheets if table is not None else [chosen.sheet] if chosen.sheet else []
        _offer(self.sheet, {name: name for name in sheets}, chosen.sheet, found.sheet)
        _offer(self.separator, SEPARATORS, chosen.separator, found.separator)
        _offer(self.encoding, ENCODINGS, chosen.encoding, found.encoding)
        _offer(self.decimal, _DECIMALS, chosen.decimal, None)
        self.header_row.fill(_AUTOMATIC if found.header_row is None else found.header_row)
        if table is None and chosen.where:
            self.show_shape.setChecked(True)
        self._headers = self._headers if table is None else table.headers
        self.shape.show_shape(found, self._headers)
        self.decisions.show_decisions(() if table is None else table.decisions)
        applies = {self.header_row: found.header_row, self.separator: found.separator, self.encoding: found.encoding}
        for field, value in applies.items():
            self._holders[field].setVisible(table is None or value is not None)
        self._holders[self.sheet].setVisible(bool(sheets))

    def _set_header_row(self, number: int) -> None:
        self._set(header_row=None if number == _AUTOMATIC else number)

    def _set(self, **fields: Any) -> None:
        if (options := replace(self._chosen, **fields)) != self._chosen:
            self._changed(options)


def _offer(choice: Choice, names: Mapping[str, str], chosen: str | None, found: str | None) -> None:
    automatic = f"Found: {names.get(found, found)}" if found and not chosen else "Automatic"
    choice.offer([(None, automatic), *names.items()], chosen)
