"""Guessed follow-ups, put to the analyst."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from core.conditions import questions_named
from core.tables.dictionary.conditions import format_condition
from core.tables.dictionary.skip_logic import SkipGuess
from core.tables.plan.choices import Plan
from desktop_app.analyst.parts.grid import Grid
from desktop_app.widgets.controls import button
from desktop_app.widgets.sheet import Sheet


class SkipLogicSheet(Sheet):
    """Nothing starts ticked, since a pattern in the data need not be a rule of the form."""

    def __init__(
        self, parent: QWidget, plan: Plan, guesses: Sequence[SkipGuess], accept: Callable[[list[SkipGuess]], object]
    ) -> None:
        lead = (
            "In your table, these questions vary only after a certain answer to another. Tick those that are real "
            "follow-ups: the interview will then offer them only when they apply."
        )
        super().__init__(parent, "Are these follow-up questions?", lead, (980, 560))
        self._ticked: set[int] = set()
        self._count = len(guesses)

        def cell(row: int, column: int) -> str | bool:
            guess = guesses[row]
            parents = questions_named(guess.condition)
            return (
                row in self._ticked,
                plan.entry(guess.question).question.wording,
                "; ".join(plan.entry(parent).question.wording for parent in parents),
                format_condition(guess.condition),
                f"{guess.cases:,}",
            )[column]

        def finish() -> None:
            accept([guesses[row] for row in sorted(self._ticked)])
            self.accept()

        self.grid = Grid("Guessed follow-ups", stretched=(1, 2), numbers=(4,), ticks=(0,))
        self.grid.show_cells(("Use", "Question", "Follows", "Ask only if", "Cases"), len(guesses), cell)
        self.grid.edited.connect(lambda row, _column, _value: self._tick(self._ticked ^ {row}))
        self.body.addWidget(self.grid, 1)
        self.tick_all = button("Tick all", lambda: self._tick(set(range(self._count))), "link")
        self.use = button("Use the ticked rules", finish, "primary")
        self.add_buttons(self.tick_all, main=self.use, close="Cancel")
        self._tick(set())

    def _tick(self, rows: set[int]) -> None:
        self._ticked = rows
        self.use.setEnabled(bool(rows))
        self.grid.refresh()
