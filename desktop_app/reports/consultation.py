"""A consultation on one page, for the patient's record."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from PySide6.QtGui import QPagedPaintDevice, QTextDocument

from core.consultation.case import Case
from core.consultation.finishing import certainty
from core.consultation.handover import Handover, handover
from core.consultation.overview import AnswerLine
from core.interview.state import Status
from core.support.phrases import DISCLAIMER, is_right_to_left, isolated, moment, shorten
from desktop_app.reports.pages import lay_out, paint_document, render, save_document

_ZOOMS = (1, 0.9, 0.8)
_MOST_ANSWERS = 100
_IN_FULL = 10
_LENGTHS = (1, 0.7, 0.5, 0.3, 0.1)
"""Multiples of each text's usual limit, tried in turn until there is room for some of the answers."""
_LEAST_ANSWERS = 8


def save_pdf(case: Case, path: Path) -> None:
    save_page(handover(case), path)


def save_page(report: Handover, path: Path) -> None:
    save_document(_one_page(report), path, "NextDx consultation", DISCLAIMER, private=True)


def print_case(case: Case, printer: QPagedPaintDevice) -> None:
    paint_document(_one_page(handover(case)), printer, DISCLAIMER)


def _one_page(report: Handover) -> QTextDocument:
    """What does not fit is first set smaller. Then answers are left off, and last of all long texts are shortened."""
    for zoom in _ZOOMS if len(report.answers) <= _MOST_ANSWERS else ():
        if (whole := lay_out(_html(report, _IN_FULL, len(report.answers)), zoom=zoom)).pageCount() == 1:
            return whole

    def page(length: float, answers: int) -> QTextDocument:
        return lay_out(_html(report, length, answers), zoom=_ZOOMS[-1])

    length = next((length for length in _LENGTHS if page(length, _LEAST_ANSWERS).pageCount() == 1), _LENGTHS[-1])
    more = range(_LEAST_ANSWERS + 1, min(len(report.answers), _MOST_ANSWERS) + 1)
    document = page(length, _LEAST_ANSWERS + bisect_left(more, True, key=lambda n: page(length, n).pageCount() > 1))
    while document.pageCount() > 1:  # a script or a font that is wider than any allowed for
        document.setPageSize(document.pageSize() * 1.1)
    return document


@dataclass
class _Fit:
    """Shortens the texts of one page, and remembers whether it had to."""

    length: float
    shortened: bool = False

    def __call__(self, text: str, most: int, lines: int = 1) -> str:
        most = max(26, int(most * self.length))
        if len(text) <= most and len(text.splitlines()) <= lines * self.length:
            return text
        self.shortened |= len(" ".join(text.split())) > most
        return shorten(text, most)


def _html(report: Handover, length: float, answers: int) -> str:
    kept = _most_telling(report, answers)
    heights = list(accumulate(1 + len(line.wording[:160]) // 40 for line in kept))
    half = bisect_left(heights, max(heights, default=0) / 2) + 1
    mirrored = 2 * sum(_has_right_to_left(line.wording) for line in kept) > len(kept)
    return render(
        "consultation.html",
        report=report,
        first=kept[:half],
        second=kept[half:],
        fit=_Fit(length),
        moment=moment,
        certainty=certainty,
        mirrored=mirrored,
        isolated=isolated,
        has_right_to_left=_has_right_to_left,
        apart=lambda text: f"\u2068{text}\u2069" if mirrored else text,  # or "38.5 °C" would read "C° 38.5"
    )


def _has_right_to_left(text: str) -> bool:
    return any(map(is_right_to_left, text[:160].split()))


def _most_telling(report: Handover, count: int) -> list[AnswerLine]:
    """Questions still open and the answers that weigh most, in their own order."""
    balance, lines = report.balance, report.answers
    weights = {r.question_id: abs(r.log_odds) for r in balance.supporting + balance.opposing + balance.neutral}
    weights |= {line.question_id: math.inf for line in lines if line.status is Status.PUT_OFF}
    heaviest = sorted(range(len(lines)), key=lambda place: -weights.get(lines[place].question_id, -1))
    return [lines[place] for place in sorted(heaviest[:count])]
