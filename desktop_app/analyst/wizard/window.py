"""The wizard: six steps from a table of past cases to a validated model."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from core.files.project_file import SUFFIX
from core.workstation.recent import remember
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.choosing import AnalystWindow, ask_where_to_save
from desktop_app.analyst.parts.fields import commit_typing
from desktop_app.analyst.wizard.arrivals import Arrivals
from desktop_app.analyst.wizard.data_page import DataPage
from desktop_app.analyst.wizard.diagnosis_page import DiagnosisPage
from desktop_app.analyst.wizard.page import Page
from desktop_app.analyst.wizard.questions_page import QuestionsPage
from desktop_app.analyst.wizard.rail import StepButton
from desktop_app.analyst.wizard.recovery import Recovery, Unfinished
from desktop_app.analyst.wizard.review_page import ReviewPage
from desktop_app.analyst.wizard.save_page import SavePage
from desktop_app.analyst.wizard.train_page import TrainPage
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, column, confirm, row, scrolling
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, caption

_KEEP_MILLISECONDS = 250


class WizardWindow(AnalystWindow):
    model_ready = Signal(Path)
    """A saved model that the analyst wants to try."""
    takes_several = True

    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        self.draft, self.activity, self._recovery = Draft(self), Activity(), Recovery()
        shared = self.draft, self.activity
        self.data, self.diagnosis, self.questions = DataPage(*shared), DiagnosisPage(*shared), QuestionsPage(*shared)
        self.train, self.review, self.save = TrainPage(*shared), ReviewPage(*shared), SavePage(*shared)
        self.pages = (self.data, self.diagnosis, self.questions, self.train, self.review, self.save)
        self._arrivals = Arrivals(self.data, self.questions)
        self.page: Page = self.data
        self._reached = 0
        self.steps = [self._step_button(page) for page in self.pages]
        self._stack, self._title, self._lead = QStackedWidget(), Line(role="title"), Line(role="muted")
        for page in self.pages:
            self._stack.addWidget(page)
        self.back = button("Back", lambda: self.go(self.pages[self._place - 1]))
        self.next = button("Next", self._press_main, "primary")
        self.next.setMinimumWidth(7 * self.fontMetrics().height())
        self.save_project = button("Save the project…", self._save_project, "link")
        self._project_state = Line(role="small")
        self._keep = QTimer(self, singleShot=True, interval=_KEEP_MILLISECONDS)
        self._lay_out()
        self._connect()
        self._refresh()
        if path:
            self.open(path)

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        self._rail.setFixedWidth(7 * line if self.width() < 62 * line else self.steps[0].sizeHint().width())
        super().resizeEvent(event)

    def _lay_out(self) -> None:
        rail, main, whole = QWidget(), QVBoxLayout(), QHBoxLayout()
        self._rail = rail
        steps = column(rail, spacing=2)
        for step in self.steps:
            steps.addWidget(step)
        steps.addStretch()
        steps.addLayout(row(self.save_project, None))
        self._project_state.setIndent(7)
        steps.addWidget(self._project_state)
        heading, footer = QVBoxLayout(), row(self.back, spacing=10)
        heading.setSpacing(0)
        heading.addWidget(self._title)
        heading.addWidget(self._lead)
        footer.addSpacing(6)
        footer.addWidget(self.activity, 1000)
        footer.addStretch(1)
        for widget in (*self.save.footer_buttons, self.next):
            footer.addWidget(widget)
        main.setSpacing(10)
        main.addLayout(heading)
        pages = scrolling(self._stack)
        pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        main.addWidget(pages, 1)
        main.addWidget(self.activity.notice)
        main.addLayout(footer)
        whole.setContentsMargins(12, 14, 18, 14)
        whole.setSpacing(16)
        whole.addWidget(rail)
        whole.addLayout(main, 1)
        self.content.setLayout(whole)

    def _connect(self) -> None:
        self.draft.recipe_changed.connect(self.activity.jobs.cancel)
        self.draft.changed.connect(self._refresh)
        self.draft.changed.connect(self._keep.start)
        self._keep.timeout.connect(self._keep_settings)
        self.activity.changed.connect(self._refresh_frame)
        self._arrivals.opening.connect(lambda: self.go(self.data))
        self.data.chosen.connect(self.open_all)
        self.data.replacing.connect(self._begin_other_work)
        self.train.finished.connect(lambda: self.go(self.review) if self.page is self.train else None)
        self.save.model_ready.connect(self.model_ready)
        keys = QKeySequence.StandardKey
        QShortcut(keys.Open, self, self._choose_file)
        QShortcut(keys.Save, self, self._save_project)
        QShortcut(QKeySequence("Ctrl+Shift+S"), self, lambda: self._save_project(ask=True))
        QShortcut(keys.Close, self, self.close)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.next.click)
        QShortcut(QKeySequence("Alt+Left"), self, self.back.click)

    @property
    def _place(self) -> int:
        return self.pages.index(self.page)

    def open(self, path: Path) -> None:
        self.open_all([path])

    def open_all(self, paths: list[Path]) -> None:
        commit_typing(self)
        self._arrivals.take(paths)

    def go(self, page: Page) -> None:
        """Going forward stops at the first step that is not in order, and says why."""
        commit_typing(self)
        if page is not self.page:
            self.activity.notice.clear()
        passed = self.pages[self._place : self.pages.index(page)]
        self.page = next((earlier for earlier in passed if not self.activity.attempt(earlier.check)), page)
        self._reached = max(self._reached, self._place)
        if self._place > self.pages.index(self.diagnosis):
            self._arrivals.follow_diagnosis()
        self._refresh()
        announce(self, f"Step {self._place + 1}: {self.page.name}")

    def _step_button(self, page: Page) -> StepButton:
        step = StepButton(self.pages.index(page) + 1, page.name)
        step.clicked.connect(lambda: self.go(page))
        return step

    def _choose_file(self) -> None:
        self.go(self.data)
        self.data.choose_file()

    def _press_main(self) -> None:
        # A value that was typed and refused must be seen before the page turns.
        before = self.activity.notice.text()
        commit_typing(self)
        if self.activity.busy or (self.activity.notice.text() not in ("", before)):
            return
        if action := self.page.main_action():
            self.activity.attempt(action[1])
        else:
            self.go(self.pages[self._place + 1])

    def _refresh(self) -> None:
        if self.page in (self.review, self.save) and not self.draft.trained:
            self.page = self.train
        self._stack.setCurrentWidget(self.page)
        self.page.refresh()
        self._refresh_frame()

    def _refresh_frame(self) -> None:
        draft, page, busy = self.draft, self.page, self.activity.busy
        for line, text in ((self._title, page.title), (self._lead, page.lead)):
            line.setText(text)
            line.setVisible(bool(text))
        last_open = self.pages.index(self.save if draft.trained else self.train) if draft.has_table else 0
        if busy and not draft.training:
            last_open = self._place
        done = len(self.pages) if draft.model_file else min(self._reached, last_open)
        for place, (step, each) in enumerate(zip(self.steps, self.pages, strict=True)):
            step.setEnabled(place <= last_open)
            step.show_state(each.detail() if draft.has_table else "", each is page, place < done)
        action = page.main_action()
        self.next.setText(caption(action[0] if action else "Next"))
        self.next.setEnabled(draft.has_table and not busy)
        self.back.setVisible(page is not self.data)
        self.back.setEnabled(page is not self.data)
        for widget in self.save.footer_buttons:
            widget.setVisible(page is self.save and not busy)
        self.save_project.setVisible(draft.has_table)
        self.save_project.setText("Save the project" if draft.file else "Save the project…")
        self._project_state.setText(f"{'Changed: ' * draft.unsaved}{draft.file.name}" if draft.file else "")
        self._project_state.setVisible(bool(draft.file))
        self.setWindowTitle(f"{draft.table.path.name} – Build a model" if draft.has_table else "Build a model")

    def _save_project(self, ask: bool = False) -> None:
        def save() -> None:
            known = None if ask else self.draft.file
            if path := known or ask_where_to_save(self, "project", self.draft.table.path, SUFFIX):
                self.draft.save_project(path)
                remember(path)
                self.activity.notice.say(f"Saved {path.name}. Open it to train again with these settings.", "good")

        commit_typing(self)
        if self.draft.has_table:
            self.activity.attempt(save)

    def _keep_settings(self) -> bool:
        self._keep.stop()
        if self.draft.unsaved:
            return self.activity.attempt(lambda: self._recovery.keep(self.draft.source.project))
        self._recovery.discard()
        return True

    def _begin_other_work(self, resumed: Unfinished | None) -> None:
        self._keep_settings()
        self._recovery.release()
        self._reached = 0
        if resumed:
            self._recovery.adopt(resumed)

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing(self)
        kept, at_stake = self._keep_settings(), self.draft.at_stake
        settings = "Your settings are kept for next time." if kept else "Your settings will be lost."
        if (at_stake or not kept) and not confirm(self, f"{at_stake} {settings}".strip(), "Close anyway"):
            event.ignore()
            return
        for jobs in self.findChildren(Jobs):
            jobs.close()
        self._keep.stop()
        self._recovery.release()
        super().closeEvent(event)
