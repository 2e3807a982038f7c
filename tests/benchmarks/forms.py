"""An XLSForm against an independent ODK: time to import, interviews that agree, and time to the next screen.

python -m tests.benchmarks.forms FORM.xlsx [NAME=ANSWER...]

An answer that is given, such as consent, holds in every simulated submission. Times are the processor's.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import core
from core.tables import read_table, suggest_plan
from core.tables.dictionary.reading import import_dictionary
from tests.benchmarks import repaint
from tests.core.tables.dictionary.odk import Odk, assert_offers_what_odk_shows
from tests.core.tables.samples import with_column, write

ROWS, INTERVIEWS = 1_000, 100


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def measure(form, fixed, folder):
    odk, rng = Odk(form), random.Random(0)
    header, *rows = with_column(odk.export(odk.submissions(ROWS, **fixed), split=0), "dx", lambda *_: rng.choice("ABC"))
    for copies in (1, 10):
        table = read_table(write(folder, [header, *rows * copies]))
        plan = suggest_plan(table, "dx")
        imported, seconds = timed(lambda table=table, plan=plan: import_dictionary(form, table, plan))
        print(f"Import with {len(table):,} rows: {seconds:.2f} s, {len(imported.problems)} problems")
    model = core.train(write(folder, [header, *rows]), "dx", dictionary=form, calibrate=False)
    for held in odk.submissions(INTERVIEWS, seed=1, **fixed):
        assert_offers_what_odk_shows(model, held)
    print(f"All {INTERVIEWS} interviews offered what ODK shows, of {len(model.questions)} questions")
    interview, times = model.interview(), []
    while name := interview.next_question:
        interview = interview.answer(name, fixed.get(name))
        times.append(timed(lambda now=interview: (now.next_questions, now.advice))[1])
    print(f"From an answer to the next screen and its advice: {statistics.median(times) * 1000:.1f} ms")
    core.save(model, folder / "form.nextdx")
    os.environ.update(
        {"QT_QPA_PLATFORM": "offscreen", **os.environ, "NEXTDX_HOME": str(folder), "NEXTDX_SITE": str(folder)}
    )
    seconds, _ = repaint._interview(folder / "form.nextdx", 40, time.thread_time)
    print(f"From a key press to both charts repainted: {seconds * 1000:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]), dict(given.split("=") for given in sys.argv[2:]), Path(scratch))
