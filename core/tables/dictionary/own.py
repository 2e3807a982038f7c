"""The plan as a spreadsheet that the analyst can edit."""

from collections.abc import Iterable
from os import PathLike

from core.languages import DEFAULT
from core.question import Answer, Question, Translation
from core.tables.concerns import explain
from core.tables.dictionary.conditions import format_condition
from core.tables.dictionary.own_cells import HEADER, ROLES, TRANSLATED, Row, list_text, pairs_text, words_text
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.editing import format_cuts

_TRUTHS = {True: "yes", False: "no", None: ""}


def export_dictionary(plan: Plan, path: str | PathLike[str]) -> None:
    roles = zip(ROLES, (plan.target, plan.patient, plan.site), strict=True)
    rows = [{"Column": name, "Type": role} for role, name in roles if name is not None]
    if plan.target is not None:
        rows[0] |= _answer_cells(plan.diagnosis_labels) | {"Unknown": list_text(plan.undiagnosed)}
    rows += map(_row, plan.entries)
    filled = dict.fromkeys(heading for row in rows for heading, cell in row.items() if cell)
    languages = dict.fromkeys(heading.partition(" ")[2].removeprefix("words ") for heading in filled if "(" in heading)
    headings = [*HEADER, *(f"{heading} {language}" for language in languages for heading in TRANSLATED)]
    language = next((entry.question.language for entry in plan.entries if entry.question.language), DEFAULT)
    header = [f"{name} ({language})" if name == "Wording" and language != DEFAULT else name for name in headings]
    write_spreadsheet(path, [header, *([row.get(name, "") for name in headings] for row in rows)], private=False)


def _row(entry: Entry) -> Row:
    question, scale = entry.question, entry.question.scale
    row = _answer_cells(question.answers) | {
        "Column": question.id,
        "Use": _TRUTHS[entry.use],
        "Type": entry.kind if question.width else "",
        "Ordered": _TRUTHS[question.in_order],
        "Merged spellings": pairs_text((text, answer.code) for answer in question.answers for text in answer.spellings),
        "Unknown": list_text(question.unknown),
        "Blank means": question.blank or "",
        "Cost": format_cuts([question.cost]),
        "Ask first": _TRUTHS[question.ask_first],
        "Ask only if": format_condition(question.condition),
        "Remark": explain(entry.reason or entry.caution),
    }
    if scale:
        row |= {"Unit": scale.unit, "Means zero": list_text(scale.zeros), "Cut method": scale.method}
        row |= {"Most bins": str(scale.bins), "Bounds": format_cuts(scale.bounds or ())}
        row |= {"Cut points": format_cuts(scale.cuts)}
        row |= {end: format_cuts([n]) for end, n in zip(("Least", "Most"), scale.limits, strict=True) if n is not None}
    for translation in question.translations:
        row |= _text_cells(translation, f" ({translation.language})")
    return row | _text_cells(question, "")


def _text_cells(texts: Question | Translation, language: str) -> Row:
    cells = {"Wording": texts.wording, "Help": texts.help, "Other words": words_text(texts.other_words)}
    return {heading + language: cell for heading, cell in (cells | {"Test": texts.test}).items()}


def _answer_cells(answers: Iterable[Answer]) -> Row:
    pairs: dict[str, list[tuple[str, str]]] = {}
    for answer in answers:
        pairs.setdefault("Answers", []).append((answer.code, answer.label))
        for language, label in answer.translations:
            pairs.setdefault(f"Answers ({language})", []).append((answer.code, label))
    return {heading: pairs_text(each) for heading, each in pairs.items()}
