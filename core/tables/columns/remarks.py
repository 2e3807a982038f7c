"""For callers that have yet to use `without_rare_texts`."""

from core.question import Question
from core.tables.table import Column


def without_rare_unknowns(question: Question, column: Column) -> Question:
    return question
