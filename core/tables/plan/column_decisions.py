"""What a column's cells leave open. Each reading that is taken is safe, and the other is a click away."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from core.cases import FEW_PATIENTS
from core.question import Question
from core.support.answer_words import NO, NO_MARKS, YES, YES_MARKS
from core.support.arrays import Ints
from core.support.cell_text import spelling_key
from core.support.phrases import plural, share
from core.tables.columns.answers import case_variants
from core.tables.columns.contents import Contents
from core.tables.columns.guessing import are_nominal_codes, records_a_sign
from core.tables.columns.lists import usual_spellings
from core.tables.columns.questions import choice_question, holds_only_ticks, with_blank_as_no
from core.tables.columns.unknowns import zero_is_heaped
from core.tables.decisions import Alternative, Decision, Topic
from core.tables.plan.choices import Kind, Plan
from core.tables.plan.diagnoses import read_diagnoses
from core.tables.plan.editing import change_type, mark_known, mark_unknown, with_contents_of
from core.tables.plan.patients import once_each, patients_of
from core.tables.table import Table
from core.tables.vocabulary import is_degree_word, quoted


def _setting(heading: str, value: str) -> str:
    return f'set "{heading}" to {value} in a dictionary'


_UNKNOWN = Alternative("unknown", "Unknown", "It is no evidence.", 'list it under "Unknown" in a dictionary')
BLANKS = Topic(
    "blanks",
    'Does a blank mean "no" in {columns}?',
    "{blank} of their cells are blank, and {written}.",
    (
        Alternative(
            "no", "Blank means no", 'A blank counts as "no", as on a tick sheet.', _setting("Blank means", "no")
        ),
        Alternative("unknown", "Blank is unknown", "A blank is no evidence.", _setting("Blank means", "unknown")),
    ),
    "Blank means",
)
ZEROS = Topic(
    "zeros",
    "Does 0 mean that {columns} went unmeasured?",
    "It is in {cells}, with a gap between it and all other values.",
    (
        Alternative("unknown", "0 is unknown", "A 0 is no evidence.", 'list 0 under "Unknown" in a dictionary'),
        Alternative("number", "0 is a value", "A 0 is the lowest value.", _setting("Unknown", "nothing")),
    ),
    "Unknown",
)
WORDS = Topic(
    "words_among_numbers",
    "What does {word} mean among the numbers of {columns}?",
    "It is in {cells}.",
    (
        _UNKNOWN,
        Alternative("zero", "None found", "It counts as 0.", 'list it under "Means zero" in a dictionary'),
    ),
    "Unknown",
)
THIRD = Topic(
    "third_answer",
    "Is {word} an answer in {columns}, or does it mean don't know?",
    "It stands beside yes and no.",
    (
        Alternative("answer", "An answer", "It is evidence.", 'list it under "Answers" in a dictionary'),
        _UNKNOWN,
    ),
    "Unknown",
)
COMMAS = Topic(
    "comma_codes",
    "Is {example} in {columns} two options, or one number?",
    "The same few codes come before and after the comma.",
    (
        Alternative("option", "Options", "Each code is a yes/no question.", _setting("Type", "option")),
        Alternative("number", "A number", "The comma is a decimal mark.", _setting("Type", "number")),
    ),
    "Type",
)
CODES = Topic(
    "nominal_codes",
    "Are the numbers in {columns} codes, or amounts?",
    "Neighbouring numbers differ in their diagnoses as much as any others.",
    (
        Alternative("choice", "Codes", "Each is an answer of its own.", _setting("Type", "choice")),
        Alternative("number", "Amounts", "They are cut into ranges.", _setting("Type", "number")),
    ),
    "Type",
)
CASE = Topic(
    "letter_case",
    "Are {example} different answers in {columns}?",
    "Each is common, and they differ only in their capitals.",
    (
        Alternative("apart", "Different", "Each is an answer of its own.", 'list each under "Answers" in a dictionary'),
        Alternative("merged", "The same", "They are one answer.", 'list only one under "Answers" in a dictionary'),
    ),
    "Answers",
)


def column_decisions(table: Table, plan: Plan) -> list[Decision[Plan]]:
    """About the columns in use that no form defines. What is `taken` is read from the plan as it stands."""
    asked = {question.column: question for question in reversed(plan.used) if not question.form}
    columns = [(Contents.of(table.column(name)), asked[name]) for name in reversed(asked)]
    labels = once_each(read_diagnoses(table, plan)[1], patients_of(table, plan))
    found = [*_blanks(columns), *_zeros(columns), *_third_answers(columns)]
    for contents, question in columns:
        found += _of_one_column(table, contents, question, labels)
    return found


def _blanks(columns: list[tuple[Contents, Question]]) -> Iterator[Decision[Plan]]:
    """One for the columns of ticks and options, and one for those with a written "no", if they are mostly blank."""
    gapped = [(c, q) for c, q in columns if c.column.blanks and q.answers and (q.option_of or records_a_sign(c))]
    ticks = [(c, q) for c, q in gapped if q.option_of or holds_only_ticks(c)]
    signs = [(c, q) for c, q in gapped if not (q.option_of or holds_only_ticks(c))]
    for group, written in ((ticks, "the others tick something"), (signs, "the others say yes, no or how much")):
        blank = sum(c.column.blanks / len(c.column.index) for c, _ in group)
        as_no = sum(question.blank is not None for _, question in group)
        if group and (group is ticks or as_no or blank > len(group) / 2):
            names, taken = tuple(q.column for _, q in group), "no" if as_no >= len(group) / 2 else "unknown"
            values = {"blank": share(blank, len(group)), "written": written}
            yield Decision(BLANKS, names, taken, True, _editing(names, _with_blanks), values)


def _with_blanks(question: Question, code: str) -> Question:
    return with_blank_as_no(question) if code == "no" else replace(question, blank=None)


def _zeros(columns: list[tuple[Contents, Question]]) -> Iterator[Decision[Plan]]:
    """One for the columns where 0 is unknown by default, and one for those where it might be."""
    groups: dict[bool, list[tuple[Question, int]]] = {}
    for contents, question in columns:
        if not question.scale or contents.column.missing:
            continue
        column, zero = contents.column, contents.column.numbers == 0
        apart = bool((zero & contents.unknown).any())
        worded = not np.isnan(contents.numbers[np.isnan(column.numbers)]).all()
        if apart or (not worded and zero_is_heaped(column, contents.unknown)):
            groups.setdefault(apart, []).append((question, int(column.counts[zero].sum())))
    for group in groups.values():
        names, cells = tuple(question.column for question, _ in group), plural(sum(n for _, n in group), "cell")
        taken = "unknown" if any(_is_unknown(question, "0") for question, _ in group) else "number"
        yield Decision(ZEROS, names, taken, True, _marking(names, "0"), {"cells": cells})


def _third_answers(columns: list[tuple[Contents, Question]]) -> Iterator[Decision[Plan]]:
    """A word beside yes and no is often don't know, in a language or spelling that no list has."""
    found: dict[str, list[Question]] = {}
    for contents, question in columns:
        if question.answers and not question.option_of and len(contents.keys) < 12:
            keys = contents.without_rare.keys
            words = [key for key in keys if not (key in YES | NO or is_degree_word(key) or key.isdecimal())]
            if keys & (YES - YES_MARKS) and keys & (NO - NO_MARKS) and len(words) <= 2:
                for text in usual_spellings(
                    pair for pair in contents.counted if spelling_key(pair[0]) in words
                ).values():
                    found.setdefault(text, []).append(question)
    for text, questions in sorted(found.items(), key=lambda pair: -len(pair[1]))[:3]:
        names, taken = tuple(q.column for q in questions), "unknown" if _is_unknown(questions[0], text) else "answer"
        yield Decision(THIRD, names, taken, True, _marking(names, text), {"word": quoted([text])})


def _of_one_column(table: Table, contents: Contents, question: Question, labels: Ints) -> Iterator[Decision[Plan]]:
    column, names = contents.column, (question.column,)
    kind: Kind = "option" if question.option_of else "number" if question.scale else "choice"

    def retype(plan: Plan, code: str) -> Plan:
        first = next(entry.question.id for entry in plan.entries if entry.question.column == question.column)
        return change_type(
            table, plan, first, "option" if code == "option" else "number" if code == "number" else "choice"
        )

    def recase(before: Question, code: str) -> Question:
        after = choice_question(contents, before.blank is not None, by_case=code == "apart")
        return with_contents_of(before, after)

    doubled = [
        text for text, number in zip(column.texts[:500], column.numbers, strict=False) if "," in text and number > 0
    ]
    if doubled and kind != "choice" and contents.options:
        yield Decision(COMMAS, names, kind, True, retype, {"example": quoted(doubled[:1])})
    elif kind != "option" and contents.is_number and are_nominal_codes(contents, labels):
        yield Decision(CODES, names, kind, True, retype)
    elif kind == "choice" and (variants := next(iter(case_variants(contents).values()), None)):
        taken = "apart" if {answer.code for answer in question.answers} >= set(variants) else "merged"
        yield Decision(CASE, names, taken, True, _editing(names, recase), {"example": quoted(variants)})
    elif kind == "number" and not question.part_of:
        counts = column.counts * (contents.known & np.isnan(contents.numbers))
        word = column.texts[int(counts.argmax())]
        if counts.max() >= max(FEW_PATIENTS, contents.filled / 20) and not any(map(str.isdigit, word)):
            taken = "zero" if question.scale and word in question.scale.zeros else "unknown"
            values = {"word": quoted([word]), "cells": plural(int(counts.max()), "cell")}
            yield Decision(WORDS, names, taken, True, _marking(names, word), values)


def _is_unknown(question: Question, text: str) -> bool:
    return not question.understands(text) or bool(np.isnan(question.value_of(text)))


def _marking(names: tuple[str, ...], text: str) -> Callable[[Plan, str], Plan]:
    return _editing(names, lambda question, code: (mark_unknown if code == "unknown" else mark_known)(question, text))


def _editing(names: tuple[str, ...], edit: Callable[[Question, str], Question]) -> Callable[[Plan, str], Plan]:
    def settle(plan: Plan, code: str) -> Plan:
        wanted = set(names)
        chosen = (entry for entry in plan.entries if entry.question.column in wanted and entry.question.width)
        return plan.with_entries(*(replace(entry, question=edit(entry.question, code)) for entry in chosen))

    return settle
