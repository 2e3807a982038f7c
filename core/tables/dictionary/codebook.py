"""Any other codebook, once the analyst has said which of its columns hold the names, the wording and the codes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.errors import TableError
from core.question import Answer, Question, Scale
from core.support.cell_text import parse_number, spelling_key
from core.tables.columns.unknowns import label_says_unknown
from core.tables.dictionary.fields import with_choices
from core.tables.dictionary.forms import described, with_form_rules
from core.tables.dictionary.importing import Imported
from core.tables.dictionary.wording import unit_in, without_html, without_number
from core.tables.plan.choices import Entry, Plan
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted

_BETWEEN_CODES = tuple(
    map(re.compile, (r"[\n|]", r"[\n|;]", r"[\n|;,]", r"[\n|;/]", r"[\n|;,\s]\s*(?=['\"(\[]?-?\w+['\")\]]? ?[=:])"))
)
_CODE_FIRST = re.compile(
    r"""['"(\[]?(?P<code>-?\w+(?:\.\d+)?|\.\w?)['"\]]?(?:\s*(?:[=:,)–—]|-(?!\d)|\.(?!\d))\s*|\s+)(?P<label>.+)"""
)
_CODE_LAST = re.compile(r"(?P<label>.+?)\s*[=:(\[]\s*(?P<code>-?\w+(?:\.\d+)?)[)\]]?")
_CODE_ALONE = re.compile(r"(?P<code>(?P<label>.+))")
_HAS_CODES = re.compile(r"\w\W+[^\W\d].*\w\W+[^\W\d]", re.DOTALL)
_WORDING_HEADING = re.compile(r"quest|word|label|descr|text|title|libell|pregunta|frage", re.IGNORECASE)
_CODES_HEADING = re.compile(r"code|cod[ia]|value|valeur|valor|wert|categor|option|respons|answer|level", re.IGNORECASE)


@dataclass(frozen=True)
class Codebook:
    """The headings of its columns. All but the first may be empty."""

    name: str
    wording: str = ""
    codes: str = ""
    """With their labels, as in `1 = Yes; 2 = No`, in one cell or on a row each."""
    labels: str = ""
    """Where each code has a row, and its label a column of its own."""
    help: str = ""


class UnknownDictionary(TableError):
    """A sheet that is no kind of dictionary that is recognised. It may be a codebook."""

    def __init__(self, sheet: Table, table: Table) -> None:
        self.sheet, self.guess = sheet, guess_codebook(sheet, table)
        super().__init__(
            f"{sheet.path.name} is not one of NextDx's dictionaries, a REDCap data dictionary or an XLSForm. If it is "
            f"a codebook, say which of {quoted(sheet.names)} hold the name, the wording and the answer codes: "
            "on the command line, with --codebook-name, --codebook-wording and --codebook-codes."
        )


def guess_codebook(sheet: Table, table: Table) -> Codebook:
    """To offer the analyst. The names are where most of the table's headers are."""
    name = max(sheet.columns, key=lambda column: sum(bool(table.find(text)) for text in column.texts))
    others = [column for column in sheet.columns if column is not name]
    coded = [c for c in others if _CODES_HEADING.search(c.name)] or [c for c in others if "=" in "".join(c.texts)]
    codes = max(coded, key=lambda column: sum(bool(re.search(r"\d", text)) for text in column.cells()), default=None)
    worded = [column for column in others if column is not codes]
    labels = None
    if codes and not any(re.search(r"\d\W+[^\W\d]", text) for text in codes.texts):
        beside = [c for c in worded if sheet.columns.index(c) == sheet.columns.index(codes) + 1]
        labels = next((column for column in beside if (column.holds("") == codes.holds("")).mean() > 0.8), None)
    wording = max(
        (column for column in worded if column is not labels),
        key=lambda column: (bool(_WORDING_HEADING.search(column.name)), len(column.texts)),
        default=None,
    )
    return Codebook(name.name, *(column.name if column else "" for column in (wording, codes, labels)))


def import_codebook(sheet: Table, codebook: Codebook, table: Table, plan: Plan) -> Imported:
    questions = list(codebook_questions(sheet, codebook, table))
    unused = [question.id for question, coded in questions if coded and not question.width and table.find(question.id)]
    problems = [f"The codes of {quoted(unused, 20)} were not understood, or do not fit the cells."] if unused else []
    return with_form_rules(described(table, plan, [Entry(question) for question, _ in questions], {}), {}, problems)


def codebook_questions(sheet: Table, codebook: Codebook, table: Table) -> Iterator[tuple[Question, bool]]:
    """And whether it seems to list codes for each. A row without a name belongs to the one above it."""
    headings = (codebook.name, codebook.wording, codebook.codes, codebook.labels, codebook.help)
    cells = (sheet.column(heading).cells() if heading else [""] * len(sheet) for heading in headings)
    rows: dict[str, list[list[str]]] = {}
    name = ""
    for own, *others in zip(*cells, strict=True):
        name = column.name if (column := table.find(own)) else own or name
        rows.setdefault(name, []).append(others)
    for name, lines in rows.items():
        wordings, codes, labels, helps = zip(*lines, strict=True)
        wording, help_text = (without_html(next(filter(None, texts), "")) for texts in (wordings, helps))
        question = Question(name, without_number(wording, name) or name, help_text, form="codebook")
        column = table.find(name)
        if codebook.labels:
            pairs = [(code, label or code) for code, label in zip(codes, labels, strict=True) if code]
        else:
            pairs = _likeliest("\n".join(codes), column)
        if name:
            written = {_code_key(text): text for text in column.texts} if column and pairs else {}
            choices = {_code_key(code): Answer(written.get(_code_key(code), code), label) for code, label in pairs}
            yield _coded(question, list(choices.values()), column), bool(_HAS_CODES.search("\n".join(codes + labels)))


def _likeliest(text: str, column: Column | None) -> list[tuple[str, str]]:
    """Codebooks write their codes in many ways. The right reading is the one that explains the column's cells."""
    text = text.strip("{} \n")
    readings: list[tuple[bool, list[tuple[str, str]]]] = [(True, [])]
    for pattern in (_CODE_FIRST, _CODE_LAST, _CODE_ALONE):
        for between in (*_BETWEEN_CODES, *_like_the_first(text)):
            items = [pattern.fullmatch(item.strip()) for item in between.split(text) if item.strip()]
            pairs = [(item["code"], item["label"].strip(" '\"")) for item in items if item]
            readings += [(between in _BETWEEN_CODES, pairs)] if len(pairs) == len(items) else []

    def fit(reading: tuple[bool, list[tuple[str, str]]]) -> tuple[int, bool, int, int]:
        marked, pairs = reading
        numbers = [parse_number(code) is not None for code, _ in pairs]
        cells = _explained(column, [code for code, _ in pairs])
        return cells, marked, len(pairs) * all(numbers), len(pairs) * (not any(numbers)) * bool(cells or not column)

    return max(readings, key=fit)[1]


def _like_the_first(text: str) -> list[re.Pattern[str]]:
    """Where only spaces part the codes, as in `1-Oui 2-Non`, each is written as the first one is."""
    if not (first := re.match(r"(\W*)(\w+)(\W+)", text)):
        return []
    code = r"-?\d+" if first[2].isdecimal() else r"\w+"
    return [re.compile(rf"[\s{{}},;]+(?={re.escape(first[1].rstrip('-'))}{code}{re.escape(first[3])})")]


def _code_key(text: str) -> str:
    """A codebook's 1 is a table's 01."""
    key = spelling_key(text)
    return key.lstrip("0") or "0" if key.isdecimal() else key


def _explained(column: Column | None, texts: list[str]) -> int:
    keys = set(map(_code_key, texts))
    return int(column.counts[np.array([_code_key(key) in keys for key in column.keys])].sum()) if column else 0


def _coded(question: Question, choices: list[Answer], column: Column | None) -> Question:
    """`0-120; 999 = Unknown` describes a number, whose codes explain few of its cells."""
    unknowns = [choice for choice in choices if label_says_unknown(choice.label)]
    known = [text for choice in choices for text in (choice.code, choice.label)]
    if len(choices) > len(unknowns) and not (
        column and 2 * _explained(column, known) < len(column.index) - column.blanks
    ):
        return with_choices(question, choices, unknowns)
    if not (unknowns and column and np.isfinite(column.numbers).sum() > len(column.texts) / 2):
        return question
    codes, (wording, unit) = tuple(choice.code for choice in unknowns), unit_in(question.wording)
    return replace(question, wording=wording, scale=Scale(unit), unknown=codes, defined=codes)
