import random

import pytest

from core.tables.apply.preparing import prepare
from core.tables.concerns import ATTACHMENTS, BOOKKEEPING, FREE_TEXT, IDENTIFIER
from tests.core.tables.samples import write

API_HEADER = [
    *("field_name", "form_name", "field_type", "field_label", "select_choices_or_calculations"),
    *("text_validation_type_or_show_slider_number", "branching_logic"),
]


def field(name, kind, label="", choices="", validation="", rule="", form="visit"):
    return [name, form, kind, label, choices, validation, rule]


def project(folder, fields, make_row, count=60, target="dx"):
    """`make_row(rng)` gives a record's cells by column, besides its number and its diagnosis."""
    rng = random.Random(0)
    records = [{"record_id": n + 1, "dx": 1 + n % 2} | make_row(rng) for n in range(count)]
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    first = [field("record_id", "text", "Record ID"), field("dx", "radio", "Diagnosis", "1, Flu | 2, Cold")]
    return prepare(write(folder, rows), target, write(folder, [API_HEADER, *first, *fields], "dictionary.csv"))


@pytest.mark.parametrize(
    ("kind", "choices", "cells", "labels"),
    [
        ("truefalse", "", "01", ("False", "True")),
        ("dropdown", "10, Ten | 2, Two\n3, Never given", ["2", "10"], ("Two", "Never given", "Ten")),
        ("radio", "b, Dry, tickly | a, <i>Wet</i>", "ab", ("Dry, tickly", "Wet")),
    ],
)
def test_choices_come_from_the_dictionary(tmp_path, kind, choices, cells, labels):
    prepared = project(tmp_path, [field("x", kind, "Cough", choices)], lambda rng: {"x": rng.choice(cells)})
    assert (prepared.cases.questionnaire["x"].labels, prepared.problems) == (labels, ())


def test_what_is_no_question_stays_off(tmp_path):
    fields = [field("pain", "slider"), field("note", "notes"), field("scan", "file"), field("hello", "descriptive")]
    fields += [field("mail", "text", validation="email")]
    columns = ("pain", "note", "scan", "mail", "visit_complete")
    prepared = project(tmp_path, fields, lambda rng: {name: rng.choice([1, 2]) for name in columns})
    assert prepared.cases.questionnaire["pain"].scale and prepared.problems == ()
    reasons = [prepared.plan.entry(name).reason for name in columns[1:]]
    assert reasons == [FREE_TEXT, ATTACHMENTS, IDENTIFIER, BOOKKEEPING]


def test_a_cell_that_the_choices_lack_is_unknown_and_listed(tmp_path):
    prepared = project(tmp_path, [field("x", "yesno")], lambda rng: {"x": rng.choice("0112")})
    assert prepared.cases.questionnaire["x"].labels == ("No", "Yes")
    assert len(prepared.problems) == 1 and '"2"' in prepared.problems[0]
