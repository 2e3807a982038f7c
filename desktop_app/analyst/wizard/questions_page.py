"""Step 3: which columns become questions, and how each is asked."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget, QVBoxLayout

from core.conditions import questions_named
from core.consultation.spelling import fold, words_of
from core.progress import Progress
from core.support.phrases import plural
from core.tables.concerns import explain
from core.tables.decisions import Decision, require_settled
from core.tables.dictionary.codebook import Codebook, UnknownDictionary
from core.tables.dictionary.importing import Imported
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.reading import import_dictionary
from core.tables.dictionary.skip_logic import SkipGuess, accept_guesses, guess_skip_logic
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.deciding import decide, decisions_on_plan
from core.tables.plan.opening import opening_suggestions
from core.tables.table import Table
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import TABLES, ask_where_to_save
from desktop_app.analyst.parts.decisions import DecisionList
from desktop_app.analyst.parts.fields import Choice, commit_typing
from desktop_app.analyst.parts.grid import Grid, KeepingBothEnds
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.question_editor.codebook_sheet import CodebookSheet
from desktop_app.analyst.question_editor.editor import QuestionEditor
from desktop_app.analyst.question_editor.skip_logic import SkipLogicSheet
from desktop_app.analyst.wizard.page import Page
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, menu_button, row
from desktop_app.widgets.file_dialogs import ask_to_open
from desktop_app.widgets.notice import Notice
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
        self._guessed_for: Table | None = None
        self._guesses: tuple[SkipGuess, ...] = ()
        self.guessing, self.deciding = Jobs(self), Jobs(self)
        self.decisions = DecisionList(self._decide)
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the questions")
        self.search.textChanged.connect(lambda: self._relist())
        self.view = Choice("Show", lambda _: self._relist())
        self.view.setMinimumContentsLength(12)
        self.undo = button("Undo", self._undo)
        self.dictionary = menu_button("Dictionary")
        menu = QMenu(self.dictionary)
        self.export_action = menu.addAction("Export as a spreadsheet…", self._export)
        self.import_action = menu.addAction("Import a dictionary, codebook or XLSForm…", self._import)
        self.dictionary.setMenu(menu)
        self.problems = Notes("What was not imported", "warning", closable=True)
        self.guess_offer = Notice()
        self.review_guesses = button("Review…", self._review_guesses, "link")
        self.guess_offer.row.addLayout(
            row(self.review_guesses, button("Dismiss", lambda: self._set_guesses(()), "link"))
        )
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
        left.addLayout(row(self.search, self.view, self.undo, self.dictionary))
        left.addWidget(self.grid, 1)
        left.addWidget(self.problems)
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
        self._look_for_guesses()
        self._set_guesses(self._guesses)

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
        before, words, belongs = self.editor.question_id, words_of(self.search.text()), _VIEWS[self.view.value]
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

    def _export(self) -> None:
        def export() -> None:
            if path := ask_where_to_save(self, "dictionary", self.draft.table.path, " dictionary.xlsx"):
                export_dictionary(self.draft.plan, path)
                self.activity.notice.say(f"Saved {path.name}. Edit it in a spreadsheet, then import it here.", "good")

        commit_typing(self)
        self.activity.attempt(export)

    def _import(self) -> None:
        commit_typing(self)
        if path := ask_to_open(self, "Import a dictionary", TABLES):
            self.import_from(path)

    def import_from(self, path: Path, codebook: Codebook | None = None) -> None:
        table, plan = self.draft.table, self.draft.plan

        def work(_: Progress) -> Imported | UnknownDictionary:
            try:
                return import_dictionary(path, table, plan, codebook)
            except UnknownDictionary as unknown:
                return unknown

        def done(imported: Imported | UnknownDictionary) -> None:
            if isinstance(imported, UnknownDictionary):
                CodebookSheet(self, imported, table, lambda chosen: self.import_from(path, chosen)).open()
                return
            changed = len(set(imported.plan.entries) - set(plan.entries))
            self.draft.set_plan(imported.plan, imported.table)
            self.problems.show_notes(imported.problems)
            self.activity.notice.say(f"Imported {path.name}: {plural(changed, 'question')} changed.", "good")

        self.activity.run("Importing the dictionary", work, done)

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

    def _open_guesses(self) -> list[SkipGuess]:
        plan = self.draft.plan
        used = {question.id for question in plan.used}
        return [
            guess
            for guess in self._guesses
            if used >= {guess.question, *questions_named(guess.condition)}
            and not plan.entry(guess.question).question.condition
        ]

    def _look_for_guesses(self) -> None:
        table, plan = self.draft.table, self.draft.plan
        if self._guessed_for is not table:
            self._guessed_for, self._guesses = table, ()
            self.problems.clear()
            # A plan that does not fit the table gets no guesses; training says what is wrong with it.
            self.guessing.start(lambda p: guess_skip_logic(table, plan, p), self._set_guesses, lambda _: None)

    def _set_guesses(self, guesses: tuple[SkipGuess, ...]) -> None:
        self._guesses = guesses
        count = len(self._open_guesses())
        self.guess_offer.say(f"Found {plural(count, 'likely follow-up question')}." if count else "", "good")

    def _review_guesses(self) -> None:
        def accept(guesses: list[SkipGuess]) -> None:
            self.activity.attempt(lambda: self.draft.set_plan(accept_guesses(self.draft.plan, guesses)))

        SkipLogicSheet(self, self.draft.plan, self._open_guesses(), accept).open()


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
