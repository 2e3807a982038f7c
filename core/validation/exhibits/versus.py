"""One model against another."""

from core.support.phrases import isolated, plural, shorten
from core.validation.detail.comparison import Difference, ModelComparison
from core.validation.exhibits.exhibit import Exhibit


def headline(comparison: ModelComparison) -> str:
    found, (first, second) = comparison.accuracy, (f"“{isolated(shorten(name, 40))}”" for name in comparison.names)
    cases = f"on the same {plural(comparison.cases, 'case')}"
    if not found.clear:
        return f"Neither model is clearly right more often {cases}: they differ by {_gap(found, 100, 1)} points."
    better, worse = (first, second) if found.low > 0 else (second, first)
    least, most = sorted(100 * abs(end) for end in (found.low, found.high))
    lead = f"{100 * abs(found.first - found.second):.1f} points ({least:.1f} to {most:.1f})"
    return f"{better} is right more often than {worse} {cases}, by {lead}."


def table(comparison: ModelComparison) -> Exhibit:
    names = [shorten(name, 30) for name in comparison.names]

    def row(label: str, found: Difference, is_share: bool, digits: int) -> tuple[str, ...]:
        """More of a share is better, and less of anything else."""
        scale, unit = (100, "%") if is_share else (1, "")
        both = (f"{scale * value:.{digits}f}{unit}" for value in (found.first, found.second))
        better = names[(found.low > 0) != is_share] if found.clear else "Neither"
        if found is comparison.questions and (right := comparison.accuracy_at_stop) and right.clear:
            # Stopping sooner is no merit in the model that is then wrong more often.
            better = better if (right.low > 0) == (found.high < 0) else "Neither"
        return label, *both, _gap(found, scale, digits), better

    measures = (
        ("Right with every answer", comparison.accuracy, True, 1),
        ("Log loss", comparison.log_loss, False, 3),
        ("Brier score", comparison.brier, False, 3),
        ("Right at the stop", comparison.accuracy_at_stop, True, 1),
        ("Questions to the stop", comparison.questions, False, 1),
    )
    return Exhibit(
        "The two models compared",
        "The comparison is fair only if neither was trained on these cases.",
        ("Measure", *names, "Difference", "Clearly better"),
        [row(label, found, is_share, digits) for label, found, is_share, digits in measures if found],
        "The difference is the first model's figure less the second's, with its paired 95% interval.",
    )


def _gap(found: Difference, scale: int, digits: int) -> str:
    gap, low, high = (f"{scale * part:+z.{digits}f}" for part in (found.first - found.second, found.low, found.high))
    return f"{gap} ({low} to {high})".replace("-", "−")
