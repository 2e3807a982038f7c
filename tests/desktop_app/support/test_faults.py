from core.errors import InputError
from core.workstation.folders import log_folder
from desktop_app.support.faults import FaultReporter


def reported(qtbot, error):
    reporter = FaultReporter()
    qtbot.addWidget(reporter.dialog)
    reporter.report(type(error), error, error.__traceback__)
    qtbot.waitUntil(reporter.dialog.isVisible)
    return reporter.dialog.text()


def test_the_log_says_where_but_quotes_nothing(qtbot):
    def look_up(patient):
        try:
            return {}[patient]
        except KeyError as error:
            raise RuntimeError(patient) from error

    try:
        look_up("HIV positive")
    except RuntimeError as error:
        message = reported(qtbot, error)
    log = (log_folder() / "errors.log").read_text(encoding="utf-8")
    assert all(word in log for word in ("RuntimeError", "KeyError", "look_up"))
    assert "HIV" not in log + message
    assert "errors.log" in message


def test_a_users_mistake_is_shown_as_it_is_and_not_logged(qtbot):
    assert reported(qtbot, InputError("Row 3: <b>")) == "Row 3: <b>"
    assert not log_folder().exists()


def test_the_dialog_comes_even_when_the_log_cannot_be_written(qtbot):
    log_folder().parent.mkdir(exist_ok=True)
    log_folder().touch()
    assert "unexpected error" in reported(qtbot, ZeroDivisionError())


def test_a_full_log_is_set_aside_and_not_lost(qtbot):
    log_folder().mkdir(parents=True)
    (log_folder() / "errors.log").write_bytes(b"x" * (1 << 20))
    reported(qtbot, ZeroDivisionError())
    assert (log_folder() / "errors.log").stat().st_size < 1000
    assert (log_folder() / "errors.log.1").stat().st_size == 1 << 20
