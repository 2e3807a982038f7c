"""Step 3: which columns become questions, and how each is asked."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QVBoxLayout

from core.consultation.spelling import fold, search_words
from core.progress import Progress
from core.support.phrases import plural
from core.tables.concerns import explain
from core.tables.decisions import Decision, require_settled
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.deciding import decide, decisions_on_plan
from core.tables.plan.opening import opening_suggestions
from core.tables.table import Table
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.decisions import DecisionList
from desktop_app.analyst.parts.dictionary_menu import DictionaryMenu
from desktop_app.analyst.parts.fields import Choice, commit_typing
from desktop_app.analyst.parts.follow_up_offer import FollowUpOffer
from desktop_app.analyst.parts.grid import Grid, KeepingBothEnds
from desktop_app.analyst.question_editor.editor import QuestionEditor
from desktop_app.analyst.wizard.page import Page
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, menu_button, row
from desktop_app.widgets.text import Text

_VIEWS: dict[str, Callable[[Entry], bool]] = {
    "All": lambda entry: True,
    "In use": lambda entry: entry.use,
    "Switched off": lambda entry: not entry.use,
    "Worth a look": lambda entry: entry.use and bool(entry.caution),
    "Numbers": lambda entry: entry.kind == "number",
    "Follow-ups": lambda entry: bool(entry.question.condition),
}
_QUESTION, _SUMMARY = 1, 2


class QuestionsPage(Page):
    name = "Questions"
    title = "Check the questions"
    lead = "Each column is a question. Check what is switched off, and word the rest for clinicians."

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self._plan = draft.plan
        self._shown: list[str] = []
        self._listed: tuple[object, ...] = ()
        self.deciding = Jobs(self)
        self.decisions = DecisionList(self._decide)
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the questions")
        self.search.textChanged.connect(lambda: self._relist())
        self.view = Choice("Show", lambda _: self._relist())
        self.view.setMinimumContentsLength(12)
        self.undo = button("Undo", self._undo)
        self.dictionary, self._dictionary_button = DictionaryMenu(self, draft, activity), menu_button("Dictionary")
        self._dictionary_button.setMenu(self.dictionary)
        self.guess_offer = FollowUpOffer(draft, activity)
        self.grid = Grid("Questions", stretched=(_QUESTION,), ticks=(0,))
        self.grid.setItemDelegateForColumn(_QUESTION, KeepingBothEnds(self.grid))
        self.grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self.grid.is_muted = lambda row, column: column == _SUMMARY or not self._entry(row).use
        self.grid.edited.connect(self._tick)
        self.grid.selectionModel().selectionChanged.connect(lambda: self._show_chosen())
        self.editor, self.several = QuestionEditor(draft, activity), Card("Questions")
        self._hint = Text(role="muted")
        self.use_all = button("Use them", lambda: self.editor.set_use(self._chosen(), True))
        self.use_none = button("Switch them off", lambda: self.editor.set_use(self._chosen(), False))
        self.several.body.addWidget(self._hint)
        self.several.body.addLayout(row(self.use_all, self.use_none, None))
        self.several.body.addStretch()
        self._side = QStackedWidget()
        self._side.addWidget(self.editor)
        self._side.addWidget(self.several)
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo)

    def _lay_out(self) -> None:
        left, both = QVBoxLayout(), row(spacing=12)
        left.setSpacing(8)
        left.addWidget(self.decisions)
        left.addLayout(row(self.search, self.view, self.undo, self._dictionary_button))
        left.addWidget(self.grid, 1)
        left.addWidget(self.dictionary.problems)
        left.addWidget(self.guess_offer)
        both.addLayout(left, 3)
        both.addWidget(self._side, 2)
        self.body.addLayout(both)

    def refresh(self) -> None:
        self._plan = self.draft.plan  # the rows must stay readable while another page changes the draft
        entries = self._plan.entries
        counts = {name: sum(map(belongs, entries)) for name, belongs in _VIEWS.items()}
        view = self.view.value if self.view.count() else "All"
        self.view.offer([(name, f"{name} ({n:,})") for name, n in counts.items() if n or name == view], view)
        self.undo.setEnabled(self.draft.can_undo)
        # A row stays put when an edit takes it out of the view, so that the list never jumps under the pointer.
        listed = (self.draft.table, *(entry.question.id for entry in entries))
        if listed != self._listed:
            self._relist(keep_row=listed[:1] == self._listed[:1])
            self._listed = listed
        self.grid.refresh()
        self._show_chosen()
        self._look_for_decisions()
        self.guess_offer.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        wordy = any(len(question.wording) > 40 for question in self._plan.used)
        self.grid.setColumnWidth(_SUMMARY, round(self.width() * (0.2 if wordy else 0.27)))

    def detail(self) -> str:
        plan = self.draft.plan
        return f"{len(plan.used):,} of {len(plan.entries):,} in use"

    def check(self) -> None:
        self.draft.plan.questionnaire()
        require_settled(row.decision for row in self.decisions.rows)

    def select(self, question_id: str) -> None:
        index = self.grid.model().index(self._shown.index(question_id), _QUESTION)
        flags = QItemSelectionModel.SelectionFlag
        self.grid.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def _entry(self, row: int) -> Entry:
        return self._plan.entry(self._shown[row])

    def _chosen(self) -> list[str]:
        return [self._shown[row] for row in self.grid.chosen_rows]

    def _cell(self, row: int, column: int) -> str | bool:
        entry = self._entry(row)
        if column == _SUMMARY:
            return "Asked only to open others." if entry.question.id in self._plan.openers else _summary(entry)
        return entry.question.wording if column == _QUESTION else entry.use

    def _relist(self, keep_row: bool = False) -> None:
        """`keep_row` is for a question that has given way to others, as when its cell is split."""
        before, words, belongs = self.editor.question_id, search_words(self.search.text()), _VIEWS[self.view.value]
        row_before = max(self.grid.currentIndex().row(), 0)
        found = [entry for entry in self.draft.plan.entries if belongs(entry)]
        if words:
            texts = (fold(f"{e.question.id} {e.question.wording} {_summary(e)}") for e in found)
            found = [entry for entry, text in zip(found, texts, strict=True) if all(word in text for word in words)]
        self._shown = [entry.question.id for entry in found]
        self.grid.show_cells(("Use", "Question", "Answers, or why it is off"), len(found), self._cell)
        self._share_width()
        if found:
            first_used = next((row for row, entry in enumerate(found) if entry.use), 0)
            instead = self._shown[min(row_before, len(found) - 1) if keep_row else first_used]
            self.select(before if before in self._shown else instead)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        self._side.setCurrentWidget(self.editor if len(chosen) == 1 else self.several)
        if len(chosen) == 1:
            self.editor.show_question(chosen[0])
        self.several.heading.setText(f"{plural(len(chosen), 'question')} chosen" if chosen else "No question chosen")
        self._hint.setText("Choose one to edit it." if self._shown else "No question matches the search.")
        self.use_all.setVisible(bool(chosen))
        self.use_none.setVisible(bool(chosen))

    def _tick(self, row: int, _column: int, use: bool) -> None:
        chosen = self._chosen()
        self.editor.set_use(chosen if self._shown[row] in chosen else [self._shown[row]], use)

    def _undo(self) -> None:
        commit_typing(self)
        self.draft.undo()

    def import_from(self, path: Path) -> None:
        self.dictionary.import_from(path)

    def _look_for_decisions(self) -> None:
        table, plan = self.draft.table, self.draft.plan
        self.deciding.start(lambda _: _decisions(table, plan), self.decisions.show_decisions, lambda _: None)

    def _decide(self, shown: Decision[Plan], code: str) -> None:
        commit_typing(self)
        table, plan = self.draft.table, self.draft.plan

        def work(_: Progress) -> Plan:
            # What is shown may be one edit behind.
            same = (
                each for each in _decisions(table, plan) if (each.topic, each.columns) == (shown.topic, shown.columns)
            )
            return decide(table, plan, next(same, shown), code)

        self.activity.run("Looking at the columns", work, self.draft.set_plan, stopped=lambda failed: self.refresh())


def _decisions(table: Table, plan: Plan) -> tuple[Decision[Plan], ...]:
    return opening_suggestions(plan) + decisions_on_plan(table, plan)


def _summary(entry: Entry) -> str:
    question = entry.question
    if not entry.use:
        return explain(entry.reason) or "Switched off."
    marks = [("Worth a look", entry.caution), ("Asked first", question.ask_first), ("Follow-up", question.condition)]
    unit = question.scale and question.scale.unit
    answers = f"Number in {unit}" if unit else "Number" if question.scale else ", ".join(question.labels[:20])
    return " · ".join([*(mark for mark, applies in marks if applies), answers])
