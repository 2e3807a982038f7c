"""Small charts side by side, one for each diagnosis: ROC, decision and calibration curves."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from core.support.phrases import shorten
from core.validation.exhibits.exhibit import Panel, Panels
from desktop_app.charts.validation import draw_bins
from desktop_app.support.theme import Palette

_MOST_ACROSS = 4
_LETTERS_ACROSS = 88


def rows_of(chart: Panels) -> int:
    return -(-len(chart.panels) // _MOST_ACROSS)


def draw_panels(figure: Figure, chart: Panels, palette: Palette) -> None:
    rows = rows_of(chart)
    across = -(-len(chart.panels) // rows)
    for place, panel in enumerate(chart.panels):
        axes = figure.add_subplot(rows, across, place + 1)
        _draw(axes, panel, palette)
        axes.set_box_aspect(1 if rows == 1 else None)
        title = [shorten(line, _LETTERS_ACROSS // across) for line in panel.title.splitlines()]
        axes.set_title("\n".join(title), size="small" if across > 3 else "medium")
    figure.supxlabel(chart.x_label, color=palette.muted, size="medium")
    figure.supylabel(chart.y_label, color=palette.muted, size="medium")
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if len(labels) > 2:
        figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))


def _draw(axes: Axes, panel: Panel, palette: Palette) -> None:
    if line := panel.line:
        axes.plot(line.x, line.y, color=palette.accent, linewidth=1.8, label=line.label, zorder=3)
    for line, dashes in zip(panel.references, ("--", ":"), strict=False):
        axes.plot(line.x, line.y, dashes, color=palette.muted, linewidth=1, label=line.label)
    if panel.bins:
        draw_bins(axes, panel.bins, palette, largest=30)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.05 * panel.top, 1.05 * panel.top), xticks=[0, 0.5, 1])
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if panel.top > 0.03 else 1))
    axes.tick_params(labelsize="small")
    axes.grid(axis="y")
