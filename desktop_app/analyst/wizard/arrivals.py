"""Files that are dropped on the wizard or chosen in it: tables, a project, or a form with its export in any order."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.files.project_file import is_project
from core.support.phrases import listing
from core.tables.dictionary.reading import is_dictionary
from desktop_app.analyst.wizard.data_page import DataPage
from desktop_app.analyst.wizard.questions_page import QuestionsPage
from desktop_app.support.jobs import Jobs


class Arrivals(QObject):
    opening = Signal()
    """A table or a project is about to be read."""

    def __init__(self, data: DataPage, questions: QuestionsPage) -> None:
        super().__init__(data)
        self._data, self._questions, self._draft, self._activity = data, questions, data.draft, data.activity
        self._sorting = Jobs(self)  # so that a stray drop cancels no work in hand
        self._form: Path | None = None
        """It waits for its export."""
        self._export = ""
        self._imported: tuple[Path, str | None] | None = None
        """The form in use, and the diagnosis column that it was imported for."""
        self._draft.begun.connect(self._table_was_read)

    def take(self, paths: list[Path]) -> None:
        if not any(map(is_project, paths)):
            start = self._sorting.start if self._activity.busy else partial(self._activity.run, "Opening")
            start(lambda _: list(filter(is_dictionary, paths)), lambda forms: self._route(paths, forms))
        elif len(paths) == 1:
            self._route(paths, [])
        else:
            self._activity.notice.say("Open the project on its own first, and then add the other files.", "error")

    def follow_diagnosis(self) -> None:
        """A form names the codes of the diagnosis column and what follows from it, so a new column needs it again."""
        plan, (form, target) = self._draft.plan, self._imported or (None, None)
        if form and target != plan.target and any(entry.question.form for entry in plan.entries):
            self._import(form)

    def _route(self, paths: list[Path], forms: list[Path]) -> None:
        notice, tables = self._activity.notice, [path for path in paths if path not in forms]
        if len(forms) > 1:
            names = listing([form.name for form in forms])
            notice.say(f"{names} each describe the questions. Give one at a time.", "error")
            return
        self._form = forms[0] if forms else self._form
        if tables:
            self._export = str(tables[0].absolute())
            self.opening.emit()
            self._data.open(*tables)
        elif self._activity.busy and not self._draft.training:
            notice.say(f"{forms[0].name} will be applied to the table that is being read.")
        elif self._draft.has_table:
            self._form = None
            self._import(forms[0])
        else:
            notice.say(f"{forms[0].name} describes the questions. Now drop or choose the table of their answers.")

    def _table_was_read(self) -> None:
        form, self._form = self._form, None
        if form and self._export in self._draft.project.tables:
            self._import(form)
        elif not any(entry.question.form for entry in self._draft.plan.entries):
            self._imported = None

    def _import(self, form: Path) -> None:
        self._imported = form, self._draft.plan.target
        self._questions.import_from(form)
