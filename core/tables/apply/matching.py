"""A new table, read with the questions of a trained model."""

from dataclasses import dataclass, replace

import numpy as np

from core.cases import PastCases, Values
from core.errors import TableError
from core.model import Model
from core.progress import SILENT, Progress, Stage
from core.question import Question
from core.support.arrays import UNANSWERED, Floats, Ints
from core.support.cell_text import far_outside, format_number, spelling_key
from core.support.phrases import plural
from core.tables.audit.screening import privacy_reason, sample_rows
from core.tables.columns.options import separator_in, split_cell
from core.tables.columns.questions import Contents
from core.tables.columns.unknowns import codes_outside
from core.tables.columns.values import groups_of, refusal, values_of, with_synonyms
from core.tables.concerns import IDENTIFIER
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import POOLED, read_diagnoses, relabelled, with_target
from core.tables.table import Column, Table
from core.tables.vocabulary import NOTHING, quoted

_FEW_CELLS = 4
"""Too few to show that a whole column is written in another way."""


@dataclass(frozen=True, eq=False)
class Match:
    cases: PastCases
    """One for each row of the table, in order."""
    missing: tuple[str, ...]
    """Columns that the model asks about and the table lacks. They are unknown in every case."""
    unused: tuple[str, ...]
    identifiers: tuple[str, ...]
    """The unused columns that say whose row it is."""
    new_diagnoses: dict[str, int]
    """Cases of each diagnosis that the model lacks. They follow the model's own in `cases.diagnoses`."""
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
) -> Match:
    """`model` may be the training cases. Their `plan` names the diagnoses, where the table holds codes for them."""
    questionnaire, diagnoses = model.questionnaire, _diagnoses_of(model)
    columns = [table.find(question.column) or table.find(question.id) for question in questionnaire]
    missing = tuple({q.column: None for q, column in zip(questionnaire, columns, strict=True) if column is None})
    if not any(columns):
        raise TableError(f"{table.path.name} has none of the model's columns. Name them {quoted(missing)}.")
    readings, notes = [], list(table.notes)
    for place, (question, column) in enumerate(zip(questionnaire, columns, strict=True)):
        progress.part(0, 1, Stage.CODING).report(place / len(columns))
        absent = Values(np.array([np.nan]), np.zeros(len(table), dtype=np.uint8))
        readings.append(_read(table, question, column, _range_of(model, place), notes) if column else absent)
    options: dict[Column, set[str]] = {}
    for question, column in zip(questionnaire, columns, strict=True):
        if column and question.option_of and column.name != question.id:
            options.setdefault(column, set()).add(spelling_key(question.option_of[1]))
    for column, known in options.items():
        notes += _check_options(table, column, known)
    labels, new = _labels(table, diagnoses, target, plan)
    taken = {*columns, *(table.column(name) for name in (target, site) if name is not None)}
    unused = [column for column in table.columns if column not in taken]
    identifiers = tuple(
        c.name for c in unused if privacy_reason(Contents.of(sample_rows(c))) == IDENTIFIER or c.name == patient
    )
    if missing:
        notes.append(f"Missing from the table, and taken as unknown: {quoted(missing, 20)}.")
    if unused:
        notes.append(f"Not used by the model: {quoted([column.name for column in unused], 20)}.")
    if new:
        notes.append(f"The model does not know the diagnosis in {plural(sum(new.values()), 'row')}: {quoted(new)}.")
    patients, sites = groups_of(table, patient, blank_alone=True), groups_of(table, site, blank_alone=False)
    cases = PastCases(questionnaire, tuple(readings), (*diagnoses, *new), labels, table.rows, patients, sites)
    return Match(cases, missing, tuple(column.name for column in unused), identifiers, new, tuple(notes))


def find_target(table: Table, model: Model | PastCases) -> str | None:
    """The column, other than the model's questions, that most often holds one of its diagnoses."""
    known = set(map(spelling_key, _diagnoses_of(model)))
    asked = {table.find(question.column) for question in model.questionnaire}

    def hits(column: Column) -> int:
        names = (spelling_key(column.value_labels.get(text, text)) for text in column.texts)
        return int(column.counts[[name in known for name in names]].sum())

    found = {column.name: hits(column) for column in reversed(table.columns) if column not in asked}
    return max(found, key=found.__getitem__) if any(found.values()) else None


def _diagnoses_of(model: Model | PastCases) -> tuple[str, ...]:
    return model.diagnosis_names if isinstance(model, Model) else model.diagnoses


def _read(
    table: Table, question: Question, column: Column, seen: tuple[float, float] | None, notes: list[str]
) -> Values:
    """A few answers that training never saw are unknown. A column full of them is coded in another way."""
    contents = Contents.of(column)
    question = with_synonyms(question, column)
    if question.option_of:
        question = replace(question, unknown=contents.unknown_cells(question.unknown))
    values, refused = values_of(question, column)
    strange = [place for place in refused if contents.known[place]]
    if column.counts[strange].sum() > max(contents.filled / 2, _FEW_CELLS):
        raise refusal(table, question, column, strange)
    declared = [column.texts.index(text) for text in column.missing if text in column.texts]
    codes = np.flatnonzero(codes_outside(values, *seen)).tolist() if seen else []
    if unknown := sorted({*refused, *declared, *codes}):
        values[unknown] = np.nan
        texts = [column.texts[place] for place in unknown]
        cells, row = plural(int(column.counts[unknown].sum()), "cell"), table.first_row(column, texts[0])
        notes.append(f'Took {quoted(texts)} as unknown in {cells} of "{column.name}", as in row {row}.')
    if seen:
        notes += _check_range(table, column, values, seen)
    return Values(values, column.index)


def _check_range(table: Table, column: Column, values: Floats, seen: tuple[float, float]) -> list[str]:
    """Fahrenheit, read by a model of Celsius, would give every patient a high fever."""
    far = far_outside(values, *seen)
    if not far.any():
        return []
    count, first = int(column.counts[far].sum()), int(far[column.index].argmax())
    found = (
        f'"{column.name}" is far outside the past cases, which ran from {format_number(seen[0])} to '
        f"{format_number(seen[1])}, in {plural(count, 'cell')}, "
        f"as with {format_number(values[column.index[first]])} in row {table.rows[first]}."
    )
    if count > max(0.8 * column.counts[~np.isnan(values)].sum(), _FEW_CELLS):
        raise TableError(f"{found} Convert it to the model's unit, choose the decimal mark, or remove the column.")
    return [f"{found} Check its unit and decimal mark."]


def _check_options(table: Table, column: Column, known: set[str]) -> list[str]:
    """An option that is written in another way would otherwise pass for a "no" to each of the model's."""
    contents = Contents.of(column)
    separator = separator_in(contents.texts)
    cells = ([text] if spelling_key(text) in known else split_cell(text, separator) for text in contents.texts)
    written = {spelling_key(part): part for cell in cells for part in cell}
    others = [part for key, part in written.items() if key not in known and key not in NOTHING]
    if others and len(known) > 1 and contents.filled > 5 * _FEW_CELLS and known.isdisjoint(written):
        raise TableError(
            f'"{column.name}" in {table.path.name} holds {quoted(others, 3)}, and none of the model\'s options. '
            f"Write them as {quoted(sorted(known))}, with | between them, or remove the column."
        )
    return [f'Not used by the model, among the options in "{column.name}": {quoted(others)}.'] if others else []


def _range_of(model: Model | PastCases, place: int) -> tuple[float, float] | None:
    """Of a number in training. A new table is judged by it, so that a row means the same in any batch."""
    scale = model.questionnaire.questions[place].scale
    if scale is None or isinstance(model, Model):
        return scale.seen if scale else None
    values = model.columns[place].distinct
    return None if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))


def _labels(
    table: Table, diagnoses: tuple[str, ...], target: str | None, plan: Plan | None
) -> tuple[Ints, dict[str, int]]:
    reading = with_target(table, Plan(None, ()), target)
    places = {spelling_key(name): place for place, name in enumerate(diagnoses)}
    undiagnosed = (*reading.undiagnosed, *(plan.undiagnosed if plan else ()))
    reading = replace(
        reading,
        diagnosis_labels=reading.diagnosis_labels + (plan.diagnosis_labels if plan else ()),
        undiagnosed=tuple(text for text in undiagnosed if spelling_key(text) not in places),
    )
    names, labels = read_diagnoses(table, reading)
    if target is not None and not any(spelling_key(name) in places for name in names):
        raise TableError(
            f'"{target}" holds none of the model\'s diagnoses. Choose another column, or write them as '
            f"{quoted(diagnoses)}."
        )
    found = [places.get(spelling_key(name), places.get(spelling_key(POOLED), UNANSWERED)) for name in names]
    counts = np.bincount(labels[labels >= 0], minlength=len(names)).tolist()
    new = {name: count for name, count, place in zip(names, counts, found, strict=True) if place == UNANSWERED}
    appended = {name: place for place, name in enumerate(new, len(diagnoses))}
    return relabelled(labels, [appended.get(name, place) for name, place in zip(names, found, strict=True)]), new
