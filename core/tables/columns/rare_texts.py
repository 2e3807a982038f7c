"""No text that fewer than five patients gave is stored: it may be a name or a village. Its cells are unknown."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import Question
from core.support.answer_words import NO, NO_MARKS, NOT_APPLICABLE, SEXES, YES, YES_MARKS
from core.support.arrays import Ints
from core.support.cell_text import spelling_key
from core.support.option_text import options_reader
from core.support.quantities import is_known_unit
from core.tables.columns.unknowns import is_customary_code
from core.tables.table import Column, Table
from core.tables.vocabulary import is_degree_word

_OPPOSITES = ({"0", "1"}, {"n", "y"}, {"f", "t"}, {"-", "+"}, {"f", "m"}, {"female", "male"})


def storable(counted: Iterable[tuple[str, int]]) -> set[str]:
    """The spelling keys that enough rows hold, and the customary ones that complete their scale."""
    counts: Counter[str] = Counter()
    for text, count in counted:
        counts[spelling_key(text)] += count
    common = {key for key, count in counts.items() if count >= FEW_PATIENTS}
    return common | {key for key in counts.keys() - common if _completes(key, common, counts[key] == 1)}


def without_rare_texts(table: Table, question: Question, patients: Ints | None) -> Question | None:
    """None for an option that too few patients gave. A choice may be left with no answer.

    `patients` is equal for rows of one patient. Without it, each row is one.
    """
    column = table.find(question.column)
    if column is None or not question.width:
        return question
    defined = {spelling_key(t) for t in (*question.defined, *column.value_labels, *column.missing)}
    rare = _rare_keys(column, patients, question) - defined
    unknown = tuple(text for text in question.unknown if spelling_key(text) not in rare or is_customary_code(text))
    if question.option_of:
        kept = _common_options(column, question.options or question.option_of[1:], patients)
        options = tuple(o for o in question.options if o in kept or spelling_key(o) in defined)
        stays = question.option_of[1] in kept or spelling_key(question.option_of[1]) in defined
        return replace(question, options=options, unknown=unknown) if stays else None
    if question.scale:
        zeros = tuple(text for text in question.scale.zeros if spelling_key(text) not in rare)
        unit = "" if _is_rare_unit(question.scale.unit, column, patients) else question.scale.unit
        number = replace(question, scale=replace(question.scale, unit=unit, zeros=zeros), unknown=unknown)
        return question if number == question else replace(number, withheld=True)
    rare = {key for key in rare if not (_is_customary(key) and _common_elsewhere(table, key, patients))}
    answers = []
    for answer in question.answers:
        texts = [text for text in (answer.code, *answer.spellings) if spelling_key(text) not in rare]
        if not texts and question.width == 2 and spelling_key(answer.code) in YES | NO:
            texts = [answer.code]  # the other side of a yes/no question says nothing of anyone
        if texts:
            label = texts[0] if answer.label == answer.code else answer.label
            answers.append(replace(answer, code=texts[0], label=label, spellings=tuple(texts[1:])))
    if (tuple(answers), unknown) == (question.answers, question.unknown):
        return question
    kept_question = replace(question, answers=tuple(answers), unknown=unknown, withheld=True)
    blank = question.blank if question.blank is None or kept_question.understands(question.blank) else None
    return replace(kept_question, blank=blank, in_order=question.ordered or question.in_order)


def _completes(key: str, common: set[str], single: bool) -> bool:
    """A rare "yes" beside "no", or a rare grade beside others. One odd cell adds nothing else to a column."""
    if not common:
        return _is_customary(key)
    plain = key in (YES | NO) - YES_MARKS - NO_MARKS or any({key} < pair <= common | {key} for pair in _OPPOSITES)
    if plain and (common <= YES | NO or common <= SEXES[0] | SEXES[1]):
        return True
    if not _is_customary(key):
        return False
    if all(text.isdecimal() and len(text) < 9 for text in (key, *common)):
        grades, beyond = [int(text) for text in common], len(common) > 2
        return not single or min(grades) - beyond <= int(key) <= max(grades) + beyond
    return not single and all(map(is_degree_word, (key, *common))) and not common >= {"yes", "no"}


def _is_customary(key: str) -> bool:
    words = (YES, NO, *SEXES, NOT_APPLICABLE)
    return (key.isdecimal() and len(key) < 3) or is_degree_word(key) or any(key in group for group in words)


def _rare_keys(column: Column, patients: Ints | None, question: Question) -> set[str]:
    """Of the texts that the question holds. One that no row holds is not from these cells."""
    held = [*question.unknown, *(question.scale.zeros if question.scale else ())]
    held += [text for answer in question.answers for text in (answer.code, *answer.spellings)]
    places: dict[str, list[int]] = {spelling_key(text): [] for text in held}
    for place, key in enumerate(column.keys if places else ()):
        if key in places:
            places[key].append(place)
    return {key for key, found in places.items() if found and not _enough(column, found, patients)}


def _is_rare_unit(unit: str, column: Column, patients: Ints | None) -> bool:
    """What follows the number in one patient's many rows may be no unit, but a street."""
    if not unit or is_known_unit(unit) or unit.lower() in f"{column.name} {column.label}".lower():
        return False
    places = [place for place, text in enumerate(column.texts) if unit in text]
    return _enough(column, places, None) and not _enough(column, places, patients)


def _common_options(column: Column, options: tuple[str, ...], patients: Ints | None) -> set[str]:
    reader, places = options_reader(options), {option: list[int]() for option in options}
    for place, text in enumerate(column.texts):
        for option in reader.named_in(text).options:
            places[option].append(place)
    return {option for option, found in places.items() if not found or _enough(column, found, patients)}


def _common_elsewhere(table: Table, key: str, patients: Ints | None) -> bool:
    """A grade such as 3 or "severe" is no one's own text if enough patients gave it to another question."""
    few_texts = (column for column in table.columns if len(column.texts) < 100 and key in column.keys)
    return any(_enough(c, [p for p, k in enumerate(c.keys) if k == key], patients) for c in few_texts)


def _enough(column: Column, places: list[int], patients: Ints | None) -> bool:
    if patients is None or column.counts[places].sum() < FEW_PATIENTS:
        return bool(column.counts[places].sum() >= FEW_PATIENTS)
    wanted = np.zeros(len(column.texts), dtype=bool)
    wanted[places] = True
    # The first rows nearly always settle it.
    for stop in (2000, len(patients)):
        if len(np.unique(patients[:stop][wanted[column.index[:stop]]])) >= FEW_PATIENTS:
            return True
    return False
