"""Type-ahead entry of what the patient volunteers."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QListView, QStyledItemDelegate

from core.consultation.prompts import Kind
from core.consultation.search import Match, Mention, complaint_in, mentions
from core.support.phrases import isolated
from desktop_app.clinician.cards.keys import ENTER_KEY, key_of
from desktop_app.clinician.cards.typed_answers import Field
from desktop_app.clinician.consultation import Consultation

_STRAY = "Typing is not an answer, so nothing was recorded. Esc goes back."


class FindingSearch(Field):
    """Findings that name their answers are recorded together. Any other comes to the front as a question.

    The list shows all that Enter will record: the earlier findings, and under them the choices for the last.
    """

    chosen = Signal()
    escaped = Signal()
    skipped = Signal()
    """Enter or Down, with nothing typed."""

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self._found: list[Mention] = []
        self._choices: dict[int, Match] = {}
        """By their row in the list."""
        self._is_stray = False
        self._rows = QStandardItemModel(self)
        self.setProperty("role", "search")
        self.setAccessibleName("Add a finding")
        self._completer = QCompleter(self._rows, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(10)
        self._completer.activated[QModelIndex].connect(self._choose)  # type: ignore[index]
        self.popup = QListView()
        self._completer.setPopup(self.popup)
        self.popup.setProperty("role", "popup")
        self.popup.setAccessibleName("Matching findings")
        self.popup.setItemDelegate(QStyledItemDelegate(self))  # the completer's own ignores the style sheet
        self.popup.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.textEdited.connect(self._search)

    @property
    def lines(self) -> list[str]:
        return [self._rows.item(row).text() for row in range(self._rows.rowCount())]

    def reset(self) -> None:
        self.popup.hide()
        self._found, self._is_stray = [], False
        self.setText("")

    def take_stray(self, typed: str) -> None:
        """Typing that no question wanted may be a finding, but one Enter does not record it."""
        self._is_stray = True
        self.resume(typed)

    def resume(self, typed: str) -> None:
        self.setFocus()
        self.setText(typed)
        self.setModified(True)
        self._search(typed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = key_of(event) == ENTER_KEY
        if is_enter and event.isAutoRepeat():
            return
        if self.popup.isVisible() and is_enter:
            if self._is_stray and not self.popup.currentIndex().isValid():
                self._mark_first()
            else:
                self._choose(self.popup.currentIndex())
        elif self.text() and event.key() == Qt.Key.Key_Escape:
            self.reset()
            self.escaped.emit()
        elif not self.text().strip() and (is_enter or event.key() == Qt.Key.Key_Down):
            self.skipped.emit()
        elif is_enter:
            self._search(self.text())
        else:
            super().keyPressEvent(event)

    def _search(self, typed: str) -> None:
        self._found = mentions(self._consultation.model, typed)
        if not self._found:
            self._is_stray = False
            self.popup.hide()
            return
        *earlier, last = self._found
        settled = [_line(match, "✓ ") for match in self._complaint()]
        settled += [_line(each.matches[0], "✓ ") if each.matches else _not_found(each) for each in earlier]
        settled = [_STRAY] * self._is_stray + settled + [_not_found(last)] * (not last.matches)
        choices = [match for match in last.matches if match not in self._complaint()] or last.matches
        self._choices = dict(enumerate(choices, len(settled)))
        self._rows.clear()
        for row, line in enumerate([*settled, *map(_line, choices)]):
            item = QStandardItem(" ".join(line.split()))
            item.setEnabled(row in self._choices)
            self._rows.appendRow(item)
        self.popup.setFont(self.font())
        self.popup.setLayoutDirection(self.layoutDirection())
        self._completer.complete()
        self.popup.setCurrentIndex(QModelIndex())
        if not self._is_stray:
            self._mark_first()

    def _mark_first(self) -> None:
        if self._choices:
            self.popup.setCurrentIndex(self.popup.model().index(min(self._choices), 0))

    def _complaint(self) -> list[Match]:
        prompt, match = self._consultation.prompt, complaint_in(self._consultation.model, self._found)
        return [match] if match and prompt.kind is Kind.OPENING and match.question_id in prompt.questions else []

    def _choose(self, index: QModelIndex) -> None:
        """Words that named no finding stay in the box, so that they are not taken for recorded."""
        matches = [*self._complaint(), *(each.matches[0] for each in self._found[:-1] if each.matches)]
        matches += [self._choices[index.row()]] if index.row() in self._choices else []
        if not matches:
            return
        left = ", ".join(each.text for each in self._found if not each.matches)
        answers = {match.question_id: match.answer for match in matches if match.answer is not None}
        self._consultation.draft.update({match.question_id: match.doubted for match in matches if match.doubted})
        to_ask = dict.fromkeys(match.question_id for match in matches if match.question_id not in answers)
        self._consultation.volunteer(answers, list(to_ask))
        self.chosen.emit()
        if left:
            self.resume(left)


def _line(match: Match, mark: str = "") -> str:
    return f"{mark}Did you mean: {isolated(match.title)}" if match.corrected else mark + match.title


def _not_found(mention: Mention) -> str:
    return f"This model has no such finding: “{isolated(mention.text)}”"
