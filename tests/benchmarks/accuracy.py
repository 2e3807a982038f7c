"""Accuracy against the number of questions, by default validation, beside the baselines.

python -m tests.benchmarks.accuracy TABLE... [--chart FILE.png]      each with a column called diagnosis
"""

import argparse
from pathlib import Path

import numpy as np

from core.tables.apply.preparing import read_cases
from core.validation.run import validate

STEPS = 20
CURVES = {"NextDx": "interview", "Adaptive naive Bayes": "naive_bayes", "Best fixed order": "fixed_order"}


def curves(summary):
    """(curves, steps + 1) in %. A table with few questions stays where it ended."""
    found = [getattr(summary, name) for name in CURVES.values()]
    return np.array([[100 * c.accuracy[min(step, c.steps)].value for step in range(STEPS + 1)] for c in found])


def figures(summary):
    ours, *baselines = curves(summary)
    return [
        *ours[[5, 10, 20]],
        100 * summary.scores.accuracy.value,
        summary.scores.log_loss,
        100 * summary.calibration_error,
        *(curve[10] for curve in baselines),
        summary.naive_bayes_scores.log_loss,
    ]


def show(name, values):
    cells = [f"{value:.{2 if place in (4, 8) else 1}f}" for place, value in enumerate(values)]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def draw(mean, tables, path):
    from matplotlib.figure import Figure

    from desktop_app.charts.style import chart_style
    from desktop_app.support.theme import LIGHT

    with chart_style(LIGHT, points=10):
        axes = Figure(figsize=(7, 3.4), dpi=130, layout="constrained").subplots()
        looks = (LIGHT.accent, "-", 2.5), (LIGHT.text, "--", 1.3), (LIGHT.muted, ":", 1.6)
        for name, curve, (colour, dashes, width) in zip(CURVES, mean, looks, strict=True):
            axes.plot(range(1, STEPS + 1), curve[1:], dashes, color=colour, linewidth=width, label=name)
        axes.set(xlabel="Questions asked", ylabel="Leading diagnosis right, %", xticks=[1, 5, 10, 15, 20])
        axes.set_title(f"Held-out interviews, mean of {tables} public tables", loc="left")
        axes.grid(axis="y", color=LIGHT.border)
        axes.legend(loc="lower right", frameon=False)
        axes.figure.savefig(path, facecolor=LIGHT.card)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--chart", type=Path)
    arguments, summaries = parser.parse_args(), []
    print("| Table | At 5 | At 10 | At 20 | All | Log loss | Calibration | Bayes at 10 | Fixed at 10 | Bayes' loss |")
    for path in arguments.tables:
        summaries.append(validate(read_cases(path, "diagnosis")).summary)
        show(path.name.split(".")[0], figures(summaries[-1]))
    show("Mean", np.mean([figures(summary) for summary in summaries], axis=0))
    if arguments.chart:
        draw(np.mean([curves(summary) for summary in summaries], axis=0), len(summaries), arguments.chart)


if __name__ == "__main__":
    main()
