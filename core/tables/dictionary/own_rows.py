"""Our own dictionary, applied to a plan. Whatever it has no row or column for stays as it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import cast, get_args

from core.errors import InputError, TableError
from core.question import Answer, CutMethod, Question, Scale
from core.support.answer_words import NO, YES
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.values import values_of
from core.tables.dictionary.conditions import OwnMeaning, format_condition
from core.tables.dictionary.exports import conformed
from core.tables.dictionary.forms import described
from core.tables.dictionary.importing import Imported, not_in_table, read_rules, with_conditions
from core.tables.dictionary.own_cells import HEADER, ROLES, Row, items_in, pairs_in
from core.tables.dictionary.own_texts import columns_by_heading, with_texts, with_translations
from core.tables.formats.spreadsheets import as_typed
from core.tables.plan.choices import Entry, Kind, Plan
from core.tables.plan.diagnoses import read_diagnoses
from core.tables.plan.editing import blank_means, change_type, parse_cuts, set_use
from core.tables.plan.suggestion import set_roles
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted


def is_own(sheet: Table, surely: bool = False) -> bool:
    """A codebook may have a column "Column" too, but then most of its others are not ours, and none is only ours."""
    columns, _ = columns_by_heading(sheet, "")
    only_ours = columns.keys() - {"Column", "Type", "Unit", "Help", "Answers"}
    return "Column" in columns and (bool(only_ours) or 2 * len(columns) > len(sheet.columns) + surely)


def import_own(sheet: Table, table: Table, plan: Plan) -> Imported:
    before = next((entry.question.language for entry in plan.entries if entry.question.language), "")
    columns, language = columns_by_heading(sheet, before)
    strange = [column.name for column in sheet.columns if column not in columns.values()]
    problems = [f"The dictionary has columns that mean nothing here: {quoted(strange)}."] if strange else []
    typed = str if sheet.options.sheet else as_typed
    cells = zip(*(map(typed, column.cells()) for column in columns.values()), strict=True)
    places = (f"{sheet.path.name}, row {number}" for number in sheet.rows)
    rows = {place: dict(zip(columns, row, strict=True)) for place, row in zip(places, cells, strict=True)}
    table, plan = _with_form_names(table, plan, [row["Column"] for row in rows.values()])
    imported = _with_rows(table, plan, rows, problems)
    if language == before:
        return imported
    entries = tuple(replace(e, question=replace(e.question, language=language)) for e in imported.plan.entries)
    return replace(imported, plan=replace(imported.plan, entries=entries))


def _with_form_names(table: Table, plan: Plan, names: list[str]) -> tuple[Table, Plan]:
    """A dictionary that was exported after an XLSForm names its fields, and not the export's columns."""
    if 2 * sum(not _column_of(table, name) for name in names) > len(names):
        fields = [Question(name, "", form="form") for name in dict.fromkeys(n.partition(": ")[0] for n in names)]
        if conformed(table, fields, plan.roles).names != table.names:
            found = described(table, plan, list(map(Entry, fields)), {})
            return found.table, found.plan
    return table, plan


def _with_rows(table: Table, plan: Plan, rows: dict[str, Row], problems: list[str]) -> Imported:
    seen: set[str] = set()
    tests: dict[str, str] = {}
    for place, row in rows.items():
        if "Test" in row:
            row["Test"] = tests.setdefault(spelling_key(row["Test"]), row["Test"])
        with _naming(place):
            if row["Column"] and row["Column"] in seen:
                raise TableError(f'"{row["Column"]}" has an earlier row too. Remove one of them.')
            seen.add(row["Column"])
            if _kind(row) in ROLES and (column := table.find(row["Column"])):
                plan = _with_role(table, plan, column.name, _kind(row), row)
    # Each column is edited as a plan of its own, so that the time does not grow with the square of their number.
    parts: dict[Column, Plan] = {}
    for entry in plan.entries:
        column = table.column(entry.question.column)
        parts[column] = Plan(None, (*parts[column].entries, entry) if column in parts else (entry,))
    rules: dict[str, str] = {}
    absent, settled = [], []
    for place, row in rows.items():
        column, found = _column_of(table, row["Column"]), None
        if column in parts:
            with _naming(place):
                parts[column], found = _with_row(table, parts[column], row)
        if found and column:
            before = format_condition(parts[column].entry(found).question.condition)
            rules |= {found: row["Ask only if"]} if row.get("Ask only if", before) != before else {}
            settled += [(column.name, heading) for heading in HEADER if heading in row]
        if not found and row["Column"] and not table.find(row["Column"]):
            absent.append(row["Column"])
    plan = replace(plan, entries=tuple(entry for part in parts.values() for entry in part.entries))
    conditions, not_applied = read_rules({name: rule for name, rule in rules.items() if name in plan}, plan, OwnMeaning)
    plan = with_conditions(plan, conditions).settling(settled)
    return Imported(table, plan, (*problems, *not_in_table(absent), *not_applied))


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise TableError(f"{place}: {error}") from None


def _kind(row: Row) -> str:
    kind = row.get("Type", "").lower()
    if kind not in ("", *get_args(Kind), *ROLES):
        raise TableError(f'There is no type "{row["Type"]}". Use one of {quoted((*get_args(Kind), *ROLES))}.')
    return kind


def _column_of(table: Table, name: str) -> Column | None:
    """An option is called `column: option`."""
    names = (name, *(name[: colon.start()] for colon in islice(re.finditer(": ", name), 10)))
    return next(filter(None, map(table.find, names)), None)


def _with_row(table: Table, part: Plan, row: Row) -> tuple[Plan, str | None]:
    """One column's questions after this row, and the id of the one that it describes."""
    kind = None if _kind(row) in ("", *ROLES) else cast(Kind, _kind(row))
    entry = part.find(row["Column"]) or part.entries[0]
    if not entry.question.width and row.get("Answers") and kind in (None, "choice") and _truth(row, "Use", entry.use):
        # The answers are the dictionary's own, however few patients gave each.
        listed = replace(entry.question, answers=_relabelled((), pairs_in(row["Answers"])))
        part = part.with_question(replace(listed, withheld=bool(values_of(listed, table.column(listed.column))[1])))
    elif kind and (not entry.private or _truth(row, "Use", entry.use)):
        part = change_type(table, part, entry.question.id, kind)
    if kind == "option" and not part.find(row["Column"]):
        part = _with_option(part, row["Column"])
    if (found := part.find(row["Column"])) is None:
        return part, None
    name = found.question.id
    part = set_use(table, part, name, _truth(row, "Use", found.use))
    return part.with_question(_edited(part.entry(name).question, row)), name


def _with_option(part: Plan, name: str) -> Plan:
    """One that too few patients gave for the table to offer it."""
    first = part.entries[0].question
    if not (option := name[len(first.column) + 2 :].strip()):
        return part
    added = replace(first, id=f"{first.column}: {option}", wording=name, option_of=(first.column, option), condition=())
    entries, options = (*part.entries, Entry(added)), (*first.options, option)
    return replace(part, entries=tuple(replace(e, question=replace(e.question, options=options)) for e in entries))


def _with_role(table: Table, plan: Plan, name: str, role: str, row: Row) -> Plan:
    if role != "diagnosis":
        patient, site = (name, plan.site) if role == "patient" else (plan.patient, name)
        return set_roles(table, plan, plan.target, patient, site)
    if name != plan.target:
        return plan
    if "Answers" in row:
        plan = replace(plan, diagnosis_labels=_relabelled(plan.diagnosis_labels, pairs_in(row["Answers"])))
    if "Unknown" in row:
        plan = replace(plan, undiagnosed=items_in(row["Unknown"]))
    named = {spelling_key(answer.label) for answer in plan.diagnosis_labels}
    others = [Answer(text, text) for text in read_diagnoses(table, plan)[0] if spelling_key(text) not in named]
    labels = with_translations((*plan.diagnosis_labels, *others), row)
    return replace(plan, diagnosis_labels=tuple(answer for answer in labels if answer not in others))


def _relabelled(answers: tuple[Answer, ...], pairs: list[tuple[str, str]]) -> tuple[Answer, ...]:
    translations = {answer.code: answer.translations for answer in answers}
    return tuple(Answer(code, label, translations=translations.get(code, ())) for code, label in pairs)


def _edited(question: Question, row: Row) -> Question:
    question = replace(
        question,
        cost=_number(row, "Cost", question.cost),
        ask_first=_truth(row, "Ask first", question.ask_first),
    )
    if not question.width:
        return with_texts(question, row)
    if "Unknown" in row:
        question = replace(question, unknown=items_in(row["Unknown"]))
    if question.scale:
        question = replace(question, scale=_scale(question.scale, row))
    else:
        question = replace(question, answers=_answers(question, row))
    if "Ordered" in row:
        question = replace(question, in_order=_truth(row, "Ordered", False) if row["Ordered"] else None)
    if "Blank means" in row:
        asked = row["Blank means"]
        question = blank_means(
            question, None if spelling_key(asked) == "unknown" and asked not in question.labels else asked
        )
    question.check()
    listed = [text for heading in ("Answers", "Merged spellings") for text, _ in pairs_in(row.get(heading, ""))]
    listed += [text for heading in ("Unknown", "Means zero") for text in items_in(row.get(heading, ""))]
    listed += question.option_of[1:] if question.option_of else ()
    return with_texts(replace(question, defined=tuple(dict.fromkeys((*question.defined, *listed)))), row)


def _answers(question: Question, row: Row) -> tuple[Answer, ...]:
    """An answer that is listed as unknown, or as a spelling of another, need not be struck from the answers too."""
    pairs = pairs_in(row.get("Answers", "")) or [(answer.code, answer.label) for answer in question.answers]
    if question.option_of and sorted(code for code, _ in pairs) != ["no", "yes"]:
        raise TableError('An option has the answers "no" and "yes". Change only their labels, as in no = absent.')
    codes = {spelling_key(code) for code, _ in pairs}
    merged = [(text, a.code) for a in question.answers for text in a.spellings if spelling_key(text) not in codes]
    if "Merged spellings" in row:
        merged = pairs_in(row["Merged spellings"])
    struck = {spelling_key(text) for text, code in merged if spelling_key(text) != spelling_key(code)}
    struck |= set(map(spelling_key, question.unknown))
    pairs = [pair for pair in pairs if spelling_key(pair[0]) not in struck]
    spellings: dict[str, list[str]] = {code: [] for code, _ in pairs}
    by_key = {spelling_key(code): code for code in spellings}
    for text, code in merged:
        if spelling_key(code) not in by_key:
            raise TableError(f'"{text}" is merged into "{code}", which is not an answer. Write it like Y = yes.')
        spellings[code if code in spellings else by_key[spelling_key(code)]].append(text)
    return tuple(replace(a, spellings=tuple(spellings[a.code])) for a in _relabelled(question.answers, pairs))


def _scale(scale: Scale, row: Row) -> Scale:
    method = row.get("Cut method", "").lower() or scale.method
    if method not in get_args(CutMethod):
        raise TableError(f'There is no cut method "{method}". Use one of {quoted(get_args(CutMethod))}.')
    bounds = parse_cuts(row["Bounds"]) if "Bounds" in row else scale.bounds or ()
    if len(bounds) not in (0, 2):
        raise TableError("Bounds needs a lower and an upper number. Write them like 0; 100.")
    cuts = parse_cuts(row["Cut points"]) if "Cut points" in row else scale.cuts
    return replace(
        scale,
        unit=row.get("Unit", scale.unit),
        zeros=items_in(row["Means zero"]) if "Means zero" in row else scale.zeros,
        limits=(_limit(row, "Least", scale.limits[0]), _limit(row, "Most", scale.limits[1])),
        # Training would overwrite cut points that the analyst typed beside another method.
        method="own" if cuts else cast(CutMethod, method),
        bins=int(_number(row, "Most bins", scale.bins)),
        bounds=(bounds[0], bounds[1]) if bounds else None,
        cuts=cuts,
    )


def _truth(row: Row, heading: str, default: bool) -> bool:
    key = spelling_key(row.get(heading, ""))
    if key and key not in YES | NO:
        raise TableError(f'{heading} is "{row[heading]}". Write yes or no.')
    return key in YES if key else default


def _limit(row: Row, heading: str, default: float | None) -> float | None:
    number = parse_number(row[heading]) if heading in row else default
    if number is None and row.get(heading):
        raise TableError(f'{heading} is "{row[heading]}". Write a number.')
    return number


def _number(row: Row, heading: str, default: float) -> float:
    number = parse_number(row[heading]) if row.get(heading) else default
    if number is None or number <= 0:
        raise TableError(f'{heading} is "{row[heading]}". Write a number above 0.')
    return number
