"""The short list of decisions that a table and its plan leave to the analyst."""

from dataclasses import replace
from typing import Any

from core.tables.decisions import Decision
from core.tables.plan.choices import Plan
from core.tables.table import Table


def plan_decisions(table: Table, plan: Plan) -> tuple[Decision[Any], ...]:
    """Those about how the file is read, and then those about the plan."""
    return (*getattr(table, "decisions", ()), *column_choices(table, plan))


def column_choices(table: Table, plan: Plan) -> tuple[Decision[Plan], ...]:
    found: list[Decision[Plan]] = []
    return tuple(
        replace(each, safe=each.safe or all(plan.is_settled(name, each.topic) for name in each.columns))
        for each in found
    )
