"""What keeps a patient's record from being read back from a mixture. docs/method.md gives the reasons."""

import numpy as np

from core.cases import FEW_PATIENTS
from core.mixture.layout import Layout
from core.support.arrays import Flags, Floats
from core.training.coded import ROUNDING

LEAST_IN_COMPONENT = 10
_PATIENTS_PER_DIRECTION = 10
_LEAST_OF_CENTRE = 0.15
_LEAST_TO_VARY = 3
_MOST_OF_A_SMALL_CLASS = 0.6


def without_rare_evidence(
    theta: Floats, overall: Floats, totals: Floats, layout: Layout, least: int = FEW_PATIENTS
) -> Floats:
    """(columns, components). An answer that few patients gave gets its `overall` probability in every component.

    It then moves no odds, and does not tell whose it was.
    """
    rare = (totals < least - ROUNDING)[:, None]
    if not rare.any():
        return theta
    left = 1 - layout.sum_answer_rows(overall * rare)[layout.question_of]
    return np.where(rare, overall, left * layout.normalise_rows(np.where(rare, 1e-30, theta))).astype(np.float32)


def least_to_count(patients: Floats) -> int:
    """A diagnosis of few patients keeps its own signs. Its model is marked as holding patient data, or is a fold's."""
    return _LEAST_TO_VARY if ((patients > 0) & (patients < FEW_PATIENTS)).any() else FEW_PATIENTS


def without_rare_links(counts: Floats, prior: Floats, totals: Floats, layout: Layout) -> Floats:
    """(columns, components) counts. An answer that one or two of the diagnosis's patients gave follows the `prior`.

    Such answers would rise and fall together from component to component if they were one patient's.
    """
    rare = (totals < _LEAST_TO_VARY - ROUNDING)[:, None]
    return np.where(rare, layout.sum_answer_rows(counts)[layout.question_of] * prior, counts)


def seldom_answered(counts: Floats, patients: Floats, layout: Layout) -> Flags:
    """(columns, classes): of questions that so few of a class's patients answered that the answers would be theirs."""
    least = np.minimum(FEW_PATIENTS, _MOST_OF_A_SMALL_CLASS * patients) - ROUNDING
    seldom: Flags = (layout.sum_answer_rows(counts) < least)[layout.question_of]
    return seldom


def projected(theta: Floats, shares: Floats, centre: Floats, overall: Floats, totals: Floats, layout: Layout) -> Floats:
    """(columns, components), departing from the `centre` in one direction for ten patients who answered the question.

    Pooled runs hold more group averages than there are patients, which could otherwise be solved for the records.
    """
    allowed = ((layout.sum_answers(totals) + ROUNDING) // _PATIENTS_PER_DIRECTION).astype(int)[layout.question_of]
    rank = min(len(shares), layout.columns - len(layout.widths))
    if allowed.min() >= rank:
        return theta
    count = int(np.clip(allowed.max(), 1, rank))
    scale = overall ** np.float32(-0.25)  # rare answers matter more than their variance suggests
    departures = (theta - centre) * scale
    weighted = departures * np.sqrt(shares, dtype=np.float32)
    if len(weighted) <= len(shares):
        directions = np.linalg.eigh(weighted @ weighted.T)[1][:, ::-1][:, :count]
    else:
        directions = np.linalg.qr(weighted @ np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, :count])[0]
    kept = (directions * (np.arange(count) < allowed[:, None])) @ (directions.T @ departures)
    return layout.normalise_rows(np.maximum(centre + kept / scale, _LEAST_OF_CENTRE * centre))
