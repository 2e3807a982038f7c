"""Exporting the questions as a dictionary, and importing one."""

from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from core.progress import Progress
from core.support.phrases import plural
from core.tables.dictionary.codebook import Codebook, UnknownDictionary
from core.tables.dictionary.importing import Imported
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.reading import import_dictionary
from core.tables.table import Table
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import TABLES, ask_where_to_save
from desktop_app.analyst.parts.fields import commit_typing
from desktop_app.analyst.parts.notes import Notes
from desktop_app.analyst.question_editor.codebook_sheet import CodebookSheet
from desktop_app.widgets.file_dialogs import ask_to_open


class DictionaryMenu(QMenu):
    """Place `problems` as well."""

    def __init__(self, page: QWidget, draft: Draft, activity: Activity) -> None:
        super().__init__(page)
        self._page, self._draft, self._activity = page, draft, activity
        self.export_action = self.addAction("Export as a spreadsheet…", self._export)
        self.import_action = self.addAction("Import a dictionary, codebook or XLSForm…", self._import)
        self.problems = Notes("What was not imported", "warning", closable=True)
        self._imported_for: Table | None = None
        draft.changed.connect(self._forget_problems)

    def _forget_problems(self) -> None:
        if self._draft.has_table and self._draft.table is not self._imported_for:
            self.problems.clear()

    def _export(self) -> None:
        def export() -> None:
            if path := ask_where_to_save(self._page, "dictionary", self._draft.table.path, " dictionary.xlsx"):
                export_dictionary(self._draft.plan, path)
                self._activity.notice.say(f"Saved {path.name}. Edit it in a spreadsheet, then import it here.", "good")

        commit_typing(self._page)
        self._activity.attempt(export)

    def _import(self) -> None:
        commit_typing(self._page)
        if path := ask_to_open(self._page, "Import a dictionary", TABLES):
            self.import_from(path)

    def import_from(self, path: Path, codebook: Codebook | None = None) -> None:
        table, plan = self._draft.table, self._draft.plan

        def work(_: Progress) -> Imported | UnknownDictionary:
            try:
                return import_dictionary(path, table, plan, codebook)
            except UnknownDictionary as unknown:
                return unknown

        def done(imported: Imported | UnknownDictionary) -> None:
            if isinstance(imported, UnknownDictionary):
                CodebookSheet(self._page, imported, table, lambda chosen: self.import_from(path, chosen)).open()
                return
            changed = len(set(imported.plan.entries) - set(plan.entries))
            self._draft.set_plan(imported.plan, imported.table)
            self._imported_for = self._draft.table
            self.problems.show_notes(imported.problems)
            self._activity.notice.say(f"Imported {path.name}: {plural(changed, 'question')} changed.", "good")

        self._activity.run("Importing the dictionary", work, done)
