"""The validation report: what TRIPOD+AI asks about data, missing values, discrimination and calibration."""

from collections.abc import Callable
from datetime import date
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from core.progress import SILENT, Progress
from core.summary import Summary
from core.support.phrases import DISCLAIMER
from core.validation.dossier import Dossier
from core.validation.exhibits import contents
from core.validation.exhibits.accuracy import MOST_IN_MATRIX
from core.validation.exhibits.exhibit import Exhibit, Panels, SummaryChart
from desktop_app.charts import validation as charts
from desktop_app.charts.style import chart_style
from desktop_app.charts.validation_panels import draw_panels, rows_of
from desktop_app.reports.pages import WIDTH, ensure_application, render, write_pdf
from desktop_app.support.theme import LIGHT, Palette

_MOST_ROWS = 300


def write_report(dossier: Dossier, path: Path, progress: Progress = SILENT) -> None:
    """One that tells of single patients can be read by this user alone."""
    ensure_application()
    name, source = dossier.model.facts.name, dossier.origin.tested
    title = f"{name}: validation report" if name else "Validation report"
    exhibits, pictures = contents.exhibits(dossier, contents.Medium.REPORT, progress.part(0, 0.2)), {}
    for place, exhibit in enumerate(exhibits):
        progress.part(0.2, 0.9).report(place / len(exhibits))
        if exhibit.chart:
            pictures[str(place)] = _picture(*_drawing(exhibit.chart, dossier))
    body = render(
        "validation.html",
        title=title,
        imprint=f"Written on {date.today()} by NextDx {version('nextdx')}{source and f', from {source}'}. {DISCLAIMER}",
        headline=contents.headline(dossier),
        warnings=contents.warning_texts(dossier),
        exhibits=exhibits,
        widths=_widths,
        most_rows=_MOST_ROWS,
    )
    write_pdf(path, body, title, pictures, private=any(exhibit.lists_patients for exhibit in exhibits))


def _widths(exhibit: Exhibit) -> list[int]:
    """Of the first column, as a percentage, where it is a label or a short figure."""
    if not exhibit.header:
        return [25]
    return [8] if max(len(row[0]) for row in (exhibit.header, *exhibit.rows)) < 6 else []


def _drawing(chart: SummaryChart | Panels, dossier: Dossier) -> tuple[Callable[[Figure], None], int]:
    """How to draw it, and how high."""
    if isinstance(chart, Panels):
        return lambda figure: draw_panels(figure, chart, LIGHT), 90 + 160 * rows_of(chart)
    assert dossier.validation
    summary = dossier.validation.summary
    rows = min(len(summary.diagnoses), MOST_IN_MATRIX)
    drawings: dict[SummaryChart, tuple[Callable[[Figure, Summary, Palette], None], int]] = {
        SummaryChart.ACCURACY: (charts.draw_accuracy, 300),
        SummaryChart.STOPPING: (charts.draw_stopping, 320),
        SummaryChart.CALIBRATION: (charts.draw_calibration, 280),
        SummaryChart.CONFUSION: (partial(charts.draw_confusion, most=rows), 130 + 17 * rows),
    }
    draw, height = drawings[chart]
    return lambda figure: draw(figure, summary, LIGHT), height


def _picture(draw: Callable[[Figure], None], height: int) -> bytes:
    picture = BytesIO()
    with chart_style(LIGHT, 8.5):
        figure = Figure(figsize=(WIDTH / 96, height / 96), dpi=168, layout=(layout := ConstrainedLayoutEngine()))
        draw(figure)
        layout.execute(figure)
        figure.set_layout_engine(None)  # or saving would draw everything twice
        figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()
