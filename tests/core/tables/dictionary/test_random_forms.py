import random
from dataclasses import replace

import pytest

from core.errors import InputError
from core.questionnaire import Questionnaire
from core.tables.apply.preparing import prepare
from core.tables.dictionary.conditions import format_condition, read_condition
from tests.core.tables.dictionary.odk import CHOICES, SURVEY, Odk, write_form
from tests.core.tables.samples import with_column, write

CODES = {"one": ["yes", "no", "dk", "ref", "DK"], "several": ["rash", "fever", "none", "dk"], "text": ["a", "b", ""]}


def random_survey(rng, size=30):
    """Each field's rule and calculation are made of the fields before it."""
    fields = {"one": ["${one}"], "several": ["${several}"], "number": ["${number}"], "text": ["${text}"]}
    rows = ["select_one yndk|one|One", "select_multiple signs|several|Several", "integer|number|Number"]
    rows += ["calculate|text|||if(${one} = 'yes', 'a', 'b')"]

    def number(depth):
        if not depth:
            return rng.choice(
                [rng.choice(fields["number"])] * 2 + [f"count-selected({rng.choice(fields['several'])})", "7"]
            )
        a, b = number(depth - 1), number(0)
        return rng.choice(
            [f"({a} + {b})", f"({a} * 2 - {b})", f"int({a} div 3)", f"({a} mod 4)", f"if({test(0)}, {a}, {b})"]
        )

    def test(depth):
        if depth:
            a, b = test(depth - 1), test(rng.randrange(depth))
            return rng.choice([f"({a} and {b})", f"({a} or {b})", f"({a} or {b})", f"not({a})"])
        kind = rng.choice([*fields, "one"])
        name, equal = rng.choice(fields[kind]), rng.choice(["=", "!="])
        blank = rng.choice([f"{name} {equal} ''", f"string-length({name}) {rng.choice(['= 0', '> 0', '>= 1'])}"])
        if kind == "number":
            return rng.choice([blank, f"{name} {equal} 99", f"{number(1)} {rng.choice(['<', '>=', '>'])} {number(0)}"])
        code = rng.choice(CODES[kind])
        return rng.choice([blank, f"{name} {equal} '{code}'", f"selected({name}, '{code or 'a'}')"])

    depth = 0
    for place in range(size):
        if depth and rng.random() < 0.3:
            rows, depth = [*rows, "end group"], depth - 1
        if rng.random() < 0.2:
            rows, depth = [*rows, f"begin group|g{place}|Group|{test(1)}"], depth + 1
        name, rule = f"q{place}", test(rng.randrange(3))
        kind, row = rng.choice(
            [
                ("one", f"select_one yndk|{name}|Ask {name}?|{rule}"),
                ("several", f"select_multiple signs|{name}|Ask {name}?|{rule}"),
                ("number", f"integer|{name}|Ask {name}? 99 if unknown|{rule}"),
                ("number", f"calculate|{name}||{rule}|{number(2)}"),
                ("text", f"calculate|{name}|||if({test(1)}, 'a', {rng.choice(fields['text'])})"),
            ]
        )
        rows.append(row)
        fields[kind].append(f"${{{name}}}")
    return "\n".join(["type|name|label|relevant|calculation", *rows, *["end group"] * depth])


def reply(question, held):
    text = held[question.column]
    if question.option_of and text and text not in question.unknown:
        return "yes" if question.option_of[1] in text.split() else "no"
    return text


@pytest.mark.parametrize("seed", range(4))
def test_random_rules_show_what_odk_shows(tmp_path, seed):
    rng = random.Random(seed)
    form = write_form(tmp_path, random_survey(rng), settings="form_id\nrandom")
    odk = Odk(form)
    submissions = odk.submissions(60, seed)
    rows = with_column(odk.export(submissions), "dx", lambda *_: rng.choice("AB"))
    prepared = prepare(write(tmp_path, rows), "dx", form)
    questions = prepared.plan.questionnaire()
    assert prepared.problems == () and len(questions.parents) > 5
    retyped = (replace(q, condition=read_condition(format_condition(q.condition), prepared.plan)) for q in questions)
    for asked in (questions, Questionnaire(tuple(retyped))):
        for held in submissions:
            found = asked.applicability_for({q.id: reply(q, held) for q in asked if q.column in held})
            assert found.applies[0].tolist() == [q.column in held for q in asked] == (~found.excluded[0]).tolist()


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    odk = Odk(write_form(folder))
    return write(folder, odk.export(odk.submissions(90, consent="yes"), split=0))


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_form_imports_or_says_what_to_mend(export, tmp_path, seed):
    rng, sheets = random.Random(seed), [[line.split("|") for line in text.splitlines()] for text in (SURVEY, CHOICES)]
    cells = [cell for sheet in sheets for row in sheet for cell in row] + ["${", "()", "-", "1 div 0", "yes.", "if(1)"]
    for _ in range(4):
        row = rng.choice(rng.choice(sheets)[1:])
        row += [""] * (8 - len(row))
        row[rng.randrange(8)] = rng.choice(cells)
    form = write_form(tmp_path, *("\n".join(map("|".join, sheet)) for sheet in sheets))
    try:
        outcome = len(prepare(export, "dx", form).cases.questionnaire) > 5
    except InputError as error:
        outcome = any(place in str(error) for place in ("form.xlsx", "calculations wait", '"visit-dx" holds only'))
    assert outcome
