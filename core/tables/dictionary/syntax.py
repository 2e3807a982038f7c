"""One grammar for conditions: ours, REDCap's branching logic, and the XPath of an XLSForm."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from core.errors import TableError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

NAME = r"\[(?:\\.|\[[^\[\]\\]*\]|[^\[\]\\])*+\]"
EXAMPLE = "Write it like [fever] = 'yes' and ([age] < 5 or [age] >= 65)."
_GRAMMAR = rf"""
?start: any
?any: all (_OR all)*
?all: negated (_AND negated)*
?negated: compared | NOT negated -> call
?compared: sum | compared RELATION sum -> infix
?sum: product | sum PLUS product -> infix
?product: signed | product TIMES signed -> infix
?signed: atom | atom POWER signed -> infix | PLUS signed -> call
?atom: NAME+ -> name | (FIELD | PATH) -> path | TEXT -> text | NUMBER -> number
     | WORD ("(" (any ("," any)*)? ")")? -> call | "(" any ")"
_OR: /or\b|\|\|/i
_AND: /and\b|&&/i
NOT.2: /not\b/i
RELATION: /<>|!=|<=|>=|==?|<|>/
POWER: "^"
PLUS: /[+-]/
TIMES: /[*\/]|(div|mod)\b/
NAME: /{NAME}/s
FIELD: /\$\{{[^{{}}]+\}}/
PATH: /(\.\.?)?(\/(\.\.|[^\W\d][\w.-]*))+|\.(?!\d)/
TEXT: /'(''|[^'])*+'|"[^"]*"|[‘’“”][^‘’“”]*[‘’“”]/
NUMBER: /(\d+\.?\d*|\.\d+)/
WORD: /[a-z][\w:-]*/i
%ignore /\s+/
"""
_SAME = {"!=": "<>", "==": "=", "div": "/", "^": "pow", "starts_with": "starts-with", "ends_with": "ends-with"}
_MOST_CHARACTERS = 100_000
_MOST_DEPTH = 100


class Term(NamedTuple):
    kind: Literal["name", "text", "number", "call"]
    text: str
    """Of a call, the function or operator. Of a name, the field, or "." for the question's own answer."""
    terms: tuple["Term", ...] = ()
    """A call's arguments, or the REDCap event that stands before a name."""

    def parts(self, word: str) -> tuple["Term", ...]:
        """Those that "and" or "or" joins."""
        joined = self[:2] == ("call", word)
        return tuple(part for term in self.terms for part in term.parts(word)) if joined else (self,)

    def names(self, blank_tests: bool = True) -> Iterator[str]:
        """The fields in it. Without `blank_tests`, only those of which more matters than whether they are filled in."""
        if self.kind == "name":
            yield self.text
        elif blank_tests or not (self.text == "string-length" or (self.text in ("=", "<>") and EMPTY in self.terms)):
            yield from (name for term in self.terms for name in term.names(blank_tests))


EMPTY = Term("text", "")


@lru_cache(maxsize=4096)  # a form repeats its rules
def parse(text: str) -> Term:
    from lark import UnexpectedInput

    if len(text) > _MOST_CHARACTERS:
        raise TableError(f"The condition is longer than {_MOST_CHARACTERS:,} characters. Shorten it.")
    try:
        return _term(_parser().parse(text), 0)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = "ends too soon" if ended else f'is not understood from "{text[error.pos_in_stream :][:40]}" on'
        raise TableError(f"The condition {place}. {EXAMPLE}") from None


def names_in(text: str, blank_tests: bool = True) -> list[str]:
    """The fields that a rule names, or none if it cannot be read."""
    try:
        return list(parse(text).names(blank_tests)) if text.strip() else []
    except TableError:
        return []


@cache
def _parser() -> "Lark":
    from lark import Lark  # slow to load, and a clinician never needs it

    return Lark(_GRAMMAR, parser="lalr")


def _term(tree: "Tree[Token]", depth: int) -> Term:
    if depth > _MOST_DEPTH:
        raise TableError(f"The condition is nested more than {_MOST_DEPTH} deep. Simplify it.")
    words = [str(child) for child in tree.children if isinstance(child, str)]
    terms = tuple(_term(child, depth + 1) for child in tree.children if not isinstance(child, str))
    match tree.data:
        case "any" | "all":
            return Term("call", "or" if tree.data == "any" else "and", terms)
        case "name":
            *events, name = (re.sub(r"\\(.)", r"\1", word[1:-1], flags=re.DOTALL) for word in words)
            return Term("name", name, tuple(Term("text", event) for event in events))
        case "path":
            return Term("name", words[0].strip("${}").rpartition("/")[2].strip())
        case "text":
            return Term("text", words[0][1:-1].replace("''", "'") if words[0][0] == "'" else words[0][1:-1])
        case "number":
            return Term("number", words[0])
    if words[0] in "+-" and len(terms) == 1 and terms[0].kind == "number" and terms[0].text[0] != "-":
        return Term("number", words[0].strip("+") + terms[0].text)
    return Term("call", _SAME.get(words[0], words[0].lower()), terms)
