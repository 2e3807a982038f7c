"""A new table, read with the questions of a trained model."""

from dataclasses import dataclass, replace

import numpy as np

from core.cases import PastCases, Values
from core.errors import TableError
from core.facts import POOLED
from core.limits import MOST_DIAGNOSES
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.question import Answer, Question
from core.support.arrays import UNANSWERED, Ints
from core.support.case_columns import CASE, REFERENCE, is_reserved
from core.support.cell_text import spelling_key
from core.support.phrases import plural
from core.tables.apply.new_columns import NewColumns
from core.tables.audit.screening import privacy_reason
from core.tables.columns.contents import Contents
from core.tables.columns.values import columns_of, joined
from core.tables.concerns import IDENTIFIER
from core.tables.decisions import require_settled
from core.tables.dictionary.exports import conformed, find_column
from core.tables.plan.choices import NO_PLAN, Plan
from core.tables.plan.diagnoses import diagnosis_key, read_diagnoses, relabelled, with_target
from core.tables.plan.groupings import with_groups
from core.tables.table import Column, Table
from core.tables.vocabulary import DIAGNOSIS_WORDS, quoted, words_of

_ENOUGH_ROWS = 2000
"""To tell an identifier by."""


@dataclass(frozen=True, eq=False)
class MatchedTable:
    cases: PastCases
    """One for each row of the table, in order. Diagnoses that the model lacks follow its own."""
    missing: tuple[str, ...]
    """Columns that the model asks about and the table lacks. They are unknown in every case."""
    unused: tuple[str, ...]
    identifiers: tuple[str, ...]
    """The unused columns that say whose row it is."""
    notes: tuple[str, ...]
    """All of the above that the user should know, in sentences."""


def match_cases(
    table: Table,
    model: Model | PastCases,
    target: str | None = None,
    patient: str | None = None,
    site: str | None = None,
    progress: Progress = SILENT,
    plan: Plan | None = None,
    lenient: bool = False,
) -> MatchedTable:
    """`model` may be the training cases. Their `plan` names the diagnoses, where the table holds codes for them.

    A column that is coded in another way is refused. If `lenient`, it is unknown instead.
    """
    questionnaire, diagnoses = model.questionnaire, _diagnoses_of(model)
    target, patient, site = (name and find_column(table, name).name for name in (target, patient, site))
    headed, table = table, conformed(table, questionnaire, [name for name in (target, patient, site) if name])
    require_settled(table.decisions)
    sources = [columns_of(table, question) for question in questionnaire]
    absent = (q for q, columns in zip(questionnaire, sources, strict=True) if not columns and q.evidence)
    missing = tuple(dict.fromkeys(question.column for question in absent))
    if not any(sources):
        raise TableError(f"{table.path.name} has none of the model's columns. Name them {quoted(missing)}.")
    reader, values = NewColumns(table, lenient), []
    nothing = Values(np.array([np.nan]), np.zeros(len(table), dtype=np.uint8))
    for place, (question, columns) in enumerate(zip(_with_options(questionnaire.questions), sources, strict=True)):
        progress.part(0, 1, Stage.CODING).report(place / len(sources))
        found = [(reader.read(question, column, _range_of(model, place)), column) for column in columns]
        values.append(joined(found) if found else nothing)
    labels, new = _labels(table, model, target, plan)
    taken = {column for columns in sources for column in columns}
    taken |= {table.column(name) for name in (target, site) if name is not None}
    unused = [column for column in table.columns if column not in taken]
    identifiers = tuple(c.name for c in unused if c.name == patient or _identifies(c))
    grouping = {patient, *(plan.subgroups if plan else ())}
    unused = [column for column in unused if column.name not in grouping and not is_reserved(column.name)]
    notes = [*table.notes, *dict.fromkeys(reader.notes)]
    if missing:
        notes.append(f"Missing from the table, and taken as unknown: {quoted(missing, 20)}.")
    if unused:
        notes.append(f"Not used by the model: {quoted([column.name for column in unused], 20)}.")
    if new:
        notes.append(f"The model does not know the diagnosis in {plural(sum(new.values()), 'row')}: {quoted(new)}.")
    cases = PastCases(questionnaire, tuple(values), (*diagnoses, *new), labels, table.rows)
    if target or patient or site:
        groups = replace(plan or NO_PLAN, target=target, entries=(), patient=patient, site=site)
        # A subgroup may go by its header in the export, or by its name on the form.
        renamed = (table.find(name) for name in groups.subgroups if not headed.find(name))
        both = replace(headed, columns=(*headed.columns, *filter(None, renamed)))
        cases = with_groups(cases, both, replace(groups, subgroups=tuple(filter(both.find, groups.subgroups))))
    return MatchedTable(cases, missing, tuple(column.name for column in unused), identifiers, tuple(notes))


def find_target(table: Table, model: Model | PastCases) -> str | None:
    """The column, other than the model's questions, that most often holds one of its diagnoses."""
    table = conformed(table, model.questionnaire)
    known = set(map(diagnosis_key, _diagnoses_of(model)))
    codes = {spelling_key(answer.code) for answer in _codes_of(model)}
    asked = {column for question in model.questionnaire for column in columns_of(table, question)}

    def hits(column: Column) -> tuple[int, bool, int]:
        if len(column.texts) > 2 * MOST_DIAGNOSES or is_reserved(column.name):
            return 0, False, 0
        named = [diagnosis_key(column.value_labels.get(text, text)) in known for text in column.texts]
        # Any column of small numbers holds some of the codes, so it takes nearly all of its cells.
        coded = int(column.counts[[key in codes for key in column.keys]].sum())
        coded *= coded >= 0.8 * (len(table) - column.blanks)
        called = bool(coded and DIAGNOSIS_WORDS.intersection(words_of(column.name)))
        return int(column.counts[named].sum()), called, coded

    found = {column.name: hits(column) for column in reversed(table.columns) if column not in asked}
    return max(found, key=found.__getitem__) if any(map(any, found.values())) else None


def _identifies(column: Column) -> bool:
    first_rows = column.take(np.arange(len(column.index)) < _ENOUGH_ROWS)
    return column.name in (CASE, REFERENCE) or privacy_reason(Contents.of(first_rows)) == IDENTIFIER


def _with_options(questions: tuple[Question, ...]) -> list[Question]:
    """Format 1 did not list a column's options, so they are those that the model asks about."""
    asked: dict[str, tuple[str, ...]] = {}
    for column, option in (question.option_of for question in questions if question.option_of):
        asked[column] = (*asked.get(column, ()), option)
    return [replace(q, options=asked[q.column]) if q.option_of and not q.options else q for q in questions]


def _codes_of(model: Model | PastCases) -> tuple[Answer, ...]:
    """How the training table wrote the diagnoses, where that was not by name."""
    spellings = [own.spellings for own in model.diagnoses] if isinstance(model, Model) else model.spellings
    return tuple(
        Answer(code, name) for name, codes in zip(_diagnoses_of(model), spellings, strict=False) for code in codes
    )


def _diagnoses_of(model: Model | PastCases) -> tuple[str, ...]:
    return model.diagnosis_names if isinstance(model, Model) else model.diagnoses


def _range_of(model: Model | PastCases, place: int) -> tuple[float, float] | None:
    """Of a number in training. A new table is judged by it, so that a row means the same in any batch."""
    scale = model.questionnaire.questions[place].scale
    if scale is None or isinstance(model, Model):
        return scale.seen if scale else None
    values = model.columns[place].distinct
    return None if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))


def _labels(
    table: Table, model: Model | PastCases, target: str | None, plan: Plan | None
) -> tuple[Ints, dict[str, int]]:
    diagnoses = _diagnoses_of(model)
    roles = with_target(table, NO_PLAN, target)
    places = {diagnosis_key(name): place for place, name in enumerate(diagnoses)}
    undiagnosed = (*roles.undiagnosed, *(plan.undiagnosed if plan else ()))
    roles = replace(
        roles,
        diagnosis_labels=_codes_of(model) + roles.diagnosis_labels + (plan.diagnosis_labels if plan else ()),
        undiagnosed=tuple(text for text in undiagnosed if diagnosis_key(text) not in places),
    )
    names, labels = read_diagnoses(table, roles)
    if target is not None and not any(diagnosis_key(name) in places for name in names):
        raise TableError(
            f'"{target}" holds none of the model\'s diagnoses. Choose another column, or write them as '
            f"{quoted(diagnoses)}."
        )
    found = [places.get(diagnosis_key(name), places.get(diagnosis_key(POOLED), UNANSWERED)) for name in names]
    counts = np.bincount(labels[labels >= 0], minlength=len(names)).tolist()
    new = {name: count for name, count, place in zip(names, counts, found, strict=True) if place == UNANSWERED}
    appended = {name: place for place, name in enumerate(new, len(diagnoses))}
    return relabelled(labels, [appended.get(name, place) for name, place in zip(names, found, strict=True)]), new
