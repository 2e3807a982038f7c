"""From a table to its plan, in the one way that the wizard, the commands and the API share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeVar, get_args

import msgspec

from core.cases import PastCases
from core.errors import InputError, TableError
from core.progress import SILENT, Progress
from core.tables.apply.building import build_cases
from core.tables.decisions import require_settled
from core.tables.dictionary.codebook import Codebook
from core.tables.dictionary.exports import conformed_to_plan, find_column
from core.tables.dictionary.reading import import_dictionary
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.choices import NO_PLAN, Plan, Rare
from core.tables.plan.deciding import plan_decisions
from core.tables.plan.diagnoses import suggest_target
from core.tables.plan.notes import plan_notes
from core.tables.plan.snapshots import Snapshot
from core.tables.plan.suggestion import set_copies, set_roles, suggest_plan
from core.tables.table import AUTOMATIC, ReadOptions, Table
from core.tables.vocabulary import quoted

_Settings = TypeVar("_Settings", bound=Any)


@dataclass(frozen=True)
class Overrides:
    """What flags or arguments say. The rest stays as it was planned before, or is suggested."""

    target: str | None = None
    groups: bool = False
    """There is no diagnosis column."""
    dictionary: str | PathLike[str] | None = None
    patient: str | None = None
    site: str | None = None
    """An empty name, here or for the patient, says that there is no such column."""
    rare: Rare | None = None
    copies: bool | None = None
    complete: bool | None = None
    subgroups: Sequence[str] | None = None
    codebook: Codebook | None = None
    """Which headings of the dictionary hold what, where it is of no known kind."""

    def __post_init__(self) -> None:
        if self.rare not in (None, *get_args(Rare)):
            raise InputError(f'"{self.rare}" is no way to treat rare diagnoses. Choose pool, drop or keep.')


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
        return settled_cases(self.table, self.plan)


def overridden(settings: _Settings, **given: Any) -> _Settings:
    """None leaves a setting as it is."""
    return replace(settings, **{name: value for name, value in given.items() if value is not None})


def checked(settings: _Settings, given: Mapping[str, Any]) -> _Settings:
    """Like `overridden`, for a caller's own words, whose names and types may be wrong."""
    if strange := [name for name in given if name not in vars(settings)]:
        raise InputError(f"There is no setting {quoted(strange)}. Choose from {quoted(vars(settings), 20)}.")
    try:
        typed: _Settings = msgspec.convert(vars(overridden(settings, **given)), type(settings))
    except msgspec.ValidationError as error:
        raise InputError(f"A setting is wrong ({error}). Correct it.") from None
    return typed


def settled_cases(table: Table, plan: Plan, progress: Progress = SILENT) -> PastCases:
    """Refused while a reading that is not safe waits for the analyst's decision."""
    require_settled(plan_decisions(table, plan))
    return build_cases(table, plan, progress)


def plan_table(
    table: Table, given: Overrides, earlier: Plan = NO_PLAN, last: Snapshot | None = None, progress: Progress = SILENT
) -> Prepared:
    """`earlier` is a project's plan, and `last` the table that it was last trained on."""
    planning, changes, problems = progress.part(0, 0.9), tuple[str, ...](), tuple[str, ...]()
    if earlier == NO_PLAN:
        plan = suggest_plan(table, _first_target(table, given), planning)
    else:
        table = conformed_to_plan(table, earlier)
        again = reapply_plan(table, earlier, last, planning)
        plan, changes = again.plan, again.changes
    if given.dictionary is not None:
        imported = import_dictionary(given.dictionary, table, plan, given.codebook)
        cast = _with_roles(imported.table, imported.plan, given)
        if cast.target != imported.plan.target:  # a dictionary names the codes of the diagnosis that it finds
            imported = import_dictionary(given.dictionary, imported.table, cast, given.codebook)
        table, plan, problems = imported.table, imported.plan, imported.problems
    subgroups = tuple(find_column(table, name).name for name in given.subgroups or ()) or None
    plan = overridden(plan, rare=given.rare, complete=given.complete, subgroups=subgroups)
    if given.copies not in (None, plan.copies):
        plan = set_copies(table, plan, not plan.copies)
    return Prepared(table, _with_roles(table, plan, given, progress.part(0.9, 1)), changes, problems)


def _first_target(table: Table, given: Overrides) -> str | None:
    if given.groups or not given.target:
        return None if given.groups else suggest_target(table)
    try:
        return find_column(table, given.target).name
    except TableError:
        if given.dictionary is None:
            raise
        return None  # the form may yet give a column that name


def _with_roles(table: Table, plan: Plan, given: Overrides, progress: Progress = SILENT) -> Plan:
    """A column that is named for one role gives up any other."""
    target, patient, site = (
        name and find_column(table, name).name for name in (given.target, given.patient, given.site)
    )
    target = None if given.groups else target or plan.target
    if patient is None and plan.patient not in (target, site):
        patient = plan.patient
    if site is not None:
        plan = plan.settling((name, "site") for name in table.names)
    elif plan.site not in (target, patient):
        site = plan.site
    roles = target, patient or None, site or None
    return plan if roles == (plan.target, plan.patient, plan.site) else set_roles(table, plan, *roles, progress)


def prepare(
    path: str | PathLike[str],
    target: str | None,
    dictionary: str | PathLike[str] | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
    options: ReadOptions = AUTOMATIC,
    **choices: Any,
) -> Prepared:
    """`choices` are further fields of Overrides."""
    table = read_table(path, options, progress.part(0, 0.8))
    given = Overrides(target, target is None, dictionary, patient, site, **choices)
    return plan_table(table, given, progress=progress.part(0.8, 1))


def read_cases(path: str | PathLike[str], target: str | None, *more: Any, **named: Any) -> PastCases:
    """Takes the arguments of `prepare`."""
    return prepare(path, target, *more, **named).cases
