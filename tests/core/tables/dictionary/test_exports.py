from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from core.files.project_file import Project
from core.question import Question
from core.tables.apply.matching import match_cases
from core.tables.apply.preparing import prepare
from core.tables.dictionary.exports import conformed
from core.tables.loading import read_table
from core.tables.plan.suggestion import set_roles
from core.workflows.project import open_project
from tests.core.tables.dictionary.odk import CHOICES, SURVEY, Odk, write_form
from tests.core.tables.samples import csv_text, write


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    form = write_form(folder)
    odk = Odk(form)
    submissions = odk.submissions(120, consent="yes")
    cases = prepare(write(folder, odk.export(submissions, groups=False)), "dx", form).cases
    return SimpleNamespace(form=form, odk=odk, submissions=submissions, cases=cases)


def without(rows, name):
    place = rows[0].index(name)
    return [row[:place] + row[place + 1 :] for row in rows]


def labelled(rows):
    """As KoBo exports by default: labels for headers and for cells."""
    fields = {row[1]: row for line in SURVEY.splitlines() if len(row := line.split("|")) > 2 and row[2]}
    labels = {(row[0], row[1]): row[2] for line in CHOICES.splitlines() if (row := line.split("|"))}

    def label(name, code):
        return labels.get((fields[name][0].split()[1], code), code) if "select" in fields.get(name, " ")[0] else code

    def header(column):
        name, _, code = column.partition("/")
        return fields[name][2] + (f"/{label(name, code)}" if code else "") if name in fields.keys() - {"dx"} else column

    def cell(name, text):
        return " ".join(label(name, code) for code in text.split()) if name in fields else text

    return [list(map(header, rows[0])), *(list(map(cell, rows[0], row)) for row in rows[1:])]


EXPORTS = {
    "Central": lambda odk, held: odk.export(held),
    "Central, split": lambda odk, held: odk.export(held, split=0),
    "Briefcase, split without a summary": lambda odk, held: without(odk.export(held, groups=False, split=0), "signs"),
    "KoBo": lambda odk, held: csv_text(odk.export(held, "/", split=""), delimiter=";"),
    "KoBo, details only": lambda odk, held: without(odk.export(held, "/", split=""), "visit/illness/signs"),
    "KoBo, labels": lambda odk, held: labelled(odk.export(held, groups=False, split="")),
    "KoBo, labels in one cell": lambda odk, held: labelled(odk.export(held, groups=False)),
    "underscores": lambda odk, held: odk.export(held, "_"),
    "dots": lambda odk, held: odk.export(held, ".", split=0),
    "other groups": lambda odk, held: odk.export(held, "-section_2-"),
}


def answers(cases):
    return {
        q.id: np.nan_to_num(c.values, nan=-1).tolist() for q, c in zip(cases.questionnaire, cases.columns, strict=True)
    }


@pytest.mark.parametrize("kind", EXPORTS)
def test_every_export_gives_the_same_cases(field, tmp_path, kind):
    path = write(tmp_path, EXPORTS[kind](field.odk, field.submissions))
    prepared = prepare(path, "visit_dx" if kind == "underscores" else "dx", field.form)
    assert (answers(prepared.cases), prepared.problems) == (answers(field.cases), ())
    assert not [name for name in prepared.table.names if "signs" in name and name not in ("signs", "signs_other")]
    match = match_cases(read_table(path), field.cases)
    assert (answers(match.cases), match.missing) == (answers(field.cases), ())
    reworded = tuple(replace(e, question=replace(e.question, wording="Changed")) for e in prepared.plan.entries)
    plan = replace(prepared.plan, entries=reworded)
    assert open_project(Project(str(path), plan=plan)).plan == plan


def test_a_skipped_question_is_not_a_no(field):
    rash = field.cases.columns[field.cases.questionnaire.place("signs: rash")].values
    held = [submission.get("signs", "") for submission in field.submissions]
    expected = [np.nan if cell in ("", "dk") else "rash" in cell.split() for cell in held]
    assert np.array_equal(rash, expected, equal_nan=True) and {"", "dk", "none"} <= set(held)


def test_a_column_is_never_taken_for_another(tmp_path):
    table = read_table(
        write(tmp_path, [["g-mother-age", "g-age", "signs", "signs/cough", "x-pain", "y-pain"], [1] * 6])
    )
    questions = [Question(name, "", form="f") for name in ("age", "mother-age", "cough", "pain")]
    assert conformed(table, questions).names == ("mother-age", "age", "signs", "signs/cough", "x-pain", "y-pain")


def test_diagnoses_exported_in_another_language_keep_the_forms_names(field, tmp_path):
    french = {"flu": "Grippe", "mal": "Paludisme"}
    submissions = [held | {"dx": french.get(held["dx"], held["dx"])} for held in field.submissions]
    path = write(tmp_path, field.odk.export(submissions))
    cases = prepare(path, "dx", field.form).cases
    assert cases.diagnoses == field.cases.diagnoses == ("Influenza", "Malaria")
    assert (match_cases(read_table(path), field.cases, "visit-dx").cases.labels == cases.labels).all()


def test_a_site_that_is_chosen_after_the_import_is_found_again(field, tmp_path):
    path = write(tmp_path, EXPORTS["KoBo, labels"](field.odk, field.submissions))
    prepared = prepare(path, "dx", field.form)
    plan = set_roles(prepared.table, prepared.plan, "dx", None, "place")
    assert open_project(Project(str(path), plan=plan)).plan.site == "place"
