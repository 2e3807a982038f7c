"""The ways from the clinician's window into the analyst's. Their modules load only when one is opened."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from core.files import case_file, model_file
from core.model import Model
from desktop_app.clinician.screen import load_matplotlib


def is_for_the_wizard(path: Path) -> bool:
    if path.suffix.lower() in (model_file.SUFFIX, case_file.SUFFIX):
        return False
    from core.files import project_file
    from core.tables.loading import TABLE_SUFFIXES

    return path.suffix.lower() in (project_file.SUFFIX, *TABLE_SUFFIXES)


class AnalystWindows(QObject):
    model_ready = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.windows: list[QWidget] = []

    def build(self, *paths: Path) -> None:
        """There is one wizard, since there is one unsaved project to recover after a crash."""
        load_matplotlib()
        from desktop_app.analyst.wizard.window import WizardWindow

        wizard = next((each for each in self.windows if isinstance(each, WizardWindow) and each.isVisible()), None)
        if wizard is None:
            wizard = WizardWindow(None)
            wizard.model_ready.connect(self.model_ready)
        if paths:
            wizard.open_all(list(paths))
        self._show(wizard)

    def check(self, model: Model) -> None:
        load_matplotlib()
        from desktop_app.analyst.review.check_window import CheckWindow

        self._show(CheckWindow(model))

    def adapt(self, model: Model) -> None:
        load_matplotlib()
        from desktop_app.analyst.adapt_window import AdaptWindow

        window = AdaptWindow(model)
        window.model_ready.connect(self.model_ready)
        self._show(window)

    def predict(self, model: Model) -> None:
        load_matplotlib()
        from desktop_app.analyst.table_windows import PredictWindow

        self._show(PredictWindow(model))

    def close(self) -> bool:
        """False if the analyst chose to stay."""
        return all(window.close() for window in self.windows if window.isVisible())

    def _show(self, window: QWidget) -> None:
        self.windows = [*(each for each in self.windows if each.isVisible() and each is not window), window]
        bring_forward(window)


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
