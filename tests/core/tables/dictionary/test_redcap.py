import random

import numpy as np
import pytest

from core.tables.apply.matching import match_cases
from core.tables.apply.preparing import prepare
from core.tables.concerns import ATTACHMENTS, BOOKKEEPING, FOLLOWS, FREE_TEXT, IDENTIFIER
from core.tables.loading import read_table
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


def counted(cases, name):
    return cases.codes(cases.questionnaire)[:, cases.questionnaire.place(name)] >= 0


def test_a_hidden_field_is_blank_and_a_hidden_box_is_0(tmp_path):
    def record(rng):
        pain = rng.choice(["0", "1", "1", ""])
        head, side = (rng.choice("01"), rng.choice("01")) if pain == "1" else ("0", "")
        scan, other = (rng.choice("01") if shown else "" for shown in (side != "1", head == "0"))
        return {"pain": pain, "side": side, "at___1": head, "scan": scan, "other": other}

    fields = [field("pain", "yesno"), field("side", "yesno", rule="[pain] = 1")]
    fields += [field("at", "checkbox", choices="1, Head", rule="[pain] = '1'")]
    fields += [field("scan", "yesno", rule="[side] <> '1'"), field("other", "yesno", rule='[at(1)] = "0"')]
    prepared = project(tmp_path, fields, record)
    cases, table = prepared.cases, prepared.table
    assert prepared.problems == ()
    for name in ("side", "scan", "other"):
        assert (counted(cases, name) == ~table.column(name).holds("")).all()
    assert (counted(cases, "at___1") == table.column("pain").holds("1")).all()
    for pain in ("0", None):
        assert cases.questionnaire.applicability_for({"pain": pain}).applies.tolist() == [[1, 0, 0, 1, 1]]


@pytest.mark.parametrize("saved", ["2", "1"])
def test_the_boxes_of_a_form_that_was_never_opened_are_unknown(tmp_path, saved):
    def record(rng):
        status, pulse, box = rng.choice([(saved, "", 0), (saved, "", 1), (0, "", 0), (0, "", 1), (0, 1, 0), (0, 0, 0)])
        return {"pulse": pulse, "sign___a": box, "exam_complete": status}

    fields = [field("pulse", "yesno", form="exam"), field("sign", "checkbox", choices="A, Rash", form="exam")]
    cases, table = project(tmp_path, fields, record).cases, read_table(tmp_path / "cases.csv")
    unopened = [row[2:] == ["", "0", "0"] for row in table.cells(range(len(table)))]
    assert 0 < sum(unopened) < len(table)
    for found in (cases, match_cases(table, cases).cases):
        assert np.isnan(found.columns[1].values).tolist() == unopened


def test_kinds_of_field_and_their_wording(tmp_path):
    label = '<div class="x"><table><tr><td>Cough for [name]? {g_other}</td></tr></table><img src="a.png"></div>'
    fields = [
        field("post", "text", validation="postalcode_canada"),
        field("g", "radio", label, "1, Dry | 2, Other {g_x}"),
    ]
    fields += [field("w", "text", "Weight [kg] if < 5 or > 9 years [kg]", validation="number")]
    fields += [field("a", "yesno", rule="[g] <> ''"), field("b", "yesno", rule="[g] > 1 or sum([a], [w]) > 50")]
    fields += [field("drug", "checkbox", choices="A, Aspirin", rule="[dx] = '1'")]
    fields += [field("type", "yesno", rule="[drug(A)] = '1'")]
    cells = {"post": [3000, 6000], "g": [1, 2], "w": range(5, 30), "a": "01", "b": "01", "drug___a": "01", "type": "01"}
    prepared = project(tmp_path, fields, lambda rng: {name: rng.choice(texts) for name, texts in cells.items()})
    questions = prepared.cases.questionnaire
    assert [prepared.plan.entry(name).reason for name in ("post", "type")] == [IDENTIFIER, FOLLOWS]
    assert (questions["g"].wording, questions["g"].labels) == ("Cough for …?", ("Dry", "Other"))
    assert (questions["w"].wording[-14:], questions["w"].scale.unit) == ("5 or > 9 years", "kg")
    hidden = prepared.table.column("g").holds("1").sum()
    assert prepared.problems == (f'Not counted, as the rules hide their questions: {hidden} answers to "b".',)
    for answers, applies in [({"g": "1"}, [1, 0]), ({"g": "2"}, [1, 1]), ({"g": None, "w": "51"}, [0, 1])]:
        assert questions.applicability_for(answers).applies[0, -2:].tolist() == applies


def test_an_export_of_labels_matches_the_dictionary(tmp_path):
    rng = random.Random(0)
    rows = [["Record ID", "Diagnosis", "Fever?", "Signs (choice=Rash, wide)", "Complete?", "Cough", "Complete?"]]
    for n in range(60):
        fever, box, cough = rng.choice(["Yes", "No"]), rng.choice(["Checked", "Unchecked"]), rng.choice(["Yes", "No"])
        cough *= fever == "Yes" or box == "Checked"
        rows.append([n, ("Flu", "Cold")[n % 2], fever, box, "Complete", cough, rng.choice(["Complete", "Unverified"])])
    fields = [field("record_id", "text", "Record ID"), field("dx", "radio", "Diagnosis", "1, Flu | 2, Cold")]
    fields += [field("fv", "yesno", "<b>Fever?</b>"), field("sign", "checkbox", "Signs", "1, Rash, wide")]
    fields += [field("cg", "yesno", "Cough", rule="[fv] = '1' or [sign(1)] = '1'", form="chest")]
    prepared = prepare(write(tmp_path, rows), "Diagnosis", write(tmp_path, [API_HEADER, *fields], "dictionary.csv"))
    assert ([question.id for question in prepared.plan.used], prepared.problems) == (["fv", "sign___1", "cg"], ())
    assert prepared.cases.columns[1].values.tolist() == [row[3] == "Checked" for row in rows[1:]]
    assert prepared.cases.questionnaire.parents == {2: (0, 1)}


def test_of_two_fields_that_hide_each_other_the_first_is_asked_first(tmp_path):
    fields = [field("ill", "yesno"), field("a", "yesno", rule="[ill] = 1 and [b] = ''")]
    fields += [field("b", "yesno", rule="[a] = ''")]

    def record(rng):
        return rng.choice([{"ill": 1, "a": rng.choice("01"), "b": ""}, {"ill": 0, "a": "", "b": rng.choice("01")}])

    prepared = project(tmp_path, fields, record)
    assert prepared.cases.questionnaire.parents == {1: (0,), 2: (1,)}
    assert len(prepared.problems) == 1 and '"a" was not applied in full' in prepared.problems[0]
