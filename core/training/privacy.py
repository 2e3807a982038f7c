"""What keeps a patient's record from being read back from a mixture. docs/method.md gives the reasons."""

import numpy as np

from core.cases import FEW_PATIENTS
from core.mixture.layout import Layout
from core.support.arrays import Floats
from core.training.coded import ROUNDING

LEAST_IN_COMPONENT = 10
_PATIENTS_PER_DIRECTION = 10
_LEAST_OF_CENTRE = 0.15
_LEAST_TO_VARY = 3


def without_rare_evidence(theta: Floats, overall: Floats, totals: Floats, layout: Layout) -> Floats:
    """(columns, components). An answer that few patients gave gets its `overall` probability in every component.

    It then moves no odds, and does not tell whose it was.
    """
    rare = (totals < FEW_PATIENTS - ROUNDING)[:, None]
    if not rare.any():
        return theta
    left = 1 - layout.sum_answer_rows(overall * rare)[layout.question_of]
    return np.where(rare, overall, left * layout.normalise_rows(np.where(rare, 1e-30, theta))).astype(np.float32)


def without_rare_links(counts: Floats, prior: Floats, totals: Floats, layout: Layout) -> Floats:
    """(columns, components) counts. An answer that one or two of the diagnosis's patients gave follows the `prior`.

    Such answers would rise and fall together from component to component if they were one patient's.
    """
    rare = (totals < _LEAST_TO_VARY - ROUNDING)[:, None]
    return np.where(rare, layout.sum_answer_rows(counts)[layout.question_of] * prior, counts)


def projected(
    theta: Floats, shares: Floats, centre: Floats, overall: Floats, patients: float, layout: Layout
) -> Floats:
    """(columns, components), departing from the `centre` in only a few directions.

    Pooled runs hold more group averages than there are patients, which could otherwise be solved for the records.
    """
    count = max(1, int(patients // _PATIENTS_PER_DIRECTION))
    if count >= min(len(shares), layout.columns - len(layout.widths)):
        return theta
    scale = overall ** np.float32(-0.25)  # rare answers matter more than their variance suggests
    departures = (theta - centre) * scale
    weighted = departures * np.sqrt(shares, dtype=np.float32)
    if len(weighted) <= len(shares):
        directions = np.linalg.eigh(weighted @ weighted.T)[1][:, -count:]
    else:
        directions = np.linalg.qr(weighted @ np.linalg.eigh(weighted.T @ weighted)[1][:, -count:])[0]
    kept = centre + directions @ (directions.T @ departures) / scale
    return layout.normalise_rows(np.maximum(kept, _LEAST_OF_CENTRE * centre))
