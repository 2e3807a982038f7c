"""The short list of decisions that a table and its plan leave to the analyst."""

from dataclasses import replace
from typing import Any

from core.support.phrases import plural
from core.tables.audit.roles import flatters_as_a_question, possible_site
from core.tables.columns.contents import Contents
from core.tables.concerns import TELLING, TOGETHER
from core.tables.decisions import Alternative, Decision, Topic
from core.tables.plan.choices import Entry, Plan
from core.tables.plan.column_decisions import column_decisions
from core.tables.plan.diagnoses import read_diagnoses
from core.tables.plan.patients import patients_of
from core.tables.plan.suggestion import set_copies, set_roles
from core.tables.plan.vetting import anonymous
from core.tables.table import Table

COPIES = Topic(
    "copies",
    "Do rows that are nearly the same come from one patient?",
    "{rows} are more like an earlier row than chance explains.",
    (
        Alternative("one", "One patient", "They count once, and stay together in validation.", "give no flag"),
        Alternative(
            "many",
            "Different patients",
            "Each row counts. If they are copies after all, validation flatters the model.",
            "give --separate-rows",
        ),
    ),
)
SITE = Topic(
    "site",
    "Is {columns} the site where the case was seen?",
    "It divides the cases into {count} groups, as hospitals or places do.",
    (
        Alternative(
            "site",
            "The site",
            "It is not asked, and validation also tests the model on a site that it has not seen.",
            "give --site {columns}",
        ),
        Alternative("question", "A question", "It is asked like any other.", 'give --site ""'),
    ),
)
KNOWN_BEFORE = Topic(
    "known_before",
    "{is} {columns} known before the diagnosis is?",
    "{settles} the diagnosis in most cases.",
    (
        Alternative("before", "Known before", "Used in the interview.", "set Use to yes in a dictionary"),
        Alternative("after", "Only known after", "Switched off.", "set Use to no in a dictionary"),
    ),
    "Use",
)
_MOST_SITES = 200


def plan_decisions(table: Table, plan: Plan) -> tuple[Decision[Any], ...]:
    """Those about how the file is read, and then those about the plan."""
    return (*table.decisions, *decisions_on_plan(table, plan))


def decisions_on_plan(table: Table, plan: Plan) -> tuple[Decision[Plan], ...]:
    found = [*_copies(table, plan), *_site(table, plan), *_known_before(plan), *column_decisions(table, plan)]
    return tuple(replace(each, safe=each.safe or is_settled(plan, each)) for each in found)


def is_settled(plan: Plan, decision: Decision[Plan]) -> bool:
    """Whether the analyst has spoken, in the wizard or through a dictionary or form."""
    described = (
        {entry.question.column for entry in plan.entries if entry.question.form} if decision.topic.heading else ()
    )
    return all(name in described or plan.is_settled(name, decision.topic) for name in decision.columns or ("",))


def decide(table: Table, plan: Plan, decision: Decision[Plan], code: str) -> Plan:
    if code != decision.taken:
        plan = anonymous(table, decision.settle(plan, code))
    return plan.settling((name, decision.topic.code) for name in decision.columns or ("",))


def _copies(table: Table, plan: Plan) -> list[Decision[Plan]]:
    apart, together = (int(patients_of(table, replace(plan, copies=copies)).max(initial=0)) for copies in (False, True))
    # A few change no figure, and are only mentioned among the notes.
    if apart - together < max(2, len(table) / 50):
        return []
    taken, values = "one" if plan.copies else "many", {"rows": plural(apart - together, "row")}
    return [Decision(COPIES, (), taken, True, lambda plan, code: set_copies(table, plan, code == "one"), values)]


def _site(table: Table, plan: Plan) -> list[Decision[Plan]]:
    name, safe = plan.site, True
    if name is None and plan.target is not None:
        whole = {entry.question.id for entry in plan.entries if entry.kind != "option"}
        columns = [Contents.of(c) for c in table.columns if c.name in whole and 1 < len(c.texts) <= _MOST_SITES]
        labels = read_diagnoses(table, plan)[1]
        name = possible_site(columns, labels)
        safe = not (name and plan.entry(name).use and flatters_as_a_question(table.column(name), columns, labels))
    if name is None:
        return []

    def settle(plan: Plan, code: str) -> Plan:
        return set_roles(table, plan, plan.target, plan.patient, name if code == "site" else None)

    values = {"count": len(Contents.of(table.column(name)).keys)}
    return [Decision(SITE, (name,), "site" if plan.site else "question", safe, settle, values)]


def _known_before(plan: Plan) -> list[Decision[Plan]]:
    def decision(entries: list[Entry]) -> Decision[Plan]:
        names = tuple(entry.question.id for entry in entries)

        def settle(plan: Plan, code: str) -> Plan:
            return plan.with_entries(*(replace(plan.entry(name), use=code == "before") for name in names))

        words = (
            {"is": "Are", "settles": "Together, they settle"}
            if len(names) > 1
            else {"is": "Is", "settles": "Alone, it settles"}
        )
        return Decision(KNOWN_BEFORE, names, "before" if entries[0].use else "after", True, settle, words)

    sets = [[entry] for entry in plan.entries if entry.caution == TELLING]
    return [decision(each) for each in (*sets, [e for e in plan.entries if e.reason == TOGETHER]) if each]
