"""How the leading probabilities moved over an interview."""

from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import MaxNLocator
from PySide6.QtWidgets import QWidget

from core.consultation.explanation import History
from core.consultation.overview import figure as figure_of
from core.consultation.overview import shown
from core.support.phrases import isolated, shorten
from desktop_app.charts.label import rendered
from desktop_app.support.theme import Palette

_LABEL_GAP = 0.14
_MOST_DOTS = 30


def plot_history(figure: Figure, palette: Palette, history: History, confirmed: bool, host: QWidget) -> None:
    """Names are drawn by Qt in the host's font, which joins and orders the letters of any script."""
    axes = figure.add_subplot()
    last = len(history.steps) - 1
    heights = _spread([shown(line[-1], confirmed) for line in history.lines.values()])
    looks = [(palette.accent, "-"), (palette.text, "--"), (palette.muted, ":"), (palette.muted, "-.")]
    for (name, line), height, (colour, dashes) in zip(history.lines.items(), heights, looks, strict=False):
        dots = "o" if last <= _MOST_DOTS else ""
        points = [shown(probability, confirmed) for probability in line]
        axes.plot(points, color=colour, linestyle=dashes, linewidth=1.6, marker=dots, markersize=3.5, clip_on=False)
        words = f"{isolated(shorten(name, 25))} {figure_of(line[-1], confirmed)}"
        pixels = rendered(words, host.width(), colour, False, host.font().toString(), host.devicePixelRatioF())
        label = AnnotationBbox(
            OffsetImage(pixels, origin="lower", dpi_cor=False, interpolation="none"),
            (last, points[-1]),
            (1.05, height),
            boxcoords="axes fraction",
            box_alignment=(0, 0.5),
            frameon=False,
            pad=0,
            annotation_clip=False,
            arrowprops={"arrowstyle": "-", "color": palette.outline, "relpos": (0, 0.5), "shrinkB": 4},
        )
        axes.add_artist(label)
    axes.set(xlim=(0, max(1, last)), ylim=(0, 1), xlabel="Answers given")
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")


def describe_history(history: History, confirmed: bool) -> str:
    figures = {name: [figure_of(each, confirmed) for each in line] for name, line in history.lines.items()}
    return "\n".join(f"{name}: {', '.join(line)}" for name, line in figures.items())


def _spread(falling: list[float]) -> list[float]:
    """Heights near these, far enough apart for a line of text each."""
    heights: list[float] = []
    for place, wanted in enumerate(reversed(falling)):
        lowest = heights[0] + _LABEL_GAP if heights else 0
        heights.insert(0, min(max(wanted, lowest), 1 - _LABEL_GAP * (len(falling) - 1 - place)))
    return heights
