import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import core
from tests.desktop_app.analyst.analyst import DIAGNOSES, ward_rows, write_rows
from tests.desktop_app.clinic import table


def test_the_results_are_those_of_the_model(start, tmp_path):
    rows = ward_rows(240)
    rows[9] |= {"temp": "40.4", "rash": "none", "cough": "no", "sputum": "", "diagnosis": "Measles"}
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    summary, page = analyst.train().model.validation, analyst.window.review
    results = page.results
    assert results.headline.text().startswith("Right ")
    curve = results.tabs.currentWidget().chart.figure.axes[0].lines[0]
    assert list(curve.get_ydata()) == [point.value for point in summary.interview.accuracy]
    assert analyst.open_tab(results.tabs, "Calibration").chart.figure.axes
    confusion = analyst.open_tab(results.tabs, "Confusion")
    analyst.click(confusion.main.switch)
    wrong = sum(int(row[2]) for row in table(confusion.grid))
    assert confusion.grid.isVisible() and wrong == round(240 * (1 - summary.scores.accuracy.value))
    measures = table(analyst.open_tab(results.tabs, "Diagnoses").grid)
    assert {row[0]: row[1] for row in measures} == {"Flu": "79", "Cold": "80", "Measles": "81"}
    mistakes = analyst.open_tab(results.tabs, "Confident mistakes")
    analyst.click_cell(mistakes.mistakes, [row[:3] for row in table(mistakes.mistakes)].index(["11", "Measles", "Flu"]))
    assert table(mistakes.cells)[:2] == [["patient_id", "P000009"], ["temp", "40.4"]]
    figures = analyst.open_tab(results.tabs, "Figures")
    assert "Log loss" in dict(figures.page.exhibit.rows)
    for place, topic in enumerate(figures.topics.items):
        analyst.click_cell(figures.topics, place)
        assert figures.page.isVisible() and figures.page.exhibit is topic
    assert {"ROC curves", "Decision curves", "The best short fixed form"} < {t.title for t in figures.topics.items}
    analyst.open_tab(results.tabs, "Subtypes")
    assert {row[0] for row in table(page.subtypes.diagnoses)} == set(DIAGNOSES)
    assert any(row[1] for row in table(page.subtypes.answers))
    assert not results.tabs.isTabVisible(results.tabs.indexOf(page.changes))


def test_the_slider_shows_its_cost_and_sets_the_saved_threshold(start, ward, tmp_path):
    analyst = start(ward)
    stops = analyst.train().model.validation.stops
    tab = analyst.open_tab(analyst.window.review.results.tabs, "Stopping")
    for key, stop in ((Qt.Key.Key_End, stops[-1]), (Qt.Key.Key_Home, stops[0])):
        QTest.keyClick(tab.slider, key)
        assert f"{stop.questions:.1f} questions" in tab.description.text()
        assert f"{100 * (1 - stop.accuracy.value):.1f} errors" in tab.description.text()
    analyst.qtbot.waitUntil(lambda: tab.chart.accessibleDescription() == tab.description.text())
    assert core.load(analyst.save_model(tmp_path / "m.nextdx")).validation.threshold == stops[0].threshold


def test_too_few_cases_and_no_better_than_guessing_are_said_plainly(start, tmp_path):
    rows, rng = ward_rows(45), np.random.default_rng(0)
    for row in rows:
        row["diagnosis"] = rng.choice(DIAGNOSES)
    analyst = start(write_rows(tmp_path / "noise.csv", rows))
    analyst.train()
    results = analyst.window.review.results
    assert results.headline.text().startswith("No better than guessing")
    assert results.warnings.isVisible() and "too few cases" in results.warnings.text()
    assert "guessing" in analyst.window.steps[4].detail
