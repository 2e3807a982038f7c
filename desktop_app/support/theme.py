"""Light and dark colours for every window and chart."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal, cast, get_args

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

import resources
from desktop_app.support.preferences import preferences

Choice = Literal["system", "light", "dark"]

_STYLE_FOLDER = Path(resources.__file__).parent / "style"
_SMALLEST_POINTS = 10


@dataclass(frozen=True)
class Palette:
    name: str
    ground: str
    card: str
    border: str
    outline: str
    """The edge of a control, which must stand out more than a card's."""
    text: str
    muted: str
    accent: str
    accent_strong: str
    accent_soft: str
    on_accent: str
    bar: str
    """Bars and lines that are not the point of their chart."""
    track: str
    danger: str
    danger_soft: str


LIGHT = Palette(
    name="light",
    ground="#f1f4f6",
    card="#ffffff",
    border="#dde3e8",
    outline="#b3bec8",
    text="#17222c",
    muted="#566471",
    accent="#0d6a8c",
    accent_strong="#09506b",
    accent_soft="#e4f1f6",
    on_accent="#ffffff",
    bar="#86b1c3",
    track="#edf1f4",
    danger="#b3261e",
    danger_soft="#fcecea",
)
DARK = Palette(
    name="dark",
    ground="#12171c",
    card="#1c232a",
    border="#2d3741",
    outline="#4d5b68",
    text="#e8edf1",
    muted="#a0aebb",
    accent="#62bde0",
    accent_strong="#97d6ee",
    accent_soft="#1d3643",
    on_accent="#0a1a22",
    bar="#457085",
    track="#273039",
    danger="#ff9188",
    danger_soft="#3c2323",
)


class Theme(QObject):
    """Follows the system, unless the user has chosen light or dark."""

    changed = Signal()

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        saved = preferences().value("theme")
        self.choice = cast(Choice, saved) if saved in get_args(Choice) else "system"
        self.palette = LIGHT
        application.setStyle("Fusion")
        font = application.font()
        font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
        application.setFont(font)
        self._apply_choice()
        application.styleHints().colorSchemeChanged.connect(self._follow)

    def choose(self, choice: Choice) -> None:
        self.choice = choice
        preferences().setValue("theme", choice)
        self._apply_choice()

    def _apply_choice(self) -> None:
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark, "system": Qt.ColorScheme.Unknown}
        hints = self._application.styleHints()
        hints.setColorScheme(schemes[self.choice])  # for title bars and native dialogs
        self._follow(hints.colorScheme())

    def _follow(self, system: Qt.ColorScheme) -> None:
        dark = system == Qt.ColorScheme.Dark if self.choice == "system" else self.choice == "dark"
        self.palette = DARK if dark else LIGHT
        sheet = _style_sheet(self.palette, self._application.font().pointSizeF())
        if sheet != self._application.styleSheet():
            self._application.setPalette(_qt_palette(self.palette))
            self._application.setStyleSheet(sheet)
            self.changed.emit()


@cache
def theme() -> Theme:
    """The first call styles the application, which must exist by then."""
    return Theme(cast(QApplication, QApplication.instance()))


def enlarged_type(scale: float) -> str:
    """A style sheet for one widget and all within it."""
    points = scale * QApplication.font().pointSizeF()
    return f"QWidget {{ font-size: {points:.1f}pt; }}\n{_type_sheet(points)}"


def _style_sheet(palette: Palette, points: float) -> str:
    return _template("nextdx.qss").substitute(asdict(palette), folder=_STYLE_FOLDER.as_posix()) + _type_sheet(points)


def _type_sheet(points: float) -> str:
    sizes = {"small": 0.92, "heading": 1.08, "large": 1.2, "title": 1.6, "question": 1.85}
    return _template("type.qss").substitute({name: f"{points * scale:.1f}pt" for name, scale in sizes.items()})


def _template(name: str) -> Template:
    return Template((_STYLE_FOLDER / name).read_text(encoding="utf-8"))


def _qt_palette(palette: Palette) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(palette.card), QColor(palette.ground))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (palette.text, texts),
        (palette.card, (role.Base, role.ToolTipBase)),
        (palette.ground, (role.AlternateBase,)),
        (palette.muted, (role.PlaceholderText,)),
        (palette.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (palette.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in texts:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.outline))
    return result
