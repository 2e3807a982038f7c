import threading

import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test sees the user's cases, models or preferences, or another test's."""
    root = tmp_path_factory.mktemp("folders")
    monkeypatch.setenv("NEXTDX_HOME", str(root / "Jiří Novák"))
    monkeypatch.setenv("NEXTDX_SITE", str(root / "site"))


@pytest.fixture(autouse=True)
def light_theme(request, own_folders):
    if "qapp" in request.fixturenames:
        from desktop_app.support.theme import theme

        request.getfixturevalue("qapp")
        theme().choose("system")


@pytest.fixture(autouse=True)
def no_thread_left():
    """pytest-qt has closed the test's widgets by the time this looks."""
    before = set(threading.enumerate())
    yield
    assert [thread.name for thread in threading.enumerate() if thread not in before] == []


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens the clinician's window on a model, a file, or nothing in particular.

    It goes past the opening form, answering nothing, unless that is wanted.
    """
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    import core
    from core.consultation.prompts import Kind
    from core.model import Model
    from desktop_app.clinician.window import MainWindow
    from tests.desktop_app.clinic import Clinic

    def launch(subject=None, opening=False):
        if isinstance(subject, Model):
            core.save(subject, tmp_path / "model.nextdx")
            subject = tmp_path / "model.nextdx"
        window = MainWindow()
        qtbot.addWidget(window, before_close_func=lambda each: each.consultation.draft.clear())  # or it would ask
        window.resize(1280, 690)
        window.launch(subject)
        window.show()
        clinic = Clinic(window)
        if not opening and window.consultation.is_open and clinic.kind is Kind.OPENING:
            window.consultation.pick(None)
            clinic.settle()
        return clinic

    yield launch
    # Closed windows would otherwise pile up, and each later change of theme would restyle them all.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
