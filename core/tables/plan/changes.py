"""Next month's export: the same plan for a new table, and what changed."""

from dataclasses import dataclass, replace

from core.progress import SILENT, Progress
from core.question import Answer, Question
from core.support.phrases import plural
from core.tables.columns.contents import Contents
from core.tables.columns.lists import usual_spellings
from core.tables.columns.values import values_of, with_synonyms
from core.tables.concerns import CONSTANT, EMPTY, NEW, RARE_TEXTS, explain
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.diagnoses import suggest_target, with_target
from core.tables.plan.editing import with_answers, with_contents_of
from core.tables.plan.snapshots import Snapshot, codes_taken_as_numbers, differences, snapshot
from core.tables.plan.suggestion import in_table_order, suggest_entries, suggest_plan
from core.tables.plan.vetting import anonymous, varies, without_leaks
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted


@dataclass(frozen=True)
class Reapplied:
    plan: Plan
    changes: tuple[str, ...]


def reapply_plan(table: Table, plan: Plan, last: Snapshot | None = None, progress: Progress = SILENT) -> Reapplied:
    """Every choice that still fits is kept. After a `last` table, new columns wait to be switched on."""
    changes: list[str] = []
    roles = _with_roles_found(table, plan, last, changes)
    present = [entry for entry in plan.entries if table.find(entry.question.column)]
    if not present:
        fresh = suggest_plan(table, roles.target, progress)
        return Reapplied(fresh, (*changes, "None of the earlier columns is in this table, so all are set up afresh."))
    if gone := {e.question.column: None for e in plan.entries if not table.find(e.question.column)}:
        changes.append(f"No longer in the table: {quoted(gone, 20)}.")
    suggested: dict[Column, list[Entry]] = {}
    for entry in suggest_entries(table, roles, table.names, progress.part(0, 0.6)):
        suggested.setdefault(table.column(entry.question.column), []).append(entry)
    entries, asked = [], {}
    for place, entry in enumerate(present):
        progress.part(0.6, 0.7).report(place / len(present))
        column = table.column(entry.question.column)
        if column in suggested:
            entries.append(_carried_over(entry, column, suggested[column], last, changes))
            asked[column] = None if entry.question.form else entry.kind
    new = [
        offer
        for column, offers in suggested.items()
        for offer in offers
        if column not in asked or (asked[column] == offer.kind == "option" and not plan.find(offer.question.id))
    ]
    if new:
        changes.append(f"New{', and switched off' if last else ''}: {quoted([e.question.id for e in new], 20)}.")
    entries += [replace(entry, use=False, reason=entry.reason or NEW) if last else entry for entry in new]
    carried = anonymous(table, replace(roles, entries=in_table_order(table, _with_all_options(entries))))
    plan = without_leaks(table, carried, False, progress.part(0.7, 0.8))
    for before, after in zip(carried.entries, plan.entries, strict=True):
        if before.use != after.use:
            now = (
                "is switched on: it stands in for no site now."
                if after.use
                else f"is switched off. {explain(after.reason)}"
            )
            changes.append(f'"{after.question.id}" {now}')
    shifts = differences(last, snapshot(table, plan, progress.part(0.8, 1))) if last else []
    return Reapplied(plan, (*shifts[:1], *changes, *shifts[1:]))


def _with_all_options(entries: list[Entry]) -> list[Entry]:
    """Each option's question knows the others of its column, so that a new one is not taken for a misspelling."""
    options: dict[str, dict[str, None]] = {}
    for entry in entries:
        options.setdefault(entry.question.column, {}).update(dict.fromkeys(entry.question.options))
    return [
        replace(e, question=replace(e.question, options=tuple(options[e.question.column]))) if e.question.options else e
        for e in entries
    ]


def _with_roles_found(table: Table, plan: Plan, last: Snapshot | None, changes: list[str]) -> Plan:
    found = {name: column.name for name in plan.roles if (column := table.find(name))}
    for role, name in (("patient", plan.patient), ("site", plan.site)):
        if name is not None and name not in found:
            changes.append(f'The {role} column "{name}" is no longer in the table.')
    subgroups = tuple(column.name for name in plan.subgroups if (column := table.find(name)))
    roles = replace(plan, patient=found.get(plan.patient or ""), site=found.get(plan.site or ""), subgroups=subgroups)
    if plan.target is None:
        return roles
    if plan.target not in found:
        target = suggest_target(table)
        instead = f' "{target}" is suggested instead: check it.' if target else ""
        changes.append(f'The diagnosis column "{plan.target}" is no longer in the table.{instead}')
        return with_target(table, roles, target)
    fresh = with_target(table, roles, plan.target)
    labels = {answer.code: answer for answer in (*fresh.diagnosis_labels, *plan.diagnosis_labels)}
    markers = tuple(text for text in fresh.undiagnosed if not last or text not in last.diagnoses)
    undiagnosed = tuple(dict.fromkeys(plan.undiagnosed + markers))
    return replace(fresh, diagnosis_labels=tuple(labels.values()), undiagnosed=undiagnosed)


def _carried_over(
    entry: Entry, column: Column, offers: list[Entry], last: Snapshot | None, changes: list[str]
) -> Entry:
    question, suggested = entry.question, offers[0]
    whole = suggested.question.id == suggested.question.column
    if question.id != question.column:
        return entry
    if question.form and question.width:
        return _as_the_form_has_it(entry, column, changes)
    if not entry.use and entry.reason in (EMPTY, CONSTANT, RARE_TEXTS) and suggested.use and whole:
        changes.append(f'"{question.id}" now has different answers, and is switched on.')
        if not question.width:
            return _afresh(question, suggested)
        entry = replace(entry, use=True, reason=None)
    if not question.width:
        return entry
    question, contents = with_synonyms(question, column), Contents.of(column)
    values, refused = values_of(question, column)
    strange = [place for place in refused if contents.known[place]]
    # Rare texts were as strange last time.
    telling = [place for place in strange if not (question.withheld and contents.rare[place])]
    if column.counts[telling].sum() > contents.filled / 2 or (strange and suggested.private and not entry.private):
        changes.append(f'"{question.id}" is written in another way than before, so it is set up afresh. Check it.')
        fresh = _afresh(question, suggested if whole else Entry(question, False))
        return replace(fresh, use=fresh.use and entry.use)
    new = [] if question.scale else [place for place in strange if not contents.rare[place]]
    if new:
        question = _with_new_answers(question, column, new, changes)
    kept = last.questions[question.id].real_codes if last and question.id in last.questions else ()
    codes = [code for code in codes_taken_as_numbers(question, contents, values) if code not in kept]
    if unknown := [column.texts[place] for place in telling if place not in new] + codes:
        changes.append(f'"{question.id}" has new texts, which count as unknown: {quoted(unknown)}.')
    question = replace(question, unknown=(*question.unknown, *unknown))
    return replace(entry, question=replace(question, withheld=question.withheld or len(refused) > len(telling)))


def _as_the_form_has_it(entry: Entry, column: Column, changes: list[str]) -> Entry:
    question = with_synonyms(entry.question, column)
    if (refused := values_of(question, column)[1]) and not question.withheld:
        cells = plural(int(column.counts[refused].sum()), "cell")
        changes.append(f'"{question.id}" holds what its form does not offer in {cells}, which count as unknown.')
        question = replace(question, withheld=True)
    if entry.reason in (EMPTY, CONSTANT) and not entry.use and varies(values_of(question, column)[0]):
        changes.append(f'"{question.id}" now has different answers, and is switched on.')
        entry = replace(entry, use=True, reason=None)
    return replace(entry, question=question)


def _with_new_answers(question: Question, column: Column, places: list[int], changes: list[str]) -> Question:
    texts = usual_spellings((column.texts[place], int(column.counts[place])) for place in places).values()
    new = {text: Answer(text, column.value_labels.get(text, text)) for text in texts}
    changes.append(f'"{question.id}" has new answers: {quoted(new)}.')
    answers = with_answers(question, list(new)).answers
    return replace(question, answers=tuple(new.get(answer.code, answer) for answer in answers))


def _afresh(question: Question, suggested: Entry) -> Entry:
    return replace(suggested, question=with_contents_of(question, suggested.question))
