import csv
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import TableError
from core.question import Answer, Scale
from core.tables.apply.preparing import prepare
from core.tables.concerns import DATE, IDENTIFIER
from core.tables.dictionary.conditions import format_condition, parse_condition
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.reading import import_dictionary
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.plan.editing import blank_means, change_type, mark_known, merge_answers, set_use
from core.tables.plan.suggestion import set_roles
from tests.core.tables.samples import clinic, planned, with_column, write


def edited(plan, name, **fields):
    return plan.with_question(replace(plan.entry(name).question, **fields))


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    rows = with_column(clinic(), "=odd", ["=1+1", "a=b", "<=5", "c\\", "'@x", "-", "NA", "", "咳嗽", "p|q"] * 6)
    rows = with_column(rows, "pain", ["a|b", "a", "b", "c", ""] * 12)
    rows = with_column(rows, "drugs", ["a, x", "b, y", "c", "c", "d"] * 12)
    rows = with_column(rows, "name", ["Voss", "Quill"] * 30)
    rows = with_column(rows, "ward", ["east", "east", "west", "west"] * 15)
    table, plan = planned(tmp_path_factory.mktemp("rich"), rows)
    return table, change_type(table, plan, plan.entries[-6].question.id, "choice")


@pytest.mark.parametrize("name", ["dictionary.csv", "dictionary.xlsx"])
def test_every_setting_comes_back_exactly(tmp_path, rich, name):
    table, fresh = rich
    plan = change_type(table, change_type(table, fresh, "pain: a", "choice"), "drugs", "option")
    plan = set_roles(table, change_type(table, plan, "grade", "number"), "diagnosis", None, "ward")
    plan = set_use(table, set_use(table, plan, "name", True), "cough", False)
    plan = edited(plan, "age", wording="-Age, in\n“years”", help="'=x", cost=1 / 3, ask_first=True)
    plan = edited(plan, "age", scale=Scale("µg/L", "own", 4, (-1.5, 1e21), (0.1 + 0.2, 1500.0)), unknown=("0", "-1"))
    plan = edited(plan, "fever", answers=(Answer("yes", "a | b = c"), Answer("no", "No", ("0", "n"))))
    plan = edited(plan, "fever", condition=parse_condition("[age] > 5 or [=odd] = 'a=b'", plan, "fever"))
    odd = mark_known(merge_answers(plan.entry("=odd").question, ["<=5", "c\\", "=1+1"]), "NA")
    plan = replace(plan.with_question(blank_means(odd, "'@x")), diagnosis_labels=(Answer("None", "Healthy"),))
    export_dictionary(plan, tmp_path / name)
    imported = import_dictionary(tmp_path / name, table, fresh)
    assert (replace(imported.plan, settled=()), imported.problems) == (plan, ())


TYPED = st.text("ab \\|=<>'\"+-@,;\n_x0é", min_size=1).map(str.strip).filter(bool)


@given(wording=TYPED, label=TYPED, code=TYPED, suffix=st.sampled_from([".csv", ".xlsx"]))
def test_any_text_comes_back(rich, wording, label, code, suffix):
    table, fresh = rich
    answers = (Answer("no", label), Answer("yes", "yes"), Answer(code, code))
    plan, path = edited(fresh, "fever", wording=wording, answers=answers), table.path.with_name(f"any{suffix}")
    export_dictionary(plan, path)
    assert import_dictionary(path, table, fresh).plan.entries == plan.entries


def test_a_short_dictionary_changes_only_what_it_names(tmp_path):
    rows = [
        ["column", "Wording", "Cut points", "Unknown", "Ask only if", "colour"],
        ["Fever", "Feverish?", "", "", "stdev([age]) > 2", ""],
        ["age", "", "65, 18", "", "", ""],
        ["cough", "", "", "Mild", "[fever] = 'yes'", ""],
        ["weight", "", "", "", "", ""],
    ]
    prepared = prepare(write(tmp_path, clinic()), "diagnosis", write(tmp_path, rows, "dictionary.csv"))
    age, _, fever, cough, _ = prepared.cases.questionnaire
    assert (age.wording, age.scale.method, age.scale.cuts) == ("Age", "own", (18, 65))
    assert (fever.wording, fever.condition) == ("Feverish?", ())
    assert (cough.labels, format_condition(cough.condition)) == (("None", "Severe"), "[fever] = 'yes'")
    for named in ("colour", "weight", "stdev([age]) > 2"):
        assert sum(named in note for note in prepared.notes) == 1


def test_a_dictionary_may_have_many_columns_of_its_own(tmp_path):
    path = write(tmp_path, [["Column", "Wording", "By", "On", "Why"], ["fever", "Hot?", "", "", ""]], "dictionary.csv")
    assert import_dictionary(path, *planned(tmp_path, clinic())).plan.entry("fever").question.wording == "Hot?"


@pytest.mark.parametrize(
    ("heading", "name", "cell", "message"),
    [
        ("Use", "fever", "perhaps", "Write yes or no"),
        ("Type", "fever", "date", 'no type "date"'),
        ("Cost", "fever", "free", "number above 0"),
        ("Answers", "fever", "yes | no | YES", "same answer twice"),
        ("Merged spellings", "fever", "ja = oui", "not an answer"),
        ("Cut points", "age", "18; old", '"old" is not a number'),
        ("Cut method", "age", "own", "cut points"),
        ("Help", "grade", "again", "earlier row"),
    ],
)
def test_a_mistake_names_its_row(tmp_path, heading, name, cell, message):
    path = write(tmp_path, [["Column", heading], ["grade", ""], [name, cell]], "dictionary.csv")
    with pytest.raises(TableError, match=f"dictionary.csv, row 3: .*{message}"):
        import_dictionary(path, *planned(tmp_path, clinic()))


REDCAP_HEADER = [
    *("Variable / Field Name", "Form Name", "Field Type", "Field Label", "Choices, Calculations, OR Slider Labels"),
    *(
        "Field Note",
        "Text Validation Type OR Show Slider Number",
        "Identifier?",
        "Branching Logic (Show field only if...)",
    ),
]
REDCAP_FIELDS = [
    ["rec", "f", "text", "Record", "", "", "", "", ""],
    ["town", "f", "text", "Town", "", "", "", "y", ""],
    ["seen", "f", "text", "Seen", "", "", "date_ymd", "", ""],
    ["sex", "f", "radio", "<b>Sex</b>", "2, Male | 1, Female | 3, Unknown", "At birth", "", "", ""],
    ["pain", "f", "checkbox", "Pain", "1, Head, front | B, Back", "", "", "", ""],
    ["pregnant", "f", "yesno", "Pregnant?", "", "", "", "", "[sex] = '1' and [pain(B)] = '1'"],
    ["kids", "f", "text", "Height (cm)", "", "", "integer", "", "datediff([seen], 'today', 'y') > 1"],
    ["dx", "f", "dropdown", "Diagnosis", "1, Flu | 2, Cold", "", "", "", ""],
]


def test_a_redcap_dictionary(tmp_path):
    rows = [["rec", "town", "seen", "sex", "pain___1", "pain___b", "pregnant", "kids", "dx", "f_complete"]]
    rows += [
        [n % 4, "AB"[n % 2], n % 3, n % 3 + 1, n % 2, n // 2 % 2, n // 3 % 2, n % 5, 1 + (n > 16), n % 3]
        for n in range(30)
    ]
    prepared = prepare(write(tmp_path, rows), "dx", write(tmp_path, [REDCAP_HEADER, *REDCAP_FIELDS], "redcap.csv"))
    sex, head, _, pregnant, height = prepared.cases.questionnaire
    assert [entry.reason for entry in prepared.plan.entries[:3]] == [IDENTIFIER, IDENTIFIER, DATE]
    assert (sex.wording, sex.help, sex.labels, sex.unknown[0]) == ("Sex", "At birth", ("Female", "Male"), "3")
    assert (head.wording, head.labels) == ("Pain: Head, front", ("No", "Yes"))
    assert format_condition(pregnant.condition) == "selected([sex], '1') and selected([pain___b], '1')"
    assert (height.scale.unit, height.condition, prepared.cases.diagnoses) == ("cm", (), ("Flu", "Cold"))
    assert "datediff" in prepared.problems[0]


def test_a_spreadsheet_runs_no_formula(tmp_path):
    cells = ["=1+1", "@x", " +cmd", "-2+3", "é<&>", -2.5]
    write_spreadsheet(tmp_path / "out.csv", [cells])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file)) == ["'=1+1", "'@x", "' +cmd", "'-2+3", "é<&>", "-2.5"]
    write_spreadsheet(tmp_path / "out.xlsx", [cells])
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[1]
    assert [(cell.value, cell.data_type) for cell in row] == list(zip(cells, "sssssn", strict=True))
