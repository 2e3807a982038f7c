"""What a question's cells mean: its answers or its cut points, and what counts as unknown."""

from dataclasses import replace
from itertools import islice
from typing import Any

from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.limits import MOST_ANSWERS
from core.question import CutMethod, Question, Scale
from core.support.cell_text import format_number, spelling_key
from core.support.phrases import listing, plural, shorten
from core.tables.columns.accounts import WhyUnknown, conversions, why_unknown
from core.tables.plan.editing import (
    blank_means,
    format_cuts,
    mark_known,
    mark_unknown,
    merge_answers,
    parse_cuts,
    split_answer,
)
from core.tables.plan.tallies import Histogram, Tally, histogram
from desktop_app.analyst.parts.charts import draw_histogram, draw_message
from desktop_app.analyst.parts.fields import Choice, Count, LineField, form, tick_box
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.question_editor.panel import Subject
from desktop_app.charts.base import Chart
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, column, row
from desktop_app.widgets.text import Text

_METHODS: dict[CutMethod, str] = {
    "labels": "By diagnosis",
    "quantiles": "Equal counts",
    "steps": "Equal steps",
    "own": "My own",
}
_WHY = {
    WhyUnknown.LISTED: "Marked as unknown",
    WhyUnknown.CUSTOMARY: "Says unknown",
    WhyUnknown.RARE: "Under 5 patients",
    WhyUnknown.NOT_UNDERSTOOD: "Not understood",
}
_MOST_UNKNOWNS = 500


class AnswersPanel(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self._shown: object = None
        self._rows: list[tuple[str, str, str]] = []
        self.grid = Grid("Answers", stretched=(0, 1), numbers=(2,), typed=(0,))
        self.grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self.grid.is_muted = lambda row, column: column > 0
        self.grid.edited.connect(self._relabel)
        self.grid.selectionModel().selectionChanged.connect(lambda: self._enable())
        self.up, self.down = button("Up", lambda: self._move(-1), "link"), button("Down", lambda: self._move(1), "link")
        self.merge = button("Merge", lambda: subject.edit(lambda q: merge_answers(q, self._codes())), "link")
        self.split = button("Split", lambda: subject.edit(lambda q: split_answer(q, self._codes()[0])), "link")
        self.unknown = button(
            "Means unknown", lambda: subject.edit(lambda q: mark_unknown(q, self._codes()[0])), "link"
        )
        self.ordered = tick_box("Steps of a scale", lambda ordered: subject.change(in_order=ordered))
        self.ordered.setToolTip("Like none, mild, severe. Training then lets each answer learn from its neighbours.")
        layout = column(self, spacing=4, top=8)
        layout.addWidget(self.grid, 1)
        layout.addLayout(row(self.up, self.down, self.merge, self.split, None, self.unknown, spacing=2))
        layout.addWidget(self.ordered)
        layout.addWidget(Text("Double-click a label to edit it. Choose several to merge.", "small"))

    def refresh(self, tally: Tally) -> None:
        question = self._subject.question
        rows = [
            (answer.label, ", ".join((answer.code, *answer.spellings)), f"{count:,}")
            for answer, count in zip(question.answers, tally.answers, strict=True)
        ]
        self._rows = rows
        if self._shown != (question.id, len(rows)):
            self._shown = question.id, len(rows)
            self.grid.show_cells(("Shown as", "In the table", "Cases"), len(rows), lambda r, c: self._rows[r][c])
        self.grid.refresh()
        self.ordered.setChecked(question.ordered)
        self.ordered.setVisible(question.width > 2)
        self._enable()

    def _codes(self) -> list[str]:
        return [self._subject.question.answers[row].code for row in self.grid.chosen_rows]

    def _enable(self) -> None:
        question, rows = self._subject.question, self.grid.chosen_rows
        one, fixed = len(rows) == 1, question.option_of is not None
        self.up.setEnabled(one and rows[0] > 0)
        self.down.setEnabled(one and rows[0] < question.width - 1)
        self.merge.setEnabled(len(rows) > 1 and not fixed)
        self.split.setEnabled(one and bool(question.answers[rows[0]].spellings))
        self.unknown.setEnabled(one and question.width > 1 and not fixed)

    def _relabel(self, row: int, _column: int, label: str) -> None:
        answers = list(self._subject.question.answers)
        answers[row] = replace(answers[row], label=label or answers[row].code)
        self._subject.change(answers=tuple(answers))

    def _move(self, step: int) -> None:
        answers, [row] = list(self._subject.question.answers), self.grid.chosen_rows
        answers.insert(row + step, answers.pop(row))
        if self._subject.change(answers=tuple(answers)):
            self.grid.selectRow(row + step)


class NumberPanel(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self._charted: object = None
        self._learned: tuple[float, ...] = ()
        self.counting = Jobs(self)
        self.chart = Chart("Histogram by diagnosis")
        self.chart.setMinimumHeight(9 * self.fontMetrics().height())
        self.unit = LineField("Unit", lambda unit: self._change(unit=unit), "such as mg/dL")
        self.method = Choice("Bins", self._set_method)
        self.bins = Count("The most bins", 2, MOST_ANSWERS, lambda bins: self._change(bins=bins))
        self.bins.setPrefix("up to ")
        self.cuts = LineField("Cut at", self._set_cuts)
        self.bounds = LineField("Between", self._set_bounds, "lowest; highest")
        self.converted = Text(role="small")
        method = QWidget(accessibleName="Bins")
        both = row(self.method, self.bins)
        both.setStretch(0, 1)
        method.setLayout(both)
        self._form = form(self.unit, method, self.bounds, self.cuts)
        self._form.setVerticalSpacing(5)
        layout = column(self, spacing=4, top=4)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self.converted)
        layout.addLayout(self._form)

    @property
    def _scale(self) -> Scale:
        return self._subject.question.scale or Scale()

    def refresh(self, tally: Tally) -> None:
        scale, draft, question = self._scale, self._subject.draft, self._subject.question
        self.unit.fill(scale.unit)
        self.method.offer(_METHODS.items(), scale.method)
        self.bins.fill(scale.bins)
        self.bins.setVisible(scale.method != "own")
        self.bounds.fill(format_cuts(scale.bounds or ()))
        self._form.setRowVisible(self.bounds, scale.method == "steps")
        table, plan = draft.table, draft.plan
        charted = (table, plan.target, question.id, scale, question.unknown, question.blank)
        if charted != self._charted:
            self._charted, self._learned = charted, scale.cuts
            self.converted.hide()
            cells = table.column(question.column)
            self.counting.start(
                lambda _: (histogram(table, plan, question), conversions(question, cells)), self._show, self._explain
            )
        self.cuts.fill(format_cuts(self._learned))

    def _show(self, found: tuple[Histogram, list[tuple[str, float]]]) -> None:
        histogram, converted = found
        unit = histogram.scale.unit
        read = [
            f'"{shorten(text, 24)}" is {format_number(float(f"{value:.4g}"))} {unit}'.strip()
            for text, value in converted
        ]
        self.converted.setText(f"{listing(read)}.")
        self.converted.setVisible(bool(read))
        self._learned = histogram.scale.cuts
        self.cuts.fill(format_cuts(self._learned))
        description = f"The bins are: {'; '.join(histogram.scale.labels)}."
        self.chart.plot(lambda figure, palette: draw_histogram(figure, histogram, palette), description)

    def _explain(self, error: Exception) -> None:
        self.chart.plot(lambda figure, palette: draw_message(figure, "No numbers to show", palette), str(error))

    def _change(self, **fields: Any) -> None:
        self._subject.change(scale=replace(self._scale, **fields))

    def _set_method(self, method: CutMethod) -> None:
        self._change(method=method, cuts=self._learned if method == "own" else ())

    def _set_cuts(self, text: str) -> None:
        def edit(question: Question) -> Question:
            cuts = parse_cuts(text)
            return replace(question, scale=replace(self._scale, method="own" if cuts else "labels", cuts=cuts))

        self._subject.edit(edit)

    def _set_bounds(self, text: str) -> None:
        def edit(question: Question) -> Question:
            ends = parse_cuts(text)
            if len(ends) not in (0, 2):
                raise InputError('Equal steps need a lowest and a highest number. Type both, such as "0; 100".')
            return replace(question, scale=replace(self._scale, bounds=(ends[0], ends[1]) if ends else None))

        self._subject.edit(edit)


class UnknownsPanel(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self._codes: list[str] = []
        self.blank = Choice("A blank means", self._set_blank)
        self.blank_number = LineField(
            "A blank means", lambda text: self._set_blank(text or None), "Unknown, or a number"
        )
        self._blanks = Text(role="small")
        self.grid = Grid("Codes for unknown", stretched=(0,), numbers=(2,))
        self.code = LineField("Add a code for unknown", self._add, "Add a code, such as 999")
        self.known = button("Make it an answer", self._make_known, "link")
        self.grid.selectionModel().selectionChanged.connect(lambda: self._offer())
        self._form = form(self.blank, self.blank_number)
        layout = column(self, spacing=6, top=10)
        layout.addLayout(self._form)
        layout.addWidget(self._blanks)
        layout.addWidget(self.grid, 1)
        layout.addLayout(row(self.code, self.known))

    def refresh(self, tally: Tally) -> None:
        question = self._subject.question
        meanings: dict[str | None, str] = {None: "Unknown", **{a.code: a.label for a in question.answers}}
        if "no" not in {spelling_key(text) for answer in question.answers for text in (answer.code, answer.label)}:
            meanings["no"] = "no (a new answer)"
        self.blank.offer(meanings.items(), question.blank)
        self.blank_number.fill(question.blank or "")
        self._form.setRowVisible(self.blank, not question.scale)
        self._form.setRowVisible(self.blank_number, bool(question.scale))
        self._blanks.setText(f"{plural(tally.blank, 'blank cell')}. An unknown is never taken as evidence.")
        self._codes = list(dict.fromkeys([*islice(tally.unknown, _MOST_UNKNOWNS), *question.unknown]))
        cells = {code: tally.unknown.get(code, 0) for code in self._codes}
        rows = [(code, _WHY[why_unknown(question, code, count)], f"{count:,}") for code, count in cells.items()]
        self.grid.show_rows(("Also unknown", "Why", "Cells"), rows)
        self._offer()

    def _offer(self) -> None:
        question, rows = self._subject.question, self.grid.chosen_rows
        word = bool(rows and question.scale and question.scale.number_in(self._codes[rows[0]]) is None)
        self.known.setText("Count it as 0" if word else "Make it a number" if question.scale else "Make it an answer")
        self.known.setEnabled(bool(rows))

    def _set_blank(self, text: str | None) -> None:
        self._subject.edit(lambda question: blank_means(question, text))

    def _add(self, text: str) -> None:
        if text and self._subject.edit(lambda question: mark_unknown(question, text)):
            self.code.clear()

    def _make_known(self) -> None:
        self._subject.edit(lambda question: mark_known(question, self._codes[self.grid.chosen_rows[0]]))
