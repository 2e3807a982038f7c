"""What a table holds, in counts."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases

CaseCounts = tuple[tuple[str, int], ...]
"""(name, cases)"""


@dataclass(frozen=True)
class Profile:
    rows: int
    interviews: int
    """Rows with a diagnosis that are recorded interviews, not whole forms."""
    patients: int
    sites: int
    diagnoses: CaseCounts

    @property
    def labelled(self) -> int:
        return sum(count for _, count in self.diagnoses)

    @property
    def has_whole_forms(self) -> bool:
        return self.interviews < self.labelled


def profile_of(cases: PastCases) -> Profile:
    return Profile(
        len(cases),
        0 if cases.whole is None else int((~cases.whole & (cases.labels >= 0)).sum()),
        cases.patient_count,
        0 if cases.sites is None else len(np.unique(cases.sites)),
        tuple(zip(cases.diagnoses, cases.counts.tolist(), strict=True)),
    )
