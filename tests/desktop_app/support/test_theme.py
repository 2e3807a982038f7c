import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from desktop_app.support.preferences import preferences
from desktop_app.support.theme import DARK, LIGHT, theme


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_all_text_has_a_contrast_of_4_5(palette):
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    grounds = palette.ground, palette.card, palette.track, palette.accent_soft, palette.danger_soft
    pairs = [
        (ink, ground) for ink in (palette.text, palette.muted, palette.accent, palette.danger) for ground in grounds
    ]
    pairs += [(palette.on_accent, palette.accent), (palette.on_accent, palette.accent_strong)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def test_it_follows_the_system_until_the_user_chooses(qapp):
    qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme().palette is DARK
    assert DARK.card in qapp.styleSheet()
    theme().choose("light")
    qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert (theme().palette, preferences().value("theme")) == (LIGHT, "light")
