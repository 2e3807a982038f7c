"""Makes matplotlib look like the window, on screen and on paper."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler
from PySide6.QtGui import QFontInfo, QGuiApplication

from desktop_app.support.theme import Palette

# Glyphs that the window's font lacks come from the first of these that has them.
_FALLBACKS = (
    *("Segoe UI", "Helvetica Neue", "DejaVu Sans"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("PingFang SC", "Hiragino Sans GB", "Hiragino Sans", "Apple SD Gothic Neo", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)
_IN_USE = threading.RLock()
"""matplotlib's settings are shared by all threads, and reports are drawn in a job."""

# For every figure, since tick labels are made as late as at drawing: "$5-$10" is a price, not a formula.
matplotlib.rcParams["text.parse_math"] = False
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # a fallback font need not have a bold


@contextmanager
def chart_style(palette: Palette, points: float = 9) -> Iterator[None]:
    """Make and draw a figure inside this."""
    settings: dict[Any, Any] = {
        "font.family": _families(),
        "font.size": points,
        "axes.titlesize": "medium",
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=[palette.accent, palette.muted, palette.bar, palette.text]),
        "legend.frameon": False,
        "lines.linewidth": 2,
        "xtick.major.size": 0,
        "ytick.major.size": 0,
        "xtick.major.pad": 5,
        "ytick.major.pad": 5,
        "text.color": palette.text,
        **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), palette.card),
        **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), palette.muted),
        **dict.fromkeys(("axes.edgecolor", "grid.color"), palette.border),
    }
    with _IN_USE, matplotlib.rc_context(settings):
        yield


@cache
def _families() -> list[str]:
    own = (
        [QFontInfo(QGuiApplication.font()).family()] if isinstance(QGuiApplication.instance(), QGuiApplication) else []
    )
    installed = set(fontManager.get_font_names())
    return [family for family in dict.fromkeys([*own, *_FALLBACKS]) if family in installed]
