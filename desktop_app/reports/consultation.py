"""A consultation on one page, for the patient's record."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from PySide6.QtGui import QPagedPaintDevice, QTextDocument

from core.consultation.case import Case
from core.consultation.explanation import Reason
from core.consultation.handover import Handover, handover
from core.consultation.overview import AnswerLine, Bar
from core.interview.state import Status
from core.support.phrases import DISCLAIMER, percent, plural, shorten
from desktop_app.reports.pages import escape, lay_out, paint_document, save_document
from desktop_app.support.theme import LIGHT

_ZOOMS = (1, 0.9, 0.8)
_MOST_ANSWERS = 100
_MOST_REASONS = 3
_BAR_WIDTH = 330
_IN_FULL = 10
_LENGTHS = (1, 0.7, 0.5, 0.3, 0.1)
"""Multiples of each text's usual limit, tried in turn until there is room for some of the answers."""
_LEAST_ANSWERS = 8


def save_pdf(case: Case, path: Path) -> None:
    save_document(_one_page(handover(case)), path, "NextDx consultation", DISCLAIMER, private=True)


def print_case(case: Case, printer: QPagedPaintDevice) -> None:
    paint_document(_one_page(handover(case)), printer, DISCLAIMER)


def _one_page(report: Handover) -> QTextDocument:
    """What does not fit is first set smaller. Then answers are left off, and last of all long texts are shortened."""
    for zoom in _ZOOMS if len(report.answers) <= _MOST_ANSWERS else ():
        if (whole := lay_out(_Page(report, _IN_FULL).html(len(report.answers)), zoom=zoom)).pageCount() == 1:
            return whole

    def page(length: float, answers: int) -> QTextDocument:
        return lay_out(_Page(report, length).html(answers), zoom=_ZOOMS[-1])

    length = next((length for length in _LENGTHS if page(length, _LEAST_ANSWERS).pageCount() == 1), _LENGTHS[-1])
    more = range(_LEAST_ANSWERS + 1, min(len(report.answers), _MOST_ANSWERS) + 1)
    document = page(length, _LEAST_ANSWERS + bisect_left(more, True, key=lambda n: page(length, n).pageCount() > 1))
    while document.pageCount() > 1:  # a script or a font that is wider than any allowed for
        document.setPageSize(document.pageSize() * 1.1)
    return document


class _Page:
    def __init__(self, report: Handover, length: float) -> None:
        self._report, self._length = report, length
        self._shortened = False

    def html(self, answers: int) -> str:
        report = self._report
        parts = [self._heading(), self._advice(), self._diagnoses(), self._balance(), self._answers(answers)]
        if report.note:
            parts.append(f"<h2>Note</h2><p>{self._text(report.note, 1500, lines=10)}</p>")
        remarks = [self._text(report.limits, 500)] if report.limits else []
        if self._shortened:
            remarks.append("Text that ends in … was shortened to fit. The saved case and the text summary have it all.")
        if remarks:
            parts.append(f'<p class="muted" style="margin-top: 16px">{"<br>".join(remarks)}</p>')
        return "".join(parts)

    def _text(self, text: str, most: int, lines: int = 1) -> str:
        most = max(26, int(most * self._length))
        if len(text) <= most and len(text.splitlines()) <= lines * self._length:
            return escape(text)
        self._shortened |= len(" ".join(text.split())) > most
        return escape(shorten(text, most))

    def _heading(self) -> str:
        cells = "".join(
            f'<td style="padding-right: 24px"><span class="muted">{label}</span><br><b>{self._text(text, 90)}</b></td>'
            for label, text in self._report.details
        )
        return (
            f'<p style="font-size: 22px"><b style="color: {LIGHT.accent}">NextDx</b> consultation</p>'
            f'<table cellspacing="0" style="margin-top: 8px"><tr>{cells}</tr></table>'
        )

    def _advice(self) -> str:
        advice = self._report.advice
        warning = f"<p><b>{self._text(advice.warning, 500)}</b></p>" if advice.warning else ""
        return (
            f'<table width="100%" cellspacing="0" style="margin-top: 14px"><tr>'
            f'<td width="4" bgcolor="{LIGHT.accent}"></td><td bgcolor="{LIGHT.accent_soft}" style="padding: 8px 12px">'
            f'<p style="font-size: 16px"><b>{self._text(advice.headline, 160)}</b></p>'
            f"<p>{self._text(advice.reason, 600)} {escape(advice.track_record)}</p>{warning}</td></tr></table>"
        )

    def _diagnoses(self) -> str:
        report = self._report
        rows = "".join(self._bar(bar, leads=not place) for place, bar in enumerate(report.bars))
        prevalence = f"<p><b>{self._text(report.prevalence, 400)}</b></p>" if report.prevalence else ""
        return f'<h2>Likely diagnoses</h2><table width="100%" cellspacing="0">{rows}</table>{prevalence}'

    def _bar(self, bar: Bar, leads: bool) -> str:
        colour = LIGHT.danger if bar.cant_miss else LIGHT.outline if bar.others else LIGHT.accent
        filled = round(bar.probability * _BAR_WIDTH)
        pieces = "".join(
            f'<td width="{width}" bgcolor="{shade}" style="font-size: 1px; padding: 5px 0"></td>'
            for width, shade in ((filled, colour), (_BAR_WIDTH - filled, LIGHT.track))
            if width
        )
        flag = ' <span class="danger">can\'t miss</span>' if bar.cant_miss and not bar.others else ""
        cell = f'valign="middle" style="padding: 2px 0; font-size: 13px; font-weight: {600 if leads else 400}"'
        return (
            f"<tr><td {cell}>{self._text(bar.name, 90)}{flag}</td>"
            f'<td width="{_BAR_WIDTH}" valign="middle"><table cellspacing="0"><tr>{pieces}</tr></table></td>'
            f'<td width="54" align="right" {cell}>{escape(percent(bar.probability))}</td></tr>'
        )

    def _balance(self) -> str:
        balance = self._report.balance
        if not (balance.supporting or balance.opposing):
            return ""
        sides = self._reasons("+", balance.supporting, "for"), self._reasons("−", balance.opposing, "against")
        return f"<h2>For and against {self._text(self._report.judged, 90)}</h2>{_side_by_side(*sides)}"

    def _reasons(self, sign: str, reasons: Sequence[Reason], side: str) -> str:
        rows = "".join(
            f'<tr><td width="14"><b>{sign}</b></td><td style="padding-bottom: 4px">'
            f"{self._text(reason.wording, 110)} — <b>{self._text(reason.answer, 60)}</b><br>"
            f'<span class="muted">{reason.weight.capitalize()}; {escape(reason.commonness)}</span>'
            "</td></tr>"
            for reason in reasons[:_MOST_REASONS]
        )
        if len(reasons) > _MOST_REASONS:
            rows += f'<tr><td></td><td class="muted">and {len(reasons) - _MOST_REASONS:,} more {side} it</td></tr>'
        return f'<table cellspacing="0">{rows}</table>' if rows else f'<p class="muted">No answer speaks {side} it.</p>'

    def _answers(self, count: int) -> str:
        everything, kept = self._report.answers, _most_telling(self._report, count)
        if not everything:
            return ""
        heights = list(accumulate(1 + len(line.wording[:160]) // 40 for line in kept))
        half = bisect_left(heights, heights[-1] / 2) + 1
        columns = _side_by_side(self._answer_column(kept[:half]), self._answer_column(kept[half:]))
        if len(kept) == len(everything):
            return f"<h2>Answers</h2>{columns}"
        return (
            f"<h2>Answers: {len(kept)} of {len(everything):,}</h2>{columns}"
            f"<p><b>Left off this page: the {plural(len(everything) - len(kept), 'answer')} that weighed least.</b> "
            "The saved case and the text summary list them all.</p>"
        )

    def _answer_column(self, lines: Sequence[AnswerLine]) -> str:
        rows = "".join(
            f'<tr><td class="ruled">{self._text(line.wording, 160)}</td><td class="ruled" align="right">'
            f"<{'b' if line.status is Status.ANSWERED else 'i'}>{self._text(line.answer, 90)}</td></tr>"
            for line in lines
        )
        return f'<table class="ruled" width="100%">{rows}</table>' if rows else ""


def _most_telling(report: Handover, count: int) -> list[AnswerLine]:
    """Questions still open and the answers that weigh most, in their own order."""
    balance, lines = report.balance, report.answers
    weights = {r.question_id: abs(r.log_odds) for r in balance.supporting + balance.opposing + balance.neutral}
    weights |= {line.question_id: math.inf for line in lines if line.status is Status.PUT_OFF}
    heaviest = sorted(range(len(lines)), key=lambda place: -weights.get(lines[place].question_id, -1))
    return [lines[place] for place in sorted(heaviest[:count])]


def _side_by_side(left: str, right: str) -> str:
    return (
        f'<table width="100%" cellspacing="0"><tr><td width="48%">{left}</td><td width="4%"></td>'
        f'<td width="48%">{right}</td></tr></table>'
    )
