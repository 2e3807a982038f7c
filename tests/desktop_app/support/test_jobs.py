import threading
import time

import pytest

from core.errors import InputError
from core.progress import Cancelled
from desktop_app.support.jobs import Jobs


@pytest.fixture
def jobs(qtbot):
    jobs = Jobs()
    yield jobs
    jobs.close()


def start(jobs, work):
    endings = []
    jobs.start(
        work,
        done=lambda result: endings.append(("done", result)),
        failed=lambda error: endings.append(("failed", str(error))),
        cancelled=lambda: endings.append(("cancelled",)),
    )
    return endings


def endless(progress):
    while True:
        progress.report(0.5)
        time.sleep(0.001)


def raising(error):
    def work(progress):
        raise error

    return work


def test_work_runs_off_the_gui_thread_and_callbacks_on_it(qtbot, jobs):
    threads = {}

    def work(progress):
        threads["work"] = threading.current_thread()
        progress.report(0.5)

    jobs.start(
        work,
        done=lambda _: threads.update(done=threading.current_thread()),
        progressed=lambda _: threads.update(progress=threading.current_thread()),
    )
    qtbot.waitUntil(lambda: not jobs.busy)
    assert threads["done"] is threads["progress"] is threading.main_thread() is not threads["work"]


@pytest.mark.parametrize(
    ("work", "ending"),
    [
        (lambda progress: {1: (2, 3)}, ("done", {1: (2, 3)})),
        (raising(InputError("Row 3")), ("failed", "Row 3")),
        (raising(Cancelled()), ("cancelled",)),
    ],
)
def test_a_job_ends_exactly_once(qtbot, jobs, work, ending):
    endings = start(jobs, work)
    qtbot.waitUntil(lambda: not jobs.busy)
    jobs.cancel()
    assert endings == [ending]


def test_a_fault_fails_the_job_and_reaches_the_error_dialog(qtbot, jobs):
    with qtbot.captureExceptions() as caught:
        endings = start(jobs, raising(KeyError("x")))
        qtbot.waitUntil(lambda: not jobs.busy)
    assert endings == [("failed", "'x'")]
    assert [kind for kind, _, _ in caught] == [KeyError]


def test_a_result_that_is_no_longer_wanted_is_dropped(qtbot, jobs):
    finished = threading.Event()
    first = start(jobs, lambda progress: finished.set())
    finished.wait()
    second = start(jobs, lambda progress: 2)
    qtbot.waitUntil(lambda: not jobs.busy)
    assert (first, second) == ([("cancelled",)], [("done", 2)])


def test_closing_leaves_no_thread(jobs):
    before = threading.active_count()
    endings = [start(jobs, endless), start(jobs, endless)]
    jobs.close()
    assert threading.active_count() == before
    assert endings == [[("cancelled",)]] * 2


def test_frequent_reports_are_thinned_but_no_point_of_the_curve_is_lost(qtbot, jobs):
    def work(progress):
        for step in range(5000):
            progress.report(step / 5000, loss=step if step % 1000 == 0 else None)

    updates = []
    jobs.start(work, done=lambda _: None, progressed=updates.append)
    qtbot.waitUntil(lambda: not jobs.busy)
    assert [update.loss for update in updates if update.loss is not None] == [0, 1000, 2000, 3000, 4000]
    assert len(updates) < 1000
