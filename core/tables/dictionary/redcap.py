"""REDCap data dictionaries: wording, choices, identifiers and branching logic."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.question import Answer, Question
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.questions import Contents, number_question, split_unit
from core.tables.columns.values import values_of, with_synonyms
from core.tables.concerns import (
    ATTACHMENTS,
    BOOKKEEPING,
    CONSTANT,
    DATE,
    EMPTY,
    FREE_TEXT,
    GIVE_AWAY,
    IDENTIFIER,
    Concern,
)
from core.tables.dictionary.conditions import tick_box_column
from core.tables.dictionary.importing import Imported, with_rules
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.editing import emptied
from core.tables.plan.suggestion import varies
from core.tables.table import Column, Table
from core.tables.vocabulary import UNKNOWN, quoted

_HEADINGS = {
    "name": ("variable / field name", "field name"),
    "form": ("form name",),
    "kind": ("field type",),
    "label": ("field label",),
    "choices": ("choices", "select choices"),
    "note": ("field note",),
    "validation": ("text validation type",),
    "identifier": ("identifier",),
    "rule": ("branching logic",),
}
"""How each heading starts, in a download and through REDCap's API."""
_FIXED_CHOICES = {"yesno": "0, No | 1, Yes", "truefalse": "0, False | 1, True", "checkbox": "0, No | 1, Yes"}
_MARKUP = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|span|div|font|h\d|ul|ol|li|sup|sub|center)\b[^<>]*>", re.IGNORECASE)


@dataclass(frozen=True)
class _Field:
    name: str
    form: str
    kind: str
    label: str
    choices: str
    note: str
    validation: str
    identifier: str
    rule: str


def is_redcap(sheet: Table) -> bool:
    return all(_column(sheet, key) for key in ("name", "kind"))


def import_redcap(sheet: Table, table: Table, plan: Plan) -> Imported:
    cells = [column.cells() if (column := _column(sheet, key)) else [""] * len(sheet) for key in _HEADINGS]
    fields = [_Field(*row) for row in zip(*cells, strict=True)]
    if table.find(fields[0].name) is table.columns[0] and fields[0].kind == "text":
        fields[0] = replace(fields[0], identifier="y")  # the first field always numbers the records
    entries, rules, absent = [], {}, []
    problems: list[str] = []
    for field in _one_per_column(fields):
        column = table.find(field.name) or table.find(field.label)
        if column is None:
            absent.append(field.name)
        elif column.name == plan.target:
            plan = replace(plan, diagnosis_labels=_choices(field) or plan.diagnosis_labels)
        elif entry := plan.find(column.name):
            entries.append(_described(entry, column, field, problems))
            rules[entry.question.id] = field.rule if entries[-1].question.width else ""
    for form in dict.fromkeys(field.form for field in fields):
        if entry := plan.find(f"{form}_complete"):
            entries.append(_private(entry, BOOKKEEPING))
    if absent:
        problems.append(f"In the dictionary, but not in the table: {quoted(absent, 20)}.")
    return with_rules(plan.with_entries(*entries), rules, problems)


def _column(sheet: Table, key: str) -> Column | None:
    return next((c for c in sheet.columns if c.name.lower().replace("_", " ").startswith(_HEADINGS[key])), None)


def _plain(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", text)).split())


def _one_per_column(fields: list[_Field]) -> Iterator[_Field]:
    for field in fields:
        field = replace(field, kind=field.kind.lower(), label=_plain(field.label), note=_plain(field.note))
        if field.kind == "checkbox":
            stem = field.label if field.label.endswith(("?", ":", ".")) else f"{field.label or field.name}:"
            for box in _parse_choices(field.choices):
                yield replace(field, name=tick_box_column(field.name, box.code), label=f"{stem} {box.label}")
        elif field.kind != "descriptive":
            yield field


def _parse_choices(text: str) -> list[Answer]:
    pairs = [(code.strip(), _plain(label)) for code, _, label in (c.partition(",") for c in re.split(r"[|\n]", text))]
    return list({spelling_key(code): Answer(code, label or code) for code, label in pairs if code}.values())


def _choices(field: _Field) -> tuple[Answer, ...]:
    listed = field.choices if field.kind in ("radio", "dropdown") else ""
    answers = _parse_choices(_FIXED_CHOICES.get(field.kind, listed))
    # Branching logic compares codes as numbers, and our conditions compare answers by their order.
    if all(parse_number(answer.code) is not None for answer in answers):
        answers.sort(key=lambda answer: parse_number(answer.code) or 0)
    return tuple(answers)


def _private(entry: Entry, reason: Concern) -> Entry:
    return Entry(emptied(entry.question), use=False, reason=reason, private=True)


def _described(entry: Entry, column: Column, field: _Field, problems: list[str]) -> Entry:
    question = replace(entry.question, wording=field.label or entry.question.wording, help=field.note)
    entry, contents = replace(entry, question=question), Contents.of(column)
    if field.validation.startswith(("date", "time")):
        return _private(entry, DATE)
    if field.identifier.lower().startswith("y") or field.validation.startswith(("email", "phone", "zip", "ssn", "mrn")):
        return _private(entry, IDENTIFIER)
    if field.kind in ("notes", "file"):
        return _private(entry, FREE_TEXT if field.kind == "notes" else ATTACHMENTS)
    if answers := _choices(field):
        question = _with_choices(question, contents, answers, problems)
    elif entry.private:
        return entry
    elif field.kind == "slider" or field.validation.startswith(("integer", "number")) or question.scale:
        numeric, (wording, unit) = number_question(contents), split_unit(question.wording)
        scale = question.scale or numeric.scale
        scale = scale and replace(scale, unit=unit or scale.unit)
        question = replace(emptied(question), wording=wording, scale=scale, unknown=numeric.unknown)
    if entry.reason == GIVE_AWAY or not (entry.use or entry.reason):
        return replace(entry, question=question)
    reason = EMPTY if not contents.keys else None if varies(values_of(question, column)[0]) else CONSTANT
    return Entry(question, not reason, reason, entry.caution)


def _with_choices(question: Question, contents: Contents, choices: tuple[Answer, ...], problems: list[str]) -> Question:
    column = contents.column
    answers = tuple(answer for answer in choices if spelling_key(answer.label) not in UNKNOWN) or choices
    unknown = tuple(text for answer in choices if answer not in answers for text in (answer.code, answer.label))
    question = with_synonyms(replace(emptied(question), answers=answers, unknown=unknown), column)
    refused = values_of(question, column)[1]
    if strange := [column.texts[place] for place in refused if contents.known[place]]:
        problems.append(f'"{question.id}" holds {quoted(strange)}, which its choices lack. They count as unknown.')
    return replace(question, unknown=(*unknown, *sorted(column.texts[place] for place in refused)))
