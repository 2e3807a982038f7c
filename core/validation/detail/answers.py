"""How each question was answered. One that the form skipped is not missing."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Answered:
    values: Floats
    """Distinct, known and rising."""
    counts: Ints
    unknown: int
    skipped: int
    """Rows without an answer, to which the question did not apply."""

    @property
    def known(self) -> int:
        return int(self.counts.sum())


def answers_of(cases: PastCases) -> list[Answered]:
    """For each question, from the whole forms if there are any."""
    forms = cases.take(np.flatnonzero(cases.whole)) if cases.whole is not None and cases.whole.any() else cases
    questionnaire, found = forms.questionnaire, []
    asked = np.broadcast_to(True, (len(forms), len(questionnaire)))
    rules = questionnaire.applicability(len(forms), lambda place: forms.columns[place].values, asked)
    for place, column in enumerate(forms.columns):
        known, counts = ~np.isnan(column.distinct), np.bincount(column.index, minlength=len(column.distinct))
        values, places = np.unique(column.distinct[known], return_inverse=True)
        conditional = place in questionnaire.parents
        skipped = int((rules.excluded[:, place] & ~known[column.index]).sum()) if conditional else 0
        totals = np.bincount(places, counts[known], len(values)).astype(int)
        found.append(Answered(values, totals, int(counts[~known].sum()) - skipped, skipped))
    return found
