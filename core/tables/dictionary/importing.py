"""What all kinds of dictionary share."""

import graphlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.conditions import Condition, questions_named
from core.errors import TableError
from core.support.phrases import shorten
from core.tables.dictionary.conditions import check_conditions, read_condition
from core.tables.dictionary.meaning import FormMeaning
from core.tables.dictionary.syntax import EXAMPLE
from core.tables.plan.choices import Plan
from core.tables.table import Table
from core.tables.vocabulary import quoted


@dataclass(frozen=True)
class Imported:
    table: Table
    """In place of the one given: an export's columns now have the names of the form's fields."""
    plan: Plan
    problems: tuple[str, ...] = ()
    """What the dictionary asked for and did not get, such as rules that were not understood."""


def read_rules(
    rules: Mapping[str, str], plan: Plan, meaning: type[FormMeaning]
) -> tuple[dict[str, Condition], list[str]]:
    """Each question's condition, and the rules that are not understood. Their questions are always asked."""
    conditions: dict[str, Condition] = dict.fromkeys(rules, ())
    problems = []
    for name, rule in rules.items():
        try:
            conditions[name] = read_condition(rule, plan, meaning)
        except TableError as error:
            problems.append(rule_not_applied(name, rule, error))
    return conditions, problems


def with_conditions(plan: Plan, conditions: Mapping[str, Condition]) -> Plan:
    entries = ((plan.entry(name), condition) for name, condition in conditions.items())
    plan = plan.with_entries(*(replace(e, question=replace(e.question, condition=c)) for e, c in entries))
    check_conditions(plan)
    return plan


def without_circles(conditions: Mapping[str, Condition]) -> tuple[dict[str, Condition], list[str]]:
    """A form may hide each of two fields once the other is filled in. The first is then asked first."""
    kept = dict(conditions)
    problems: list[str] = []
    places = {name: place for place, name in enumerate(kept)}
    parents = {name: questions_named(condition) for name, condition in kept.items()}
    while True:
        try:
            graphlib.TopologicalSorter(parents).prepare()
            return kept, problems
        except graphlib.CycleError as error:
            circle = set(error.args[1])
            first = min(circle, key=places.__getitem__)
            kept[first] = tuple(test for test in kept[first] if circle.isdisjoint(questions_named((test,))))
            parents[first] = questions_named(kept[first])
            problems.append(f'The rule for "{first}" was not applied in full, since it waits for its own answer.')


def rule_not_applied(name: str, rule: str, error: TableError) -> str:
    return f'The rule for "{name}" was not applied: {shorten(rule, 200)}. {str(error).removesuffix(EXAMPLE).strip()}'


def not_in_table(names: list[str]) -> list[str]:
    return [f"In the dictionary, but not in the table: {quoted(names, 20)}."] if names else []
