"""Each column's name and wording, from a header of one row or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from core.support.answer_words import vocabulary
from core.support.cell_text import spelling_key
from core.tables.shapes.header import is_figure
from core.tables.table import Column
from core.tables.vocabulary import DIAGNOSIS_WORDS, OUTCOME_WORDS, words_of

FINDING_WORDS = vocabulary(
    """finding, symptom, sign, question, item, variable, var, field, attribute, feature, parameter, test, analyte,
    measure, observation, concept, code, itemid, befund, merkmal, frage, sintoma, pregunta, symptome,
    complaint, sym, sx"""
)
_UNITS = vocabulary(
    "years, yrs, months, weeks, days, hours, min, s, ms, kg, g, lb, cm, mm, m, ml, l, fl, pg, mmhg, kpa, bpm, c, f"
)
_UNIT_SIGNS = re.compile(r"(?=.{1,16}$)(?:[(\[].*[)\]]|\S*[/%°µ]\S*)")
_SAYING_NOTHING = vocabulary("response, open-ended response, yes/no, y/n")
_NO_HEADING = re.compile(r'[-=_ ]*|\{".*')
"""A ruled line, or the JSON in Qualtrics' third row."""


def headings(header: Sequence[Sequence[str]], width: int) -> list[tuple[str, str]]:
    """Each column's name, and its wording if the header gives that too."""
    rows = [[_tidy(cell) for cell in row] + [""] * (width - len(row)) for row in header]
    rows = [row for row in rows if not all(map(_NO_HEADING.fullmatch, row))] or rows[:1]
    if len(rows) == 1:
        return [(name, "") for name in rows[0]]
    used = [at for at in range(width) if any(row[at] for row in rows)]
    if not _names_all(rows[0], used):
        return _grouped(rows)
    upper, lower = rows[0], ["" if is_figure(cell) else cell for cell in rows[1]]
    if _names_all(lower, used) and len("".join(lower)) < len("".join(upper)) and not any(map(_is_unit, lower)):
        upper, lower = lower, upper
    empty = _saying_nothing(lower)
    return [(name, "" if more in empty else _wording(name, more)) for name, more in zip(upper, lower, strict=True)]


def distinct(names: Iterable[str]) -> list[str]:
    """With `(2)` after a name's second use, and so on."""
    names = list(names)
    taken, found = set(names), dict[str, None]()
    for name in names:
        if name in found:
            name = next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
            taken.add(name)
        found[name] = None
    return list(found)


def column_letters(place: int) -> str:
    """A, B, … Z, AA, as a spreadsheet heads its columns."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def is_named(column: Column, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(f"{column.name} {column.label}"))


def may_be_diagnosis(column: Column) -> bool:
    """By its header alone, since a table is read before its diagnosis column is chosen."""
    return is_named(column, DIAGNOSIS_WORDS | OUTCOME_WORDS)


def _tidy(name: str) -> str:
    lines = unicodedata.normalize("NFC", name).replace("\ufeff", "").replace("\xa0", " ").splitlines()
    return " ".join(line.strip() for line in lines).strip()


def _names_all(row: list[str], used: list[int]) -> bool:
    return len({row[at] for at in used} - {""}) == len(used)


def _is_unit(text: str) -> bool:
    return text.casefold() in _UNITS or bool(_UNIT_SIGNS.fullmatch(text))


def _saying_nothing(cells: Iterable[str]) -> set[str]:
    """Such as "Response" or "numeric", under one name after another."""
    counts = Counter(cells)
    return {
        cell for cell, n in counts.items() if spelling_key(cell) in _SAYING_NOTHING or (n > 1 and not _is_unit(cell))
    }


def _wording(name: str, more: str) -> str:
    if _is_unit(more):
        readable = name.replace("_", " ")
        return f"{readable[:1].upper()}{readable[1:]} ({more.strip('()[]')})"
    return "" if more == name else more


def _grouped(rows: list[list[str]]) -> list[tuple[str, str]]:
    """A heading covers the blank cells to its right, and the row below names the columns that it covers."""
    for upper, lower in zip(rows[-2::-1], rows[:0:-1], strict=True):
        for at in range(1, len(upper)):
            if not upper[at] and lower[at] and lower[at - 1] and spelling_key(lower[at - 1]) not in _SAYING_NOTHING:
                upper[at] = upper[at - 1]
    paths = [list(dict.fromkeys(filter(None, cells))) for cells in zip(*rows, strict=True)]
    spans = Counter(tuple(path[:-1]) for path in paths)
    alone = [len(path) > 1 and spans[tuple(path[:-1])] == 1 for path in paths]
    empty = _saying_nothing(path[-1] for path, single in zip(paths, alone, strict=True) if single)
    found = []
    for path, single in zip(paths, alone, strict=True):
        unit = path.pop() if len(path) > 1 and _is_unit(path[-1]) and single else ""
        if single and not unit and (path[-1] in empty or DIAGNOSIS_WORDS.intersection(words_of(path[-2]))):
            path.pop()
        found.append((path or [""], unit))
    uses = Counter(path[-1] for path, _ in found)
    named = []
    for path, unit in found:
        full = " ".join([*(part if part[-1] in "?:" else f"{part}:" for part in path[:-1]), path[-1]])
        name = path[-1] if uses[path[-1]] == 1 else full
        asked = any(part[-1] in "?:" for part in path[:-1])
        named.append((name, _wording(name, unit or (full if asked else ""))))
    return named
