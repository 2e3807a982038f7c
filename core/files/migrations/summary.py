"""A validation's summary, from format 1 to format 2."""

from typing import Any


def upgrade_summary(summary: dict[str, Any]) -> None:
    """Both formats are still alike."""
