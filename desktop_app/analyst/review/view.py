"""What a validation found, for a model just trained or one checked on a new table."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from core.tables.table import Table
from core.validation import sentences
from core.validation.dossier import Dossier
from core.validation.exhibits import contents
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.review.figures import FiguresTab
from desktop_app.analyst.review.tabs import (
    AccuracyTab,
    ChartTab,
    MistakesTab,
    StoppingTab,
    Tab,
    TabledTab,
    fill_diagnoses,
    fill_mix_ups,
)
from desktop_app.charts import validation as charts
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import column
from desktop_app.widgets.text import Text


class ValidationView(QWidget):
    """A tab is filled only when it is looked at."""

    def __init__(self) -> None:
        super().__init__()
        self._found: tuple[Dossier, Table] | None = None
        self._filled: set[QWidget] = set()
        self.headline, self.warnings = Text(role="title"), Notes("What to keep in mind", "warning")
        self.stopping, self.mistakes, self.figures = StoppingTab(), MistakesTab(), FiguresTab()
        self.own_tabs: dict[str, Tab] = {
            "Accuracy": AccuracyTab(),
            "Stopping": self.stopping,
            "Calibration": ChartTab(
                "Can the probabilities be believed?",
                charts.draw_calibration,
                sentences.describe_calibration,
                "On the diagonal, a diagnosis shown at 80% is right 8 times in 10. Below it, the model is too sure. "
                "Larger points hold more cases.",
            ),
            "Confusion": TabledTab(
                "What is taken for what",
                charts.draw_confusion,
                sentences.describe_confusion,
                "Each row is a recorded diagnosis. Cases on the diagonal were right.",
                Grid("Mistakes between diagnoses", stretched=(0, 1), numbers=(2,)),
                fill_mix_ups,
            ),
            "Diagnoses": TabledTab(
                "Each diagnosis",
                charts.draw_diagnoses,
                sentences.describe_diagnoses,
                "Sensitivity is the share of its cases that were found. Specificity is the share of other cases not "
                "taken for it. Predictive value is how often it was right when named.",
                Grid("Measures of each diagnosis", stretched=(0,), numbers=range(1, 5)),
                fill_diagnoses,
            ),
            "Confident mistakes": self.mistakes,
            "Figures": self.figures,
        }
        self.tabs, card = QTabWidget(), Card()
        self.tabs.setAccessibleName("Results")
        for name, tab in self.own_tabs.items():
            self.tabs.addTab(tab, name)
        self.tabs.currentChanged.connect(lambda: self._fill())
        card.body.addWidget(self.tabs)
        layout = column(self)
        layout.addWidget(self.headline)
        layout.addWidget(self.warnings)
        layout.addWidget(card, 1)

    def show_dossier(self, dossier: Dossier, table: Table, notes: tuple[str, ...] = ()) -> None:
        """`notes` follow the dossier's own warnings. What is said of use or of a comparison is among the figures."""
        before, self._found = self._found, (dossier, table)
        if before is None or _substance(*before) != _substance(dossier, table):
            self._filled = set()
        self.headline.setText(contents.headline(dossier))
        self.warnings.show_notes((*contents.warning_texts(dossier), *notes))
        self._fill(self.figures if dossier.use or dossier.comparison else None)

    def show_none(self, headline: str, reason: str) -> None:
        self._found = None
        self.headline.setText(headline)
        self.warnings.show_notes([reason])
        self._fill()

    def _fill(self, wanted: Tab | None = None) -> None:
        with QSignalBlocker(self.tabs):
            for place, own in enumerate(self.own_tabs.values()):
                self.tabs.setTabVisible(place, bool(self._found and (self._found[0].validation or own is self.figures)))
            if wanted:
                self.tabs.setCurrentWidget(wanted)
        tab = self.tabs.currentWidget()
        if self._found and isinstance(tab, Tab) and tab not in self._filled:
            self._filled.add(tab)
            tab.show_dossier(*self._found)


def _substance(dossier: Dossier, table: Table) -> tuple[object, ...]:
    return dossier.validation, dossier.use, dossier.comparison, dossier.model.questions, table
