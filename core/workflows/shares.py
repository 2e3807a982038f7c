"""A population's share of each diagnosis: the mean of its cases' probabilities.

Estimating the mix by EM does far worse at a new site, since it takes other habits of answering for prevalence.
"""

from dataclasses import dataclass
from pathlib import Path

from core.errors import TableError
from core.support.arrays import Floats
from core.support.estimates import Estimate
from core.support.phrases import percent, plural
from core.tables.formats.spreadsheets import write_spreadsheet
from core.validation.measures import estimate

_DIGITS = 6


@dataclass(frozen=True)
class Shares:
    estimates: dict[str, Estimate]
    """Largest first. The intervals are for a sample of this size, and trust the model's probabilities."""
    cases: int
    unanswered: int
    """Rows with no answer at all, which would only repeat the training mix."""

    @property
    def caption(self) -> str:
        left_out = f", leaving out {plural(self.unanswered, 'row')} with no answers" if self.unanswered else ""
        return (
            f"Mean probabilities of {plural(self.cases, 'case')}{left_out}. "
            "The 95% intervals allow for sampling, not for a model that fits this population badly."
        )


def shares_of(names: tuple[str, ...], totals: Floats, cases: int, unanswered: int) -> Shares:
    """`totals` are each diagnosis's probabilities, summed over the cases."""
    if not cases:
        raise TableError("No row has an answer that the model knows, so there are no shares. Check the columns.")
    pairs = sorted(zip(names, totals.tolist(), strict=True), key=lambda pair: -pair[1])
    return Shares({name: estimate(min(total, cases), cases) for name, total in pairs}, cases, unanswered)


def share_text(share: Estimate) -> str:
    return f"{percent(share.value)} ({percent(share.low)} to {percent(share.high)})"


def save_shares(shares: Shares, path: Path) -> None:
    rows: list[list[str | float]] = [["diagnosis", "share", "low", "high"]]
    for name, share in shares.estimates.items():
        rows.append([name, *(round(number, _DIGITS) for number in (share.value, share.low, share.high))])
    write_spreadsheet(path, rows, private=True)
