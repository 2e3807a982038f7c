"""From a table and its plan to cases."""

from collections import Counter
from dataclasses import replace

import numpy as np

from core.cases import PastCases
from core.errors import TableError
from core.progress import SILENT, Progress, Stage
from core.questionnaire import Questionnaire
from core.tables.columns.remarks import without_rare_unknowns
from core.tables.columns.values import column_values, groups_of
from core.tables.plan.choices import Plan, Rare
from core.tables.plan.diagnoses import FEW_CASES, POOLED, read_diagnoses, relabelled
from core.tables.table import Table


def build_cases(table: Table, plan: Plan, progress: Progress = SILENT) -> PastCases:
    diagnoses, labels = read_diagnoses(table, plan)
    if plan.target is not None:
        _check_diagnoses(plan.target, diagnoses, int((labels >= 0).sum()))
    questionnaire = plan.questionnaire()
    columns = []
    for place, question in enumerate(questionnaire):
        progress.part(0, 1, Stage.CODING).report(place / len(questionnaire))
        columns.append(column_values(table, question))
    questionnaire = Questionnaire(tuple(without_rare_unknowns(q, table.column(q.column)) for q in questionnaire))
    patients, sites = groups_of(table, plan.patient, blank_alone=True), groups_of(table, plan.site, blank_alone=False)
    cases = PastCases(questionnaire, tuple(columns), diagnoses, labels, table.rows, patients, sites)
    return cases if plan.rare == "keep" or plan.target is None else _without_rare(cases, plan.rare)


def _check_diagnoses(target: str, diagnoses: tuple[str, ...], labelled: int) -> None:
    if len(diagnoses) < 2:
        found = f'only the diagnosis "{diagnoses[0]}"' if diagnoses else "no diagnosis"
        raise TableError(f'"{target}" holds {found}. Choose a column with two or more.')
    if len(diagnoses) > max(20, 0.8 * labelled):
        raise TableError(f'"{target}" is different in nearly every row. Choose the column that holds the diagnosis.')


def _without_rare(cases: PastCases, rare: Rare) -> PastCases:
    counts = cases.counts.tolist()
    names = [name if count >= FEW_CASES else POOLED for name, count in zip(cases.diagnoses, counts, strict=True)]
    totals: Counter[str] = Counter()
    for name, count in zip(names, counts, strict=True):
        if rare == "pool" or count >= FEW_CASES:
            totals[name] += count
    if len(totals) < 2:
        raise TableError(f"Fewer than two diagnoses have {FEW_CASES} cases. Keep the rare ones, or add cases.")
    places = {name: place for place, (name, _) in enumerate(totals.most_common())}
    labels = relabelled(cases.labels, [places.get(name, -1) for name in names])
    kept = (labels >= 0) | (cases.labels < 0)
    cases = replace(cases, diagnoses=tuple(places), labels=labels)
    return cases if kept.all() else cases.take(np.flatnonzero(kept))
