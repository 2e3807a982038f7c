"""The plan as a spreadsheet that the analyst can edit. docs/dictionary.md describes its columns."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import cast, get_args

from core.errors import InputError, TableError
from core.limits import MOST_DOCUMENT_BYTES
from core.progress import SILENT
from core.question import Answer, CutMethod, Question, Scale
from core.support.cell_text import parse_number, spelling_key
from core.tables.concerns import explain
from core.tables.dictionary.conditions import format_condition
from core.tables.dictionary.importing import Imported, with_rules
from core.tables.dictionary.redcap import import_redcap, is_redcap
from core.tables.formats.spreadsheets import as_typed, write_spreadsheet
from core.tables.loading import read_cells
from core.tables.plan.choices import Entry, Kind, Plan
from core.tables.plan.editing import blank_means, change_type, format_cuts, parse_cuts, set_use
from core.tables.plan.suggestion import set_roles
from core.tables.table import AUTOMATIC, Column, Table
from core.tables.vocabulary import NO, YES, quoted

HEADER = (
    *("Column", "Use", "Wording", "Help", "Type", "Unit", "Answers", "Merged spellings", "Unknown", "Blank means"),
    *("Cut method", "Most bins", "Bounds", "Cut points", "Cost", "Ask first", "Ask only if", "Remark"),
)
_ROLES = ("diagnosis", "patient", "site")
_ITEM = re.compile(r"(?:\\.|[^|\\]|\\$)++", re.DOTALL)
_PAIR = re.compile(r"((?:\\.|[<>]=|[^=\\])*+)=(.*)", re.DOTALL)

Row = dict[str, str]


def export_dictionary(plan: Plan, path: str | PathLike[str]) -> None:
    roles = zip(_ROLES, (plan.target, plan.patient, plan.site), strict=True)
    rows = [{"Column": name, "Type": role} for role, name in roles if name is not None]
    if plan.target is not None:
        rows[0] |= {"Answers": _answers_text(plan.diagnosis_labels), "Unknown": _list_text(plan.undiagnosed)}
    rows += map(_row, plan.entries)
    write_spreadsheet(path, [HEADER, *([row.get(name, "") for name in HEADER] for row in rows)])


def import_dictionary(path: str | PathLike[str], table: Table, plan: Plan) -> Imported:
    """Ours or REDCap's. Whatever it has no row or column for stays as it is."""
    sheet = read_cells(Path(path), AUTOMATIC, SILENT, MOST_DOCUMENT_BYTES)
    if is_redcap(sheet):
        return import_redcap(sheet, table, plan)
    columns = {name: column for name in HEADER if (column := sheet.find(name))}
    if "Column" not in columns:
        raise TableError(
            f'{sheet.path.name} is not a dictionary: it has no "Column" column. '
            "Start from one that NextDx exported, or use a REDCap data dictionary."
        )
    strange = [column.name for column in sheet.columns if column not in columns.values()]
    problems = [f"The dictionary has columns that mean nothing here: {quoted(strange)}."] if strange else []
    typed = str if sheet.options.sheet else as_typed
    rows = zip(*(map(typed, column.cells()) for column in columns.values()), strict=True)
    numbered = {number: dict(zip(columns, cells, strict=True)) for number, cells in zip(sheet.rows, rows, strict=True)}
    return _with_rows(table, plan, {f"{sheet.path.name}, row {n}": row for n, row in numbered.items()}, problems)


def _row(entry: Entry) -> Row:
    question, scale = entry.question, entry.question.scale
    merged = [(spelling, answer.code) for answer in question.answers for spelling in answer.spellings]
    row = {
        "Column": question.id,
        "Use": "yes" if entry.use else "no",
        "Wording": question.wording,
        "Help": question.help,
        "Type": entry.kind if question.width else "",
        "Answers": _answers_text(question.answers),
        "Merged spellings": " | ".join(f"{_escaped(spelling)} = {_escaped(code)}" for spelling, code in merged),
        "Unknown": _list_text(question.unknown),
        "Blank means": question.blank or "",
        "Cost": format_cuts([question.cost]),
        "Ask first": "yes" if question.ask_first else "no",
        "Ask only if": format_condition(question.condition),
        "Remark": explain(entry.reason or entry.caution),
    }
    if scale:
        row |= {"Unit": scale.unit, "Cut method": scale.method, "Most bins": str(scale.bins)}
        row |= {"Bounds": format_cuts(scale.bounds or ()), "Cut points": format_cuts(scale.cuts)}
    return row


def _escaped(text: str) -> str:
    return re.sub(r"([\\|=])", r"\\\1", text) if not re.fullmatch(r"[<>]=[^\\|=]+", text) else text


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\|=])", r"\1", text.strip())


def _list_text(texts: Iterable[str]) -> str:
    return " | ".join(map(_escaped, texts))


def _answers_text(answers: Iterable[Answer]) -> str:
    return " | ".join(_escaped(a.code) + ("" if a.label == a.code else f" = {_escaped(a.label)}") for a in answers)


def _items(text: str) -> tuple[str, ...]:
    return tuple(_unescaped(item) for item in _ITEM.findall(text) if item.strip())


def _pairs(text: str) -> list[tuple[str, str]]:
    """`a = b | c` → (a, b), (c, c)"""
    items = [match.groups() if (match := _PAIR.fullmatch(item)) else (item, "") for item in _ITEM.findall(text)]
    return [(_unescaped(left), _unescaped(right) or _unescaped(left)) for left, right in items if left.strip() or right]


def _with_rows(table: Table, plan: Plan, rows: dict[str, Row], problems: list[str]) -> Imported:
    seen: set[str] = set()
    for place, row in rows.items():
        with _naming(place):
            if row["Column"] and row["Column"] in seen:
                raise TableError(f'"{row["Column"]}" has an earlier row too. Remove one of them.')
            seen.add(row["Column"])
            if _kind(row) in _ROLES and (column := table.find(row["Column"])):
                plan = _with_role(table, plan, column.name, _kind(row), row)
    # Each column is edited as a plan of its own, so that the time does not grow with the square of their number.
    parts: dict[Column, Plan] = {}
    for entry in plan.entries:
        column = table.column(entry.question.column)
        parts[column] = Plan(None, (*parts[column].entries, entry) if column in parts else (entry,))
    rules, absent = {}, []
    for place, row in rows.items():
        column, found = _column_of(table, row["Column"]), None
        if column in parts:
            with _naming(place):
                parts[column], found = _with_row(table, parts[column], row)
        if found and "Ask only if" in row:
            rules[found] = row["Ask only if"]
        if not found and row["Column"] and not table.find(row["Column"]):
            absent.append(row["Column"])
    if absent:
        problems.append(f"In the dictionary, but not in the table: {quoted(absent, 20)}.")
    plan = replace(plan, entries=tuple(entry for part in parts.values() for entry in part.entries))
    return with_rules(plan, {name: rule for name, rule in rules.items() if name in plan}, problems)


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise TableError(f"{place}: {error}") from None


def _kind(row: Row) -> str:
    kind = row.get("Type", "").lower()
    if kind not in ("", *get_args(Kind), *_ROLES):
        raise TableError(f'There is no type "{row["Type"]}". Use one of {quoted((*get_args(Kind), *_ROLES))}.')
    return kind


def _column_of(table: Table, name: str) -> Column | None:
    """An option is called `column: option`."""
    names = (name, *(name[: colon.start()] for colon in islice(re.finditer(": ", name), 10)))
    return next(filter(None, map(table.find, names)), None)


def _with_row(table: Table, part: Plan, row: Row) -> tuple[Plan, str | None]:
    """One column's questions after this row, and the id of the one that it describes."""
    kind = None if _kind(row) in ("", *_ROLES) else cast(Kind, _kind(row))
    entry = part.find(row["Column"]) or part.entries[0]
    if kind and (not entry.private or _truth(row, "Use", entry.use)):
        part = change_type(table, part, entry.question.id, kind)
    if (found := part.find(row["Column"])) is None:
        return part, None
    name = found.question.id
    part = set_use(table, part, name, _truth(row, "Use", found.use))
    return part.with_question(_edited(part.entry(name).question, row)), name


def _with_role(table: Table, plan: Plan, name: str, role: str, row: Row) -> Plan:
    if role != "diagnosis":
        patient, site = (name, plan.site) if role == "patient" else (plan.patient, name)
        return set_roles(table, plan, plan.target, patient, site)
    if name == plan.target and "Answers" in row:
        plan = replace(plan, diagnosis_labels=tuple(Answer(*pair) for pair in _pairs(row["Answers"])))
    return replace(plan, undiagnosed=_items(row["Unknown"])) if name == plan.target and "Unknown" in row else plan


def _edited(question: Question, row: Row) -> Question:
    question = replace(
        question,
        wording=row.get("Wording") or question.wording,
        help=row.get("Help", question.help),
        cost=_number(row, "Cost", question.cost),
        ask_first=_truth(row, "Ask first", question.ask_first),
    )
    if not question.width:
        return question
    if "Unknown" in row:
        question = replace(question, unknown=_items(row["Unknown"]))
    if question.scale:
        question = replace(question, scale=_scale(question.scale, row))
    else:
        question = replace(question, answers=_answers(question, row))
    if "Blank means" in row:
        asked = row["Blank means"]
        question = blank_means(
            question, None if spelling_key(asked) == "unknown" and asked not in question.labels else asked
        )
    question.check()
    return question


def _answers(question: Question, row: Row) -> tuple[Answer, ...]:
    """An answer that is listed as unknown, or as a spelling of another, need not be struck from the answers too."""
    pairs = _pairs(row.get("Answers", "")) or [(answer.code, answer.label) for answer in question.answers]
    if question.option_of and sorted(code for code, _ in pairs) != ["no", "yes"]:
        raise TableError('An option has the answers "no" and "yes". Change only their labels, as in no = absent.')
    codes = {spelling_key(code) for code, _ in pairs}
    merged = [(text, a.code) for a in question.answers for text in a.spellings if spelling_key(text) not in codes]
    if "Merged spellings" in row:
        merged = _pairs(row["Merged spellings"])
    struck = {spelling_key(text) for text, code in merged if spelling_key(text) != spelling_key(code)}
    struck |= set(map(spelling_key, question.unknown))
    pairs = [pair for pair in pairs if spelling_key(pair[0]) not in struck]
    spellings: dict[str, list[str]] = {spelling_key(code): [] for code, _ in pairs}
    for text, code in merged:
        if spelling_key(code) not in spellings:
            raise TableError(f'"{text}" is merged into "{code}", which is not an answer. Write it like Y = yes.')
        spellings[spelling_key(code)].append(text)
    return tuple(Answer(code, label, tuple(spellings[spelling_key(code)])) for code, label in pairs)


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


def _number(row: Row, heading: str, default: float) -> float:
    number = parse_number(row[heading]) if row.get(heading) else default
    if number is None or number <= 0:
        raise TableError(f'{heading} is "{row[heading]}". Write a number above 0.')
    return number
