"""An XLSForm's `relevant` rules as conditions, and which of its calculations they can work out."""

import graphlib
from collections.abc import Iterator
from contextlib import suppress

from core.conditions import Condition, Test, condition_of
from core.errors import TableError
from core.question import Question
from core.tables.concerns import NO_OPTION
from core.tables.dictionary.meaning import ANY_DIAGNOSIS, TESTS, Referent, XPathMeaning
from core.tables.dictionary.syntax import EMPTY, Term, parse
from core.tables.dictionary.xlsform.sheets import Field, Form
from core.tables.plan.choices import Plan

_ALWAYS = Term("call", "true")
_MAKE_DATES = frozenset(("today", "now", "date", "date-time", "decimal-date-time", "format-date", "format-date-time"))
_KEEP_KIND = frozenset(("if", "coalesce", "once", "int", "number", "round", "min", "max"))
_KEEP_BLANK = frozenset(("+", "-", "*", "/", "mod", "int", "round", "number", "abs", "date", "decimal-date-time"))
_MOST_CHAINED = 30


class Calculations:
    """What can be told of them from the form alone."""

    def __init__(self, form: Form) -> None:
        self.fields = {field.name: field for field in form.fields}
        self.terms: dict[str, Term] = {}
        for field in form.fields:
            with suppress(TableError):  # one that is not understood is asked, if a rule needs it
                self.terms |= {field.name: parse(field.calculation)} if field.calculation else {}
        self.dates = {field.name for field in form.fields if field.kind in ("date", "clock")}
        try:
            named = {name: set(term.names()) - {name} for name, term in self.terms.items()}
            self.order = [name for name in graphlib.TopologicalSorter(named).static_order() if name in self.terms]
        except graphlib.CycleError as error:
            raise TableError(f"The form's calculations wait for each other: {' → '.join(error.args[1])}.") from None
        for name in self.order:
            self.dates |= {name} if self._is_date(self.terms[name]) else set()

    def dates_behind(self, name: str) -> list[Field]:
        """The dates that an interviewer enters, from which it is worked out without being a date itself."""
        found, pending = {}, [name] if name not in self.dates else []
        while pending:
            for other in self.terms.get(pending.pop(), EMPTY).names():
                if other in self.dates and other not in found:
                    found[other] = self.fields[other]
                    pending.append(other)
        return [field for field in found.values() if field.kind == "date"]

    def is_days(self, name: str) -> bool:
        """One date less another."""
        term = self.terms[name]
        texts = [self.fields[each].calculation for each in (name, *term.names()) if each in self.fields]
        return term.text == "-" and all(map(self._is_date, term.terms)) and "format-date" not in "".join(texts)

    def results(self, term: Term) -> Iterator[str | None]:
        """The texts that it can come to. None stands for any number, and "?" for anything."""
        match term:
            case Term("text" | "number", text):
                yield text
            case Term("call", "if", (_, then, otherwise)):
                yield from (*self.results(then), *self.results(otherwise))
            case Term("call", word) if word in TESTS:
                yield from "01"
            case Term("call", word) if word in _KEEP_BLANK:
                yield None
            case _:
                yield "?"

    def can_be_filled(self, term: Term, depth: int = 0) -> Term:
        """A difference of dates is blank unless both were asked."""
        match term:
            case Term("name", name) if name in self.dates and depth < _MOST_CHAINED:
                filled = self.can_be_filled(self.terms.get(name, EMPTY), depth + 1)
                return Term("call", "and", (*map(parse, self.fields[name].rules), filled))
            case Term("call", "if", (test, then, otherwise)) if depth:
                return Term("call", "if", (test, *(self.can_be_filled(each, depth + 1) for each in (then, otherwise))))
            case Term("call", word, terms) if word in _KEEP_BLANK:
                return Term("call", "and", tuple(self.can_be_filled(each, depth + 1) for each in terms))
        return _ALWAYS

    def _is_date(self, term: Term) -> bool:
        if term.kind != "call":
            return term.kind == "name" and term.text in self.dates
        if term.text in ("int", "number") and any(inner.text.startswith("format-date") for inner in term.terms):
            return False  # a year or a month
        dates = sum(map(self._is_date, term.terms[term.text == "if" :]))
        return term.text in _MAKE_DATES or (dates == 1 if term.text in "+-" else dates > 0 and term.text in _KEEP_KIND)


class FormRules:
    def __init__(self, calculations: Calculations, plan: Plan, diagnosis: str | None) -> None:
        self._calculations, self._plan, self._diagnosis = calculations, plan, diagnosis
        self._options: dict[str, dict[str, Question]] = {}
        for entry in plan.entries:
            question, field = entry.question, calculations.fields.get(entry.question.column)
            # "None of these" needs no asking where the form's constraint lets it stand only alone.
            if question.option_of and not (entry.reason == NO_OPTION and field and "selected" in field.constraint):
                self._options.setdefault(question.column, {})[question.option_of[1]] = question
        self._worked_out: dict[str, Term | None] = {}
        self._tests: dict[tuple[str, ...], Test] = {}
        self.not_applied: dict[str, tuple[str, TableError]] = {}
        """For each rule that is not understood, the first field that it governs, and why."""
        for name in calculations.order:  # so that a long chain is never followed at once
            self._calculation(name)

    def condition(self, field: Field) -> Condition:
        tests: list[Test] = []
        known: set[Term] = set()
        for count, rule in enumerate(field.rules, 1):
            try:
                if field.rules[:count] not in self._tests:
                    self._tests[field.rules[:count]] = XPathMeaning(self._field, known).test(parse(rule))
                tests.append(self._tests[field.rules[:count]])
                known |= set(parse(rule).parts("and"))
            except TableError as error:
                self.not_applied.setdefault(rule, (field.name, error))
        with suppress(TableError):  # then it is asked even where the form would leave it blank
            filled = self._calculations.can_be_filled(self._calculations.terms.get(field.name, EMPTY))
            tests.append(XPathMeaning(self._field, known).test(filled))
        return condition_of(*tests)

    def _field(self, name: str) -> Referent:
        if name == self._diagnosis:
            return ANY_DIAGNOSIS
        if name not in self._calculations.fields:
            raise TableError(f'The form has no field "{name}", or has two.')
        if calculation := self._calculation(name):
            return calculation
        if name in self._options:
            return self._options[name]
        if name not in self._plan or not self._plan.entry(name).question.width:
            raise TableError(f'It names "{name}", which is not a question here.')
        return self._plan.entry(name).question

    def _calculation(self, name: str) -> Term | None:
        """Blank where its own rules hide it. None if it rests on what is not asked, or is not understood."""
        if name in self._calculations.terms and name not in self._worked_out:
            self._worked_out[name] = None
            with suppress(TableError, RecursionError):
                shown = Term("call", "and", tuple(map(parse, self._calculations.fields[name].rules)))
                term = Term("call", "if", (shown, self._calculations.terms[name], EMPTY))
                XPathMeaning(self._field).test(Term("call", "=", (term, EMPTY)))
                self._worked_out[name] = term
        return self._worked_out.get(name)
