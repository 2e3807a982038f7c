"""A case as plain text, to paste into the patient's record."""

from core.consultation.case import Case
from core.consultation.handover import handover
from core.support.phrases import DISCLAIMER, percent

_MOST_REASONS = 5


def text_summary(case: Case) -> str:
    report = handover(case)
    bars = [f"- {bar.name}: {percent(bar.probability)}" + " (can't miss)" * bar.cant_miss for bar in report.bars]
    blocks = [
        ["NextDx consultation", *(f"{label}: {text}" for label, text in report.details)],
        [report.advice.text],
        ["Likely diagnoses", *bars, report.prevalence],
    ]
    for side, reasons in (("For", report.balance.supporting), ("Against", report.balance.opposing)):
        if reasons:
            lines = [f"- {r.wording} — {r.answer} ({r.weight}; {r.commonness})" for r in reasons[:_MOST_REASONS]]
            blocks.append([f"{side} {report.judged}", *lines])
    if report.answers:
        blocks.append(["Answers", *(f"- {line.wording} — {line.answer}" for line in report.answers)])
    if report.note:
        blocks.append(["Note", report.note])
    blocks.append([report.limits, DISCLAIMER])
    return "\n\n".join("\n".join(filter(None, block)) for block in blocks) + "\n"
