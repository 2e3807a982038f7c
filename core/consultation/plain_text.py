"""A case as plain text, to paste into the patient's record."""

from core.consultation.case import Case
from core.consultation.finishing import certainty
from core.consultation.handover import Handover, handover
from core.support.phrases import DISCLAIMER, answered, moment

_MOST_REASONS = 5


def text_summary(case: Case) -> str:
    return as_text(handover(case))


def as_text(report: Handover) -> str:
    blocks = [["NextDx consultation", *(f"{label}: {text}" for label, text in report.details)]]
    if outcome := report.outcome:
        facts = ", ".join(filter(None, [outcome.code, certainty(outcome), f"recorded {moment(outcome.recorded)}"]))
        blocks.append([f"Clinician's diagnosis: {outcome.diagnosis} ({facts})"])
    blocks.append([report.urgent, f"{report.headline}. {report.reason}".strip(), report.warning])
    bars = [f"- {bar.name}: {bar.figure}" + "".join(f" ({tag})" for tag in bar.tags) for bar in report.bars]
    blocks.append(["Likely diagnoses", *bars, report.prevalence])
    for side, reasons in (("For", report.balance.supporting), ("Against", report.balance.opposing)):
        if reasons:
            lines = [f"- {answered(r.wording, r.answer)} ({r.weight}; {r.commonness})" for r in reasons[:_MOST_REASONS]]
            blocks.append([f"{side} {report.judged}", *lines])
    if report.answers:
        blocks.append(["Answers", *(f"- {answered(line.wording, line.answer)}" for line in report.answers)])
    if report.note:
        blocks.append(["Note", report.note])
    blocks.append([report.limits and f"Limits of the model: {report.limits}", DISCLAIMER])
    return "\n\n".join("\n".join(filter(None, block)) for block in blocks) + "\n"
