"""A population's shares of the diagnoses, for the screen and for a picture file."""

import io
import textwrap
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from core.support.phrases import shorten
from core.support.storage import write_file
from core.workflows.shares import Shares, share_text
from desktop_app.charts.style import chart_style
from desktop_app.support.theme import LIGHT, Palette

_NAME_LETTERS = 36
_LEAST_ROWS = 7
"""So that two bars are no thicker than seven would be."""


def draw_shares(figure: Figure, shares: Shares, palette: Palette, most: int = 20) -> None:
    shown, axes = list(shares.estimates.items())[:most], figure.add_subplot()
    places, estimates = range(len(shown)), [share for _, share in shown]
    axes.barh(places, [share.value for share in estimates], 0.62, color=palette.bar)
    axes.hlines(places, [s.low for s in estimates], [s.high for s in estimates], color=palette.text, linewidth=1.3)
    for place, share in enumerate(estimates):
        axes.annotate(share_text(share), (share.high, place), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks(places, [shorten(name, _NAME_LETTERS) for name, _ in shown], color=palette.text)
    spare = max(0, _LEAST_ROWS - len(shown)) / 2
    axes.set(xlim=(0, 1.25 * estimates[0].high), ylim=(len(shown) - 0.4 + spare, -0.6 - spare))
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, min(1, estimates[0].high))
    axes.set_xticks([tick for tick in ticks if tick <= min(1, axes.get_xlim()[1])])
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    part = f": the largest {most} of {len(shares.estimates):,}" if len(shares.estimates) > most else ""
    axes.set_title(f"Share of each diagnosis{part}")


def save_shares_chart(shares: Shares, path: Path) -> None:
    """In the format that the name's ending says."""
    most, picture = 40, io.BytesIO()
    with chart_style(LIGHT):
        rows = max(_LEAST_ROWS, min(most, len(shares.estimates)))
        figure = Figure((8, 1.2 + 0.26 * rows), dpi=200, layout="constrained")
        draw_shares(figure, shares, LIGHT, most)
        figure.supxlabel(textwrap.fill(shares.caption, 110), color=LIGHT.muted, size="small")
        figure.savefig(picture, format=path.suffix[1:].lower())
    write_file(path, picture.getvalue(), private=True)
