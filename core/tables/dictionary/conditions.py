"""When a question applies, written as REDCap writes branching logic: `[sex] = 'F' and [age] >= 12`."""

import math
import re
from dataclasses import replace
from itertools import product
from typing import cast, get_args

from core.conditions import Comparison, Condition, Relation, questions_named
from core.errors import TableError
from core.questionnaire import Questionnaire
from core.support.cell_text import parse_number
from core.tables.dictionary.syntax import EXAMPLE, NAME, Term, parse
from core.tables.plan.choices import Plan
from core.tables.vocabulary import quoted

_TICK_BOX = re.compile(r"(.+)\(([^()]+)\)")
_MOST_COMPARISONS = 1_000


def parse_condition(text: str, plan: Plan, question_id: str) -> Condition:
    """The condition for this question, once it is known to make sense among the plan's questions."""
    condition = read_condition(text, plan)
    check_conditions(plan.with_question(replace(plan.entry(question_id).question, condition=condition)))
    return condition


def read_condition(text: str, plan: Plan) -> Condition:
    """Each comparison is checked, but not whether questions wait for each other."""
    return _alternatives(parse(text), plan) if text.strip() else ()


def check_conditions(plan: Plan) -> None:
    """Refuses questions that wait for each other, whether they are in use or not."""
    questions = {entry.question.id: entry.question for entry in plan.entries if entry.question.width}
    Questionnaire(
        tuple(
            q if set(questions_named(q.condition)) <= questions.keys() else replace(q, condition=())
            for q in questions.values()
        )
    )


def format_condition(condition: Condition) -> str:
    texts = [" and ".join(map(_format_comparison, terms)) for terms in condition]
    several = len(condition) > 1
    return " or ".join(
        f"({text})" if several and len(terms) > 1 else text for text, terms in zip(texts, condition, strict=True)
    )


def _format_comparison(comparison: Comparison) -> str:
    name, answer = f"[{comparison.question}]", comparison.answer
    if "\\" in name or not re.fullmatch(NAME, name):
        name = "[" + re.sub(r"([\[\]\\])", r"\\\1", comparison.question) + "]"
    if comparison.relation in ("=", "<>") or not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", answer):
        answer = "'" + answer.replace("'", "''") + "'"
    return f"{name} {comparison.relation} {answer}"


def _alternatives(term: Term, plan: Plan) -> Condition:
    """Brackets are multiplied out, so that the result is alternatives of plain comparisons."""
    match term:
        case Term("call", "or", terms):
            return tuple(alternative for each in terms for alternative in _alternatives(each, plan))
        case Term("call", "and", terms):
            parts = [_alternatives(each, plan) for each in terms]
            if math.prod(map(len, parts)) * len(parts) > _MOST_COMPARISONS:
                raise TableError(f"The condition comes to more than {_MOST_COMPARISONS:,} comparisons. Simplify it.")
            return tuple(sum(chosen, ()) for chosen in product(*parts))
        case Term("call", relation, (Term("name", name, ()), Term("text" | "number", answer))):
            if relation in get_args(Relation):
                return ((_resolved(Comparison(name, cast(Relation, relation), answer), plan),),)
    raise TableError(f'The condition is not understood at "{term.text[:40]}". {EXAMPLE}')


def _resolved(comparison: Comparison, plan: Plan) -> Comparison:
    """With the question's own id, and the answer's own code."""
    names, answer = [comparison.question], comparison.answer
    if box := _TICK_BOX.fullmatch(comparison.question):
        names += [tick_box_column(box[1], box[2]), f"{box[1]}: {box[2]}"]
    entry = next(filter(None, map(plan.find, names)), None)
    if entry is None or not entry.question.width:
        raise TableError(f'The condition names "{comparison.question}", which is not a question. Correct the name.')
    parent = entry.question
    if not answer.strip():
        raise TableError(f'The condition compares "{parent.id}" with a blank. Name one of its answers instead.')
    if parent.option_of:
        answer = {"0": "no", "1": "yes"}.get(answer, answer)
    try:
        value = parent.value_of(answer)
    except ValueError:
        value = float("nan")
    if value != value or (parent.scale and parse_number(answer) is None):
        expected = "a number" if parent.scale else f"one of {quoted([a.code for a in parent.answers])}"
        raise TableError(f'The condition compares "{parent.id}" with "{answer}". Use {expected}.')
    return Comparison(parent.id, comparison.relation, answer if parent.scale else parent.answers[int(value)].code)


def tick_box_column(field: str, code: str) -> str:
    return f"{field}___{re.sub(r'[^0-9a-z]', '_', code.lower())}"
