"""What a table holds and lacks, for the report."""

from dataclasses import dataclass, field

import numpy as np

from core.cases import PastCases, Values

Tally = tuple[tuple[str, int], ...]
"""(name, cases)"""


@dataclass(frozen=True)
class Profile:
    rows: int
    interviews: int
    """Rows with a diagnosis that are recorded interviews, not whole forms."""
    patients: int
    sites: int
    diagnoses: Tally
    columns: tuple[Values, ...] = field(repr=False)
    """Of the whole forms, if there are any. So are the two below."""
    unknown: tuple[float, ...]
    """For each question, the share of rows in which its answer is unknown."""
    lone_answers: tuple[tuple[int, int], ...]
    """The places of the question and of the answer, for each answer that occurs in one row only."""

    @property
    def labelled(self) -> int:
        return sum(count for _, count in self.diagnoses)

    @property
    def has_whole_forms(self) -> bool:
        return self.interviews < self.labelled


def profile_of(cases: PastCases) -> Profile:
    forms = cases.take(np.flatnonzero(cases.whole)) if cases.whole is not None and cases.whole.any() else cases
    unknown, lone = [], []
    for place, (question, values) in enumerate(zip(forms.questionnaire, forms.columns, strict=True)):
        counts, known = np.bincount(values.index, minlength=len(values.distinct)), ~np.isnan(values.distinct)
        unknown.append(float(counts[~known].sum() / len(forms)))
        if not question.scale:
            times = np.bincount(values.distinct[known].astype(int), counts[known])
            lone += [(place, answer) for answer in np.flatnonzero(times == 1).tolist()]
    return Profile(
        len(cases),
        0 if cases.whole is None else int((~cases.whole & (cases.labels >= 0)).sum()),
        cases.patient_count,
        0 if cases.sites is None else len(np.unique(cases.sites)),
        tuple(zip(cases.diagnoses, cases.counts.tolist(), strict=True)),
        forms.columns,
        tuple(unknown),
        tuple(lone),
    )
