from functools import cache
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from core.validation.run import evaluate
from desktop_app.charts import validation as charts
from desktop_app.charts.style import chart_style
from desktop_app.support.theme import DARK
from tests.builders import numbered_questions, random_model, sample_cases


@cache
def summary_of(diagnoses):
    names = [r"$\oops$ _other", *(f"A diagnosis with quite a long name, number {n}" for n in range(1, diagnoses))]
    model = random_model(numbered_questions([4] * 8), sizes=(1,) * diagnoses, names=names)
    return evaluate(model, sample_cases(model, 400), training=sample_cases(model, 200, seed=1)).summary


def drawn(draw, summary):
    with chart_style(DARK):
        figure = Figure(figsize=(620 / 96, 380 / 96), dpi=96, layout="constrained")
        draw(figure, summary, DARK)
        FigureCanvasAgg(figure).draw()
    return figure


@pytest.mark.parametrize("diagnoses", [2, 4, 63])
@pytest.mark.parametrize("draw", [charts.draw_confusion, charts.draw_diagnoses])
def test_labels_neither_overlap_nor_leave_the_figure(draw, diagnoses):
    figure = drawn(draw, summary_of(diagnoses))
    labels = [label for axes in figure.axes for label in (*axes.get_xticklabels(), *axes.get_yticklabels())]
    boxes = [label.get_window_extent() for label in labels]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_confusion_matrix_shows_each_count_in_its_cell():
    summary = summary_of(4)
    [axes] = drawn(charts.draw_confusion, summary).axes
    cells = {(int(text.get_position()[1]), int(text.get_position()[0]), int(text.get_text())) for text in axes.texts}
    assert cells == set(summary.confusion)


def test_accuracy_stands_beside_every_baseline():
    summary = summary_of(4)
    lines = {line.get_label(): list(line.get_ydata()) for line in drawn(charts.draw_accuracy, summary).axes[0].lines}
    for label, curve in {
        "This model, with 95% interval": summary.interview,
        "Naive Bayes": summary.naive_bayes,
        "Best fixed order": summary.fixed_order,
        "Joint histogram": summary.histogram,
    }.items():
        assert lines[label] == [found.value for found in curve.accuracy]


def test_calibration_puts_what_was_shown_across_and_what_happened_up():
    summary = summary_of(4)
    points = drawn(charts.draw_calibration, summary).axes[-1].collections[-1].get_offsets().tolist()
    assert points[-1] == [summary.calibration[-1].bins[-1].shown, summary.calibration[-1].bins[-1].right.value]


def test_the_chosen_threshold_is_labelled_with_its_costs():
    summary = summary_of(4).stopping_at(0.7)
    labels = [float(axes.texts[0].get_text()) for axes in drawn(charts.draw_stopping, summary).axes]
    assert labels == pytest.approx([summary.stop.questions, 100 * (1 - summary.stop.accuracy.value)], abs=0.051)
