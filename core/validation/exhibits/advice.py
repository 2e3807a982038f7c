"""How the advice to stop fared: overall, for each diagnosis, with difficult patients, and at what cost."""

from core.interview.stopping import is_reliable
from core.summary import Summary
from core.validation import sentences
from core.validation.exhibits.exhibit import Exhibit, SummaryChart
from core.validation.measures import estimate
from core.validation.result import Validation
from core.validation.sentences import interval

_NEVER = "Never"


def stopping(summary: Summary) -> Exhibit:
    header, rows = ("The interview ended", "Share", "Leading diagnosis right"), sentences.endings(summary.stop)
    return Exhibit("When to stop", sentences.stop_sentence(summary), header, rows, chart=SummaryChart.STOPPING)


def by_diagnosis(validation: Validation) -> Exhibit | None:
    stop = validation.summary.stop
    if stop.confident is None:
        return None
    rows = [
        (
            scores.name,
            f"{times:,}" if is_reliable(scores) else _NEVER,
            interval(estimate(right, times, stop.independence) if times else None),
        )
        for scores, (times, right) in zip(validation.interviews.scores, stop.confident.by_leader, strict=False)
    ]
    note = f"“{_NEVER}” marks a diagnosis that validation found too seldom for confident advice."
    return Exhibit(
        "Each diagnosis's advice",
        "The record that a clinician sees beside confident advice.",
        ("Diagnosis", "Advised confidently", "Then right"),
        rows,
        "" if all(map(is_reliable, validation.interviews.scores[: len(rows)])) else note,
    )


def under_stress(summary: Summary) -> Exhibit | None:
    stop = summary.stop
    if stop.sure_and_wrong_with_slips is None:
        return None
    wrong = stop.confident.share * (1 - stop.confident.right.value) if stop.confident else 0
    patients = {
        "Like the table's": estimate(wrong * summary.replayed, summary.replayed, stop.independence),
        "With one answer in twenty a slip": stop.sure_and_wrong_with_slips,
        "With a diagnosis that the model lacks": stop.sure_of_unlisted,
    }
    return Exhibit(
        "Confidently wrong advice",
        "Real patients slip, and some have what the table never saw.",
        ("Patients", "Confidently misnamed"),
        [(kind, interval(found)) for kind, found in patients.items() if found],
        "For the last, a diagnosis is taken out of the model and its held-out patients are interviewed. A diagnosis "
        "that closely resembles another is the likeliest to be misnamed.",
    )


def tests(summary: Summary) -> Exhibit | None:
    effort = summary.stop.effort
    if effort is None or not effort.tests:
        return None
    rows = [(name, interval(needed)) for name, needed in effort.tests]
    return Exhibit("Tests", sentences.effort_sentence(effort), ("Test", "Patients who needed it"), rows)
