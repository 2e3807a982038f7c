"""Finished models on a new table: what `nextdx evaluate`, `nextdx compare` and the app's check share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from core.cases import PastCases
from core.errors import TableError
from core.facts import title_of
from core.model import Model
from core.progress import SILENT, Progress
from core.summary import Weakness
from core.support import case_columns
from core.tables.apply.matching import find_target, match_cases
from core.tables.dictionary.exports import find_column
from core.tables.plan.choices import Plan
from core.tables.plan.patients import interviews_in
from core.tables.plan.suggestion import patient_column
from core.tables.table import Table
from core.validation.detail.comparison import compare, with_replays
from core.validation.detail.use import use_of
from core.validation.dossier import Dossier, Provenance, sources_of
from core.validation.profile import profile_of
from core.validation.result import Scored
from core.validation.run import evaluate, refuse_groups


@dataclass(frozen=True)
class Roles:
    """The columns that are no answers. Without a `target`, the one that holds the model's diagnoses is used."""

    target: str | None = None
    patient: str | None = None
    site: str | None = None
    subgroups: Sequence[str] = ()


NO_ROLES = Roles()


@dataclass(frozen=True, eq=False)
class Checked:
    dossier: Dossier
    notes: tuple[str, ...]
    """Columns that are missing or unused, and cells that were taken as unknown."""


def check_model(model: Model, table: Table, roles: Roles = NO_ROLES, progress: Progress = SILENT) -> Checked:
    """An export of saved cases shows how the model did in use. Only whole forms give a validation."""
    checked, scored = _check(model, table, roles, progress)
    if scored and _may_have_seen(model, table, scored) and not _same_table(checked):
        return replace(checked, dossier=replace(checked.dossier, maybe_seen_by=(title_of(model.facts),)))
    return checked


def compare_models(
    models: tuple[Model, Model],
    files: tuple[str, str],
    table: Table,
    roles: Roles = NO_ROLES,
    progress: Progress = SILENT,
) -> Checked:
    """The first model's check, with the comparison. `files` name the models if their titles are alike."""
    first, second = models
    roles = replace(roles, target=roles.target or target_of(table, first))
    checked, one = _check(first, table, roles, progress.part(0, 0.7))
    # The seed picks the sample of a large table, which must be the same for both.
    alike = replace(second, training=replace(second.training, seed=first.training.seed))
    other_checked, other = _check(alike, table, roles, progress.part(0.7, 1), brief=True)
    if one is None or other is None:
        raise TableError(f"No case in {table.path.name} has a diagnosis of both models. Record outcomes first.")
    names = title_of(first.facts), title_of(second.facts)
    names = names if names[0] != names[1] else files if files[0] != files[1] else ("The first", "The second")
    comparison = compare(names, one, other)
    if (validation := checked.dossier.validation) and (other_validation := other_checked.dossier.validation):
        comparison = with_replays(comparison, validation, other_validation)
    notes = (*checked.notes, *(f"{names[1]}: {note}" for note in other_checked.notes if note not in checked.notes))
    seen = (
        _same_table(checked) or _may_have_seen(first, table, one),
        _same_table(other_checked) or _may_have_seen(second, table, other),
    )
    return Checked(replace(checked.dossier, comparison=comparison, maybe_seen_by=tuple(compress(names, seen))), notes)


def diagnosis_column(table: Table, model: Model | PastCases) -> str | None:
    if interviews_in(table).any() and table.find(case_columns.DIAGNOSIS):
        return case_columns.DIAGNOSIS
    return find_target(table, model)


def target_of(table: Table, model: Model | PastCases) -> str:
    if target := diagnosis_column(table, model):
        return target
    raise TableError(
        f"No column of {table.path.name} holds the model's diagnoses. Add one, with the same names as in training."
    )


def _check(
    model: Model, table: Table, roles: Roles, progress: Progress, brief: bool = False
) -> tuple[Checked, Scored | None]:
    """Also the cases that could be scored, whole forms or not."""
    refuse_groups(model)
    target = find_column(table, roles.target or target_of(table, model)).name
    exports, provenance = table.interviews, Provenance(sources_of(table), rows=len(table))
    use = use_of(model, table, target) if exports is None else use_of(model, exports, case_columns.DIAGNOSIS)
    if use and interviews_in(table).all() and use.outcomes == sum(count for _, count in use.unlisted):
        return Checked(Dossier(model, None, provenance, use), table.notes), None
    split = Plan(None, (), subgroups=tuple(find_column(table, name).name for name in roles.subgroups))
    patient = patient_column(table, target, roles.patient, progress.part(0, 0.05))
    match = match_cases(table, model, target, patient, roles.site, progress.part(0.05, 0.1), split)
    notes = match.notes if roles.target else (f'The diagnoses were taken from the column "{target}".', *match.notes)
    if use and not profile_of(cases := match.cases).has_whole_forms:
        places = np.flatnonzero(cases.labels >= 0)
        codes = cases.take(places).codes(model.questionnaire)
        scored = Scored(cases, places, model.posteriors(codes, progress=progress.part(0.1, 1)))
        return Checked(Dossier(model, None, provenance, replace(use, right_now=scored.scores.accuracy)), notes), scored
    found = evaluate(model, match.cases, progress.part(0.1, 1), brief=brief)
    return Checked(Dossier(model, found, replace(provenance, unused=match.unused), use), notes), found.scored


def _same_table(checked: Checked) -> bool:
    validation = checked.dossier.validation
    return bool(validation and any(each.weakness is Weakness.SAME_TABLE for each in validation.summary.warnings))


def _may_have_seen(model: Model, table: Table, scored: Scored) -> bool:
    """A model holds no case, so this goes by counts and names. Any export may overlap one that it learned from."""
    training, profile = model.training, profile_of(scored.cases)
    forms = profile.labelled - profile.interviews
    same_forms = forms == training.cases - training.interviews
    adapted_here = any(done.source in table.files for done in training.adaptations)
    return adapted_here or bool(training.interviews and (same_forms or not forms))
