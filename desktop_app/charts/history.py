"""How the leading probabilities moved over an interview."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from core.consultation.explanation import History
from core.support.phrases import percent, shorten
from desktop_app.support.theme import Palette

_LABEL_GAP = 0.14
_MOST_DOTS = 30


def plot_history(figure: Figure, palette: Palette, history: History) -> None:
    axes = figure.add_subplot()
    last = len(history.steps) - 1
    heights = _spread([line[-1] for line in history.lines.values()])
    looks = [(palette.accent, "-"), (palette.text, "--"), (palette.muted, ":"), (palette.muted, "-.")]
    for (name, line), height, (colour, dashes) in zip(history.lines.items(), heights, looks, strict=False):
        dots = "o" if last <= _MOST_DOTS else ""
        axes.plot(line, color=colour, linestyle=dashes, linewidth=1.6, marker=dots, markersize=3.5, clip_on=False)
        axes.annotate(
            f"{shorten(name, 25)}  {percent(line[-1])}",
            (last, line[-1]),
            (1.05, height),
            textcoords="axes fraction",
            color=colour,
            verticalalignment="center",
            annotation_clip=False,
            arrowprops={"arrowstyle": "-", "color": palette.outline, "relpos": (0, 0.5), "shrinkB": 4},
        )
    axes.set(xlim=(0, max(1, last)), ylim=(0, 1), xlabel="Answers given")
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")


def describe_history(history: History) -> str:
    return "\n".join(f"{name}: {', '.join(map(percent, line))}" for name, line in history.lines.items())


def _spread(falling: list[float]) -> list[float]:
    """Heights near these, far enough apart for a line of text each."""
    heights: list[float] = []
    for place, wanted in enumerate(reversed(falling)):
        lowest = heights[0] + _LABEL_GAP if heights else 0
        heights.insert(0, min(max(wanted, lowest), 1 - _LABEL_GAP * (len(falling) - 1 - place)))
    return heights
