"""About the model, and how common its diagnoses are here."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableWidget, QTableWidgetItem, QTextBrowser, QWidget

from core.consultation.overview import training_mix
from core.errors import AnswerError
from core.model import Model
from core.support.cell_text import parse_number
from core.support.phrases import percent
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.opening import remember_choices, remembered_start
from desktop_app.support.theme import theme
from desktop_app.widgets.controls import button
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import tooltip

Sections = Sequence[tuple[str, Sequence[tuple[str, str]]]]
"""Each one's title, and its rows of a label and a text."""


def sections_page(name: str, sections: Sections, label_share: int = 27) -> QTextBrowser:
    from desktop_app.reports.pages import render  # it loads the template library, which a launch does without

    page = QTextBrowser()
    page.setProperty("role", "page")
    page.setAccessibleName(name)
    page.document().setDocumentMargin(0)
    page.setHtml(render("sections.html", sections=sections, label_share=label_share, palette=theme().palette))
    return page


class AboutModel(Sheet):
    def __init__(self, parent: QWidget, model: Model) -> None:
        from core.consultation.model_card import about  # it loads the validation code, which a launch does without

        super().__init__(parent, "About this model", size=(860, 640))
        self.page = sections_page("The model's facts and validation", [(s.title, s.rows) for s in about(model)])
        self.body.addWidget(self.page, 1)
        self.add_buttons()


class PrevalenceSheet(Sheet):
    def __init__(self, parent: QWidget, consultation: Consultation) -> None:
        lead = (
            "Type how common each diagnosis is among your patients, as counts or as percentages. "
            "This replaces the mix of the training cases, for this case and for your next ones with this model."
        )
        super().__init__(parent, "Local prevalence", lead, size=(680, 540))
        self._consultation = consultation
        mix = training_mix(consultation.model)
        self._names = list(mix)
        self.table = QTableWidget(len(mix), 3)
        self.table.setAccessibleName("Prevalence of each diagnosis")
        self.table.setHorizontalHeaderLabels(["Diagnosis", "In training", "Here"])
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        shares = [*(consultation.interview.prevalence or mix).values()]
        if not consultation.interview.prevalence and (earlier := remembered_start(consultation.model).earlier):
            names = (consultation.model.original or consultation.model).diagnosis_names
            shares = [earlier.get(name, math.nan) for name in names]
            self.notice.say("These are your figures for another build of the model. They are not in use yet.")
        for place, (name, share) in enumerate(zip(mix, shares, strict=True)):
            for column, text in enumerate(
                (name, percent(mix[name]), "" if math.isnan(share) else f"{100 * share:.3g}")
            ):
                item = QTableWidgetItem(text)
                if column < 2:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    item.setToolTip(tooltip(text))
                self.table.setItem(place, column, item)
        self.table.setCurrentCell(0, 2)
        self.table.itemDelegate().closeEditor.connect(self._move_down)
        self.body.addWidget(self.table, 1)
        self.restore = button("Use the training mix", lambda: self._use(None))
        self.use = button("Use these figures", self._use_typed, "primary")
        self.add_buttons(self.restore, main=self.use, close="Cancel")

    def _move_down(self, _editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """After Enter, as in a spreadsheet. From the last row it goes to the main button."""
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            if (below := self.table.currentRow() + 1) < len(self._names):
                self.table.setCurrentCell(below, 2)
            else:
                self.use.setFocus()

    def _use_typed(self) -> None:
        self.use.setFocus()  # ends the edit of a cell
        shares = {}
        for place, name in enumerate(self._names):
            item = self.table.item(place, 2)
            number = parse_number(item.text().strip().removesuffix("%")) if item else None
            shares[name] = math.nan if number is None else number
        self._use(shares)

    def _use(self, shares: dict[str, float] | None) -> None:
        try:
            self._consultation.use_prevalence(shares)
        except AnswerError as error:
            self.notice.say(str(error), "error")
        else:
            remember_choices(self._consultation.interview)
            self.accept()
