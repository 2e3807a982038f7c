"""How a column's less plain cells were read, for the analyst to check."""

from enum import Enum, auto

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import Question
from core.support.cell_text import spelling_key
from core.tables.columns.values import values_of
from core.tables.table import Column

_ENOUGH_TO_SHOW = 2000


class WhyUnknown(Enum):
    LISTED = auto()
    CUSTOMARY = auto()
    RARE = auto()
    NOT_UNDERSTOOD = auto()


def why_unknown(question: Question, text: str, cells: int) -> WhyUnknown:
    if spelling_key(text) in map(spelling_key, question.unknown):
        return WhyUnknown.LISTED
    if question.understands(text) and not question.part_of:
        return WhyUnknown.CUSTOMARY
    plain_choice = not (question.scale or question.option_of)
    return (
        WhyUnknown.RARE if plain_choice and (question.withheld or cells < FEW_PATIENTS) else WhyUnknown.NOT_UNDERSTOOD
    )


def conversions(question: Question, column: Column, most: int = 3) -> list[tuple[str, float]]:
    """Cells whose number is not simply what they say, and that number: the commonest of each way of writing."""
    values, found = values_of(question, column)[0], dict[str, tuple[str, float]]()
    changed = np.flatnonzero(~np.isnan(values) & (values != column.numbers))
    for place in changed[np.argsort(-column.counts[changed], kind="stable")][:_ENOUGH_TO_SHOW].tolist():
        text, value = column.texts[place], float(values[place])
        if spelling_key(text) != spelling_key(question.describe(value)):
            found.setdefault("".join(c for c in column.keys[place] if c.isalpha()).rstrip("s"), (text, value))
    return list(found.values())[:most]
