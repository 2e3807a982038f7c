"""From an analyst's file to cases: file → `Table` → `Plan` → `PastCases`. docs/tables.md describes the rules."""

from core.tables.apply.building import build_cases
from core.tables.apply.preparing import read_cases
from core.tables.loading import read_table
from core.tables.plan.notes import plan_notes
from core.tables.plan.suggestion import suggest_plan

__all__ = ["build_cases", "plan_notes", "read_cases", "read_table", "suggest_plan"]
