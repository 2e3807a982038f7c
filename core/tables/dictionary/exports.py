"""An export of ODK, KoBo or REDCap, with the columns that the form's questions expect.

It goes by the questions alone, so that a reopened project and a model's new table are read as the first table was.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.conditions import questions_named
from core.question import Question
from core.questionnaire import BOX_MARK
from core.support.answer_words import NO, YES
from core.support.arrays import Flags
from core.support.cell_text import spelling_key
from core.support.option_text import options_reader
from core.tables.plan.choices import Plan
from core.tables.shapes.grouping import cells_at, combined
from core.tables.shapes.topics import TWINS
from core.tables.table import Column, Table

_Key = tuple[str, ...]
_Target = tuple[str, str]
"""A field, and the option that a split column stands for, or ""."""
_WORD = re.compile(r"[^\W_]+|[<>≤≥+]")
_SEPARATOR = re.compile(r"[-/.:|\\>]")
_AFTER_GROUP = re.compile(rf"^|(?<={_SEPARATOR.pattern})|(?<=__)")
_WITHIN_LABEL = re.compile(r"(?<=.)[,;/&+](?=.)")
_TWIN = re.compile(r" \(\d+\)$")
_SAVED = frozenset(("1", "2", "unverified", "complete"))
_LONGEST_HEADER = 2_000


class _Claim(NamedTuple):
    doubt: tuple[bool, bool]
    """Whether it matches only loosely, and whether only the header's end does."""
    targets: tuple[_Target, ...]
    column: Column


def conformed(table: Table, questions: Iterable[Question], keep: Collection[str] = ()) -> Table:
    """Columns take their fields' names, except those to `keep`, and a split multi-select is one column again."""
    fields: dict[str, list[Question]] = {}
    for question in questions:
        if question.form:
            fields.setdefault(question.column, []).append(question)
    if not fields:
        return table
    found: dict[str, list[tuple[str, Column]]] = {}
    # Exported interviews give each option a column of its own, in which "not asked" differs from "no".
    apart = {*keep, *(question.id for each in fields.values() for question in each if question.id != question.column)}
    for column, (name, option) in _matches([c for c in table.columns if c.name not in apart], fields).items():
        if name not in keep:
            found.setdefault(name, []).append((option, column))
    first = {parts[0][1]: name for name, parts in found.items()}
    taken = {column for parts in found.values() for _, column in parts}
    columns = [
        _joined(first[column], found[first[column]], fields[first[column]]) if column in first else column
        for column in table.columns
        if column in first or column not in taken
    ]
    # The form has told columns of one label apart.
    told = {column.name for column in taken}
    decisions = tuple(d for d in table.decisions if d.topic != TWINS or not told.issuperset(d.columns))
    table = replace(table, columns=tuple(columns), decisions=decisions)
    return _without_unopened(table, [each[0] for each in fields.values()])


def conformed_to_plan(table: Table, plan: Plan) -> Table:
    """A field that the form's rules need and the export lacks gets an empty column, so that it can be asked."""
    questions = [entry.question for entry in plan.entries]
    if not any(question.form for question in questions):
        return table
    roles = [
        Question(name, name, form="role", headings=tuple((text, "") for own, text in plan.role_headings if own == name))
        for name in plan.roles
        if name not in table.names
    ]
    others = {*plan.roles, *(question.column for question in questions if not question.form)}
    table = conformed(table, questions + roles, others.intersection(table.names))
    needed = {name for question in questions for name in questions_named(question.condition)}
    absent = {e.question.column for e in plan.entries if e.question.form and not e.use and e.question.id in needed}
    blank = np.zeros(len(table), dtype=np.uint8)
    added = [Column(name, ("",), blank) for name in sorted(absent.difference(table.names))]
    return replace(table, columns=(*table.columns, *added)) if added else table


def field_in(table: Table, name: str, questions: Iterable[Question]) -> str:
    """The name of the field that this column holds, or else its own."""
    return conformed(replace(table, columns=(table.column(name),)), questions).columns[0].name


def find_column(table: Table, name: str) -> Column:
    """By its header, or by its name on a form whose export puts groups before it."""
    if column := table.find(name):
        return column
    matches = _matches(table.columns, {name: [Question(name, name)]})
    return next(iter(matches)) if len(matches) == 1 else table.column(name)


def _key(text: str, loosely: bool) -> _Key:
    """Loosely, case and all marks are ignored, so that `signs/other` is `signs_other` too."""
    return tuple(_WORD.findall(text.casefold()) if loosely else _SEPARATOR.split(" ".join(text.split())))


def _keys(fields: dict[str, list[Question]], by_name: bool, loosely: bool) -> dict[_Key, list[_Target]]:
    keys: dict[_Key, dict[_Target, None]] = {}
    for name, questions in fields.items():
        first = questions[0]
        codes = (*first.options, *first.unknown) if first.option_of else ()
        for heading in [name] if by_name else dict(first.headings):
            labels = [
                (q.option_of[1], label) for q in questions if q.option_of for h, label in q.headings if h == heading
            ]
            keys.setdefault(_key(heading, loosely), {})[name, ""] = None
            for option, text in (*zip(codes, codes, strict=True), *labels):
                if _key(text, loosely):
                    keys.setdefault(_key(f"{heading}/{text}", loosely), {})[name, option] = None
    return {key: list(targets) for key, targets in keys.items() if any(key)}


def _claims(columns: Sequence[Column], fields: dict[str, list[Question]]) -> Iterator[_Claim]:
    """By a field's whole path, name or label, or else by the longest end of the header that is one."""
    names = {column.name for column in columns}
    indexes = [(loosely, _keys(fields, by_name, loosely)) for loosely in (False, True) for by_name in (True, False)]
    # One field's label can be another's name, so the kind that the headers mostly are goes first.
    indexes.sort(key=lambda each: (each[0], -sum(_key(name, each[0]) in each[1] for name in names)))
    for column in columns:
        header, is_split = column.name[:_LONGEST_HEADER], column.name.rpartition("/")[0] in names
        found = (
            _Claim((loosely, start > 0), tuple(targets), column)
            for start in (mark.end() for mark in _AFTER_GROUP.finditer(header))
            for text in dict.fromkeys((header, _TWIN.sub("", header)))
            for loosely, index in indexes
            if (targets := index.get(_key(text[start:], loosely))) and not (start and is_split and not targets[0][1])
        )
        if claim := _Claim((False, False), ((header, ""),), column) if header in fields else next(found, None):
            yield claim


def _matches(columns: Sequence[Column], fields: dict[str, list[Question]]) -> dict[Column, _Target]:
    """Each field or option takes the columns with the least doubt. What stays ambiguous is left alone."""
    claims: dict[tuple[_Target, ...], list[_Claim]] = {}
    for claim in _claims(columns, fields):
        claims.setdefault(claim.targets, []).append(claim)
    matches: dict[Column, _Target] = {}
    for fitting, claimed in claims.items():
        surest = [claim.column for claim in claimed if claim.doubt == min(other.doubt for other in claimed)]
        if len(surest) < len(fitting):  # where `signs_other` may be either, the export is not split
            fitting = tuple(target for target in fitting if not target[1]) or fitting
        if len(fitting) == len(surest):  # labels that the form repeats come in its order
            matches |= zip(surest, fitting, strict=True)
        elif len(fitting) == 1 and _never_together(surest):  # several exports, joined
            matches |= dict.fromkeys(surest, fitting[0])
        elif len(fitting) == 1:
            matches |= {column: fitting[0] for column in surest if column.name == fitting[0][0]}
    return {column: matches[column] for column in columns if column in matches}


def _never_together(columns: list[Column]) -> bool:
    return int(np.sum([~column.holds("") for column in columns], axis=0).max()) <= 1


def _joined(name: str, parts: list[tuple[str, Column]], questions: list[Question]) -> Column:
    """One column from a field's own and its split ones. A row in which no option is ticked was not asked."""

    def text(row: list[str]) -> str:
        cells = [(option, cell) for (option, _), cell in zip(parts, row, strict=True)]
        own = next((cell for option, cell in cells if cell and not option), "")
        return own or "|".join(option for option, cell in cells if option and spelling_key(cell) in YES)

    column = parts[0][1]
    if len(parts) > 1 or parts[0][0]:
        whole = combined([part for _, part in parts], text)
        column = Column(name, whole.texts, whole.index)
    if questions[0].option_of:
        column = column.respelled(_as_codes(column.texts, questions))
    return column if column.name == name else replace(column, name=name)


def _as_codes(cells: Iterable[str], options: list[Question]) -> Iterator[str]:
    """`fever rash`, or `High fever Skin rash` in an export of labels → `fever|rash`."""
    unknown = options[0].unknown
    codes = {label: q.option_of[1] for q in options if q.option_of for _, label in q.headings if label}
    codes |= {text: text for text in (*unknown, *options[0].options)}
    # Only spaces part the labels, so a comma or a slash belongs to one.
    codes = {_WITHIN_LABEL.sub(" ", text): code for text, code in codes.items()}
    reader = options_reader(tuple(codes))
    for cell in cells:
        named = reader.named_in(_WITHIN_LABEL.sub(" ", cell))
        found = sorted({codes[text] for text in named.options})
        chosen = [code for code in found if code not in unknown] or found[:1]
        yield "|".join((*chosen, *named.others)) if chosen else cell


def _without_unopened(table: Table, questions: list[Question]) -> Table:
    """REDCap writes 0 for the tick boxes of a form that nobody has filled in."""
    changed: dict[Column, Column] = {}
    for form in {question.form for question in questions if BOX_MARK in question.id}:
        status = table.find(f"{form}_complete")
        own = [c for q in questions if q.form == form and (c := table.find(q.column)) and c is not status]
        boxes = [column for column in own if BOX_MARK in column.name]
        opened = _rows_with(status, _SAVED) if status else np.zeros(len(table), dtype=bool)
        if not opened.any() and len(boxes) == len(own):
            continue  # nothing tells an unopened form from one without a tick
        for column in own:
            opened |= ~_rows_with(column, {"", *(NO if column in boxes else ())})
        changed |= {box: cells_at(box, np.where(opened, np.arange(len(table)), -1)) for box in boxes}
    return replace(table, columns=tuple(changed.get(column, column) for column in table.columns))


def _rows_with(column: Column, keys: Collection[str]) -> Flags:
    found: Flags = np.array([key in keys for key in column.keys])[column.index]
    return found
