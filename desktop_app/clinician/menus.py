"""The menu bar. Everything that the window can do is here, with its shortcut."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from core.model import Model
from core.workstation.recent import clear_recent, recent_files
from core.workstation.site import SiteSettings
from desktop_app.clinician.analyst_windows import AnalystWindows
from desktop_app.clinician.cards.keys import PLAIN_KEYS
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.exports import Exports
from desktop_app.clinician.offers import Offers
from desktop_app.clinician.screen import InterviewScreen
from desktop_app.clinician.sheets.case_sheets import FINISH_KEYS
from desktop_app.support.theme import Choice, theme
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet
from desktop_app.widgets.text import caption, tooltip

Value = TypeVar("Value")

_Key = QKeySequence.StandardKey


class Desk(Protocol):
    """What the menus work on."""

    site: SiteSettings
    consultation: Consultation
    interview_screen: InterviewScreen
    exports: Exports
    offers: Offers
    analyst: AnalystWindows

    def open(self, path: Path) -> None: ...
    def ask_for_file(self) -> None: ...
    def new_case(self) -> None: ...
    def show_cases(self) -> None: ...
    def show_save(self) -> None: ...
    def show_finish(self) -> None: ...
    def show_export(self) -> None: ...
    def show_model(self) -> None: ...
    def show_library(self) -> None: ...


class Menus:
    def __init__(self, window: QMainWindow, desk: Desk) -> None:
        self._window, self._desk = window, desk
        self._need_a_case: list[QAction] = []
        self.actions: dict[str, QAction] = {}
        """By their wording."""
        self.report = QMenu(window)
        self._file()
        self._interview()
        self._model()
        self._view()
        menu = window.menuBar().addMenu("&Help")
        self._add(menu, "&Keyboard shortcuts", self._show_keys, "F1", always=True)
        self._add(menu, "&About NextDx", self._show_about, always=True).setMenuRole(QAction.MenuRole.AboutRole)
        desk.consultation.changed.connect(self._refresh)

    def _file(self) -> None:
        desk, exports = self._desk, self._desk.exports
        menu = self._window.menuBar().addMenu("&File")
        self._add(menu, "&New case", desk.new_case, _Key.New)
        self._add(menu, "Saved &cases…", desk.show_cases, "Ctrl+Shift+O", always=True)
        self._resume = self._add(menu, "Resume the &last case", desk.offers.resume, "Ctrl+Shift+R")
        self._add(menu, "&Open a file…", desk.ask_for_file, _Key.Open, always=True)
        self.recent = menu.addMenu("Open &recent")
        self.recent.setToolTipsVisible(True)
        self.recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self._add(menu, "&Save with a reference…", desk.show_save, _Key.Save)
        self._add(menu, "F&inish the case…", desk.show_finish, FINISH_KEYS)
        self._add(menu, "Save &a copy as a file…", exports.case_copy, "Ctrl+Shift+S")
        self._add(menu, "&Export cases…", desk.show_export)
        menu.addSeparator()
        self._add(self.report, "Save as P&DF…", exports.pdf, "Ctrl+Shift+P")
        self._add(self.report, "&Print…", exports.print, _Key.Print)
        self._add(self.report, "Copy as &text", exports.text, "Ctrl+Shift+C")
        self._add(self.report, "Export as &FHIR…", exports.fhir)
        menu.addActions(self.report.actions())
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q", always=True).setMenuRole(QAction.MenuRole.QuitRole)

    def _interview(self) -> None:
        consultation, screen = self._desk.consultation, self._desk.interview_screen
        menu = self._window.menuBar().addMenu("&Interview")
        self._undo = self._add(menu, "&Undo", consultation.undo, _Key.Undo)
        self._redo = self._add(menu, "&Redo", consultation.redo, _Key.Redo)
        menu.addSeparator()
        self._add(menu, "Add a &finding", screen.question.search.setFocus, _Key.Find)
        self._about_the_question = [
            self._add(menu, "&Don't know", partial(screen.question.answer, None), "Ctrl+0"),
            self._add(menu, "Put off until &later", screen.question.put_off, "Ctrl+L"),
            self._add(menu, "&Why this question?", screen.show_why, "Ctrl+E"),
        ]
        menu.addSeparator()
        self._add(menu, "Rule the marked diagnosis &in or out", screen.details.toggle_focus, "Ctrl+R")
        ranks = menu.addMenu("Ran&k by")
        self._ranks = self._add_choices(
            ranks, {"&Information": False, "Information per &cost": True}, screen.rank_per_cost
        )
        screen.ranking.unit.setMenu(ranks)

    def _model(self) -> None:
        desk, analyst = self._desk, self._desk.analyst
        menu = self._window.menuBar().addMenu("&Model")
        self._add(menu, "&About this model", desk.show_model, "Ctrl+I")
        self._add(menu, "Local &prevalence…", desk.interview_screen.show_prevalence)
        self.languages = menu.addMenu(desk.interview_screen.question.language.menu())
        self.languages.setText("&Language")
        self.languages.setEnabled(False)
        self._add(menu, "&Choose a model…", desk.show_library, "Ctrl+Shift+M", always=True)
        if desk.site.hide_wizard:
            return

        def model() -> Model:
            """A table names its diagnoses as the model's file does, whatever language is shown."""
            return desk.consultation.model.original or desk.consultation.model

        menu.addSeparator()
        self._add(menu, "&Build a model from a table…", analyst.build, "Ctrl+B", always=True)
        self._add(menu, "Chec&k this model on a table…", lambda: analyst.check(model()))
        adapt = self._add(menu, "Adapt to this &site…", lambda: analyst.adapt(model()), always=True)
        adapt.setEnabled(False)
        desk.consultation.changed.connect(lambda: adapt.setEnabled(not model().training.grouped))
        self._add(menu, "Predict for a &table…", lambda: analyst.predict(model()))

    def _view(self) -> None:
        screen = self._desk.interview_screen
        menu = self._window.menuBar().addMenu("&View")
        for tab, title in enumerate(("&For and against", "&Answers so far", "&Over time")):
            self._add(menu, title, partial(screen.details.tabs.setCurrentIndex, tab), f"Ctrl+{tab + 1}")
        menu.addSeparator()
        self._add(menu, "All &diagnoses…", screen.show_diagnoses, "Ctrl+D")
        self._add(menu, "All &questions…", screen.show_questions, "Ctrl+K")
        menu.addSeparator()
        themes: dict[str, Choice] = {"As the &system": "system", "&Light": "light", "&Dark": "dark"}
        self._add_choices(menu.addMenu("&Theme"), themes, theme().choose)[theme().choice].setChecked(True)

    def _add_choices(
        self, menu: QMenu, values: dict[str, Value], choose: Callable[[Value], None]
    ) -> dict[Value, QAction]:
        group = QActionGroup(menu)
        actions = {value: self._add(menu, text, partial(choose, value)) for text, value in values.items()}
        for action in actions.values():
            group.addAction(action).setCheckable(True)
        return actions

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], keys: _Key | str = "", always: bool = False
    ) -> QAction:
        action = self.actions[text.replace("&", "")] = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
        action.setAutoRepeat(False)
        action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move "About this model" by its wording
        if not always:
            action.setEnabled(False)
            self._need_a_case.append(action)
        return action

    def _refresh(self) -> None:
        consultation = self._desk.consultation
        while self._need_a_case:
            self._need_a_case.pop().setEnabled(True)
        self._undo.setEnabled(bool(consultation.last_questions))
        self.languages.setEnabled(len(consultation.model.languages) > 1)
        self._resume.setEnabled(self._desk.offers.last_case_path is not None)
        self._redo.setEnabled(consultation.can_redo)
        self._ranks[consultation.interview.per_cost].setChecked(True)
        for action in self._about_the_question:
            action.setEnabled(consultation.question_id is not None)

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = recent_files()
        for path in paths:
            action = self.recent.addAction(caption(path.name), partial(self._desk.open, path))
            action.setToolTip(tooltip(str(path)))
        self.recent.addSeparator()
        self.recent.addAction("Clear this list", clear_recent).setEnabled(bool(paths))

    def _show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        keys = [(text.rstrip("…"), action.shortcut().toString(native)) for text, action in self.actions.items()]
        sheet = Sheet(self._window, "Keyboard shortcuts", size=(600, 600))
        columns = [Heading(""), Heading("", 8, right=True)]
        rows = Rows[tuple[str, str]]("Shortcuts", columns, lambda pair: (Cell(pair[0]), Cell(pair[1], "accent")))
        rows.fill([*PLAIN_KEYS, *(pair for pair in keys if pair[1])])
        sheet.body.addWidget(rows)
        sheet.add_buttons()
        sheet.open()

    def _show_about(self) -> None:
        from desktop_app.clinician.about_box import show_about

        show_about(self._window)
