"""From format 1 to format 2. A field that is only new needs no step here: it has a default."""

from collections.abc import Callable
from typing import Any

import msgspec

from core.files.migrations.case import upgrade_case
from core.files.migrations.conditions import upgrade_question
from core.files.migrations.plan import upgrade_plan, upgrade_snapshot
from core.files.migrations.summary import upgrade_last_validation, upgrade_summary

Json = dict[str, Any]

FORMAT_VERSION = 2


def upgraded(text: bytes | memoryview, kind: str) -> bytes:
    """The JSON of a format-1 file, such as a "NextDx case", as format 2 has it."""
    document = msgspec.json.decode(text)
    try:
        for step in _STEPS[kind]:
            step(document)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not as format 1 was written: {error!r}") from error
    return msgspec.json.encode(document)


def _model(description: Json) -> None:
    description["training"]["first_format"] = 1
    for question in description["questions"]:
        upgrade_question(question)
    if description["validation"] is not None:
        upgrade_summary(description["validation"])


def _project(document: Json) -> None:
    project = document["project"]
    for entry in project["plan"]["entries"]:
        upgrade_question(entry["question"])
    upgrade_plan(project["plan"])
    if project["last_table"] is not None:
        upgrade_snapshot(project["last_table"])
    if project["last_validation"] is not None:
        upgrade_last_validation(project["last_validation"])


# Each step changes plain JSON in place, and so stays true whatever becomes of the classes.
_STEPS: dict[str, tuple[Callable[[Json], None], ...]] = {
    "NextDx model": (_model,),
    "NextDx project": (_project,),
    "NextDx case": (upgrade_case,),
}
