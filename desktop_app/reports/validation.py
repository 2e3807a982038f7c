"""The validation report: what TRIPOD+AI asks about data, missing values, discrimination and calibration."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from core.model import Model
from core.progress import SILENT, Progress
from core.summary import Summary
from core.support.phrases import DISCLAIMER, percent, plural, share
from core.validation import report_text, sentences
from core.validation.confusion import commonest_mix_ups
from core.validation.result import Validation
from desktop_app.charts import validation as charts
from desktop_app.charts.style import chart_style
from desktop_app.reports.pages import WIDTH, ensure_application, escape, table, write_pdf
from desktop_app.support.theme import LIGHT, Palette

_MOST_IN_MATRIX = 30
_MOST_MISTAKES = 25
_MOST_LISTED = 300
_NEW_PAGE = ' style="page-break-before: always"'


def write_validation_report(model: Model, validation: Validation, path: Path, progress: Progress = SILENT) -> None:
    ensure_application()
    summary, name = validation.summary, model.facts.name
    title = f"{name}: validation report" if name else "Validation report"
    rows = min(len(summary.diagnoses), _MOST_IN_MATRIX)
    plots: dict[str, tuple[Callable[[Figure, Summary, Palette], None], int]] = {
        "accuracy": (charts.draw_accuracy, 340),
        "stopping": (charts.draw_stopping, 340),
        "calibration": (charts.draw_calibration, 290),
        "confusion": (partial(charts.draw_confusion, most=rows), 130 + 17 * rows),
    }
    pictures, images = {}, {}
    for number, (key, (draw, height)) in enumerate(plots.items()):
        progress.report(number / (len(plots) + 1))
        pictures[key] = _picture(draw, summary, height)
        images[key] = f'<p><img src="{key}" width="{WIDTH}" height="{height}"></p>'
    parts = [
        f"<h1>{escape(title)}</h1>",
        _note(f"NextDx {version('nextdx')}. {DISCLAIMER}"),
        *_overview(summary, images),
        *_data_and_method(model, validation),
        *_performance(summary, images),
        *_mistakes(validation, images),
        *_questions(model, validation),
    ]
    write_pdf(path, "".join(parts), title, pictures)


def _overview(summary: Summary, images: dict[str, str]) -> list[str]:
    return [
        f"<h2>{escape(sentences.headline(summary))}</h2>",
        *(f'<p class="danger">{escape(warning)}</p>' for warning in summary.warnings),
        "<h2>Key figures</h2>",
        table(sentences.key_figures(summary), widths=[27]),
        _note("Brackets after a percentage hold its 95% interval."),
        "<h2>Accuracy against the number of questions</h2>",
        _paragraph(sentences.describe_accuracy(summary)),
        images["accuracy"],
    ]


def _data_and_method(model: Model, validation: Validation) -> list[str]:
    parts: list[str] = []
    for heading, rows in report_text.sections(model, validation).items():
        parts += [f"<h2{'' if parts else _NEW_PAGE}>{heading}</h2>", table(rows, widths=[22])]
    return parts


def _performance(summary: Summary, images: dict[str, str]) -> list[str]:
    interval = sentences.interval
    curves = (summary.interview, summary.naive_bayes, summary.fixed_order)
    steps = sorted({min(step, summary.interview.steps) for step in (1, 3, 5, 10, 20, 30)})
    by_step = [
        [str(step), *(interval(c.accuracy[step]) for c in curves), interval(summary.interview.top3[step])]
        for step in steps
    ]
    own, simple = summary.scores, summary.naive_bayes_scores
    by_step.append(["All", *map(interval, (own.accuracy, simple.accuracy, own.accuracy, own.top3))])
    columns = 5 if len(summary.diagnoses) > 3 else 4
    by_diagnosis = [
        [
            d.name,
            f"{d.cases:,}",
            *map(
                partial(interval, digits=0),
                (d.sensitivity, d.specificity, d.positive_predictive_value, d.negative_predictive_value),
            ),
            "–" if d.auc is None else f"{d.auc:.2f}",
        ]
        for d in summary.diagnoses
    ]
    return [
        f"<h2{_NEW_PAGE}>Calibration</h2>",
        _paragraph(sentences.describe_calibration(summary)),
        images["calibration"],
        _note(
            "Points on the diagonal can be believed; those below it are overconfident. Larger points hold more cases."
        ),
        "<h2>When to stop</h2>",
        _paragraph(sentences.stop_sentence(summary)),
        images["stopping"],
        table(sentences.endings(summary.stop), ["The interview ended", "Share", "Leading diagnosis right"]),
        f"<h2{_NEW_PAGE}>Discrimination</h2>",
        table(
            [row[:columns] for row in by_step],
            ["Questions", "This model", "Naive Bayes", "Best fixed order", "Leading three"][:columns],
        ),
        "<h3>Each diagnosis against the rest, with every answer</h3>",
        _note("PPV and NPV are the positive and negative predictive values; AUC is the area under the ROC curve."),
        table(
            by_diagnosis,
            ["Diagnosis", "Cases", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"],
            [22, 8, 16, 16, 16, 16, 6],
        ),
    ]


def _mistakes(validation: Validation, images: dict[str, str]) -> list[str]:
    summary, mistakes = validation.summary, validation.mistakes
    parts = [f"<h2{_NEW_PAGE if len(summary.diagnoses) > 12 else ''}>Mistakes</h2>", images["confusion"]]
    if len(summary.diagnoses) > _MOST_IN_MATRIX:
        mix_ups = [(a, b, f"{times:,}") for a, b, times in commonest_mix_ups(summary, 10)]
        parts += ["<h3>The commonest</h3>", table(mix_ups, ["Recorded", "Leading", "Times"])]
    parts += ["<h3>Confident mistakes</h3>", _paragraph(sentences.describe_mistakes(validation, _MOST_MISTAKES))]
    if mistakes:
        rows = [(str(m.row), m.recorded, m.leading, percent(m.probability)) for m in mistakes[:_MOST_MISTAKES]]
        parts.append(table(rows, ["Row", "Recorded", "Leading", "Probability"]))
    if len(validation.sites) > 1:
        sites = [(f"Row {s.first_row}", f"{s.cases:,}", sentences.interval(s.accuracy)) for s in validation.sites]
        parts += ["<h3>By site</h3>", *_long_table(sites, ["The site of", "Cases", "Right with every answer"], "site")]
    return parts


def _questions(model: Model, validation: Validation) -> list[str]:
    """The most often unknown first, so that a shortened list loses the least."""
    ordered = sorted(zip(validation.profile.unknown, model.questions, strict=True), key=lambda pair: -pair[0])
    rows = [(question.wording, report_text.coding(question), share(unknown)) for unknown, question in ordered]
    parts = ["<h2>Questions</h2>", *_long_table(rows, ["Question", "Answers", "Unknown"], "question", [40, 49, 11])]
    if lone := validation.profile.lone_answers:
        parts += ["<h3>Answers that occur only once</h3>", *_long_table(lone, ["Question", "Answer"], "answer")]
    return parts


def _long_table(rows: Sequence[Sequence[str]], header: list[str], noun: str, widths: Sequence[int] = ()) -> list[str]:
    rest = [_note(f"And {plural(len(rows) - _MOST_LISTED, f'more {noun}')}.")] if len(rows) > _MOST_LISTED else []
    return [table(rows[:_MOST_LISTED], header, widths), *rest]


def _picture(draw: Callable[[Figure, Summary, Palette], None], summary: Summary, height: int) -> bytes:
    picture = BytesIO()
    with chart_style(LIGHT, 8.5):
        figure = Figure(figsize=(WIDTH / 96, height / 96), dpi=216, layout="constrained")
        draw(figure, summary, LIGHT)
        figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _note(text: str) -> str:
    return f'<p class="muted">{escape(text)}</p>'
