"""Which of a column's texts are one answer, and which are different ones."""

import re

from core.cases import FEW_PATIENTS
from core.question import Answer
from core.support.answer_words import NO, NO_MARKS, SEXES, YES, YES_MARKS, vocabulary
from core.support.cell_text import spelling_key
from core.tables.columns.contents import Contents
from core.tables.columns.lists import usual_spellings
from core.tables.vocabulary import in_natural_order, is_degree_word

_TERSE = vocabulary("y, n, t, f, true, false, x, ✓, ✔, ☑, ☐, √, checked, unchecked")
_MEANT_BESIDE = {
    **{"1": "0", "0": "1", "+": "-", "-": "+", "t": "f true false", "f": "t true false"},
    **{"y": "n yes no", "j": "n ja nein", "n": "y j yes no ja nein non"},
}
"""A mark joins other words for yes or no only beside one of these."""
_ALLELES = re.compile(r"(?:([a-z])/?\1)+[a-z]?(?:([a-z])\2)*")
_SHORT_CODE = re.compile(rf"[a-z]{{1,3}}|{_ALLELES.pattern}")


def answers_of(contents: Contents, by_case: bool | None = None) -> tuple[Answer, ...]:
    column, counted = contents.column, list(contents.counted)
    if labels := {spelling_key(code): label for code, label in column.value_labels.items()}:
        # An answer that the file declares can be given, although no case has it yet.
        unknown = set(map(spelling_key, contents.unknown_cells()))
        counted += [(code, 0) for code in column.value_labels if spelling_key(code) not in unknown]
        codes = in_natural_order(usual_spellings(counted).values())
        return tuple(Answer(code, labels.get(spelling_key(code), code)) for code in codes)
    usual = usual_spellings(counted)
    if usual.keys() <= YES | NO and usual.keys() != {"f"} and _agree(set(usual)):
        found = {"no": [t for key, t in usual.items() if key in NO], "yes": [t for k, t in usual.items() if k in YES]}
        return tuple(_merged(texts, word) for word, texts in found.items() if texts)
    if usual.keys() <= SEXES[0] | SEXES[1]:
        sexes = ([text for key, text in usual.items() if key in sex] for sex in SEXES)
        return tuple(_merged(texts, None) for texts in sexes if texts)
    variants = case_variants(contents)
    if not (any(map(_are_alleles, variants.values())) if by_case is None else by_case):
        variants = {}
    texts = [variant for key, text in usual.items() for variant in variants.get(key, [text])]
    return tuple(Answer(text, text) for text in in_natural_order(sorted(texts)))


def case_variants(contents: Contents) -> dict[str, list[str]]:
    """Short codes that are each common, and differ only in case: `AA`, `Aa` and `aa`, but not `No` and `no`."""
    found: dict[str, list[str]] = {}
    for text, count in contents.counted:
        key = text.lower()
        plain = key in YES or key in NO or key in SEXES[1] or is_degree_word(key)
        if count >= FEW_PATIENTS and _SHORT_CODE.fullmatch(key) and not plain:
            found.setdefault(key, []).append(text)
    return {key: sorted(texts) for key, texts in found.items() if len(texts) > 1}


def _are_alleles(variants: list[str]) -> bool:
    """Letters in pairs, or a capital that no habit of typing would give, as in `aB`."""
    key = variants[0].lower()
    return bool(_ALLELES.fullmatch(key)) or (len(key) == 2 and key.title().swapcase() in variants)


def _agree(keys: set[str]) -> bool:
    """Whether the texts for yes all mean the same, and those for no. With 0 and 1, `X` is a third answer."""
    if keys <= YES:
        return True
    doubled = (side & marks for side, marks in ((keys & YES, YES_MARKS), (keys & NO, NO_MARKS)) if len(side) > 1)
    return all(keys.intersection(_MEANT_BESIDE.get(mark, "").split()) for marks in doubled for mark in marks)


def _merged(texts: list[str], plain: str | None) -> Answer:
    code, *others = texts
    return Answer(code, plain if plain and spelling_key(code) in _TERSE else code, tuple(sorted(others)))
