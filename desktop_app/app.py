"""Starts the application."""

import sys
from pathlib import Path

import resources
from desktop_app.support.system_check import require_qt_libraries


def run(path: Path | None) -> int:
    """Open on a model, a case, a project or a table; without one, on what was open last time."""
    require_qt_libraries()

    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from desktop_app.clinician.window import MainWindow
    from desktop_app.support.faults import FaultReporter
    from desktop_app.support.theme import theme

    application = QApplication(sys.argv[:1])
    application.setApplicationName("NextDx")
    application.setDesktopFileName("nextdx")
    application.setWindowIcon(QIcon(str(Path(resources.__file__).parent / "icons" / "nextdx.svg")))
    faults = FaultReporter()
    sys.excepthook = faults.report
    try:
        theme()
        window = MainWindow()
        window.launch(path)
        window.show()
    except Exception as error:  # the dialog needs the event loop, and there may be no console
        faults.report_failed_launch(error)
        application.exec()
        return 1
    if sys.platform == "darwin":  # the filter sees every event, which other systems need not pay for
        application.installEventFilter(window)
    return application.exec()
