"""How a model did in clinics."""

from core.interview.stopping import Verdict
from core.support.phrases import listing, percent, plural, share
from core.validation.detail.use import Use
from core.validation.exhibits.exhibit import Exhibit, Panel, Panels
from core.validation.exhibits.probabilities import DIAGONAL
from core.validation.sentences import interval, times_right

_ENOUGH_OUTCOMES = 0.8


def headline(use: Use) -> str:
    if use.right is None:
        return f"In use: {plural(use.cases, 'case')}, and no outcome yet to check them by."
    asked = "" if use.questions is None else f" after {plural(round(use.questions), 'question')} on average"
    outcomes = f"{share(use.outcomes, use.cases)} of {plural(use.cases, 'case')} have an outcome"
    return f"In use: right {times_right(use.right.value)}{asked}; {outcomes}."


def warning_texts(use: Use) -> list[str]:
    if not 0 < use.outcomes < _ENOUGH_OUTCOMES * use.cases:
        return []
    return [
        f"{share(use.cases - use.outcomes, use.cases)} of the cases have no outcome. If the hard ones are among them, "
        "these figures flatter the model."
    ]


def figures(use: Use) -> Exhibit:
    models = listing([f"{title or 'Not recorded'} ({count:,})" for title, count in use.models])
    aside = f". Left out: {plural(use.set_aside, 'case')} of other models" if use.set_aside else ""
    confident = next((advised.right for advised in use.advised if advised.verdict == Verdict.CONFIDENT), None)
    lacking, outcomes = sum(count for _, count in use.unlisted), share(use.outcomes, use.cases)
    rows = {
        "Advised by": models + aside,
        "With an outcome": f"{use.outcomes:,} of {use.cases:,} ({outcomes}); {use.confirmed:,} confirmed",
        "Right at confident advice": interval(confident),
        "Right wherever it ended": interval(use.right),
        "Right in confirmed cases": interval(use.right_if_confirmed),
        "Calibration error": f"{100 * use.calibration.error:.1f} points" if use.calibration else "–",
        "Questions asked": _questions(use),
        "Unlisted diagnoses": f"{lacking:,} ({share(lacking, use.outcomes)} of outcomes)" if lacking else "None",
        "Right if asked again now": interval(use.right_now),
    }
    note = (
        "The last figure is this model's, on the recorded answers; the others are for what the clinicians were shown. "
        "A clinician may be swayed by the model's leader, so confirmed outcomes are the better test."
    )
    return Exhibit("In use", rows=list(rows.items()), note=note)


def advice(use: Use) -> Exhibit:
    rows = [
        (_verdict(one.verdict), f"{one.cases:,}", f"{one.outcomes:,}", interval(one.right), f"{one.unlisted:,}")
        for one in use.advised
    ]
    return Exhibit("The advice in use", "", ("Last advice", "Cases", "Outcomes", "Leader right", "Unlisted"), rows)


def calibration(use: Use) -> Exhibit | None:
    if use.calibration is None:
        return None
    panel = Panel(f"Off by {100 * use.calibration.error:.1f} points", (DIAGONAL,), bins=use.calibration.bins)
    return Exhibit(
        "Calibration in use",
        header=("Probability shown", "Cases", "Leader right"),
        rows=[(percent(one.shown), f"{one.cases:,}", interval(one.right)) for one in panel.bins],
        chart=Panels("Probability shown for the leader", "Leader right", (panel,)),
    )


def unlisted(use: Use) -> Exhibit | None:
    rows = [(name, f"{count:,}") for name, count in use.unlisted]
    text = "Clinicians recorded these, and the model lacks them. Retraining with the export adds the common ones."
    return Exhibit("Unlisted diagnoses", text, ("Diagnosis", "Cases"), rows, lists_patients=True) if rows else None


def _questions(use: Use) -> str:
    if use.questions is None:
        return "–"
    low, middle, high = use.question_quartiles
    return f"{use.questions:.1f} on average; median {middle:g} (quartiles {low:g} to {high:g})"


def _verdict(code: str) -> str:
    return code.replace("_", " ").capitalize() or "Not recorded"
