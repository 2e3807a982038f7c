"""Which columns of an unknown codebook hold the names, the wording and the codes."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.question import Question
from core.support.phrases import plural
from core.tables.dictionary.codebook import Codebook, UnknownDictionary, codebook_questions
from core.tables.table import Table
from desktop_app.analyst.parts.fields import Choice, form
from desktop_app.analyst.parts.grid import Grid
from desktop_app.widgets.controls import button
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import Text

_PARTS = {"name": "Name", "wording": "Wording", "codes": "Answer codes", "labels": "Their labels", "help": "Help"}
_NONE = {"labels": "With the codes"}
_SHOWN = 30


class CodebookSheet(Sheet):
    def __init__(
        self, parent: QWidget, unknown: UnknownDictionary, table: Table, accept: Callable[[Codebook], object]
    ) -> None:
        lead = f"Choose the columns of {unknown.sheet.path.name} that describe your table."
        super().__init__(parent, "How is this codebook laid out?", lead, (900, 460))
        self._sheet, self._table, self._codebook = unknown.sheet, table, unknown.guess
        self.choices = {part: self._choice(part) for part in _PARTS}
        chosen = QHBoxLayout()
        for choice in self.choices.values():
            chosen.addLayout(form(choice, stacked=True))
        self.found = Text("", "muted")
        self.grid = Grid("The first questions, as they would be read", stretched=(1, 2))
        self.body.addLayout(chosen)
        self.body.addWidget(self.found)
        self.body.addWidget(self.grid, 1)

        def finish() -> None:
            self.accept()
            accept(self._codebook)

        self.use = button("Import", finish, "primary")
        self.add_buttons(main=self.use, close="Cancel")
        self._show(self._codebook)

    def _choice(self, part: str) -> Choice:
        choice = Choice(_PARTS[part], lambda heading: self._show(replace(self._codebook, **{part: heading})))
        none = [] if part == "name" else [("", _NONE.get(part, "None"))]
        choice.offer([*none, *((name, name) for name in self._sheet.names)], getattr(self._codebook, part))
        return choice

    def _show(self, codebook: Codebook) -> None:
        self._codebook = codebook
        named = {self._table.find(text) for text in self._sheet.column(codebook.name).texts} - {None}
        self.found.setText(f"It names {len(named):,} of your table's {plural(len(self._table.columns), 'column')}.")
        questions = islice(codebook_questions(self._sheet, codebook, self._table), _SHOWN)
        self.grid.show_rows(("Column", "Wording", "Answers"), [(q.id, q.wording, _answers(q)) for q, _ in questions])


def _answers(question: Question) -> str:
    listed = [f"{answer.code} = {answer.label}" for answer in question.answers] or ["As in the table"]
    return "; ".join([*listed, *(f"{code} = unknown" for code in question.unknown[:1])])
