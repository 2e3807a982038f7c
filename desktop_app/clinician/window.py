"""The clinician's window: which model and case are open, and the way to others."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt
from PySide6.QtGui import QCloseEvent, QFileOpenEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from core.consultation.finishing import name_of_case
from core.errors import InputError
from core.files import case_file, model_file
from core.support.phrases import plural
from core.workstation.site import site_settings
from desktop_app.clinician import opening
from desktop_app.clinician.analyst_windows import AnalystWindows, bring_forward, is_for_the_wizard
from desktop_app.clinician.consultation import Consultation
from desktop_app.clinician.exports import UNRECORDED, Exports
from desktop_app.clinician.frame import Footer, Header
from desktop_app.clinician.menus import Menus
from desktop_app.clinician.offers import Offers
from desktop_app.clinician.opening import ModelMissing, OpenedCase
from desktop_app.clinician.screen import InterviewScreen
from desktop_app.clinician.sheets.case_sheets import FinishSheet, SaveSheet
from desktop_app.clinician.sheets.library_sheet import LibrarySheet
from desktop_app.clinician.sheets.model_sheets import AboutModel
from desktop_app.clinician.sheets.reading_sheet import SavedCases
from desktop_app.clinician.sheets.worklist import ExportSheet, Worklist
from desktop_app.clinician.stray_input import StrayInputGuard
from desktop_app.support.jobs import Jobs
from desktop_app.support.preferences import preferences
from desktop_app.support.theme import enlarged_type
from desktop_app.widgets.controls import confirm, keep_room
from desktop_app.widgets.drop_window import DropWindow
from desktop_app.widgets.file_dialogs import ask_to_open, kinds
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.sheet import Sheet

_LINES_ACROSS, _LINES_DOWN = 85, 48
"""The window that the cards were laid out for, in heights of a line of text."""
_WITHOUT_MODEL = "Its model is not on this computer, so this is the case as it was saved."


class MainWindow(DropWindow):
    takes_several = True

    def __init__(self) -> None:
        super().__init__()
        self.site = site_settings()
        self.model_path: Path | None = None
        self.consultation = Consultation(self)
        self.exports = Exports(self, self.consultation)
        self.analyst = AnalystWindows(self)
        self.header = Header(self.consultation, may_build=not self.site.hide_wizard)
        self.interview_screen = InterviewScreen(self.consultation)
        self.notice, self.save_notice = Notice(closable=True), Notice()
        self.offers = Offers(self.consultation)
        self.saved_cases = SavedCases(self, self.consultation, self.notice)
        self.footer = Footer(self.consultation)
        self.menus = Menus(self, self)
        self._opening = Jobs(self)
        self._stray_input = StrayInputGuard(self.interview_screen.question)
        self._wanted_by_analyst: Path | None = None
        """A table or project given at launch, which opens once this window has its case."""
        self._page = QWidget()
        self._lay_out()
        self._connect()

    @property
    def settled(self) -> bool:
        """Nothing is loading or being worked out, and an open case has its charts."""
        waiting = self.consultation.is_open and not self.interview_screen.has_charts
        return not waiting and not any(jobs.busy for jobs in self.findChildren(Jobs))

    def launch(self, path: Path | None = None) -> None:
        """Open this file, or a new case with the last model. If that fails, open something else and say why."""
        if path and is_for_the_wizard(path):
            self._wanted_by_analyst, path = path, None
        self._load("Opening…", lambda: opening.open_at_launch(path, self.consultation.store))

    def open(self, path: Path, own_model: bool = True) -> None:
        """A model, a case, a project or a table."""
        doing, store, other = f"Opening {path.name}…", self.consultation.store, None if own_model else self.model_path
        if opening.is_case(path):
            self._load("Opening the case…", lambda: opening.open_case(path, store, other))
        elif not is_for_the_wizard(path):
            self._load(doing, lambda: opening.open_model(path))
        elif self.site.hide_wizard:
            self.notice.say(f"{path.name} is for building a model, which is switched off on this workstation.")
        else:
            self.analyst.build(path)

    def open_all(self, paths: list[Path]) -> None:
        """Several files belong together only in the wizard, such as a form and its export."""
        if len(paths) == 1:
            self.open(paths[0])
        elif all(map(is_for_the_wizard, paths)) and not self.site.hide_wizard:
            self.analyst.build(*paths)
        else:
            self.notice.say("Drop one file at a time.")

    def new_case(self) -> None:
        if self.model_path:
            self._begin(opening.new_case(self.consultation.model, self.model_path))

    def ask_for_file(self) -> None:
        wanted = kinds("NextDx models and cases", model_file.SUFFIX, case_file.SUFFIX, or_any=True)
        if path := ask_to_open(self, "Open a model or a case", wanted):
            self.open(path)

    def show_cases(self) -> None:
        sheet = Worklist(self, self.consultation)
        sheet.open_wanted.connect(self.open)
        sheet.open_case_deleted.connect(self._leave_deleted_case)
        sheet.open()

    def show_save(self) -> None:
        sheet = SaveSheet(self, self.consultation)
        sheet.copy_wanted.connect(self.exports.case_copy, Qt.ConnectionType.QueuedConnection)
        sheet.open()

    def show_finish(self) -> None:
        if self.consultation.draft and not confirm(self, UNRECORDED, "Finish without it"):
            return
        case, model = self.consultation.case, self.consultation.model
        diagnoses = (model.original or model).diagnoses
        known = [diagnoses[model.diagnosis_place(name)] for name in case.interview.posterior]
        sheet = FinishSheet(self, name_of_case(case.reference, case.started), known, case.outcome, model.language)
        sheet.decided.connect(lambda outcome: self.consultation.amend(outcome=outcome))
        sheet.open()

    def show_export(self) -> None:
        ExportSheet(self, self.consultation.model).open()

    def show_library(self) -> None:
        sheet = LibrarySheet(self)
        sheet.open_wanted.connect(self.open)
        sheet.open()

    def show_model(self) -> None:
        AboutModel(self, self.consultation.model).open()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._stray_input)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A large window gets larger type, and not just emptier cards."""
        line = self.fontMetrics().height()
        room = min(self.width() / (_LINES_ACROSS * line), self.height() / (_LINES_DOWN * line))
        scale = 1 + max(0, int(7 * (room - 1))) / 10
        sheet = enlarged_type(scale) if scale > 1 else ""
        if sheet != self._page.styleSheet():
            self._page.setStyleSheet(sheet)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.consultation.is_open:
            self.interview_screen.take_key(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS passes a double-clicked file to the application as an event."""
        if not isinstance(event, QFileOpenEvent):
            return False
        (self.open if self.consultation.is_open else self.launch)(Path(event.file()))
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_leave_case() and self.analyst.close()):
            event.ignore()
            return
        for jobs in self.findChildren(Jobs):
            jobs.close()
        preferences().setValue("geometry", self.saveGeometry())

    def _lay_out(self) -> None:
        column = QVBoxLayout(self._page)
        column.setContentsMargins(12, 4, 12, 2)
        column.setSpacing(0)
        column.addWidget(self.header)
        column.addSpacing(10)
        column.addWidget(self.interview_screen, 1)
        column.addSpacing(2)
        column.addWidget(self.offers)
        for each in (self.notice, self.save_notice):
            each.setProperty("banner", True)
            column.addWidget(each)
        column.addWidget(self.footer)
        keep_room(self.interview_screen)
        self.interview_screen.hide()
        self.setCentralWidget(self._page)
        self.setWindowTitle("NextDx")
        room = self.screen().availableSize() - QSize(0, 32)  # less the title bar
        self.setMinimumSize(QSize(1000, 620).boundedTo(room))
        saved = preferences().value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.resize(QSize(1280, 780).boundedTo(room))

    def _connect(self) -> None:
        header = self.header
        for control, act in (
            (header.about, self.show_model),
            (header.models, self.show_library),
            (header.build, lambda: self.analyst.build()),
            (header.cases, self.show_cases),
            (header.new_case, self.new_case),
            (header.save, self.show_save),
            (header.finish, self.show_finish),
            (self.footer.cancel, self._opening.cancel),
        ):
            control.clicked.connect(act)
        header.report.setMenu(self.menus.report)
        for menu in self.findChildren(QMenu):
            menu.aboutToHide.connect(self._stray_input.uncover)
        self.interview_screen.question.search.chosen.connect(self._stray_input.uncover)
        self.interview_screen.question.finish_wanted.connect(self.show_finish)
        self.exports.finished.connect(self.footer.say)
        self.exports.incomplete.connect(lambda caution: self.notice.say(caution, "warning"))
        self.exports.failed.connect(lambda problem: self.notice.say(problem, "error"))
        self.consultation.saved.connect(self._show_save_problem)
        self.offers.open_wanted.connect(self.open)
        self.offers.prevalence_wanted.connect(self.interview_screen.show_prevalence)
        self.offers.new_case_wanted.connect(self.new_case)
        self.saved_cases.open_wanted.connect(lambda path: self.open(path, own_model=False))
        self.analyst.model_ready.connect(self._try_model)

    def _load(self, doing: str, work: Callable[[], OpenedCase]) -> None:
        def fail(error: Exception) -> None:
            self.footer.show_busy("")
            if isinstance(error, ModelMissing):
                self.saved_cases.read(error.path, _WITHOUT_MODEL)
            elif isinstance(error, InputError):
                self.notice.say(str(error), "error")

        self._opening.start(lambda _: work(), self._begin, fail, cancelled=lambda: self.footer.show_busy(""))
        self.footer.show_busy(doing)

    def _begin(self, opened: OpenedCase) -> None:
        self.footer.show_busy("")
        if not self._may_leave_case():
            return
        first = not self.consultation.is_open
        kept = not (first or self.consultation.case.is_empty or self.consultation.save_problem)
        if not first and self.consultation.case.id != opened.case.id:
            self.consultation.store.release(self.consultation.case.id)
        self.model_path = opened.model_path
        problems = [*opened.problems, *([self.site.problem] if first and self.site.problem else [])]
        self.notice.say(" ".join([*problems, *opened.differences]), "error" if problems else "warning")
        self.interview_screen.show()
        self.offers.begin(opened)
        self.consultation.begin(opened.case)
        self.header.show_model()
        self.footer.show_model(opening.is_example(opened.model_path))
        self.setWindowTitle(f"{self.header.model.text()} – NextDx")
        if not opened.case.is_empty:
            self.footer.say(f"Resumed a saved case, with {plural(len(opened.case.interview.replies), 'answer')}.")
        elif kept:
            self.footer.say("New case. The last one is under Cases.")
        opening.remember_model(opened.model_path)
        if opened.without_model:
            self.saved_cases.read(opened.without_model, _WITHOUT_MODEL)
        table, self._wanted_by_analyst = self._wanted_by_analyst, None
        if table:
            self.open(table)

    def _may_leave_case(self) -> bool:
        for sheet in self.findChildren(Sheet):  # they are about this case
            if sheet.isVisible():
                (sheet.keep if isinstance(sheet, SaveSheet) else sheet.reject)()
        if self.consultation.draft and not confirm(self, UNRECORDED, "Leave the case without it"):
            return False
        if not self.consultation.save_problem or self.consultation.save():
            return True
        question = "The open case could not be saved, and its latest answers will be lost if you leave it."
        return confirm(self, f"{question}\n\n{self.consultation.save_problem}", "Leave it")

    def _leave_deleted_case(self) -> None:
        if self.model_path:
            opened = opening.new_case(self.consultation.model, self.model_path)
            self.consultation.begin(opened.case)
            self.offers.begin(opened)

    def _show_save_problem(self) -> None:
        problem = self.consultation.save_problem
        remedy = "You can go on: NextDx tries again at each answer. File › Save a copy keeps the case elsewhere."
        self.save_notice.say(problem and f"This case is not saved. {problem} {remedy}", "error")

    def _try_model(self, path: Path) -> None:
        self.open(path)
        bring_forward(self)
