"""The texts in a row of our own dictionary, in each of its languages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.errors import TableError
from core.languages import DEFAULT, UNNAMED, language_code
from core.question import Answer, Question, Translation
from core.support.cell_text import spelling_key
from core.tables.dictionary.own_cells import HEADER, TRANSLATED, Row, pairs_in, words_in
from core.tables.plan.choices import Plan
from core.tables.table import Column, Table, name_key
from core.tables.vocabulary import quoted

_WITH_LANGUAGE = re.compile(r"(.+?)\s*(?:\((.+)\)|::\s*(.+))")
_HEADINGS = {name_key(heading): heading for heading in HEADER}


def columns_by_heading(sheet: Table, language: str) -> tuple[dict[str, Column], str]:
    """And the default language: `language`, unless the first column of wording names another and it has none yet."""
    found: dict[tuple[str, str], Column] = {}
    for column in sheet.columns:
        parts = _WITH_LANGUAGE.fullmatch(column.name)
        heading = _HEADINGS.get(name_key(parts[1] if parts else column.name))
        if heading and (not parts or heading in TRANSLATED):
            found.setdefault((heading, language_code(parts[2] or parts[3]) if parts else ""), column)
    worded = [code for heading, code in found if heading == "Wording"]
    if "" in worded and (language or DEFAULT) in worded:
        language = UNNAMED
    elif worded[:1] != [""] and (len(worded) > 1 or ("Answers", "") in found):
        language = language or "".join(worded[:1])
    own = ("", language or DEFAULT)
    return {heading if code in own else f"{heading} ({code})": c for (heading, code), c in found.items()}, language


def with_texts(question: Question, row: Row) -> Question:
    translations = {each.language: each for each in question.translations}
    for code in _languages(row):
        translations[code] = _texts(translations.get(code, Translation(code)), row, f" ({code})")
    own = _texts(Translation("", question.wording, question.help, question.other_words, question.test), row, "")
    return replace(
        question,
        wording=own.wording or question.wording,
        help=own.help,
        other_words=own.other_words,
        test=own.test,
        answers=with_translations(question.answers, row) if question.answers else (),
        translations=tuple(each for code, each in translations.items() if each != Translation(code)),
    )


def with_translations(answers: Sequence[Answer], row: Row) -> tuple[Answer, ...]:
    """`0 = Non | 1 = Oui`, by code or label, or just the labels in the answers' order."""
    labels = [dict(answer.translations) for answer in answers]
    places = {spelling_key(text): at for at, answer in enumerate(answers) for text in (answer.label, answer.code)}
    places |= {answer.code: at for at, answer in enumerate(answers)}
    for code in _languages(row):
        if (cell := row.get(f"Answers ({code})")) is None:
            continue
        pairs = pairs_in(cell)
        if len(pairs) == len(answers) and "=" not in cell:
            pairs = [(answer.code, label) for answer, (label, _) in zip(answers, pairs, strict=True)]
        for each in labels:
            each.pop(code, None)
        for text, label in pairs:
            if (place := places.get(text, places.get(spelling_key(text)))) is None:
                codes = quoted([answer.code for answer in answers])
                raise TableError(f'Answers ({code}) translates "{text}", which is not an answer. Use one of {codes}.')
            labels[place][code] = label
    return tuple(replace(a, translations=tuple(each.items())) for a, each in zip(answers, labels, strict=True))


def usual_test(name: str, plan: Plan, question_id: str) -> str:
    """As another question spells it, so that `skin biopsy` is no second test."""
    others = (entry.question.test for entry in plan.entries if entry.question.id != question_id)
    return next((test for test in others if spelling_key(test) == spelling_key(name)), name)


def _languages(row: Row) -> list[str]:
    return list(dict.fromkeys(heading.partition("(")[2][:-1] for heading in row if "(" in heading))


def _texts(before: Translation, row: Row, language: str) -> Translation:
    words = row.get(f"Other words{language}")
    return replace(
        before,
        wording=row.get(f"Wording{language}", before.wording),
        help=row.get(f"Help{language}", before.help),
        other_words=before.other_words if words is None else words_in(words),
        test=row.get(f"Test{language}", before.test),
    )
