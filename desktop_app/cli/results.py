"""A validation on the console and on paper, for `train` and `evaluate`."""

from dataclasses import asdict
from pathlib import Path

from core.model import Model
from core.support.phrases import percent, shorten
from core.validation.cautions import warning_texts
from core.validation.result import Validation
from core.validation.sentences import describe_accuracy, describe_mistakes, headline, interval, key_figures, method_text
from desktop_app.support.console import columns, show, show_json, tell

_SHOWN_DIAGNOSES = 30
_SHOWN_MISTAKES = 5


def show_validation(validation: Validation, as_json: bool) -> None:
    summary = validation.summary
    if as_json:
        mistakes = [asdict(mistake) for mistake in validation.mistakes]
        overall = {"headline": headline(summary), "calibration_error": summary.calibration_error}
        fields, words = asdict(summary), {"method": method_text(summary.method), "warnings": warning_texts(summary)}
        show_json({**overall, **fields, **words, "codes": {name: fields[name] for name in words}, "mistakes": mistakes})
        return
    diagnoses = [
        (
            shorten(d.name, 32),
            f"{d.cases:,}",
            *(interval(found, 0) for found in (d.sensitivity, d.specificity, d.positive_predictive_value)),
        )
        for d in summary.diagnoses[:_SHOWN_DIAGNOSES]
    ]
    hidden = len(summary.diagnoses) - len(diagnoses)
    show(
        headline(summary),
        *(f"Warning: {warning}" for warning in warning_texts(summary)),
        "",
        *columns(key_figures(summary)),
        "",
        describe_accuracy(summary),
        "",
        *columns([("Diagnosis", "Cases", "Sensitivity", "Specificity", "Predictive value"), *diagnoses]),
        *([f"  The PDF report and --json have the other {hidden:,}."] if hidden else []),
        "",
        describe_mistakes(validation, _SHOWN_MISTAKES),
        *(
            f"  Row {mistake.row}: {mistake.recorded}, taken for {mistake.leading} ({percent(mistake.probability)})"
            for mistake in validation.mistakes[:_SHOWN_MISTAKES]
        ),
    )


def save_report(model: Model, validation: Validation, path: Path) -> None:
    from desktop_app.reports.validation import write_validation_report

    write_validation_report(model, validation, path)
    tell(f"Saved {path}")
