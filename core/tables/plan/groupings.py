"""Sites and subgroups, which validation reports by name, and the cases with all their groupings."""

from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS, PastCases, Subgroups, count_patients
from core.errors import TableError
from core.question import Scale
from core.support.arrays import UNANSWERED, Ints
from core.support.cell_text import spelling_key
from core.tables.columns.contents import Contents
from core.tables.columns.lists import usual_spellings
from core.tables.plan.choices import Plan
from core.tables.plan.patients import interviews_in, patients_of
from core.tables.table import Column, Table
from core.tables.vocabulary import in_natural_order

_MOST_SUBGROUPS = 30


def with_groups(cases: PastCases, table: Table, plan: Plan) -> PastCases:
    """With each row's patient, site and subgroups, and whether it is a whole form. There is a case for each row."""
    patients, interviews = patients_of(table, plan), interviews_in(table)
    site_names, sites = ((), None) if plan.site is None else sites_of(_labelled(table, plan, plan.site), patients)
    subgroups = tuple(subgroups_of(_labelled(table, plan, name), patients) for name in plan.subgroups)
    whole = ~interviews if interviews.any() else None
    return replace(cases, patients=patients, sites=sites, site_names=site_names, subgroups=subgroups, whole=whole)


def set_subgroups(table: Table, plan: Plan, names: tuple[str, ...]) -> Plan:
    """A column that cannot divide the cases is refused now, and not when training starts."""
    patients = patients_of(table, plan)
    return replace(plan, subgroups=tuple(subgroups_of(table.column(name), patients).column for name in names))


def sites_of(column: Column, patients: Ints) -> tuple[tuple[str, ...], Ints]:
    """Their names, and each row's place among them. A site of very few patients goes by a number."""
    names, index = _named(Contents.of(column))
    if (index < 0).any():
        names, index = [*names, "Not given"], np.where(index < 0, len(names), index)
    enough = (count_patients(index, patients, len(names)) >= FEW_PATIENTS).tolist()
    return tuple(name if enough[place] else f"Small site {place + 1}" for place, name in enumerate(names)), index


def subgroups_of(column: Column, patients: Ints) -> Subgroups:
    """Numbers are cut into thirds. Those of very few patients are put together as "Others", or else left out."""
    contents = Contents.of(column)
    names, index = _thirds(contents) if contents.is_number else _named(contents)
    enough = count_patients(index, patients, len(names)) >= FEW_PATIENTS
    if not 0 < enough.sum() <= _MOST_SUBGROUPS:
        raise TableError(
            f'"{column.name}" has {enough.sum():,} subgroups of {FEW_PATIENTS} or more patients. '
            f"Choose a column with 1 to {_MOST_SUBGROUPS}, such as sex or age."
        )
    names = [name for name, stays in zip(names, enough, strict=True) if stays]
    index = np.append(np.where(enough, np.cumsum(enough) - 1, len(names)), UNANSWERED)[index]
    if len(np.unique(patients[index == len(names)])) >= FEW_PATIENTS:
        names.append("Others")
    return Subgroups(column.name, tuple(names), np.where(index < len(names), index, UNANSWERED).astype(np.int8))


def _labelled(table: Table, plan: Plan, name: str) -> Column:
    """With the names that a dictionary, a form or the analyst gave to its codes."""
    column, entry = table.column(name), plan.find(name)
    answers = plan.site_labels if name == plan.site else entry.question.answers if entry else ()
    labels = {answer.code: answer.label for answer in answers if answer.label != answer.code}
    return replace(column, value_labels={**column.value_labels, **labels}) if labels else column


def _named(contents: Contents) -> tuple[list[str], Ints]:
    column = contents.column
    texts = in_natural_order(usual_spellings(contents.counted).values())
    places = {spelling_key(text): place for place, text in enumerate(texts)}
    codes = np.array([places.get(key, UNANSWERED) for key in column.keys], dtype=np.int32)
    return [column.value_labels.get(text, text) for text in texts], codes[column.index]


def _thirds(contents: Contents) -> tuple[list[str], Ints]:
    numbers = contents.numbers[contents.column.index]
    cuts = sorted({float(f"{cut:.2g}") for cut in np.nanquantile(numbers, [1 / 3, 2 / 3])})
    index = np.where(np.isnan(numbers), UNANSWERED, np.searchsorted(cuts, numbers, side="right"))
    return list(Scale(cuts=tuple(cuts)).labels), index
