"""A condition as text, in the style of REDCap's branching logic: `[sex] = 'F' and [age] >= 12`."""

import re
from dataclasses import replace

import numpy as np

from core.conditions import (
    AllOf,
    AnyOf,
    Blank,
    Calculation,
    Comparison,
    Condition,
    Constant,
    Either,
    Not,
    Number,
    NumberOf,
    Relates,
    Relation,
    Selected,
    Test,
    condition_of,
    questions_named,
)
from core.errors import AnswerError, TableError
from core.question import Question
from core.questionnaire import BOX_MARK, Questionnaire
from core.support.cell_text import parse_number, spelling_key
from core.tables.dictionary.meaning import ANY_DIAGNOSIS, FormMeaning, Referent
from core.tables.dictionary.syntax import NAME, Term, parse
from core.tables.plan.choices import Plan
from core.tables.vocabulary import quoted

_TICK_BOX = re.compile(r"(.+)\(([^()]+)\)")


class OwnMeaning(FormMeaning):
    """A plain comparison is checked, takes labels for codes, goes by the answers' order and waits while unknown."""

    def _relates(self, left: Term, relation: Relation, right: Term, depth: int) -> Test:
        found = self._step(left, depth) if left.kind == "name" and right.kind in ("text", "number") else None
        if not isinstance(found, Question):
            return super()._relates(left, relation, right, depth)
        code, unknown = _code(found, right.text)
        if not unknown:
            return Comparison(found.id, relation, code)
        if relation not in ("=", "<>"):
            raise TableError(f'The condition puts "{right.text}" in order, but it means unknown. Use = or <>.')
        same = Selected(found.id, code) if code else Blank(found.id)
        return same if relation == "=" else Not(same)

    def _answered(self, question: Question, text: str) -> Test:
        code, _ = _code(question, text)
        return Selected(question.id, code) if code else Blank(question.id)


def _code(question: Question, text: str) -> tuple[str, bool]:
    """The answer's own code, and whether it stands for no answer."""
    if not text.strip():
        return "", True
    if question.option_of:
        text = {"0": "no", "1": "yes"}.get(text, text)
    try:
        value = question.value_of(text)
    except AnswerError:
        value = None
    if value is not None and value == value and not (question.scale and parse_number(text) is None):
        return text if question.scale else question.answers[int(value)].code, False
    for code in question.unknown:
        if spelling_key(code) == spelling_key(text):
            return code, True
    expected = "a number" if question.scale else f"one of {quoted([answer.code for answer in question.answers])}"
    raise TableError(f'The condition compares "{question.id}" with "{text}". Use {expected}.')


def parse_condition(text: str, plan: Plan, question_id: str) -> Condition:
    """The condition for this question, once it is known to make sense among the plan's questions."""
    condition = read_condition(text, plan)
    check_conditions(plan.with_question(replace(plan.entry(question_id).question, condition=condition)))
    return condition


def read_condition(text: str, plan: Plan, meaning: type[FormMeaning] = OwnMeaning) -> Condition:
    """Each test is checked, but not whether questions wait for each other."""

    def field(name: str) -> Referent:
        return ANY_DIAGNOSIS if name == plan.target and meaning is not OwnMeaning else _question(plan, name)

    return condition_of(meaning(field).test(parse(text))) if text.strip() else ()


def check_conditions(plan: Plan) -> None:
    """Refuses questions that wait for each other, whether they are in use or not."""
    questions = {entry.question.id: entry.question for entry in plan.entries if entry.question.width}
    whole = {name for name, each in questions.items() if set(questions_named(each.condition)) <= questions.keys()}
    Questionnaire(tuple(q if name in whole else replace(q, condition=()) for name, q in questions.items()))


def format_condition(condition: Condition) -> str:
    return _test_text(condition[0] if len(condition) == 1 else AllOf(condition)) if condition else ""


def tick_box_column(field: str, code: str) -> str:
    return field + BOX_MARK + re.sub(r"[^0-9a-z]", "_", code.lower())


def _question(plan: Plan, name: str) -> Question:
    names = [name]
    if box := _TICK_BOX.fullmatch(name):
        names += [tick_box_column(box[1], box[2]), f"{box[1]}: {box[2]}"]
    entry = next(filter(None, map(plan.find, names)), None)
    if entry is None or not entry.question.width:
        raise TableError(f'The condition names "{name}", which is not a question. Correct the name.')
    return entry.question


def _test_text(test: Test) -> str:
    match test:
        case AllOf(parts) | AnyOf(parts):
            word, empty = (" and ", "true()") if isinstance(test, AllOf) else (" or ", "false()")
            texts = (f"({_test_text(p)})" if isinstance(p, AllOf | AnyOf) else _test_text(p) for p in parts)
            return word.join(texts) or empty
        case Comparison(name, relation, answer):
            plain = relation not in ("=", "<>") and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", answer)
            return f"{_name_text(name)} {relation} {answer if plain else _answer_text(answer)}"
        case Selected(name, answer):
            return f"selected({_name_text(name)}, {_answer_text(answer)})"
        case Blank(name):
            return f"{_name_text(name)} = ''"
        case Not(Blank(name)):
            return f"{_name_text(name)} <> ''"
        case Not(inner):
            return f"not {_test_text(inner)}" if isinstance(inner, Selected) else f"not({_test_text(inner)})"
        case Relates(left, relation, right):
            # A bare name and a number would read as a plain comparison.
            first = f"number({_number_text(left)})" if isinstance(left, NumberOf | Constant) else _number_text(left)
            return f"{first} {relation} {_number_text(right)}"


def _number_text(number: Number, within: bool = False) -> str:
    match number:
        case Constant(value):
            return "''" if value is None else np.format_float_positional(value, trim="-")
        case NumberOf(name):
            return _name_text(name)
        case Either(test, then, otherwise):
            return f"if({_test_text(test)}, {_number_text(then)}, {_number_text(otherwise)})"
        case Calculation(operation, terms):
            if operation not in ("+", "-", "*", "/", "mod"):
                return f"{operation}({', '.join(map(_number_text, terms))})"
            text = f" {operation} ".join(_number_text(term, within=True) for term in terms)
            return f"({text})" if within else text


def _name_text(name: str) -> str:
    if "\\" in name or not re.fullmatch(NAME, f"[{name}]"):
        name = re.sub(r"([\[\]\\])", r"\\\1", name)
    return f"[{name}]"


def _answer_text(answer: str) -> str:
    return "'" + answer.replace("'", "''") + "'"
