"""From a table to its plan, in the one way that the wizard, the commands and the API share."""

from dataclasses import dataclass
from os import PathLike

from core.cases import PastCases
from core.progress import SILENT, Progress
from core.tables.apply.building import build_cases
from core.tables.dictionary.own import import_dictionary
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import suggest_target
from core.tables.plan.snapshots import Snapshot
from core.tables.plan.suggestion import set_roles, suggest_plan
from core.tables.plan.tallies import plan_notes
from core.tables.table import Table

NO_PLAN = Plan(None, ())


@dataclass(frozen=True)
class Overrides:
    """What flags or arguments say. The rest stays as it was planned before, or is suggested."""

    target: str | None = None
    groups: bool = False
    """There is no diagnosis column."""
    dictionary: str | PathLike[str] | None = None
    patient: str | None = None
    site: str | None = None


NO_OVERRIDES = Overrides()


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    plan: Plan
    changes: tuple[str, ...] = ()
    """How the table differs from the one that the plan was made for."""
    problems: tuple[str, ...] = ()
    """What the dictionary asked for and did not get."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.changes + plan_notes(self.table, self.plan) + self.problems

    @property
    def cases(self) -> PastCases:
        return build_cases(self.table, self.plan)


def plan_table(
    table: Table, given: Overrides, earlier: Plan = NO_PLAN, last: Snapshot | None = None, progress: Progress = SILENT
) -> Prepared:
    """`earlier` is a project's plan, and `last` the table that it was last trained on."""
    planning, changes, problems = progress.part(0, 0.9), tuple[str, ...](), tuple[str, ...]()
    if earlier == NO_PLAN:
        plan = suggest_plan(table, None if given.groups else given.target or suggest_target(table), planning)
    else:
        again = reapply_plan(table, earlier, last, planning)
        plan, changes = again.plan, again.changes
    if given.dictionary is not None:
        imported = import_dictionary(given.dictionary, table, plan)
        plan, problems = imported.plan, imported.problems
    target = None if given.groups else given.target or plan.target
    taken = {table.column(name).name for name in (target, given.patient, given.site) if name}
    patient, site = (None if name in taken else name for name in (plan.patient, plan.site))
    roles = target, given.patient or patient, given.site or site
    if roles != (plan.target, plan.patient, plan.site):
        plan = set_roles(table, plan, *roles, progress.part(0.9, 1))
    return Prepared(table, plan, changes, problems)


def prepare(
    path: str | PathLike[str],
    target: str | None,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
) -> Prepared:
    table = read_table(path, progress=progress.part(0, 0.8))
    return plan_table(
        table, Overrides(target, target is None, dictionary, patient, site), progress=progress.part(0.8, 1)
    )


def read_cases(
    path: str | PathLike[str],
    target: str | None,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
) -> PastCases:
    return prepare(path, target, dictionary, patient, site, progress).cases
