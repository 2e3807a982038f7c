"""When a question applies, written as REDCap writes branching logic: `[sex] = 'F' and [age] >= 12`."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from core.conditions import Comparison, Condition, Relation
from core.errors import TableError
from core.questionnaire import Questionnaire
from core.support.cell_text import parse_number
from core.tables.plan.choices import Plan, parents_of
from core.tables.vocabulary import quoted

_NAME = r"\[(?:\\.|\[[^\[\]\\]*\]|[^\[\]\\])*+\]"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<name>{_NAME})|(?P<relation><>|!=|<=|>=|==?|<|>)|(?P<word>and\b|or\b|&&|\|\||[()])"""
    r"""|(?P<answer>'(?:''|[^'])*+'|"[^"]*"|[‘“][^’”]*[’”]|[+-]?(?:\d++(?:[.,]\d+)?|\.\d+)(?![\w.])))""",
    re.IGNORECASE | re.DOTALL,
)
_SAME = {"!=": "<>", "==": "=", "&&": "and", "||": "or"}
_TICK_BOX = re.compile(r"(.+)\(([^()]+)\)")
_MOST_CHARACTERS = 100_000
_MOST_COMPARISONS = 1_000
_MOST_BRACKETS = 50
_EXAMPLE = "Write it like [fever] = 'yes' and ([age] < 5 or [age] >= 65)."

_Tokens = deque[tuple[str, str]]


def parse_condition(text: str, plan: Plan, question_id: str) -> Condition:
    """The condition for this question, once it is known to make sense among the plan's questions."""
    condition = read_condition(text, plan)
    check_conditions(plan.with_question(replace(plan.entry(question_id).question, condition=condition)))
    return condition


def read_condition(text: str, plan: Plan) -> Condition:
    """Each comparison is checked, but not whether questions wait for each other."""
    tokens = _tokens(text)
    if not tokens:
        return ()
    condition = _alternatives(tokens, 0, lambda comparison: _resolved(comparison, plan))
    if tokens:
        raise _unexpected(tokens, '"and" or "or"')
    return condition


def check_conditions(plan: Plan) -> None:
    """Refuses questions that wait for each other, whether they are in use or not."""
    questions = {entry.question.id: entry.question for entry in plan.entries if entry.question.width}
    Questionnaire(
        tuple(q if set(parents_of(q)) <= questions.keys() else replace(q, condition=()) for q in questions.values())
    )


def format_condition(condition: Condition) -> str:
    texts = [" and ".join(map(_format_comparison, terms)) for terms in condition]
    several = len(condition) > 1
    return " or ".join(
        f"({text})" if several and len(terms) > 1 else text for text, terms in zip(texts, condition, strict=True)
    )


def _format_comparison(comparison: Comparison) -> str:
    name, answer = f"[{comparison.question}]", comparison.answer
    if "\\" in name or not re.fullmatch(_NAME, name):
        name = "[" + re.sub(r"([\[\]\\])", r"\\\1", comparison.question) + "]"
    if comparison.relation in ("=", "<>") or not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", answer):
        answer = "'" + answer.replace("'", "''") + "'"
    return f"{name} {comparison.relation} {answer}"


def _tokens(text: str) -> _Tokens:
    if len(text) > _MOST_CHARACTERS:
        raise TableError(f"The condition is longer than {_MOST_CHARACTERS:,} characters. Shorten it.")
    tokens: _Tokens = deque()
    text, place = text.strip(), 0
    while place < len(text):
        match = _TOKEN.match(text, place)
        if not match or not match.lastgroup:
            raise TableError(f'The condition is not understood from "{text[place:].strip()[:40]}" on. {_EXAMPLE}')
        found = match[match.lastgroup]
        if match.lastgroup == "word":
            found = _SAME.get(found, found.lower())
        tokens.append((found if match.lastgroup == "word" else match.lastgroup, found))
        place = match.end()
    return tokens


def _alternatives(tokens: _Tokens, depth: int, resolve: Callable[[Comparison], Comparison]) -> Condition:
    """Brackets are multiplied out, so that the result is alternatives of plain comparisons."""
    done: Condition = ()
    current = _operand(tokens, depth, resolve)
    while tokens and tokens[0][0] in ("and", "or"):
        word, following = tokens.popleft()[0], _operand(tokens, depth, resolve)
        if word == "or":
            done, current = done + current, following
        else:
            _check_size(_size(current) * len(following) + _size(following) * len(current))
            current = tuple(left + right for left in current for right in following)
        _check_size(_size(done) + _size(current))
    return done + current


def _operand(tokens: _Tokens, depth: int, resolve: Callable[[Comparison], Comparison]) -> Condition:
    if tokens and tokens[0][0] == "(":
        if depth == _MOST_BRACKETS:
            raise TableError(f"The condition has brackets more than {_MOST_BRACKETS} deep. Simplify it.")
        tokens.popleft()
        inner = _alternatives(tokens, depth + 1, resolve)
        _take(tokens, ")", "a closing bracket")
        return inner
    name = re.sub(r"\\(.)", r"\1", _take(tokens, "name", "a question in square brackets")[1:-1], flags=re.DOTALL)
    relation = _take(tokens, "relation", "one of = <> < <= > >=")
    answer = _take(tokens, "answer", "a number, or an answer in quotation marks")
    if answer[0] in "'\"‘“":
        answer = answer[1:-1].replace("''", "'") if answer[0] == "'" else answer[1:-1]
    return ((resolve(Comparison(name, cast(Relation, _SAME.get(relation, relation)), answer)),),)


def _take(tokens: _Tokens, kind: str, expected: str) -> str:
    if not tokens or tokens[0][0] != kind:
        raise _unexpected(tokens, expected)
    return tokens.popleft()[1]


def _unexpected(tokens: _Tokens, expected: str) -> TableError:
    place = f'in place of "{tokens[0][1][:40]}"' if tokens else "at its end"
    return TableError(f"The condition needs {expected} {place}. {_EXAMPLE}")


def _size(condition: Condition) -> int:
    return sum(map(len, condition))


def _check_size(comparisons: int) -> None:
    if comparisons > _MOST_COMPARISONS:
        raise TableError(f"The condition comes to more than {_MOST_COMPARISONS:,} comparisons. Simplify it.")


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
