"""Step 1: the table, and what was understood of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from core.errors import InputError
from core.files.model_file import load
from core.files.project_file import SUFFIX, Project, is_project, load_project
from core.support.phrases import moment, plural
from core.tables.loading import TABLE_SUFFIXES
from core.tables.table import ReadOptions, Table
from core.workstation.recent import remember
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import TABLES, DropZone
from desktop_app.analyst.parts.grid import Grid
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.parts.read_options import ReadingOptions
from desktop_app.analyst.tasks import OpenedTable, Source, open_source
from desktop_app.analyst.wizard import recovery
from desktop_app.analyst.wizard.page import Page
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, choose, column, confirm, row
from desktop_app.widgets.file_dialogs import ask_to_open_several, kinds
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.text import Text
from resources.examples import EXAMPLES, Example

_MOST_OFFERED = 3
_OR_ELSE = "Or several tables, a form (XLSForm) with its export, or a project that you saved before."
_TRAIN_AGAIN = "If you go on, you will have to train it again."


@dataclass(frozen=True)
class _Request:
    source: Source
    afresh: bool = True
    """It is other work than the draft's."""
    resumed: recovery.Unfinished | None = None

    def with_project(self, **fields: Any) -> "_Request":
        return replace(self, source=replace(self.source, project=replace(self.source.project, **fields), unsaved=True))


class DataPage(Page):
    name = "Data"
    title = "Start from your past cases"
    lead = "One row for each case, one column for each question, and one column for the diagnosis."

    replacing = Signal(object)
    """Other work takes the draft's place. Carries the Unfinished that is resumed, or None."""

    chosen = Signal(list)
    """The files that were picked, for the window to tell tables from forms."""

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__(draft, activity)
        self._unread: _Request | None = None
        self.offers: list[Notice] = []
        self._offers = QWidget()
        self._offer_column = column(self._offers, spacing=6)
        self.drop_zone = DropZone("Drop a table here", _OR_ELSE, self.choose_file)
        self.examples: list[QPushButton] = [self._example_button(example) for example in EXAMPLES]
        invitation = Text("No file at hand? Try an example:", "muted", wrap=False)
        self.drop_zone.body.addLayout(row(None, invitation, *self.examples, None, spacing=4))
        self.card = Card("Table")
        self.keep_table = button("Back to the last table", self._give_up, "link")
        self.read_again = button("Read it again", lambda: self._read(self._unread) if self._unread else None, "link")
        another = button("Choose another file…", self.choose_file, "link")
        self.add_tables = button("Add a table…", self._add_tables, "link")
        self.remove_added = button("Remove the added ones", self._remove_added, "link")
        self.card.header.addLayout(row(self.read_again, self.keep_table, self.remove_added, self.add_tables, another))
        self.options = ReadingOptions(self._reread)
        self.notes, self.changes = Notes("What the reader did"), Notes("What changed in the table")
        self.preview = Grid("Preview of the table")
        for widget in (self.options, self.notes, self.changes):
            self.card.body.addWidget(widget)
        self.card.body.addWidget(self.preview, 1)
        self.body.addWidget(self._offers)
        self.body.addWidget(self.drop_zone, 1)
        self.body.addWidget(self.card, 1)
        self._offer_unfinished()

    def refresh(self) -> None:
        draft = self.draft
        self.drop_zone.setVisible(not (draft.has_table or self._unread))
        self._offers.setVisible(bool(self.offers))
        self.card.setVisible(self.drop_zone.isHidden())
        self.read_again.setVisible(bool(self._unread))
        self.keep_table.setVisible(bool(self._unread) and draft.has_table)
        self.add_tables.setVisible(not self._unread)
        self.remove_added.setVisible(bool((self._unread.source if self._unread else draft).project.more_data))
        if self._unread:
            source = self._unread.source
            self.card.heading.setText(source.path.name)
            self.options.show_options(source.project.options, None)
            self.notes.show_notes(())
            self.changes.show_notes(())
            self.preview.show_rows((), ())
        elif draft.has_table:
            table = draft.table
            self.card.heading.setText(_heading(draft.project, table))
            self.options.show_options(draft.project.options, table)
            self.notes.show_notes(table.notes)
            self.changes.show_notes(draft.changes)
            self.preview.show_table(table)

    def detail(self) -> str:
        return self.draft.table.path.name

    def check(self) -> None:
        if self._unread or not self.draft.has_table:
            raise InputError("No table has been read yet. Choose a file, or change how it is read.")
        if not all(decision.safe for decision in self.draft.table.decisions):
            raise InputError("A decision about this table is waiting for you. Make it, and then go on.")

    def choose_file(self) -> None:
        wanted = kinds("Tables, forms and projects", *TABLE_SUFFIXES, SUFFIX, or_any=True)
        if paths := ask_to_open_several(self, "Open tables or a project", wanted):
            self.chosen.emit(paths)

    def open(self, path: Path, *more: Path) -> None:
        """A project, or tables that are read as one."""
        if is_project(path):
            self.activity.attempt(lambda: self._open_project(path))
            return
        data, *more_data = (str(each.absolute()) for each in (path, *more))
        request = _Request(Source(Project(data, more_data=tuple(more_data))))
        if present := self._settings_in_hand():
            question = (
                f"Use the present settings for {path.name}? That suits a newer export of the same data. "
                "Further cases, such as a workstation's, can be added to the present table."
            )
            if self.draft.at_stake:
                question += f"\n\n{self.draft.at_stake} {_TRAIN_AGAIN}"
            answer = choose(self, question, "Keep the settings", "Add to the present table", "Start afresh")
            project = present.source.project
            if answer is None:
                return
            if answer == 0:
                options = project.options if path.suffix == present.source.path.suffix else ReadOptions()
                request = present.with_project(data=data, more_data=tuple(more_data), options=options)
            elif answer == 1:
                request = _adding(present, data, *more_data)
        self._read(request)

    def _add_tables(self) -> None:
        paths = ask_to_open_several(self, "Add tables, or exports of saved cases", TABLES)
        if paths and self._may_replace_model():
            self._read(_adding(self._in_view(), *(str(path.absolute()) for path in paths)))

    def _remove_added(self) -> None:
        if self._may_replace_model():
            self._read(self._in_view().with_project(more_data=()))

    def _in_view(self) -> _Request:
        return self._unread or _Request(self.draft.source, afresh=False)

    def _settings_in_hand(self) -> _Request | None:
        """Those of a project whose table could not be read, or else the draft's, if there is work in it."""
        draft, unread = self.draft, self._unread
        if unread and (unread.source.file or unread.resumed):
            return unread
        if draft.has_table and (draft.unsaved or draft.file or draft.trained or draft.training):
            return _Request(Source(draft.with_last_result(), draft.file), afresh=False)
        return None

    def _open_project(self, path: Path) -> None:
        project = load_project(path)
        if self._may_replace_model():
            remember(path)
            self._read(_Request(Source(project, path)))

    def _may_replace_model(self) -> bool:
        return not self.draft.at_stake or confirm(self, f"{self.draft.at_stake} {_TRAIN_AGAIN}", "Go on")

    def _example_button(self, example: Example) -> QPushButton:
        def read() -> None:
            model = load(example.model)
            project = Project(str(example.table), facts=model.facts, diagnoses=model.diagnoses)
            self._read(_Request(Source(project, dictionary=example.dictionary)))

        return button(example.title, read, "link")

    def _reread(self, options: ReadOptions) -> None:
        if self._unread or self._may_replace_model():
            self._read(self._in_view().with_project(options=options))
        else:
            self.refresh()

    def _read(self, request: _Request) -> None:
        source = request.source

        def begin(opened: OpenedTable) -> None:
            self._unread = None
            if request.afresh:
                self.replacing.emit(request.resumed)
            self.draft.begin(opened)
            self._offer_unfinished()
            self.refresh()

        def stopped(failed: bool) -> None:
            self._unread = request if failed else None
            self.refresh()

        self.activity.run(
            f"Reading {source.path.name}", lambda progress: open_source(source, progress), begin, stopped=stopped
        )

    def _give_up(self) -> None:
        self._unread = None
        self.activity.notice.clear()
        self.draft.changed.emit()

    def _offer_unfinished(self) -> None:
        """On an empty wizard, all of it. Later, only what was begun on the open table."""
        for offer in self.offers:
            offer.hide()
            offer.deleteLater()
        found, draft = recovery.unfinished_work(_MOST_OFFERED), self.draft
        self.offers = [self._offer(u) for u in found if not draft.has_table or u.project.data == draft.project.data]
        for offer in self.offers:
            self._offer_column.addWidget(offer)

    def _offer(self, unfinished: recovery.Unfinished) -> Notice:
        def resume() -> None:
            if self._may_replace_model():
                self._read(_Request(Source(unfinished.project, unsaved=True), resumed=unfinished))

        def discard() -> None:
            recovery.forget(unfinished.path)
            self._offer_unfinished()
            self.refresh()

        offer = Notice()
        offer.setParent(self._offers)
        offer.row.addLayout(row(button("Continue with them", resume), button("Discard", discard, "link")))
        name = Path(unfinished.project.data).name
        offer.say(f"Your unsaved settings for {name} were kept on {moment(unfinished.saved)}.", "good")
        return offer


def _adding(request: _Request, *paths: str) -> _Request:
    """A table that is there already is not added again."""
    _, *more_data = dict.fromkeys((*request.source.project.tables, *paths))
    return request.with_project(more_data=tuple(more_data))


def _heading(project: Project, table: Table) -> str:
    files = table.path.name + (f" and {len(project.more_data)} more" if project.more_data else "")
    rows = plural(len(table), "case" if table.names != table.headers else "row")
    sizes = [rows, plural(len(table.columns), "column")]
    if table.interviews is not None:
        sizes.append(plural(len(table.interviews), "recorded interview"))
    return f"{files}: {', '.join(sizes)}"
