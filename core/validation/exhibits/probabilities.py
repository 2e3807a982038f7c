"""Whether the probabilities can be believed and acted on, for the leader and for each main diagnosis."""

from collections.abc import Iterator

import numpy as np

from core.model import Model
from core.summary import DiagnosisScores, Summary
from core.support.arrays import Flags, Floats
from core.validation import sentences
from core.validation.detail.curves import Coefficient, calibration_line, net_benefit, roc_curve
from core.validation.exhibits.exhibit import Exhibit, Panel, Panels, SummaryChart, Trace
from core.validation.measures import reliability
from core.validation.result import Validation

_LEAST_CASES = 10
_MOST_PANELS = 8
_MOST_FITTED = 40
_THRESHOLDS = np.linspace(0.01, 0.95, 95)
_ENDS = np.array([0.0, 1.0])
DIAGONAL = Trace("Ideal", _ENDS, _ENDS)
_CHOSEN = f"With every answer. Drawn are can't-miss diagnoses and the commonest, if they have {_LEAST_CASES} cases."


def of_the_leader(summary: Summary) -> Exhibit:
    note = "Points on the diagonal can be believed; those below it are overconfident. Larger points hold more cases."
    return Exhibit("Calibration", sentences.describe_calibration(summary), note=note, chart=SummaryChart.CALIBRATION)


def calibration_by_diagnosis(model: Model, validation: Validation) -> Exhibit | None:
    rows, panels, independence = [], [], validation.scored.independence
    for scores, probabilities, positive in _main(model, validation, _MOST_FITTED):
        slope, intercept = calibration_line(probabilities, positive, independence)
        expected = f"{probabilities.mean() * validation.summary.cases:,.0f}"
        rows.append((scores.name, f"{scores.cases:,}", expected, _coefficient(slope), _coefficient(intercept)))
        panels.append(Panel(scores.name, (DIAGONAL,), bins=reliability(probabilities, positive, independence).bins))
    if not rows:
        return None
    return Exhibit(
        "Calibration by diagnosis",
        "A slope of 1 and an intercept of 0 are ideal. A slope under 1 means that the probabilities are too extreme, "
        "and an intercept under 0 that they are too high.",
        ("Diagnosis", "Cases", "Expected", "Slope", "Intercept"),
        rows,
        f"{_CHOSEN} One that is told apart perfectly has no slope.",
        Panels("Probability shown", "Had the diagnosis", tuple(panels[:_MOST_PANELS])),
    )


def roc_curves(model: Model, validation: Validation) -> Exhibit | None:
    panels = tuple(
        Panel(
            f"{' '.join(scores.name.split())}\nAUC {sentences.bounded(scores.auc, scores.auc_interval, 2)}",
            (Trace("Chance", _ENDS, _ENDS),),
            Trace("This model", *roc_curve(probabilities, positive)),
        )
        for scores, probabilities, positive in _main(model, validation, _MOST_PANELS)
    )
    text = "How many cases of a diagnosis are found, against how many others are taken for it, at every cut-off."
    chart = Panels("False positives (1 − specificity)", "Sensitivity", panels)
    return Exhibit("ROC curves", text, note=_CHOSEN, chart=chart) if panels else None


def decision_curves(model: Model, validation: Validation) -> Exhibit | None:
    panels = tuple(
        Panel(
            scores.name,
            (
                Trace("Acting on everyone", _THRESHOLDS, net_benefit(np.ones(len(positive)), positive, _THRESHOLDS)),
                Trace("Acting on no one", _ENDS, 0 * _ENDS),
            ),
            Trace("This model", _THRESHOLDS, net_benefit(probabilities, positive, _THRESHOLDS)),
            top=float(positive.mean()),
        )
        for scores, probabilities, positive in _main(model, validation, _MOST_PANELS)
    )
    text = "The model helps at the thresholds where its line is above both acting on everyone and acting on no one."
    note = f"Net benefit is the true positives, less the false ones weighed at the threshold's odds. {_CHOSEN}"
    chart = Panels("Probability at which one would act", "Net benefit, of all patients", panels)
    return Exhibit("Decision curves", text, note=note, chart=chart) if panels else None


def _main(model: Model, validation: Validation, most: int) -> Iterator[tuple[DiagnosisScores, Floats, Flags]]:
    """Each one's scores, its probability in every case, and the cases that have it."""
    scores, scored = validation.summary.diagnoses, validation.scored
    enough = [p for p in range(len(model.diagnoses)) if scores[p].cases >= _LEAST_CASES and scores[p].auc is not None]
    for place in sorted(enough, key=lambda p: (not model.diagnoses[p].cant_miss, -scores[p].cases))[:most]:
        yield scores[place], scored.posteriors[:, place], scored.labels == place


def _coefficient(found: Coefficient | None) -> str:
    return f"{found.value:z.2f} ({found.low:z.2f} to {found.high:z.2f})".replace("-", "−") if found else "–"
