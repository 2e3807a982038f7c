"""From a file to cases in one call, with the defaults that the wizard shows."""

from dataclasses import dataclass
from os import PathLike

from core.cases import PastCases
from core.progress import SILENT, Progress
from core.tables.apply.building import build_cases
from core.tables.dictionary.own import import_dictionary
from core.tables.loading import read_table
from core.tables.plan.choices import Plan
from core.tables.plan.suggestion import set_roles, suggest_plan
from core.tables.plan.tallies import plan_notes
from core.tables.table import AUTOMATIC, ReadOptions, Table


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    plan: Plan
    cases: PastCases
    problems: tuple[str, ...] = ()
    """What the dictionary asked for and did not get."""

    @property
    def notes(self) -> tuple[str, ...]:
        return plan_notes(self.table, self.plan) + self.problems


def prepare(
    path: str | PathLike[str],
    target: str | None,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
    options: ReadOptions = AUTOMATIC,
) -> Prepared:
    table = read_table(path, options, progress.part(0, 0.8))
    plan = suggest_plan(table, target, progress.part(0.8, 0.95))
    problems: tuple[str, ...] = ()
    if dictionary is not None:
        imported = import_dictionary(dictionary, table, plan)
        plan, problems = imported.plan, imported.problems
    if patient or site:
        suggested = None if site and table.column(site).name == plan.patient else plan.patient
        plan = set_roles(table, plan, plan.target, patient or suggested, site or plan.site, progress.part(0.95, 0.97))
    return Prepared(table, plan, build_cases(table, plan, progress.part(0.97, 1)), problems)


def read_cases(
    path: str | PathLike[str],
    target: str | None,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
) -> PastCases:
    return prepare(path, target, dictionary, patient, site, progress).cases
