"""A validation's charts, for the screen and for paper. Each draws on an empty figure with a constrained layout."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from core.summary import CalibrationBin, Summary
from core.support.estimates import Estimate
from core.support.phrases import share, shorten
from core.validation.confusion import condensed_confusion
from core.validation.sentences import after_text, threshold_text
from desktop_app.support.theme import Palette

_NAME_LETTERS = 28
_MOST_NAMED_COLUMNS = 4


def draw_accuracy(figure: Figure, summary: Summary, palette: Palette) -> None:
    axes, own = figure.add_subplot(), summary.interview
    value, low, high = _columns(own.accuracy)
    axes.fill_between(range(len(value)), low, high, color=palette.accent, alpha=0.15, linewidth=0)
    axes.plot(value, color=palette.accent, linewidth=2.4, label="This model, with 95% interval", zorder=3)
    if len(summary.diagnoses) > 3:
        axes.plot(_columns(own.top3)[0], color=palette.bar, linewidth=1.4, label="This model, leading three")
    for curve, label, colour, dashes, marker in (
        (summary.naive_bayes, "Naive Bayes", palette.text, "--", ""),
        (summary.fixed_order, "Best fixed order", palette.muted, "-.", ""),
        (summary.histogram, "Joint histogram", palette.muted, ":", "s"),
    ):
        if curve and curve.steps:
            axes.plot(_columns(curve.accuracy)[0], dashes + marker, color=colour, lw=1.2, markersize=3, label=label)
    axes.axhline(summary.guessing.accuracy.value, color=palette.outline, linewidth=1, label="Guessing the commonest")
    axes.set(xlabel="Questions asked", ylabel="Diagnosis right", xlim=(0, own.steps))
    axes.set_ylim(max(0, np.floor(10 * low.min()) / 10), 1.005)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    _percent_grid(axes)
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2)


def draw_calibration(figure: Figure, summary: Summary, palette: Palette) -> None:
    """Early in the interview and at its end. Points on the diagonal can be believed."""
    *on_the_way, whole = summary.calibration
    shown = [*on_the_way[:2][-1:], whole]
    for axes, calibration in zip(figure.subplots(1, len(shown), sharey=True, squeeze=False)[0], shown, strict=True):
        axes.plot([0, 1], [0, 1], "--", color=palette.outline, linewidth=1)
        draw_bins(axes, calibration.bins, palette, largest=110)
        axes.set(xlim=(0, 1.02), ylim=(0, 1.02), aspect="equal", xlabel="Probability shown for the leader")
        axes.set_title(f"{after_text(calibration)}: off by {100 * calibration.error:.1f} points")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        _percent_grid(axes)
    figure.axes[0].set_ylabel("Leader right")


def draw_bins(axes: Axes, bins: Sequence[CalibrationBin], palette: Palette, largest: float) -> None:
    promised, cases = [one.shown for one in bins], np.array([one.cases for one in bins])
    value, low, high = _columns([one.right for one in bins])
    axes.vlines(promised, low, high, color=palette.bar, linewidth=1.5)
    axes.scatter(promised, value, 12 + largest * cases / cases.sum(), color=palette.accent, zorder=3, clip_on=False)


def draw_confusion(figure: Figure, summary: Summary, palette: Palette, most: int = 14) -> None:
    """Shaded by share of the row. Beyond `most` diagnoses, the least confused are pooled as "others"."""
    names, counts = condensed_confusion(summary, most)
    shares, axes = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), figure.add_subplot()
    if len(summary.diagnoses) > most:  # the others' corner would pass their mistakes off as right
        shares[-1, -1] = counts[-1, -1] = 0
    shades = LinearSegmentedColormap.from_list("", [palette.card, palette.accent])
    # Shades jump at half, so that every count keeps its contrast.
    shade = np.where(shares > 0.5, 0.8 + 0.2 * shares, np.where(shares > 0, 0.08 + 0.7 * shares, 0))
    axes.pcolormesh(shade, cmap=shades, vmin=0, vmax=1, edgecolors=palette.track, linewidth=0.5)
    named = len(names) <= _MOST_NAMED_COLUMNS
    size = "large" if len(names) <= 8 else "small" if len(names) <= 16 else "x-small"
    for row, column in np.argwhere(counts):
        colour = palette.on_accent if shares[row, column] > 0.5 else palette.text
        text = str(count) if (count := counts[row, column]) < 10_000 else f"{count / 1000:.0f}k"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=size, in_layout=False)
    middles, numbers = np.arange(len(names)) + 0.5, [str(place + 1) for place in range(len(names))]
    rows = [shorten(name, _NAME_LETTERS) for name in names]
    axes.set_yticks(
        middles, rows if named else [f"{name}  {number:>2}" for name, number in zip(rows, numbers, strict=True)]
    )
    axes.set_xticks(middles, [shorten(name, 56 // len(names)) for name in names] if named else numbers)
    axes.set(ylim=(len(names), 0), ylabel="Recorded diagnosis")
    axes.set_xlabel("Leading diagnosis, with every answer" if named else "Leading diagnosis, numbered as the rows")
    axes.tick_params(labelcolor=palette.text, labelsize="medium" if len(names) <= 16 else "small")
    axes.spines[:].set_visible(False)


def draw_diagnoses(figure: Figure, summary: Summary, palette: Palette, most: int = 16) -> None:
    """Beyond `most` diagnoses, those that are found least often."""
    shown = list(summary.diagnoses)
    if len(shown) > most:
        shown = sorted(shown, key=lambda diagnosis: diagnosis.sensitivity.value if diagnosis.sensitivity else 2)[:most]
    measures = {
        "Sensitivity": [diagnosis.sensitivity for diagnosis in shown],
        "Specificity": [diagnosis.specificity for diagnosis in shown],
        "Predictive value": [diagnosis.positive_predictive_value for diagnosis in shown],
    }
    for axes, (title, estimates) in zip(figure.subplots(1, 3, sharey=True), measures.items(), strict=True):
        rows = [row for row, found in enumerate(estimates) if found]
        value, low, high = _columns([found for found in estimates if found])
        axes.hlines(rows, low, high, color=palette.bar, linewidth=2)
        axes.plot(value, rows, "o", color=palette.accent, markersize=5)
        for row, found in zip(rows, value, strict=True):
            axes.annotate(share(found), (1, row), (7, 0), textcoords="offset points", va="center")
        axes.set(title=title, xlim=(-0.06, 1.3), xticks=[0, 1], ylim=(len(shown) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.hlines(range(len(shown)), 0, 1, color=palette.track, linewidth=5, zorder=0)
        axes.spines[:].set_visible(False)
    labels = [f"{shorten(diagnosis.name, _NAME_LETTERS)} ({diagnosis.cases:,})" for diagnosis in shown]
    figure.axes[0].set_yticks(range(len(shown)), labels, color=palette.text)
    part = f"The {most} of {len(summary.diagnoses):,} found least often. " if len(summary.diagnoses) > most else ""
    figure.supxlabel(f"{part}Cases in brackets; lines are 95% intervals.", color=palette.muted, size="medium")


def draw_stopping(figure: Figure, summary: Summary, palette: Palette) -> None:
    """Both costs of each threshold, evenly spaced like the notches of the slider that chooses it."""
    stops, chosen = summary.stops, summary.stops.index(summary.stop)
    questions, errors = figure.subplots(2, 1, sharex=True)
    wrong, most_wrong, least_wrong = 100 * (1 - _columns([stop.accuracy for stop in stops]))
    errors.fill_between(range(len(stops)), least_wrong, most_wrong, color=palette.accent, alpha=0.15, linewidth=0)
    for axes, title, values in (
        (questions, "Questions on average", [stop.questions for stop in stops]),
        (errors, "Errors in 100 cases", wrong),
    ):
        axes.axvline(chosen, color=palette.outline, linewidth=1)
        axes.plot(values, "o-", color=palette.accent, markersize=3)
        axes.plot(chosen, values[chosen], "o", color=palette.accent_strong, markersize=9, clip_on=False)
        label = f"{values[chosen]:.1f}"
        axes.annotate(label, (chosen, values[chosen]), (-6, 8), textcoords="offset points", ha="right", weight="bold")
        axes.set(title=title, ylim=(0, max(1, 1.25 * axes.dataLim.y1)))
        axes.grid(axis="y")
    errors.set_xticks(range(len(stops)), [threshold_text(stop).rstrip("%") for stop in stops])
    errors.set_xlabel("Stop when the leading diagnosis reaches (%)")


def _columns(estimates: Sequence[Estimate]) -> np.ndarray:
    return np.array([(found.value, found.low, found.high) for found in estimates]).reshape(-1, 3).T


def _percent_grid(axes: Axes) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
