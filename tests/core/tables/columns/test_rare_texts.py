import math
from dataclasses import replace

import numpy as np

from core.tables.columns.contents import Contents
from core.tables.columns.guessing import guess_questions
from core.tables.columns.rare_texts import without_rare_texts
from core.tables.columns.values import column_values
from core.tables.loading import read_table
from tests.core.tables.samples import clinic, with_column, write

VISITS = np.arange(60) // 6
"""Ten patients, six rows each."""


def stored(folder, cells, patients=VISITS, **fields):
    table = read_table(write(folder, with_column(clinic(), "x", cells)))
    guessed = guess_questions(Contents.of(table.column("x")), False, np.zeros(60, int))
    kept = (without_rare_texts(table, replace(question, **fields), patients) for question in guessed)
    return table, [question for question in kept if question]


def test_patients_count_and_not_rows(tmp_path):
    cells = ["Quillville"] * 24 + ["east", "west"] * 18
    assert "Quillville" in stored(tmp_path, cells, np.arange(60))[1][0].labels
    table, (question,) = stored(tmp_path, cells)
    assert "Quill" not in repr(question) and question.labels == ("east", "west")
    assert np.isnan(column_values(table, question).values).sum() == 24 and math.isnan(question.value_of("Quillville"))


def test_nor_as_an_option_an_unknown_or_a_unit(tmp_path):
    options = stored(tmp_path, ["a|Quill"] * 6 + ["a|b", "a", "b"] * 18)[1]
    assert [question.id for question in options] == ["x: a", "x: b"] and "Quill" not in repr(options)
    for word in ("ask Quill", "3 Quill", "3 Quill Road"):
        (number,) = stored(tmp_path, [word] * 6 + [str(n) for n in range(54)])[1]
        assert number.scale and "Quill" not in repr(number)


def test_a_defined_text_stays(tmp_path):
    cells = ["north"] * 6 + ["east", "west"] * 27
    assert stored(tmp_path, cells, defined=("north",))[1][0].labels == ("east", "north", "west")


def test_a_rare_finding_and_a_rare_grade_stay(tmp_path):
    assert stored(tmp_path, ["present"] + ["absent"] * 59)[1][0].labels == ("absent", "present")
    # "Severe" is common in another column; "extreme" is two patients' own word.
    grades = ["severe", "extreme"] * 2 + ["none", "mild"] * 28
    assert stored(tmp_path, grades, np.arange(60))[1][0].labels == ("none", "mild", "severe")


def test_a_rare_code_for_unknown_stays_unknown(tmp_path):
    assert math.isnan(stored(tmp_path, ["999", *map(str, range(20, 79))])[1][0].value_of("999"))
