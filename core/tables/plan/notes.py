"""What became of a table, in sentences for the analyst."""

from collections import Counter

from core.cases import FEW_PATIENTS
from core.facts import POOLED
from core.support.phrases import plural
from core.tables.concerns import TELLING, Concern, explain
from core.tables.plan.choices import Plan
from core.tables.plan.deciding import is_settled, plan_decisions
from core.tables.plan.diagnoses import count_diagnoses
from core.tables.plan.patients import patients_of
from core.tables.plan.tallies import tally
from core.tables.table import Table
from core.tables.vocabulary import quoted

_MOST_TEXTS = 20


def plan_notes(table: Table, plan: Plan) -> tuple[str, ...]:
    """Everything that was skipped, left out, taken as unknown or decided unasked, in sentences."""
    decided = [each.text for each in plan_decisions(table, plan) if each.safe and not is_settled(plan, each)]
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
    unknown = {name: tally(table, question).unknown for name, question in {q.column: q for q in plan.used}.items()}
    for name, texts in unknown.items():
        for text, count in texts.items():
            cells[text] += count
            columns.setdefault(text, []).append(name)
    common = [text for text, count in cells.most_common(_MOST_TEXTS) if count >= FEW_PATIENTS]
    notes = [f"Took {quoted([t])} as unknown in {plural(cells[t], 'cell')} of {quoted(columns[t], 5)}." for t in common]
    odd = [(name, {text: n for text, n in texts.items() if text not in common}) for name, texts in unknown.items()]
    odd = [(name, texts) for name, texts in odd if texts]
    for name, texts in odd[:_MOST_TEXTS]:
        notes.append(f'Took {quoted(texts, 3)} as unknown in {plural(sum(texts.values()), "cell")} of "{name}".')
    if len(odd) > _MOST_TEXTS:
        notes.append(f"Took odd texts as unknown in {plural(len(odd) - _MOST_TEXTS, 'more column')}.")
    if cells.total() > len(table) * len(plan.used) / 2:
        notes.append('Most answers are unknown. If this is a tick sheet and they mean "no", leave those cells empty.')
    return notes
