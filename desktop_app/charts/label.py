"""Cheap text for charts that are redrawn at every key press.

Laying out and rasterising text is nearly all of matplotlib's cost. Qt does it here, once for each string, which also
gives the window's own font, its fallbacks and right-to-left scripts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter


@dataclass(frozen=True)
class Label:
    """Places are in the widget's coordinates."""

    text: str
    x: float
    middle: float
    room: float
    """Longer text is shortened."""
    colour: str
    bold: bool = False
    ends_at_x: bool = False

    def mirrored(self, width: float) -> "Label":
        return replace(self, x=width - self.x, ends_at_x=not self.ends_at_x)


class Labels(Artist):
    def __init__(self) -> None:
        super().__init__()
        self.labels: Sequence[Label] = ()
        self.font = ""
        self.density = 1.0

    def draw(self, renderer: RendererBase) -> None:
        context, height = renderer.new_gc(), renderer.get_canvas_width_height()[1]
        for label in self.labels:
            pixels = rendered(label.text, label.room, label.colour, label.bold, self.font, self.density)
            left = label.x * self.density - (pixels.shape[1] if label.ends_at_x else 0)
            bottom = height - label.middle * self.density - pixels.shape[0] / 2
            renderer.draw_image(context, round(left), round(bottom), pixels)
        context.restore()


@lru_cache(maxsize=256)
def rendered(text: str, room: float, colour: str, bold: bool, description: str, density: float) -> NDArray[np.uint8]:
    """(rows, columns, RGBA), bottom row first."""
    font = QFont()
    font.fromString(description)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, room)
    margin = metrics.height() / 4  # fallback fonts can be taller
    width = math.ceil((metrics.horizontalAdvance(text) + 2) * density)
    height = math.ceil((metrics.height() + 2 * margin) * density)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(0.5, round(margin + metrics.ascent())), text)
    image.convertTo(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4)[::-1].copy()
