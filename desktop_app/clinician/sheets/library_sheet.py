"""The models to choose from."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.facts import HOLDS_PATIENT_DATA
from core.files.model_file import SUFFIX
from core.workstation.library import InstalledModel, Origin, install, installed_models, uninstall
from desktop_app.clinician.opening import EXAMPLE_MODELS
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, confirm
from desktop_app.widgets.file_dialogs import ask_to_open, kinds
from desktop_app.widgets.rows import Cell, Heading, Rows
from desktop_app.widgets.sheet import Sheet


class LibrarySheet(Sheet):
    open_wanted = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        lead = (
            "Opening a model starts a new case, and the last stays among your saved cases. "
            "A model that you opened without adding it here is under File › Open recent."
        )
        super().__init__(parent, "Models", lead, size=(720, 460))
        self.jobs = Jobs(self)
        self.finished.connect(self.jobs.close)
        self.rows = Rows[InstalledModel]("Models", [Heading(""), Heading("", 11, right=True)], _cells, lines=2)
        self.rows.fill([], "Reading the models…")
        self.rows.chosen.connect(self._open)
        self.rows.selectionModel().currentRowChanged.connect(self._enable)
        self.body.addWidget(self.rows, 1)
        self.add = button("Add a model file…", self._add)
        self.remove = button("Remove…", self._remove, "danger")
        self.add_buttons(self.add, self.remove, main=button("Open", self.rows.choose, "primary"))
        self._list_after(lambda: None)

    def _list_after(self, change: Callable[[], object]) -> None:
        def show(found: tuple[object, list[InstalledModel]]) -> None:
            changed, models = found
            self.rows.fill(models)
            self.rows.selectRow(next((at for at, model in enumerate(models) if model.path == changed), 0))
            self.rows.setFocus()
            if any(model.path == changed and model.holds_patient_data for model in models):
                self.notice.say(HOLDS_PATIENT_DATA, "error")

        self.notice.clear()
        self.jobs.start(
            lambda _: (change(), installed_models(EXAMPLE_MODELS)),
            show,
            lambda error: self.notice.say(str(error), "error"),
        )

    def _enable(self) -> None:
        self.remove.setEnabled(bool(self.rows.current and self.rows.current.origin is Origin.USER))

    def _open(self, model: InstalledModel) -> None:
        if model.problem:
            self.notice.say(model.problem, "error")
        else:
            self.accept()
            self.open_wanted.emit(model.path)

    def _add(self) -> None:
        if path := ask_to_open(self, "Add a model", kinds("NextDx models", SUFFIX)):
            self._list_after(lambda: install(path, EXAMPLE_MODELS))

    def _remove(self) -> None:
        model = self.rows.current
        if model and confirm(self, f"Remove “{model.title}”? The cases made with it are kept.", "Remove"):
            self._list_after(lambda: uninstall(model.path))


def _cells(model: InstalledModel) -> Sequence[Cell]:
    title = Cell(model.title, "danger" if model.problem else "text", second_line=model.problem or model.detail)
    if model.holds_patient_data:
        return title, Cell("Holds patient data", "danger", second_line=model.origin.value, hint=HOLDS_PATIENT_DATA)
    return title, Cell(model.origin.value, "muted")
