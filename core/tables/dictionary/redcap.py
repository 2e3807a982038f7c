"""REDCap data dictionaries: wording, choices, identifiers and branching logic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.question import Answer, Question, Scale
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.questions import option_wording
from core.tables.columns.unknowns import label_says_unknown
from core.tables.concerns import ATTACHMENTS, BOOKKEEPING, DATE, FOLLOWS, FREE_TEXT, IDENTIFIER
from core.tables.dictionary.conditions import tick_box_column
from core.tables.dictionary.fields import left_off, with_choices
from core.tables.dictionary.forms import described, with_form_rules
from core.tables.dictionary.importing import Imported, read_rules
from core.tables.dictionary.meaning import FormMeaning
from core.tables.dictionary.wording import redcap_text, unit_in, without_html
from core.tables.plan.choices import Entry, Plan
from core.tables.table import Column, Table

_HEADINGS = {
    "name": ("variable / field name", "field name"),
    "form": ("form name",),
    "kind": ("field type",),
    "label": ("field label",),
    "choices": ("choices", "select choices"),
    "note": ("field note",),
    "validation": ("text validation type",),
    "least": ("text validation min",),
    "most": ("text validation max",),
    "identifier": ("identifier",),
    "rule": ("branching logic",),
}
"""How each heading starts, in a download and through REDCap's API."""
_FIXED_CHOICES = {"yesno": "0, No | 1, Yes", "truefalse": "0, False | 1, True"}
_BOX = (Answer("0", "No", ("Unchecked",)), Answer("1", "Yes", ("Checked",)))
_IDENTIFYING = re.compile(r"e-?mail|phone|zip|post(?:al)?_?code|ssn|mrn|nhs|ipv|url")


@dataclass(frozen=True)
class _Field:
    name: str
    form: str
    kind: str
    label: str
    choices: str
    note: str
    validation: str
    least: str
    most: str
    identifier: str
    rule: str


def is_redcap(sheet: Table) -> bool:
    return all(_column(sheet, key) for key in ("name", "kind"))


def import_redcap(sheet: Table, table: Table, plan: Plan) -> Imported:
    cells = [column.cells() if (column := _column(sheet, key)) else [""] * len(sheet) for key in _HEADINGS]
    listed = (_Field(*row) for row in zip(*cells, strict=True))
    fields = list({f.name: replace(f, kind=f.kind.lower(), form=f.form or "form") for f in listed if f.name}.values())
    if fields and fields[0].kind == "text" and table.columns[0] in map(table.find, (fields[0].name, fields[0].label)):
        fields[0] = replace(fields[0], identifier="y")  # the first field always numbers the records
    made = [(entry, field.rule) for field in fields for entry in _entries(field)]
    rules = {entry.question.id: rule for entry, rule in made}
    statuses = [
        left_off(
            Question(f"{form}_complete", f"{form}_complete", form=form, headings=(("Complete?", ""),)), BOOKKEEPING
        )
        for form in dict.fromkeys(field.form for field in fields)
    ]
    formulas = {field.name: field.choices for field in fields if field.kind == "calc"}
    logic = {name: [_with_columns(text) for text in (rule, formulas.get(name, ""))] for name, rule in rules.items()}
    found = described(table, plan, [*(entry for entry, _ in made), *statuses], logic)
    asked = [e.question for e in found.plan.entries if e.question.width and e.reason != FOLLOWS]
    own_rules = {question.id: rules[question.column] for question in asked if question.column in rules}
    return with_form_rules(found, *read_rules(own_rules, found.plan, FormMeaning))


def _column(sheet: Table, key: str) -> Column | None:
    return next((c for c in sheet.columns if c.name.lower().replace("_", " ").startswith(_HEADINGS[key])), None)


def _with_columns(rule: str) -> str:
    """`[pain(1)]` → `[pain___1]`"""
    return re.sub(r"(\w+)\(([^()]+)\)\]", lambda box: f"{tick_box_column(box[1], box[2])}]", rule)


def _entries(field: _Field) -> Iterator[Entry]:
    label, wording = without_html(field.label), redcap_text(field.label) or field.name
    question = Question(field.name, wording, redcap_text(field.note), form=field.form, headings=((label, ""),))
    if field.kind == "checkbox":
        for code, text in _listed(field.choices).items():
            box = replace(
                with_choices(question, _BOX, ()),
                id=tick_box_column(field.name, code),
                wording=option_wording(wording, redcap_text(text) or code),
                headings=((f"{label} (choice={without_html(text)})", ""),),
            )
            yield left_off(box, IDENTIFIER) if field.identifier.lower().startswith("y") else Entry(box)
    elif field.kind != "descriptive":
        yield _entry(question, field)


def _entry(question: Question, field: _Field) -> Entry:
    if field.validation.startswith(("date", "time")):
        return left_off(question, DATE)
    if field.identifier.lower().startswith("y") or _IDENTIFYING.search(field.validation):
        return left_off(question, IDENTIFIER)
    if field.kind in ("notes", "file"):
        return left_off(question, FREE_TEXT if field.kind == "notes" else ATTACHMENTS)
    if choices := _choices(field):
        return Entry(with_choices(question, choices, [each for each in choices if label_says_unknown(each.label)]))
    if field.kind == "slider" or field.validation.startswith(("integer", "number")):
        least, most = (field.least or "0", field.most or "100") if field.kind == "slider" else (field.least, field.most)
        wording, unit = unit_in(question.wording)
        question = replace(
            question, wording=wording, scale=Scale(unit, limits=(parse_number(least), parse_number(most)))
        )
    return Entry(question)


def _listed(text: str) -> dict[str, str]:
    pairs = [(code.strip(), label) for code, _, label in (each.partition(",") for each in re.split(r"[|\n]", text))]
    return dict({spelling_key(code): (code, label) for code, label in pairs if code}.values())


def _choices(field: _Field) -> list[Answer]:
    listed = _listed(_FIXED_CHOICES.get(field.kind, field.choices if field.kind in ("radio", "dropdown") else ""))
    answers = []
    for code, text in listed.items():
        # An export of labels holds the text as it is written.
        label, written = redcap_text(text) or code, without_html(text)
        answers.append(Answer(code, label, (written,) if written not in (label, "") else ()))
    if all(parse_number(answer.code) is not None for answer in answers):
        answers.sort(key=lambda answer: parse_number(answer.code) or 0)
    return answers
