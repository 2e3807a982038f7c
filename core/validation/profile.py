"""What a table holds and lacks, for the report."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases

Tally = tuple[tuple[str, int], ...]
"""(name, cases)"""


@dataclass(frozen=True)
class Profile:
    rows: int
    patients: int | None
    sites: int | None
    diagnoses: Tally
    unknown: tuple[float, ...]
    """For each question, the share of rows in which its answer is unknown."""
    lone_answers: tuple[tuple[int, int], ...]
    """The places of the question and of the answer, for each answer that occurs in one row only."""

    @property
    def labelled(self) -> int:
        return sum(count for _, count in self.diagnoses)


def profile_of(cases: PastCases) -> Profile:
    unknown, lone = [], []
    for place, (question, values) in enumerate(zip(cases.questionnaire, cases.columns, strict=True)):
        counts, known = np.bincount(values.index, minlength=len(values.distinct)), ~np.isnan(values.distinct)
        unknown.append(float(counts[~known].sum() / len(cases)))
        if not question.scale:
            times = np.bincount(values.distinct[known].astype(int), counts[known])
            lone += [(place, answer) for answer in np.flatnonzero(times == 1).tolist()]
    patients, sites = (None if column is None else len(np.unique(column)) for column in (cases.patients, cases.sites))
    diagnoses = tuple(zip(cases.diagnoses, cases.counts.tolist(), strict=True))
    return Profile(len(cases), patients, sites, diagnoses, tuple(unknown), tuple(lone))
