"""The validation report: what TRIPOD+AI asks about data, missing values, discrimination and calibration."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from core.model import Model
from core.progress import SILENT, Progress
from core.summary import Summary
from core.support.phrases import DISCLAIMER, percent, share
from core.validation import report_text, sentences
from core.validation.cautions import warning_texts
from core.validation.confusion import commonest_mix_ups
from core.validation.result import Validation
from desktop_app.charts import validation as charts
from desktop_app.charts.style import chart_style
from desktop_app.reports.pages import WIDTH, ensure_application, render, write_pdf
from desktop_app.support.theme import LIGHT, Palette

_MOST_IN_MATRIX = 30
_MOST_MISTAKES = 25


def write_validation_report(model: Model, validation: Validation, path: Path, progress: Progress = SILENT) -> None:
    ensure_application()
    summary, profile, name = validation.summary, validation.profile, model.facts.name
    title = f"{name}: validation report" if name else "Validation report"
    rows = min(len(summary.diagnoses), _MOST_IN_MATRIX)
    plots: dict[str, tuple[Callable[[Figure, Summary, Palette], None], int]] = {
        "accuracy": (charts.draw_accuracy, 340),
        "stopping": (charts.draw_stopping, 340),
        "calibration": (charts.draw_calibration, 290),
        "confusion": (partial(charts.draw_confusion, most=rows), 130 + 17 * rows),
    }
    pictures = {}
    for number, (key, (draw, height)) in enumerate(plots.items()):
        progress.report(number / (len(plots) + 1))
        pictures[key] = _picture(draw, summary, height)
    # The most often unknown first, so that a shortened list loses the least.
    questions = sorted(zip(profile.unknown, model.questions, strict=True), key=lambda pair: -pair[0])
    body = render(
        "validation.html",
        title=title,
        imprint=f"NextDx {version('nextdx')}. {DISCLAIMER}",
        summary=summary,
        words=sentences,
        warnings=warning_texts(summary),
        heights={key: height for key, (_, height) in plots.items()},
        sections=report_text.sections(model, validation),
        by_step=_by_step(summary),
        by_diagnosis=_by_diagnosis(summary),
        mix_ups=commonest_mix_ups(summary, 10) if len(summary.diagnoses) > _MOST_IN_MATRIX else (),
        about_mistakes=sentences.describe_mistakes(validation, _MOST_MISTAKES),
        mistakes=[(m.row, m.recorded, m.leading, percent(m.probability)) for m in validation.mistakes[:_MOST_MISTAKES]],
        sites=[(f"Row {s.first_row}", f"{s.cases:,}", sentences.interval(s.accuracy)) for s in validation.sites],
        questions=[(question.wording, report_text.coding(question), share(unknown)) for unknown, question in questions],
        lone_answers=[(model.questions[q].id, model.questions[q].labels[a]) for q, a in profile.lone_answers],
    )
    write_pdf(path, body, title, pictures)


def _by_step(summary: Summary) -> list[list[str]]:
    interval = sentences.interval
    curves = (summary.interview, summary.naive_bayes, summary.fixed_order)
    steps = sorted({min(step, summary.interview.steps) for step in (1, 3, 5, 10, 20, 30)})
    by_step = [
        [str(step), *(interval(c.accuracy[step]) for c in curves), interval(summary.interview.top3[step])]
        for step in steps
    ]
    own, simple = summary.scores, summary.naive_bayes_scores
    by_step.append(["All", *map(interval, (own.accuracy, simple.accuracy, own.accuracy, own.top3))])
    return [row[: 5 if len(summary.diagnoses) > 3 else 4] for row in by_step]


def _by_diagnosis(summary: Summary) -> list[list[str]]:
    return [
        [
            d.name,
            f"{d.cases:,}",
            *map(
                partial(sentences.interval, digits=0),
                (d.sensitivity, d.specificity, d.positive_predictive_value, d.negative_predictive_value),
            ),
            "–" if d.auc is None else f"{d.auc:.2f}",
        ]
        for d in summary.diagnoses
    ]


def _picture(draw: Callable[[Figure, Summary, Palette], None], summary: Summary, height: int) -> bytes:
    picture = BytesIO()
    with chart_style(LIGHT, 8.5):
        figure = Figure(figsize=(WIDTH / 96, height / 96), dpi=216, layout="constrained")
        draw(figure, summary, LIGHT)
        figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()
