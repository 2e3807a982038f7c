"""From a table and its plan to cases."""

from collections import Counter
from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS, PastCases
from core.errors import TableError
from core.facts import POOLED
from core.progress import SILENT, Progress, Stage
from core.support.arrays import UNANSWERED
from core.tables.apply.interviews import with_interviews
from core.tables.columns.values import column_values
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import DiagnosisCounts, codes_of, count_diagnoses, read_diagnoses, relabelled
from core.tables.plan.groupings import with_groups
from core.tables.plan.patients import patients_of
from core.tables.plan.vetting import anonymous
from core.tables.table import Table


def build_cases(table: Table, plan: Plan, progress: Progress = SILENT) -> PastCases:
    diagnoses, labels = read_diagnoses(table, plan)
    if plan.target is not None:
        _check_diagnoses(plan.target, diagnoses, int((labels >= 0).sum()))
    patients_of(table, plan, progress.part(0, 0.3, Stage.CODING))
    questionnaire = anonymous(table, plan).questionnaire()
    columns = []
    for place, question in enumerate(questionnaire):
        progress.part(0.3, 1, Stage.CODING).report(place / len(questionnaire))
        columns.append(column_values(table, question))
    cases = with_groups(PastCases(questionnaire, tuple(columns), diagnoses, labels, table.rows), table, plan)
    cases, counts = with_interviews(cases, table, plan), count_diagnoses(table, plan)
    cases, complete = _without_rare(cases, counts), plan.complete and counts.none_set_aside
    asked = {table.find(name) for question in questionnaire for name in (question.column, question.id)}
    others = tuple(column.name for column in table.columns if column not in asked and not column.unnamed)
    return replace(cases, complete=complete, other_columns=others, spellings=codes_of(plan, cases.diagnoses))


def _check_diagnoses(target: str, diagnoses: tuple[str, ...], labelled: int) -> None:
    if len(diagnoses) < 2:
        found = f'only the diagnosis "{diagnoses[0]}"' if diagnoses else "no diagnosis"
        raise TableError(f'"{target}" holds {found}. Choose a column with two or more.')
    if len(diagnoses) > max(20, 0.8 * labelled):
        raise TableError(f'"{target}" is different in nearly every row. Choose the column that holds the diagnosis.')


def _without_rare(cases: PastCases, counts: DiagnosisCounts) -> PastCases:
    if not counts.rare or counts.fate == "keep":
        return cases
    names = [POOLED if name in counts.rare else name for name in cases.diagnoses]
    totals: Counter[str] = Counter()
    for name, own, count in zip(names, cases.diagnoses, cases.counts.tolist(), strict=True):
        if counts.fate == "pool" or own not in counts.rare:
            totals[name] += count
    if len(totals) < 2:
        alike = " Rows that are copies of each other count as one patient, unless --separate-rows is given."
        raise TableError(
            f"Fewer than two diagnoses have {FEW_PATIENTS} patients. Add cases, or keep the rare diagnoses "
            f"(--rare keep): the model then holds patient data.{alike if cases.patient_count < len(cases) else ''}"
        )
    places = {name: place for place, (name, _) in enumerate(totals.most_common())}
    labels = relabelled(cases.labels, [places.get(name, UNANSWERED) for name in names])
    kept = (labels >= 0) | (cases.labels < 0)
    cases = replace(cases, diagnoses=tuple(places), labels=labels)
    return cases if kept.all() else cases.take(np.flatnonzero(kept))
