"""From the terms of a rule to tests on questions, with the meaning that the rule has where it was written.

On a form a hidden field is blank and a hidden box is 0, and every test is true or false. Calculations are written
out in the rules that use them, so that a model needs only its questions.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from typing import cast, get_args

from core.applicability import RELATIONS
from core.conditions import (
    FALSE,
    TRUE,
    Blank,
    Calculation,
    Constant,
    Either,
    Not,
    Number,
    NumberOf,
    Operation,
    Relates,
    Relation,
    Selected,
    Test,
    all_of,
    any_of,
    negated,
)
from core.errors import TableError
from core.question import Question
from core.questionnaire import BOX_MARK
from core.support.cell_text import parse_number
from core.tables.dictionary.syntax import EMPTY, EXAMPLE, Term

Options = Mapping[str, Question]
"""The yes/no questions of a field that takes several answers, by their codes. A code that they list but lack is
"None of these", which is chosen by saying no to each."""
Referent = Question | Options | Term
"""What a field's name stands for. A term is the calculation that fills it."""

ANY_DIAGNOSIS = Term("text", "diagnosis")
"""For the diagnosis in a rule that only asks whether there is one."""
MIRRORED: dict[Relation, Relation] = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TRUTHS: dict[str, Test] = {"true": TRUE, "yes": TRUE, "1": TRUE, "false": FALSE, "no": FALSE, "0": FALSE}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "starts-with": str.startswith,
    "ends-with": str.endswith,
}
TESTS = {"and", "or", "not", "selected", "true", "false", *MIRRORED, *_TEXT_TESTS}
_HALF = Term("number", "0.5")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?")
_MOST_STEPS = 20_000
_MOST_DEPTH = 120


class FormMeaning:
    """Of one rule. `known` are the terms that hold wherever it is evaluated, such as the rules of enclosing groups."""

    def __init__(self, field: Callable[[str], Referent], known: Collection[Term] = ()) -> None:
        self._field, self._known = field, known
        self._steps = 0

    def test(self, term: Term, depth: int = 0) -> Test:
        if term in self._known:
            return TRUE
        match self._step(term, depth := depth + 1):
            case Term("call", "and" | "or" as word, terms):
                return (all_of if word == "and" else any_of)([self.test(each, depth) for each in terms])
            case Term("call", "not", (inner,)):
                return negated(self.test(inner, depth))
            case Term("call" | "number", word, ()) if word in _TRUTHS:
                return _TRUTHS[word]
            case Term("call", "selected", (inner, Term("text" | "number", text))):
                return self._holds(inner, text.strip(), depth, among_others=True)
            case Term("call", word, (inner, Term("text" | "number", text))) if word in _TEXT_TESTS and text.strip():
                codes = [code for code in self._codes(inner, word, depth) if _TEXT_TESTS[word](code, text)]
                return any_of(self._holds(inner, code, depth, among_others=True) for code in codes)
            case Term("call", "if", (test, then, otherwise)):
                return self._either(test, then, otherwise, lambda branch: self.test(branch, depth), depth)
            case Term("call", relation, (left, right)) if relation in MIRRORED:
                if left.kind in ("text", "number"):
                    return self._relates(right, MIRRORED[relation], left, depth)
                return self._relates(left, relation, right, depth)
        raise _not_understood(term)

    def number(self, term: Term, depth: int = 0) -> Number:
        match found := self._step(term, depth := depth + 1):
            case Question():
                ticked = _ticked(found)
                return Either(ticked, Constant(1.0), Constant(0.0)) if ticked else NumberOf(found.id)
            case Term("text" | "number", text):
                return Constant(parse_number(text))
            case Term("call", "if", (test, then, otherwise)):
                return _choose(self.test(test, depth), self.number(then, depth), self.number(otherwise, depth))
            case Term("call", "count-selected", (inner,)):
                return self._count(inner, depth)
            case Term("call", "-", (inner,)):
                return Calculation("-", (Constant(0.0), self.number(inner, depth)))
            case Term("call", word, terms) if word in get_args(Operation):
                return _calculation(term, cast(Operation, word), [self.number(each, depth) for each in terms])
            case Term("call", "number", (inner,)):
                return self.number(inner, depth)
            case Term("call", word) if word in TESTS:
                return _choose(self.test(found, depth), Constant(1.0), Constant(0.0))
        raise _not_understood(term)

    def _step(self, term: Term, depth: int) -> Referent:
        """The term, with names looked up and its other spellings made one."""
        self._steps += 1
        if self._steps > _MOST_STEPS or depth > _MOST_DEPTH:
            raise TableError("The condition is too long once its calculations are written out. Simplify it.")
        match term:
            case Term("name", name, ()):
                found = self._field(name)
                return self._step(found, depth + 1) if isinstance(found, Term) else found
            case Term("call", "once" | "string" | "+", (inner,)):
                return self._step(inner, depth + 1)
            case Term("call", "sqrt", (inner,)):
                return Term("call", "pow", (inner, _HALF))
            case Term("call", "floor", (inner,)):
                return Term("call", "round", (Term("call", "-", (inner, _HALF)),))
            case Term("call", "null", ()):
                return EMPTY
            case Term("call", "coalesce", (first, second)):
                return Term("call", "if", (Term("call", "=", (first, EMPTY)), second, first))
        return term

    def _codes(self, term: Term, function: str, depth: int) -> tuple[str, ...]:
        """All that a field of choices can hold. Of several answers, the order is not known."""
        found = self._step(term, depth)
        if isinstance(found, Question) and found.answers:
            return (*(answer.code for answer in found.answers), *found.unknown)
        if isinstance(found, Mapping) and function == "contains":
            return (*next(iter(found.values())).options, *next(iter(found.values())).unknown)
        raise _not_understood(Term("call", function))

    def _relates(self, left: Term, relation: Relation, right: Term, depth: int) -> Test:
        if left[:2] == ("call", "string-length") and len(left.terms) == 1 and right.kind == "number":
            empty, *filled = (RELATIONS[relation](length, float(right.text)) for length in (0, 1, 2, 1e9))
            if len(set(filled)) > 1 or float(right.text) > 1:
                raise _not_understood(left)
            blank = self._holds(left.terms[0], "", depth)
            return any_of([blank if empty else FALSE, negated(blank) if filled[0] else FALSE])
        if relation in ("=", "<>") and (same := self._same(left, right, depth)) is not None:
            return same if relation == "=" else negated(same)
        return Relates(self.number(left, depth), relation, self.number(right, depth))

    def _same(self, left: Term, right: Term, depth: int) -> Test | None:
        """None if they can be compared only as numbers."""
        if right.kind in ("text", "number"):
            return self._holds(left, right.text, depth)
        for one, other in ((left, right), (right, left)):
            found = self._step(one, depth)
            if isinstance(found, Question) and found.answers:
                texts = (*self._codes(one, "=", depth), "")
                return any_of(all_of([self._holds(one, t, depth), self._holds(other, t, depth)]) for t in texts)
        return None

    def _holds(self, term: Term, text: str, depth: int, among_others: bool = False) -> Test:
        """Whether the form would hold this text."""
        match found := self._step(term, depth := depth + 1):
            case Question():
                return self._answered(found, text)
            case Term("text" | "number", held):
                return TRUE if _alike(held, text) or (among_others and text in held.split()) else FALSE
            case Term("call", "if", (test, then, otherwise)):
                return self._either(test, then, otherwise, lambda b: self._holds(b, text, depth, among_others), depth)
            case Term("call", word) if word in TESTS:
                truth, holds = _TRUTHS.get(text), self.test(found, depth)
                return holds if truth == TRUE else negated(holds) if truth == FALSE else FALSE
            case Term():
                number = self.number(found, depth)
                if text in ("", "NaN"):
                    return self._blank(number)
                return FALSE if (wanted := parse_number(text)) is None else Relates(number, "=", Constant(wanted))
        return _options_hold(found, text, among_others)

    def _answered(self, question: Question, text: str) -> Test:
        if ticked := _ticked(question):
            return ticked if text == "1" else negated(ticked) if text == "0" else FALSE
        if not text:
            return Blank(question.id)
        if question.scale and parse_number(text) is not None:
            return Selected(question.id, text)
        codes = (*(answer.code for answer in question.answers), *question.unknown)
        return next((Selected(question.id, code) for code in codes if _alike(code, text)), FALSE)

    def _either(self, test: Term, then: Term, otherwise: Term, read: Callable[[Term], Test], depth: int) -> Test:
        holds = self.test(test, depth)
        if holds in (TRUE, FALSE):
            return read(then if holds == TRUE else otherwise)
        first, second = read(then), read(otherwise)
        if TRUE in (first, second):
            return any_of([holds, second] if first == TRUE else [negated(holds), first])
        return first if first == second else any_of([all_of([holds, first]), all_of([negated(holds), second])])

    def _blank(self, number: Number) -> Test:
        match number:
            case Constant(value):
                return TRUE if value is None else FALSE
            case NumberOf(name):
                return Blank(name)
            case Calculation(operation, terms):
                return (all_of if operation in ("min", "max", "sum") else any_of)(map(self._blank, terms))
            case Either(test, then, otherwise):
                return any_of([all_of([test, self._blank(then)]), all_of([negated(test), self._blank(otherwise)])])

    def _count(self, term: Term, depth: int) -> Number:
        found = self._step(term, depth)
        if not isinstance(found, Mapping):
            return _choose(self._holds(term, "", depth), Constant(0.0), Constant(1.0))
        ticks: list[Number] = [Either(Selected(q.id, "yes"), Constant(1.0), Constant(0.0)) for q in found.values()]
        return _choose(_none_of(found), Constant(1.0), _added(ticks))


class XPathMeaning(FormMeaning):
    """As ODK Collect reads a value where a test belongs: it holds unless it is empty, or the number 0."""

    def test(self, term: Term, depth: int = 0) -> Test:
        match found := self._step(term, depth):
            case Term("call", "boolean", (inner,)):
                return self.test(inner, depth + 1)
            case Term("call", word) if word in (*TESTS, "if", *_TRUTHS):
                return super().test(term, depth)
        numeric = found.kind != "text" if isinstance(found, Term) else isinstance(found, Question) and found.scale
        return negated(any_of(self._holds(term, text, depth) for text in (("", "0") if numeric else ("",))))


def _ticked(question: Question) -> Test | None:
    """None unless it is a tick box."""
    if question.option_of:
        return Selected(question.id, "yes")
    return Selected(question.id, "1") if BOX_MARK in question.id and question.answers else None


def _options_hold(options: Options, text: str, among_others: bool) -> Test:
    if text in options and among_others:
        return Selected(options[text].id, "yes")
    if text in next(iter(options.values())).unknown:
        return all_of(Selected(question.id, text) for question in options.values())
    if text in next(iter(options.values())).options and text not in options:
        return all_of(Selected(question.id, "no") for question in options.values())
    chosen = set(text.split())
    if not chosen <= options.keys():
        return FALSE
    ticks = [Selected(q.id, "yes") if code in chosen else Not(Selected(q.id, "yes")) for code, q in options.items()]
    return all_of([*ticks, TRUE if chosen else negated(_none_of(options))])


def _none_of(options: Options) -> Test:
    """A choice was made that is none of its questions."""
    first = next(iter(options.values()))
    return any_of(
        _options_hold(options, text, True) for text in (*first.unknown, *first.options) if text not in options
    )


def _alike(held: str, text: str) -> bool:
    """Forms mind letter case, but 1 is 1.0."""
    return held == text or (all(map(_NUMBER.fullmatch, (held, text))) and float(held) == float(text))


def _choose(test: Test, then: Number, otherwise: Number) -> Number:
    return then if test == TRUE or then == otherwise else otherwise if test == FALSE else Either(test, then, otherwise)


def _added(numbers: list[Number]) -> Number:
    """In halves, so that a long list does not make a deep tree."""
    half = len(numbers) // 2
    return Calculation("+", (_added(numbers[:half]), _added(numbers[half:]))) if half else numbers[0]


def _calculation(term: Term, operation: Operation, numbers: list[Number]) -> Number:
    if operation in ("min", "max", "sum") and 0 < len(numbers) <= _MOST_DEPTH:
        return reduce(lambda a, b: Calculation(operation, (a, b)), numbers)
    if operation == "round" and len(numbers) == 1:
        numbers.append(Constant(0.0))
    if len(numbers) != (1 if operation in ("abs", "int") else 2):
        raise _not_understood(term)
    return Calculation(operation, tuple(numbers))


def _not_understood(term: Term) -> TableError:
    at = term.terms[0].text if term.kind == "name" and term.terms else term.text or "a blank"
    return TableError(f'The condition is not understood at "{at[:40]}". {EXAMPLE}')
