"""What a validation found, for a model just trained or one checked on a new table."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from core.tables.table import Table
from core.validation import sentences
from core.validation.cautions import warning_texts
from core.validation.result import Validation
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.review.tabs import (
    AccuracyTab,
    ChartTab,
    FiguresTab,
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
        self._found: tuple[Validation, Table] | None = None
        self._filled: set[QWidget] = set()
        self.headline, self.warnings = Text(role="title"), Notes("What to keep in mind", "warning")
        self.stopping, self.mistakes = StoppingTab(), MistakesTab()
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
            "Figures": FiguresTab(),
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

    def show_validation(self, validation: Validation, table: Table, notes: tuple[str, ...] = ()) -> None:
        """`notes` follow the validation's own warnings."""
        if self._found != (validation, table):
            self._found, self._filled = (validation, table), set()
        self.headline.setText(sentences.headline(validation.summary))
        self.warnings.show_notes((*warning_texts(validation.summary), *notes))
        self._fill()

    def show_none(self, headline: str, reason: str) -> None:
        self._found = None
        self.headline.setText(headline)
        self.warnings.show_notes([reason])
        self._fill()

    def _fill(self) -> None:
        with QSignalBlocker(self.tabs):
            for place in range(len(self.own_tabs)):
                self.tabs.setTabVisible(place, self._found is not None)
        tab = self.tabs.currentWidget()
        if self._found and isinstance(tab, Tab) and tab not in self._filled:
            self._filled.add(tab)
            tab.show_validation(*self._found)
