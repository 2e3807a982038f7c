import warnings

import pytest
from PySide6.QtGui import QFontDatabase

from desktop_app.charts.base import Chart
from desktop_app.support.theme import DARK, LIGHT, theme
from tests.desktop_app.clinic import pixels


def chart_of(qtbot, label):
    chart = Chart("Test")
    qtbot.addWidget(chart)
    chart.plot(lambda figure, palette: figure.add_subplot().barh([label], [1]))
    chart.draw()
    return chart


def test_dollars_are_not_a_formula(qtbot):
    [label] = chart_of(qtbot, r"$5\nonsense-$10").figure.axes[0].get_yticklabels()
    assert not label.get_parse_math()


def test_chinese_has_glyphs(qtbot):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font is installed")
    with warnings.catch_warnings(record=True) as missing:
        warnings.simplefilter("always")
        chart_of(qtbot, "咳嗽")
    assert [str(warning.message) for warning in missing] == []


def test_it_is_plotted_again_in_the_new_theme(qtbot):
    chart = chart_of(qtbot, "a")
    theme().choose("dark")
    colours = set(pixels(chart).ravel().tolist())
    assert {int(DARK.card[1:], 16), int(DARK.accent[1:], 16)} <= colours
    assert int(LIGHT.accent[1:], 16) not in colours
