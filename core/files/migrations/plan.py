"""A project's plan, from format 1 to format 2."""

import re
from typing import Any

_CODES = {
    "It identifies a patient or a record.": "identifier",
    "It holds dates or times.": "date",
    "It holds free text.": "free_text",
    "It holds attached files.": "attachments",
    "It holds two numbers in a cell. Give each a column of its own.": "pairs",
    "It is REDCap's record keeping.": "bookkeeping",
    "It has no header.": "unnamed",
    "It holds no answers.": "empty",
    "Every case has the same answer.": "constant",
    "It is new since the last table.": "new",
    "It gives the diagnosis away.": "give_away",
    "It all but settles the diagnosis. Switch it off if it is only known once the diagnosis is.": "telling",
}
_LIKELY_CODE = re.compile(r"Its highest value is (\S+)\. Mark that")


def upgrade_plan(plan: dict[str, Any]) -> None:
    """Format 1 stored each reason and caution as its sentence, and kept rare diagnoses unless told not to."""
    if plan.get("rare") == "keep":
        plan["rare"] = "pool"
    for entry in plan["entries"]:
        for field in ("reason", "caution"):
            entry[field] = _concern(entry.get(field, ""))


def upgrade_snapshot(snapshot: dict[str, Any]) -> None:
    """Format 1 remembered every diagnosis by name, however few cases it had."""
    counts = snapshot["diagnoses"]
    if rare := [name for name, cases in counts.items() if cases < 5]:
        pooled = sum(counts.pop(name) for name in rare)
        counts["Other (rare diagnoses)"] = counts.get("Other (rare diagnoses)", 0) + pooled


def _concern(sentence: str) -> dict[str, Any] | None:
    if found := _LIKELY_CODE.match(sentence):
        return {"code": "likely_code", "values": [found[1]]}
    return {"code": _CODES[sentence]} if sentence in _CODES else None
