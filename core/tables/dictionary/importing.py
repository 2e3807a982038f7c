"""What the two kinds of dictionary share."""

from dataclasses import dataclass, replace

from core.errors import TableError
from core.tables.dictionary.conditions import check_conditions, read_condition
from core.tables.plan.choices import Plan


@dataclass(frozen=True)
class Imported:
    plan: Plan
    problems: tuple[str, ...]
    """What the dictionary asked for and did not get, such as rules that were not understood."""


def with_rules(plan: Plan, rules: dict[str, str], problems: list[str]) -> Imported:
    """Gives each question its condition. One that is not understood is listed, and its question is always asked."""
    entries = []
    for question_id, rule in rules.items():
        entry = plan.entry(question_id)
        try:
            condition = read_condition(rule, plan)
        except TableError as error:
            condition = ()
            problems.append(f'The rule for "{question_id}" was not applied: {rule[:200]}. {error}')
        entries.append(replace(entry, question=replace(entry.question, condition=condition)))
    plan = plan.with_entries(*entries)
    check_conditions(plan)
    return Imported(plan, tuple(problems))
