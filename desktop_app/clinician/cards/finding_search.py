"""Type-ahead entry of what the patient volunteers."""

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QListView, QStyledItemDelegate

from core.consultation.search import Match, find_findings
from desktop_app.clinician.cards.typed_answers import Field
from desktop_app.clinician.consultation import Consultation


class FindingSearch(Field):
    """A finding that names its answer is recorded at once. Any other comes to the front as a question."""

    chosen = Signal()

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.findings: list[Match] = []
        self._titles = QStringListModel(self)
        self.setProperty("role", "search")
        self.setPlaceholderText("Add a finding…")
        self.setAccessibleName("Add a finding")
        self._completer = QCompleter(self._titles, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(9)
        self._completer.activated[QModelIndex].connect(self._choose)  # type: ignore[index]
        self.popup = QListView()
        self._completer.setPopup(self.popup)
        self.popup.setProperty("role", "popup")
        self.popup.setAccessibleName("Matching findings")
        self.popup.setItemDelegate(QStyledItemDelegate(self))  # the completer's own ignores the style sheet
        self.popup.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.textEdited.connect(self._search)
        consultation.asking.connect(self._reset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.popup.currentIndex())
        elif self.popup.isVisible() and event.key() == Qt.Key.Key_Escape:
            self._consultation.pick(self._consultation.question_id)
        else:
            super().keyPressEvent(event)

    def _search(self, typed: str) -> None:
        self.findings = find_findings(self._consultation.model, typed)
        if not typed.strip():
            self.popup.hide()
            return
        titles = [" ".join(finding.title.split()) for finding in self.findings]
        self._titles.setStringList(titles or ["This model has no such finding"])
        self.popup.setFont(self.font())
        self._completer.complete()
        if self.findings:
            self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def _choose(self, index: QModelIndex) -> None:
        if self.findings and index.isValid():
            finding = self.findings[index.row()]
            if finding.answer is None:
                self._consultation.pick(finding.question_id)
            else:
                self._consultation.answer(finding.question_id, finding.answer)
            self.chosen.emit()

    def _reset(self) -> None:
        self.popup.hide()
        self.findings = []
        self.setText("")
