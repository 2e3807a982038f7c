"""From a key press to both charts repainted, and from launch to the first question.

Run it alone with `python -m tests.benchmarks.repaint`. It draws offscreen unless QT_QPA_PLATFORM says otherwise.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import core
from core.consultation.prompts import Kind
from resources.examples import EXAMPLES
from tests.builders import numbered_questions, random_model

_UNTIL_FIRST_QUESTION = """
import os
from desktop_app.app import run
from desktop_app.clinician.cards.key_button import KeyButton
KeyButton.paintEvent = lambda *_: os._exit(0)
run(None)
"""


@dataclass(frozen=True)
class RepaintTimes:
    """Medians, in seconds."""

    example: float
    replot: float
    """Clearing and replotting the same two charts with `Axes.barh`, without computing anything."""
    large: float
    """1,000 diagnoses × 2,000 questions."""
    large_unprepared: float
    """The same when the key comes before the window has ranked ahead."""
    launch: float
    """From starting Python to the painting of the opening screen."""


def measure(presses=40, clock=time.perf_counter):
    with tempfile.TemporaryDirectory() as folder:
        own = {"NEXTDX_HOME": folder, "NEXTDX_SITE": folder}
        with mock.patch.dict(os.environ, {"QT_QPA_PLATFORM": "offscreen", **os.environ, **own}):
            large = Path(folder) / "large.nextdx"
            core.save(random_model(numbered_questions([2, 3, 4, 2] * 500), sizes=(1,) * 1000), large)
            launch = statistics.median(_launch() for _ in range(5))
            example, replot = _interview(EXAMPLES[0].model, presses, clock, replot=True)
            prepared, _ = _interview(large, presses, clock)
            unprepared, _ = _interview(large, presses, clock, prepared=False)
            return RepaintTimes(example, replot, prepared, unprepared, launch)


def _launch():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _UNTIL_FIRST_QUESTION], check=True, timeout=60, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def _interview(model_path, presses, clock, replot=False, prepared=True):
    """Each key comes once the window is idle, as it is after a question has been read."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from desktop_app.clinician.window import MainWindow
    from desktop_app.support.theme import theme

    application = QApplication.instance() or QApplication([])
    theme()
    window = MainWindow()
    window.resize(1280, 720)
    window.show()

    def settle():
        application.processEvents()
        while not window.settled:
            time.sleep(0.002)
            application.processEvents()
        application.processEvents()

    window.open(model_path)
    settle()
    consultation, screen = window.consultation, window.interview_screen
    charts = screen.diagnoses.chart, screen.ranking.chart
    canvases = [_plain_canvas(chart) for chart in charts] if replot else []
    painted, finished, ours, theirs = set(), [], [], []
    for chart in charts:
        chart.paintEvent = lambda event, chart=chart: (type(chart).paintEvent(chart, event), painted.add(chart))[0]
    consultation.shown.connect(lambda: finished.append((clock(), len(painted))))  # after the window's own painting
    for press in range(presses):
        is_a_key_away = consultation.prompt.kind is Kind.TICK_LIST or (
            screen.question.question and screen.question.buttons.buttons
        )
        if press % 10 == 9 or not is_a_key_away:
            window.new_case()
            consultation.answer_all(dict.fromkeys(consultation.prompt.questions))  # the opening, as not known
            settle()
        if not prepared:
            consultation.bring(consultation.prompt)
            consultation.jobs.close()
        painted.clear()
        screen.question.typing.forget()  # no reader is this quick
        is_list = consultation.prompt.kind is Kind.TICK_LIST
        start = clock()
        QTest.keyClick(screen.question, Qt.Key.Key_N if is_list else Qt.Key.Key_2 if press % 3 == 0 else Qt.Key.Key_1)
        end, charts_painted = finished[-1]
        assert end > start and charts_painted == 2
        ours.append(end - start)
        settle()
        start = clock()
        for canvas, chart in zip(canvases, charts, strict=False):
            _replot(canvas, chart.rows)
        theirs.append(clock() - start)
    for each in (window, *canvases):
        each.close()
    return statistics.median(ours), statistics.median(theirs)


def _plain_canvas(chart):
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure
    from PySide6.QtCore import Qt

    canvas = FigureCanvasQTAgg(Figure())
    canvas.figure.add_axes((0.45, 0, 0.45, 1))
    canvas.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    canvas.resize(chart.size())
    canvas.show()
    return canvas


def _replot(canvas, rows):
    axes = canvas.figure.axes[0]
    axes.clear()
    bars = axes.barh(range(len(rows)), [row.length for row in rows], tick_label=[row.label for row in rows])
    axes.bar_label(bars, [row.value for row in rows])
    axes.set(xlim=(0, 1), xticks=[])
    canvas.draw()
    canvas.repaint()


if __name__ == "__main__":
    for name, seconds in vars(measure()).items():
        print(f"{name:18}{seconds * 1000:8.1f} ms")
