"""The wizard's own charts: a number's histogram, and the live curve of training."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from core.support.phrases import shorten
from core.tables.plan.tallies import Histogram
from desktop_app.support.theme import Palette

_MOST_DIAGNOSES = 5


def draw_histogram(figure: Figure, histogram: Histogram, palette: Palette) -> None:
    """A row for each of the commonest diagnoses, each to its own height, crossed by the cut points."""
    axes, edges, cuts = figure.add_subplot(), histogram.edges, histogram.scale.cuts
    shown = histogram.counts[:_MOST_DIAGNOSES]
    for place, counts in enumerate(shown):
        axes.stairs(0.68 * counts / max(counts.max(), 1) - place, edges, baseline=-place, fill=True, color=palette.bar)
        name, ground = shorten(histogram.diagnoses[place], 48), {"facecolor": palette.card, "linewidth": 0, "pad": 0}
        axes.text(edges[0], 0.7 - place, name, va="bottom", bbox=ground, in_layout=False)
    axes.hlines(-np.arange(len(shown)), edges[0], edges[-1], color=palette.border, linewidth=1)
    axes.vlines(cuts, 1 - len(shown), 1, color=palette.accent_strong, linewidth=1.2)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if len(histogram.diagnoses) > len(shown):
        title = f"The {len(shown)} commonest of {len(histogram.diagnoses):,} diagnoses"
        axes.set_title(title, loc="right", weight="normal", color=palette.muted, pad=4)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(1 - len(shown), 1.05), yticks=[])
    axes.spines[:].set_visible(False)


def draw_losses(figure: Figure, training: Sequence[float], validation: Sequence[float], palette: Palette) -> None:
    """Side by side, since training scores interviews of every length, and validation scores whole rows."""
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for axes, title, steps, losses in (
        (left, "Training", "Step", training),
        (right, "Validation", "Folds so far", validation),
    ):
        axes.set(title=title, xlabel=steps, xlim=(0.5, max(len(losses), 5) + 0.5))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
        if losses:
            axes.plot(range(1, len(losses) + 1), losses, "o-", markersize=5, markevery=1 if len(losses) < 20 else [-1])
            axes.annotate(
                f"{losses[-1]:.2f}", (len(losses), losses[-1]), (0, 8), textcoords="offset points", ha="right"
            )
    left.set(ylabel="Held-out log loss (lower is better)", ylim=(0, 1.2 * max([*training, *validation, 1e-3])))


def draw_message(figure: Figure, text: str, palette: Palette) -> None:
    figure.text(0.5, 0.5, text, ha="center", va="center", color=palette.muted, size="large", linespacing=1.5)
