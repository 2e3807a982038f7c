"""One result of a validation on each tab."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from matplotlib.figure import Figure
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QStackedWidget, QVBoxLayout, QWidget

from core.summary import Summary
from core.support.phrases import percent, share
from core.tables.table import Table
from core.validation import sentences
from core.validation.confusion import commonest_mix_ups
from core.validation.dossier import Dossier
from core.validation.result import Mistake
from desktop_app.analyst.parts.grid import Grid
from desktop_app.charts import validation as charts
from desktop_app.charts.base import Chart
from desktop_app.support.theme import Palette
from desktop_app.widgets.controls import button, column, row, scrolling
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.text import Line, Text

Draw = Callable[[Figure, Summary, Palette], object]
Describe = Callable[[Summary], str]

_SETTLE_MILLISECONDS = 120
_CARRIERS = 3


class Tab(QWidget):
    def show_dossier(self, dossier: Dossier, table: Table) -> None:
        raise NotImplementedError


class ChartOrTable(QStackedWidget):
    """Place its `switch` as well."""

    def __init__(self, chart: QWidget, table: QWidget | None = None) -> None:
        super().__init__()
        self.switch = button("Show as a table", self._switch)
        for widget in filter(None, (chart, table)):
            self.addWidget(widget)

    def _switch(self) -> None:
        self.setCurrentIndex(1 - self.currentIndex())
        self.switch.setText("Show as a chart" if self.currentIndex() else "Show as a table")


class ChartTab(Tab):
    """A chart, and beside it the same in words and how to read it."""

    def __init__(self, title: str, draw: Draw, describe: Describe, reading: str) -> None:
        super().__init__()
        self._draw, self._describe = draw, describe
        self.chart, self.description = Chart(title), Text()
        self.main = ChartOrTable(self.chart)
        side = QWidget()
        self.side = column(side, spacing=8, top=4)
        self.side.setContentsMargins(0, 4, 6, 0)
        for widget in (Text(title, "heading"), self.description, Text(reading, "small")):
            self.side.addWidget(widget)
        self.side.addStretch()
        layout = row(spacing=20)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.main, 11)
        layout.addWidget(scrolling(side), 5)
        self.setLayout(layout)

    def show_dossier(self, dossier: Dossier, table: Table) -> None:
        if dossier.validation:
            self.show_summary(dossier.validation.summary)

    def show_summary(self, summary: Summary) -> None:
        self.description.setText(self._describe(summary))
        self.chart.plot(lambda figure, palette: self._draw(figure, summary, palette), self.description.text())


class AccuracyTab(ChartTab):
    def __init__(self) -> None:
        reading = (
            "Each held-out case was interviewed from its own row. The broken lines are simpler methods. Stopping on "
            "advice can beat the curve, since hard cases get more questions."
        )
        super().__init__("Accuracy against questions", charts.draw_accuracy, sentences.describe_accuracy, reading)
        self._figures = [Text(role="large") for _ in range(3)]
        names = ("Right where the interview ends", "Right with every answer", "Guessing the commonest diagnosis")
        for name, figure in zip(names, self._figures, strict=True):
            pair = QVBoxLayout()
            pair.setContentsMargins(0, 6, 0, 0)
            pair.setSpacing(0)
            pair.addWidget(Text(name, "small"))
            pair.addWidget(figure)
            self.side.insertLayout(self.side.count() - 2, pair)
        self._carried_by, self.carriers = (
            Text("Questions that carry it, by share of the evidence", "small"),
            [Line() for _ in range(_CARRIERS)],
        )
        lines = QVBoxLayout()
        lines.setContentsMargins(0, 6, 0, 0)
        lines.setSpacing(2)
        for widget in (self._carried_by, *self.carriers):
            lines.addWidget(widget)
        self.side.insertLayout(self.side.count() - 2, lines)

    def show_dossier(self, dossier: Dossier, table: Table) -> None:
        super().show_dossier(dossier, table)
        carriers = dossier.validation.summary.carriers if dossier.validation else ()
        questions = dossier.model.questionnaire
        self._carried_by.setVisible(bool(carriers))
        for line, carrier in zip_longest(self.carriers, carriers[:_CARRIERS]):
            line.setText(f"{share(carrier.share)}: {questions[carrier.question].wording}" if carrier else "")

    def show_summary(self, summary: Summary) -> None:
        super().show_summary(summary)
        estimates = summary.stop.accuracy, summary.scores.accuracy, summary.guessing.accuracy
        for figure, estimate in zip(self._figures, estimates, strict=True):
            figure.setText(sentences.interval(estimate))


class StoppingTab(ChartTab):
    chosen = Signal(float)

    def __init__(self) -> None:
        reading = "A higher threshold asks more questions and makes fewer errors. The clinician can always go on."
        super().__init__("When to advise stopping", charts.draw_stopping, sentences.stop_sentence, reading)
        self._summary: Summary | None = None
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Stopping threshold")
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._slide)
        self.threshold, self.endings = Text(role="title", wrap=False), Text(role="muted")
        self.side.insertWidget(1, self.threshold)
        self.side.insertWidget(2, self.slider)
        self.side.insertLayout(
            3, row(Text("Fewer questions", "small", False), None, Text("Fewer errors", "small", False))
        )
        self.side.insertWidget(5, self.endings)
        # The words follow the slider at once; the chart waits until it rests.
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(lambda: self._summary and ChartTab.show_summary(self, self._summary))

    def show_summary(self, summary: Summary) -> None:
        first, self._summary = self._summary is None or self._summary.stops != summary.stops, summary
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(summary.stops) - 1)
            self.slider.setValue(summary.stops.index(summary.stop))
        self.threshold.setText(f"Stop at {sentences.threshold_text(summary.stop)}")
        self.description.setText(sentences.stop_sentence(summary))
        self.slider.setAccessibleDescription(self.description.text())
        endings = sentences.endings(summary.stop)
        lines = [f"{kind} in {part}: right {right}" for kind, part, right in endings]
        self.endings.setText("\n".join(lines) + f"\n\n{sentences.stress_sentence(summary.stop)}".rstrip())
        if first:
            super().show_summary(summary)
        else:
            self._settle.start()

    def _slide(self, notch: int) -> None:
        if self._summary:
            self.chosen.emit(self._summary.stops[notch].threshold)


class TabledTab(ChartTab):
    """Its chart has room for only so many diagnoses, so a table holds them all."""

    def __init__(
        self,
        title: str,
        draw: Draw,
        describe: Describe,
        reading: str,
        grid: Grid,
        fill: Callable[[Grid, Summary], None],
    ) -> None:
        super().__init__(title, draw, describe, reading)
        self.grid, self._fill = grid, fill
        self.main.addWidget(grid)
        self.side.insertLayout(3, row(self.main.switch, None))

    def show_summary(self, summary: Summary) -> None:
        self.chart.setMaximumHeight((7 + 4 * len(summary.diagnoses)) * self.fontMetrics().height())
        super().show_summary(summary)
        self._fill(self.grid, summary)


def fill_mix_ups(grid: Grid, summary: Summary) -> None:
    mix_ups = commonest_mix_ups(summary, len(summary.confusion))
    grid.show_rows(("Recorded diagnosis", "Taken for", "Times"), [(a, b, f"{times:,}") for a, b, times in mix_ups])


def fill_diagnoses(grid: Grid, summary: Summary) -> None:
    def cell(row: int, column: int) -> str:
        one = summary.diagnoses[row]
        measures = (one.sensitivity, one.specificity, one.positive_predictive_value)
        return (one.name, f"{one.cases:,}", *(sentences.interval(measure, 0) for measure in measures))[column]

    header = ("Diagnosis", "Cases", "Sensitivity (95%)", "Specificity (95%)", "Predictive value")
    grid.show_cells(header, len(summary.diagnoses), cell)


class MistakesTab(Tab):
    """Choosing a mistake shows its row of the table."""

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self.description = Text()
        columns = [
            Heading("Row", 4, right=True),
            Heading("Recorded"),
            Heading("Model said"),
            Heading("At", 4.6, right=True),
        ]
        self.mistakes = Rows("Confident mistakes", columns, self._cells)
        self.mistakes.selectionModel().currentChanged.connect(lambda: self._show_row())
        self.cells = Grid("The mistake's row", stretched=(0, 1))
        both = row(spacing=20)
        both.addWidget(self.mistakes, 3)
        both.addWidget(self.cells, 2)
        layout = column(self, top=12)
        layout.addWidget(self.description)
        layout.addLayout(both, 1)

    def show_dossier(self, dossier: Dossier, table: Table) -> None:
        validation, self._table = dossier.validation, table
        assert validation
        self.description.setText(sentences.describe_mistakes(validation, len(validation.mistakes)))
        self.mistakes.fill(validation.mistakes)
        self.cells.setVisible(bool(validation.mistakes))
        self.mistakes.selectRow(0)

    @staticmethod
    def _cells(mistake: Mistake) -> Sequence[Cell]:
        texts = (mistake.recorded, mistake.leading, percent(mistake.probability))
        return Cell(str(mistake.row), "accent"), *map(Cell, texts)

    def _show_row(self) -> None:
        if (table := self._table) is not None and (mistake := self.mistakes.current):
            [cells] = table.cells(table.places_of([mistake.row]))
            filled = [(name, text) for name, text in zip(table.names, cells, strict=True) if text]
            self.cells.show_rows(("Column", f"Row {mistake.row}"), filled)
