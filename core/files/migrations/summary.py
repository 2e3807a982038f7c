"""A validation's summary, from format 1 to format 2."""

from typing import Any


def in_model(description: dict[str, Any]) -> None:
    _upgrade(description["validation"])


def in_project(document: dict[str, Any]) -> None:
    _upgrade(document["project"].get("last_validation"))


def _upgrade(summary: dict[str, Any] | None) -> None:
    """Both formats are still alike."""
