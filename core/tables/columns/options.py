"""For callers that have yet to use `guess_questions`."""

from core.tables.columns.contents import Contents
from core.tables.columns.questions import option_questions

__all__ = ["holds_several", "option_questions"]


def holds_several(contents: Contents) -> bool:
    return bool(contents.options)
