"""The tab that holds all the detail, a topic at a time."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from core.tables.table import Table
from core.validation.dossier import Dossier
from core.validation.exhibits.contents import Medium, exhibits
from core.validation.exhibits.exhibit import Exhibit, Panels
from desktop_app.analyst.parts.fields import form
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.review.tabs import ChartOrTable, Tab
from desktop_app.charts.base import Chart
from desktop_app.charts.validation_panels import draw_panels, rows_of
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import column, row, scrolling
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.text import Text

_LONG_CELL = 24
_FEW_COLUMNS = 5


class FiguresTab(Tab):
    """Its figures are worked out in a job, and only while it is in view."""

    def __init__(self) -> None:
        super().__init__()
        self._wanted: Dossier | None = None
        self._jobs, self._first, self._topic = Jobs(self), "", ""
        self.topics: Rows[Exhibit] = Rows("Topics", [Heading("")], lambda exhibit: [Cell(exhibit.title)])
        self.topics.selectionModel().currentChanged.connect(lambda: self._show_topic())
        self.page: ExhibitPage | None = None
        self._area = scrolling(QWidget())
        layout = row(spacing=20)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.topics, 1)
        layout.addWidget(self._area, 3)
        self.setLayout(layout)

    def show_dossier(self, dossier: Dossier, table: Table) -> None:
        self._wanted = dossier
        self._work()

    def showEvent(self, event: QShowEvent) -> None:
        self._work()

    def hideEvent(self, event: QHideEvent) -> None:
        self._jobs.close()

    def _work(self) -> None:
        def done(found: list[Exhibit]) -> None:
            titles, self._wanted = [exhibit.title for exhibit in found], None
            self.topics.fill(found)
            # A new first topic, such as a comparison, is what was just asked for.
            self.topics.selectRow(
                titles.index(self._topic) if self._topic in titles and titles[0] == self._first else 0
            )
            self._first = titles[0]

        if (dossier := self._wanted) and self.isVisible():
            self.topics.fill([], "Working out the figures…")
            self._show_topic()
            self._jobs.start(lambda progress: exhibits(dossier, Medium.WINDOW, progress), done)

    def _show_topic(self) -> None:
        self.page = ExhibitPage(exhibit) if (exhibit := self.topics.current) else None
        self._topic = exhibit.title if exhibit else self._topic
        self._area.setWidget(content := self.page or QWidget())
        content.setAutoFillBackground(False)


class ExhibitPage(QWidget):
    def __init__(self, exhibit: Exhibit) -> None:
        super().__init__()
        self.exhibit = exhibit
        layout, heading = column(self, spacing=8), row(Text(exhibit.title, "heading", wrap=False), None)
        layout.setContentsMargins(0, 4, 6, 0)
        layout.addLayout(heading)
        if exhibit.text:
            layout.addWidget(Text(exhibit.text))
        chart = _chart(exhibit, exhibit.chart) if isinstance(exhibit.chart, Panels) else None
        table = (_grid if exhibit.header else _labelled)(exhibit) if exhibit.rows else None
        if chart and table:
            both = ChartOrTable(chart, table)
            heading.addWidget(both.switch)
            layout.addWidget(both, 1)
        else:
            layout.addWidget(chart or table or QWidget(), 1)
        if exhibit.note:
            layout.addWidget(Text(exhibit.note, "small"))


def _chart(exhibit: Exhibit, panels: Panels) -> Chart:
    chart = Chart(exhibit.title)
    titles = "; ".join(panel.title for panel in panels.panels)
    chart.plot(lambda figure, palette: draw_panels(figure, panels, palette), f"{exhibit.text} {titles}")
    chart.setMinimumHeight((4 + 8 * rows_of(panels)) * chart.fontMetrics().height())
    return chart


def _grid(exhibit: Exhibit) -> QWidget:
    """Long texts share the room that the other columns leave, unless those are so many that it scrolls sideways."""
    longest = [max(map(len, cells)) for cells in zip(*exhibit.rows, strict=True)]
    long = [place for place, most in enumerate(longest) if most > _LONG_CELL and len(longest) <= _FEW_COLUMNS]
    grid = Grid(exhibit.title, stretched=long)
    grid.show_rows(exhibit.header, exhibit.rows)
    grid.horizontalHeader().setStretchLastSection(not long)
    return grid


def _labelled(exhibit: Exhibit) -> QWidget:
    content, lines = QWidget(), form()
    for label, text in exhibit.rows:
        lines.addRow(Text(label, "muted", wrap=False), Text(text))
    lines.setSpacing(10)
    content.setLayout(lines)
    return content
