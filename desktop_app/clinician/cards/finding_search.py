"""Type-ahead entry of what the patient volunteers."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from core.consultation.jottings import Mention, complaint_in, mentions
from core.consultation.prompts import Kind
from core.consultation.search import Match
from core.support.phrases import isolated
from desktop_app.clinician.cards.keys import ENTER_KEY, key_of
from desktop_app.clinician.cards.typed_answers import AnswerField
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.suggestions import Suggestions

_STRAY = "Typing is not an answer, so nothing was recorded. Esc goes back."


class FindingSearch(AnswerField):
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
        self._choices: list[Match] = []
        self._is_stray = False
        self.setProperty("role", "search")
        self.setAccessibleName("Add a finding")
        self.suggestions = Suggestions(self, "Matching findings")
        self.suggestions.clicked.connect(self._choose)
        self.textEdited.connect(self._search)

    def reset(self) -> None:
        self.suggestions.close()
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
        if is_enter and self.suggestions.is_open:
            if self.suggestions.marked is None and (self._is_stray or self._choices):
                self._search(self.text(), mark_first=True)
            else:
                self._choose(self.suggestions.marked)
        elif self.text() and event.key() == Qt.Key.Key_Escape:
            self.reset()
            self.escaped.emit()
        elif not self.text().strip() and (is_enter or event.key() == Qt.Key.Key_Down):
            self.skipped.emit()
        elif is_enter:
            self._search(self.text())
        else:
            super().keyPressEvent(event)

    def _search(self, typed: str, mark_first: bool = False) -> None:
        self._found = mentions(self._consultation.model, typed)
        if not self._found:
            self._is_stray = False
            self.suggestions.close()
            return
        *earlier, last = self._found
        complaint = self._complaint()
        settled = [f"✓ {match.title}" for match in complaint]
        settled += map(_settled, earlier)
        settled = [_STRAY] * self._is_stray + settled + [_settled(last)] * (not last.matches)
        self._choices = [match for match in last.matches if match not in complaint] or last.matches
        # Enter must not settle a tie unseen, as between a patient's own asthma and the family's.
        is_tied = len(self._choices) > 1 and not last.is_sure and not last.matches[0].corrected
        self.suggestions.offer(list(map(_line, self._choices)), settled, mark_first or not (self._is_stray or is_tied))

    def _complaint(self) -> list[Match]:
        prompt, match = self._consultation.prompt, complaint_in(self._consultation.model, self._found)
        return [match] if match and prompt.kind is Kind.OPENING and match.question_id in prompt.questions else []

    def _choose(self, place: int | None) -> None:
        """Words that named no one finding stay in the box, so that they are not taken for recorded."""
        matches = [*self._complaint(), *(each.matches[0] for each in self._found[:-1] if each.is_sure)]
        matches += [] if place is None else [self._choices[place]]
        if not matches:
            return
        *earlier, last = self._found
        unsettled = [each for each in earlier if not each.is_sure] + [last] * (place is None)
        left = "; ".join(each.text for each in sorted(unsettled, key=lambda each: bool(each.matches)))  # a choice last
        answers = {match.question_id: match.answer for match in matches if match.answer is not None}
        self._consultation.draft.update({match.question_id: match.doubted for match in matches if match.doubted})
        to_ask = dict.fromkeys(match.question_id for match in matches if match.question_id not in answers)
        self._consultation.volunteer(answers, list(to_ask))
        self.chosen.emit()
        if left:
            self.resume(left)


def _line(match: Match) -> str:
    return f"Did you mean: {isolated(match.title)}" if match.corrected else match.title


def _settled(mention: Mention) -> str:
    if mention.is_sure:
        best = mention.matches[0]
        return f"✓ {best.title}" if best.answer is not None else f"Will be asked: {isolated(best.title)}"
    return f"{'To choose next' if mention.matches else 'This model has no such finding'}: “{isolated(mention.text)}”"
