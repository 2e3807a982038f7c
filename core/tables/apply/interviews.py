"""Recorded interviews, added to the cases of the study that they came with."""

from dataclasses import replace

import numpy as np

from core.cases import PastCases, Values
from core.support.arrays import UNANSWERED
from core.tables.apply.matching import match_cases
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import diagnoses_with_interviews
from core.tables.table import Table, index_type
from core.training.folds import units

SITE = "Recorded interviews"


def with_interviews(cases: PastCases, table: Table, plan: Plan) -> PastCases:
    """They are read with the study's questions, like any new table. Each is a patient of its own."""
    if (interviews := table.interviews) is None:
        return cases
    added, count = match_cases(interviews, cases).cases, len(interviews)
    diagnoses, labels = diagnoses_with_interviews(table, plan)
    patients = units(cases)
    return replace(
        cases,
        columns=tuple(map(_stacked, cases.columns, added.columns)),
        diagnoses=diagnoses,
        labels=labels,
        rows=np.append(cases.rows, interviews.rows + table.rows[-1]),
        patients=np.append(patients, int(patients.max()) + 1 + np.arange(count)),
        sites=None if cases.sites is None else np.append(cases.sites, np.full(count, len(cases.site_names))),
        site_names=() if cases.sites is None else (*cases.site_names, SITE),
        subgroups=tuple(replace(s, index=np.append(s.index, np.full(count, UNANSWERED))) for s in cases.subgroups),
        whole=np.arange(len(cases) + count) < len(cases),
    )


def _stacked(first: Values, second: Values) -> Values:
    distinct = np.append(first.distinct, second.distinct)
    kind = index_type(len(distinct))
    return Values(distinct, np.append(first.index.astype(kind), second.index.astype(kind) + len(first.distinct)))
