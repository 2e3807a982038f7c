"""Format 1 held a condition as alternatives, each a list of comparisons. Format 2 holds a tree."""

from typing import Any

Json = dict[str, Any]


def upgrade_question(question: Json) -> None:
    alternatives = [[each | {"type": "comparison"} for each in terms] for terms in question.get("condition", [])]
    if len(alternatives) > 1:
        tests = [terms[0] if len(terms) == 1 else {"type": "allof", "tests": terms} for terms in alternatives]
        alternatives = [[{"type": "anyof", "tests": tests}]]
    question["condition"] = alternatives[0] if alternatives else []
