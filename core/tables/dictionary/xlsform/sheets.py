"""An XLSForm's workbook, as a list of its fields."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.errors import TableError
from core.languages import language_code

SHEETS = ("survey", "choices", "settings")
Kind = Literal["one", "several", "number", "calculation", "date", "clock", "text", "attachment", "bookkeeping", "note"]
Texts = dict[str, str]
"""By the language's code. The form's default language is under ""."""

_KINDS: dict[Kind, str] = {
    "one": "select_one select_one_from_file select_one_external acknowledge trigger score__row",
    "several": "select_multiple select_multiple_from_file",
    "number": "integer int decimal range",
    "calculation": "calculate hidden",
    "date": "date time datetime date_time",
    "clock": "start end today start_time end_time",
    "text": "text string barcode rank",
    "attachment": "image photo audio video file background_audio",
    "note": "note xml_external csv_external",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_TYPE_ALIASES = (
    (r"^(?:add )?select[ _]?(?:one|1)(?: prompt using| from(?! file))?\b", "select_one"),
    (r"^(?:add )?select[ _](?:multiple(?: prompt using)?|all that apply(?: from(?! file))?)\b", "select_multiple"),
    (r" from file\b", "_from_file"),
    (r" or (?:specify )?other$", " or_other"),
    (r"^(begin|end)[ _](group|repeat|lgroup|looped group|loop)$", r"\1_\2"),
    (r"^(start|end|date) time$", r"\1_time"),
)
_HEADING_ALIASES = {
    "relevance": "relevant",
    "bind::relevant": "relevant",
    "calculate": "calculation",
    "bind::calculate": "calculation",
    "bind::constraint": "constraint",
    "caption": "label",
    "value": "name",
    "tag": "name",
    "command": "type",
}
_TRANSLATED = re.compile(r"(label|caption|hint|guidance.hint|constraint.message)\s*(?:::?\s*(.+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    code: str
    labels: Texts


@dataclass(frozen=True)
class Field:
    name: str
    """With its groups before it, if another field has the same."""
    path: str
    kind: Kind
    labels: Texts
    hints: Texts
    choices: tuple[Choice, ...] = ()
    rules: tuple[str, ...] = ()
    """Those of its groups from the outside in, and then its own."""
    calculation: str = ""
    constraint: str = ""
    remarks: str = ""
    """What it says when its constraint is broken."""
    whole: bool = False
    repeated: bool = False


@dataclass(frozen=True)
class Form:
    name: str
    language: str
    """The code of the default language, if the form names it."""
    fields: tuple[Field, ...]


_Row = Mapping[tuple[str, str], str]
"""Cells that are filled, by (heading, language)."""


def is_xlsform(sheets: Mapping[str, Sequence[Sequence[str]]]) -> bool:
    return {("type", ""), ("name", "")} <= {key for _, row in _rows(sheets.get("survey", ())[:20]) for key in row}


def read_form(file_name: str, sheets: Mapping[str, Sequence[Sequence[str]]]) -> Form:
    survey, choices, settings = (list(_rows(sheets.get(name, ()))) for name in SHEETS)
    setting = {heading: text for _, row in settings[:1] for (heading, _), text in row.items()}
    language = _default_language([row for _, row in survey], setting.get("default_language", ""))
    lists: dict[str, dict[str, Choice]] = {}
    for _, row in choices:
        if code := row.get(("name", "")):
            choice = Choice(code, _texts(row, "label", language))
            lists.setdefault(row.get(("list_name", ""), ""), {}).setdefault(code, choice)
    fields: list[Field] = []
    groups: list[tuple[int, _Row, str]] = []
    for number, row in survey:
        kind, *words = _type_words(row)
        try:
            if kind.startswith("begin_"):
                groups.append((number, row, kind))
            elif kind.startswith("end_") and kind not in _KIND_OF:
                if not groups:
                    raise TableError("It ends a group that was never begun. Remove it")
                groups.pop()
            elif kind and ("name", "") in row and row.get(("disabled", ""), "").lower() not in ("yes", "true"):
                fields += _fields(row, kind, words, groups, lists, language)
        except TableError as error:
            raise TableError(f'{file_name}, sheet "survey", row {number}: {error}.') from None
    if groups:
        raise TableError(f'{file_name}, sheet "survey", row {groups[-1][0]}: The group never ends. Add "end group".')
    uses = Counter(field.name for field in fields)
    named = {field.path: field if uses[field.name] == 1 else replace(field, name=field.path) for field in fields}
    return Form(setting.get("form_id") or setting.get("id_string") or "form", language, tuple(named.values()))


def _rows(sheet: Sequence[Sequence[str]]) -> Iterator[tuple[int, _Row]]:
    filled = ((number, row) for number, row in enumerate(sheet, 1) if any(row))
    keys = [_heading(text) for text in next(filled, (0, ()))[1]]
    for number, row in filled:
        yield number, {key: cell.strip() for key, cell in zip(keys, row, strict=False) if cell.strip()}


def _heading(text: str) -> tuple[str, str]:
    translated = _TRANSLATED.fullmatch(text.strip())
    heading, language = translated.groups("") if translated else (text, "")
    heading = "_".join(heading.lower().split())
    return _HEADING_ALIASES.get(heading, heading), "" if language.lower() in ("", "default") else language_code(
        language
    )


def _default_language(survey: list[_Row], setting: str) -> str:
    """The one that the settings name, or else that of the first column of labels."""
    counts = Counter(language for row in survey for heading, language in row if heading == "label")
    named = language_code(setting) if setting.lower() not in ("", "default") else ""
    if named in counts or 2 * counts[""] > max(counts.values(), default=0):
        return named
    return next((language for language in counts if language), "")


def _texts(row: _Row, heading: str, default: str) -> Texts:
    texts = {language: text for (name, language), text in row.items() if name == heading}
    own = texts.pop(default, "") or texts.get("", "")
    return texts | {"": own or (next(iter(texts.values()), "") if heading == "label" else "")}


def _type_words(row: _Row) -> list[str]:
    text = " ".join(row.get(("type", ""), "").split())
    for alias, usual in _TYPE_ALIASES:
        text = re.sub(alias, usual, text, flags=re.IGNORECASE)
    kind, *words = text.split() or [""]
    return [kind.lower().replace("-", "_"), *words]


def _fields(
    row: _Row,
    kind: str,
    words: list[str],
    groups: list[tuple[int, _Row, str]],
    lists: dict[str, dict[str, Choice]],
    language: str,
) -> Iterator[Field]:
    rows = [*(group for _, group, _ in groups), row]
    choices = {"OK": Choice("OK", {"": "OK"})} if kind in ("acknowledge", "trigger") else {}
    if kind in ("select_one", "select_multiple"):
        if not words or (words[0] not in lists and not words[0].startswith("${")):
            raise TableError(f'The sheet "choices" has no list "{"".join(words[:1])}". Add it, or correct the type')
        choices = lists.get(words[0], {})
    if "or_other" in words[1:]:
        choices = choices | {"other": choices.get("other", Choice("other", {"": "Other"}))}
    # A calculation with a trigger is only a default, which the interviewer may change.
    calculation = "" if ("trigger", "") in row else row.get(("calculation", ""), "")
    hints, guidance = _texts(row, "hint", language), _texts(row, "guidance_hint", language)
    field = Field(
        name=row["name", ""],
        path="/".join(each.get(("name", ""), "") for each in rows),
        kind=_KIND_OF.get(kind, "bookkeeping"),
        labels=_texts(row, "label", language),
        hints={code: f"{hints.get(code, '')}\n{guidance.get(code, '')}".strip() for code in hints | guidance},
        choices=tuple(choices.values()),
        rules=tuple(each["relevant", ""] for each in rows if ("relevant", "") in each),
        calculation=calculation,
        constraint=row.get(("constraint", ""), "") or (_range(row.get(("parameters", ""), "")) * (kind == "range")),
        remarks=_texts(row, "constraint_message", language)[""],
        whole=kind in ("integer", "int"),
        repeated=any(not begun.endswith("_group") for _, _, begun in groups),
    )
    yield field
    if "or_other" in words[1:]:
        yield Field(f"{field.name}_other", f"{field.path}_other", "text", {"": "Specify other."}, {"": ""})


def _range(parameters: str) -> str:
    """A slider's ends, as a constraint."""
    given = dict(re.findall(r"(start|end)\s*=\s*(-?\d+(?:\.\d+)?)", parameters.lower()))
    low, high = sorted((given.get("start", "1"), given.get("end", "10")), key=float)
    return f". >= {low} and . <= {high}"
