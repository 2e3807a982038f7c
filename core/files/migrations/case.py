"""A case of format 1, as format 2 has it."""

from typing import Any

_NEAR_CERTAIN = 0.85
"""Not the screen's own limit, so that a later change to that leaves this step as it is."""


def upgrade_case(document: dict[str, Any]) -> None:
    # Format 1 knew a question that was put off only by its id, and confirmed no leader.
    document["awaited"] = document["put_off"]
    document["unconfirmed"] = document["probability"] > _NEAR_CERTAIN
    document["likely"] = [{"name": document["leading"], "probability": min(document["probability"], _NEAR_CERTAIN)}]
    document["per_cost"] = True  # False was the default, which nobody chose
    model = document["model"]
    model["name"] = model["name"].replace("Unnamed model", f"Model {model['fingerprint'][:8]}")
