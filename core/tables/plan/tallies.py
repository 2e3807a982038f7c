"""What the analyst is shown about a question, or about the whole plan."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.cases import FEW_PATIENTS
from core.errors import TableError
from core.facts import POOLED
from core.question import Question, Scale
from core.support.arrays import Floats, Ints
from core.support.phrases import plural
from core.tables.columns.values import column_values, values_of
from core.tables.concerns import TELLING, Concern, explain
from core.tables.plan.choices import Plan
from core.tables.plan.deciding import decisions_on_plan, is_settled
from core.tables.plan.diagnoses import count_diagnoses, read_diagnoses
from core.tables.plan.patients import patients_of
from core.tables.table import Table
from core.tables.vocabulary import quoted
from core.training.cut_points import learn_scale

_BARS = 40


@dataclass(frozen=True)
class Tally:
    answers: tuple[int, ...]
    """Cases with each answer, including the blanks that stand for it. Empty for a number."""
    known: int
    unknown: dict[str, int]
    """Texts that are taken as unknown, commonest first."""
    blank: int


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    counts: Ints
    """(diagnoses, bars). Far outliers are counted in the end bars."""
    diagnoses: tuple[str, ...]
    scale: Scale
    """With the cut points that training would learn from the whole table."""


def tally(table: Table, question: Question) -> Tally:
    column = table.column(question.column)
    if not question.width:
        return Tally((), len(table) - column.blanks, {}, column.blanks)
    values, _ = values_of(question, column)
    known = ~np.isnan(values)
    answers = () if question.scale else np.bincount(values[known].astype(int), column.counts[known], question.width)
    unknown = Counter({column.texts[place]: int(column.counts[place]) for place in np.flatnonzero(~known)})
    del unknown[""]
    return Tally(tuple(map(int, answers)), int(column.counts[known].sum()), dict(unknown.most_common()), column.blanks)


def histogram(table: Table, plan: Plan, question: Question) -> Histogram:
    held = column_values(table, question)
    diagnoses, labels = read_diagnoses(table, plan)
    values = held.values
    shown = ~np.isnan(values) & ((labels >= 0) | (not diagnoses))
    if question.scale is None or not shown.any():
        raise TableError(f'"{question.id}" holds no numbers. Make it a choice, or switch it off.')
    scale = learn_scale(question.scale, held, labels)
    values = values[shown]
    edges = _edges(values, scale)
    bars = np.clip(np.searchsorted(edges, values, side="right") - 1, 0, len(edges) - 2)
    names, width = diagnoses or ("All cases",), len(edges) - 1
    counts = np.bincount(np.maximum(labels[shown], 0) * width + bars, minlength=len(names) * width)
    return Histogram(edges, counts.reshape(len(names), width), names, scale)


def _edges(values: Floats, scale: Scale) -> Floats:
    low, high = np.quantile(values, [0.005, 0.995], method="nearest").tolist()
    low, high = min([low, *scale.cuts]), max([high, *scale.cuts])
    if low == high or (values == values.round()).all():
        # Bars that hold equally many whole numbers, or the histogram would look like a comb.
        step = max(1.0, np.ceil((high - low + 1) / _BARS))
        return np.arange(np.floor(low), high + 1.001 * step, step, dtype=float)
    return np.linspace(low, high, _BARS + 1)


def plan_notes(table: Table, plan: Plan) -> tuple[str, ...]:
    """Everything that was skipped, left out, taken as unknown or decided unasked, in sentences."""
    decided = [each.text for each in decisions_on_plan(table, plan) if each.safe and not is_settled(plan, each)]
    return (*table.notes, *_diagnosis_notes(table, plan), *_left_out_notes(plan), *_cell_notes(table, plan), *decided)


def _diagnosis_notes(table: Table, plan: Plan) -> list[str]:
    notes = [f'Left out "{plan.patient}". It identifies the patient.'] if plan.patient else []
    if (patients := int(patients_of(table, plan).max(initial=-1)) + 1) < len(table):
        notes.append(
            f"The {plural(len(table), 'row')} are those of {plural(patients, 'patient')}, counting copies as one. "
            "A patient's rows stay together in validation."
        )
    if plan.target is None:
        return notes
    counts = count_diagnoses(table, plan)
    if counts.unlabelled:
        notes.append(f"No diagnosis is given in {plural(counts.unlabelled, 'row')}.")
    if counts.rare:
        done = {"keep": "Kept", "pool": f'Pooled as "{POOLED}"', "drop": "Set aside"}[counts.fate]
        notes.append(f"{done}, with under {FEW_PATIENTS} patients each: {quoted(counts.rare, 20)}.")
        notes += ["The model therefore holds patient data."] * (counts.fate == "keep")
    return notes


def _left_out_notes(plan: Plan) -> list[str]:
    left_out: dict[Concern | None, list[str]] = {}
    for entry in plan.entries:
        if not entry.use and entry.question.id not in plan.openers:
            left_out.setdefault(entry.reason, []).append(entry.question.id)
    notes = [
        f"Left out {quoted(names, 20)}. {explain(why, len(names) > 1) or 'Switched off.'}"
        for why, names in left_out.items()
    ]
    if plan.openers:
        notes.append(f"Asked only to open others, and no evidence: {quoted(sorted(plan.openers), 20)}.")
    for question in plan.used:
        if unmet := plan.unmet(question):
            notes.append(f'"{question.id}" is always asked, since its condition needs {quoted(unmet)}.')
    return notes + [
        f'Check "{e.question.id}". {explain(e.caution)}'
        for e in plan.entries
        if e.use and e.caution not in (None, TELLING)
    ]


def _cell_notes(table: Table, plan: Plan) -> list[str]:
    cells: Counter[str] = Counter()
    columns: dict[str, list[str]] = {}
    for name, question in {question.column: question for question in plan.used}.items():
        for text, count in tally(table, question).unknown.items():
            cells[text] += count
            columns.setdefault(text, []).append(name)
    notes = [
        f"Took {quoted([text])} as unknown in {plural(count, 'cell')} of {quoted(columns[text], 5)}."
        for text, count in cells.most_common(20)
    ]
    if len(cells) > len(notes):
        notes.append(f"Took {plural(len(cells) - len(notes), 'other text')} as unknown.")
    if cells.total() > len(table) * len(plan.used) / 2:
        notes.append('Most answers are unknown. If this is a tick sheet and they mean "no", leave those cells empty.')
    return notes
