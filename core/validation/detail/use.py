"""How a model did in use, from an export of saved cases: what clinicians were shown, and what they then diagnosed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.facts import POOLED, title_of
from core.model import Model
from core.summary import Calibration
from core.support import case_columns
from core.support.arrays import Flags, Floats
from core.support.cell_text import spelling_key
from core.support.estimates import Estimate
from core.tables.plan.patients import interviews_in
from core.tables.table import Table
from core.validation.measures import reliability, share_of
from core.validation.profile import CaseCounts


@dataclass(frozen=True)
class Advised:
    """The cases that ended on one kind of advice."""

    verdict: str
    """Empty where none was recorded."""
    cases: int
    outcomes: int
    right: Estimate | None
    unlisted: int


@dataclass(frozen=True)
class Use:
    """A case's outcome is the diagnosis that its clinician recorded. Only cases with one can be right or wrong."""

    cases: int
    models: CaseCounts
    """The titles of the models that advised them."""
    set_aside: int
    """Cases of other models, where some are this model's own."""
    outcomes: int
    confirmed: int
    right: Estimate | None
    """The diagnosis that led was the outcome."""
    right_if_confirmed: Estimate | None
    advised: tuple[Advised, ...]
    calibration: Calibration | None
    questions: float | None
    """On average."""
    question_quartiles: tuple[float, ...]
    unlisted: CaseCounts
    """Outcomes that the model lacks, commonest first."""
    right_now: Estimate | None = None
    """The model that is being checked, on the answers that were recorded."""


def use_of(model: Model, table: Table, target: str) -> Use | None:
    """None unless the table holds saved cases."""
    if not (saved := interviews_in(table)).any():
        return None
    titles = _texts(table, case_columns.MODEL)
    own = saved & (titles == title_of(model.facts))
    kept = own if own.any() else saved
    listed = {spelling_key(text): d.name for d in model.diagnoses for text in (*d.spellings, d.name)}
    written: dict[str, str] = {}

    def named(text: str) -> str:
        return listed.get(key := spelling_key(text)) or written.setdefault(key, text)

    outcome, leader = (_texts(table, name, named)[kept] for name in (target, case_columns.LEADER))
    verdicts, known = _texts(table, case_columns.ADVICE)[kept], outcome != ""
    shown, asked = (_numbers(table, name)[kept] for name in (case_columns.PROBABILITY, case_columns.ASKED))
    unlisted = known & ~np.isin(outcome, model.diagnosis_names)
    right, judged = (leader == outcome) | (unlisted & (leader == POOLED)), known & (leader != "")
    confirmed = known & (_texts(table, case_columns.CONFIRMED, spelling_key)[kept] == "yes")
    weighed, asked = judged & (shown >= 0) & (shown <= 1), asked[asked >= 0]

    def right_among(some: Flags) -> Estimate | None:
        return share_of(right[some & judged], 1) if (some & judged).any() else None

    def advised(verdict: str) -> Advised:
        so = verdicts == verdict
        return Advised(verdict, int(so.sum()), int(known[so].sum()), right_among(so), int(unlisted[so].sum()))

    return Use(
        cases=int(kept.sum()),
        models=tuple(Counter(titles[kept]).most_common()),
        set_aside=int((saved & ~kept).sum()),
        outcomes=int(known.sum()),
        confirmed=int(confirmed.sum()),
        right=right_among(known),
        right_if_confirmed=right_among(confirmed),
        advised=tuple(advised(verdict) for verdict, _ in Counter(verdicts).most_common()),
        calibration=reliability(shown[weighed], right[weighed], 1) if weighed.any() else None,
        questions=float(asked.mean()) if len(asked) else None,
        question_quartiles=tuple(np.percentile(asked, (25, 50, 75)).tolist()) if len(asked) else (),
        unlisted=tuple(Counter(outcome[unlisted]).most_common()),
    )


def _texts(table: Table, name: str, read: Callable[[str], str] = str) -> np.ndarray:
    """Blanks, if the column has been deleted."""
    if (column := table.find(name)) is None:
        return np.full(len(table), "", dtype=object)
    return np.array([read(text) for text in column.texts], dtype=object)[column.index]


def _numbers(table: Table, name: str) -> Floats:
    column = table.find(name)
    return column.numbers[column.index] if column else np.full(len(table), np.nan)
