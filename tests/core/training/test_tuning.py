import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from core.progress import SILENT, Cancelled, Progress
from core.training.fit import tuning_for
from core.training.settings import DEFAULT_TRAINING
from core.training.threads import side_by_side
from tests.builders import numbered_questions, random_model, sample_cases

CASES = sample_cases(random_model(numbered_questions([3] * 8)), 200)


def test_a_folds_own_diagnoses_have_no_say_in_its_weights():
    tuning, own = tuning_for(CASES, DEFAULT_TRAINING, SILENT), np.arange(60)
    trials = [
        (mixture, replace(prefixes, labels=np.where(prefixes.places < 60, 0, prefixes.labels)))
        for mixture, prefixes in tuning.trials
    ]
    falsified = replace(tuning, trials=tuple(trials))
    assert (falsified.without(own, SILENT).fitted.point == tuning.without(own, SILENT).fitted.point).all()
    assert (falsified.without(own + 60, SILENT).fitted.point != tuning.without(own + 60, SILENT).fitted.point).any()


def test_work_side_by_side_keeps_its_order_and_reports_on_the_callers_thread():
    threads = set()
    progress = Progress(lambda _: threads.add(threading.current_thread()))
    assert side_by_side(lambda pause, _: time.sleep(pause) or pause, [0.06, 0, 0.01], CASES, progress) == [
        0.06,
        0,
        0.01,
    ]
    assert threads == {threading.current_thread()}


def test_cancelling_stops_work_that_would_never_end():
    def endless(_, progress):
        while True:
            progress.report(0.5)

    def cancel(_):
        raise Cancelled

    before = threading.active_count()
    with pytest.raises(Cancelled):
        side_by_side(endless, range(20), CASES, Progress(cancel))
    assert threading.active_count() == before
