"""Whatever a file holds, the result is a table, a plan or a clear error."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tables.apply.building import build_cases
from core.tables.apply.matching import match_cases
from core.tables.dictionary.conditions import format_condition, parse_condition
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.own_cells import HEADER
from core.tables.dictionary.reading import import_dictionary
from core.tables.dictionary.skip_logic import guess_skip_logic
from core.tables.loading import read_table
from core.tables.plan.changes import reapply_plan
from core.tables.plan.diagnoses import suggest_target
from core.tables.plan.notes import plan_notes
from core.tables.plan.snapshots import snapshot
from core.tables.plan.suggestion import suggest_plan
from core.tables.table import ReadOptions
from tests.core.tables.dictionary.test_dictionary import REDCAP_FIELDS, REDCAP_HEADER
from tests.core.tables.samples import clinic, csv_text, planned, with_column, write

PIECES = [*"()[]'\"\\=<>|,; ", "[age]", "[fever]", "[pain(a)]", " and ", " or ", "'yes'", "1", "-2.5", "1e999", "<>"]
RULES = st.lists(st.sampled_from([*PIECES, "[age] > 3", "[fever] = 'no'", "[cough] <= 'Mild'"])).map("".join)
WORDS = [*HEADER, *clinic()[0], "pain", "pain: a", "yes", "no", "number", "choice", "option", "patient", "site", "own"]
WORDS += ["", "", "", "NA", "999", "-1", "0", "1", "2", "37,5", "1,234", "<5", "1e300", "a|b", "a", "x", "Flu", "name"]
WORDS += [
    "Total",
    "1/2/2020",
    "radio",
    "checkbox",
    "text",
    "integer",
    "1, a | 2, b",
    "no = x | yes",
    "Mild = None",
    "5%",
]
CELLS = st.one_of(st.sampled_from(WORDS), st.sampled_from(WORDS), RULES, st.text(max_size=6))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    rows = with_column(with_column(clinic(30), "pain", ["a|b", "a", "b"] * 10), "name", ["Voss", "Quill"] * 15)
    return planned(tmp_path_factory.mktemp("fuzz"), rows)


def unless_refused(function, *arguments):
    """None after a clear error. Only this call may be refused, and not the checks of what it gives."""
    try:
        return function(*arguments)
    except InputError:
        return None


def changed(rows, edits):
    rows = [list(row) for row in rows]
    for row, column, cell in edits:
        cells = rows[row % len(rows)]
        cells[column % len(cells)] = cell
    return rows


EDITS = st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), CELLS), max_size=6)


@given(st.one_of(RULES, st.text()))
def test_conditions(base, text):
    if (condition := unless_refused(parse_condition, text, base[1], "grade")) is not None:
        assert parse_condition(format_condition(condition), base[1], "grade") == condition


@given(EDITS, st.booleans())
def test_dictionaries(base, edits, redcap):
    table, plan = base
    path = table.path.with_name("dictionary.csv")
    export_dictionary(plan, path)
    ours = read_table(path)
    rows = [ours.names, *ours.cells(range(len(ours)))]
    if redcap:
        rows = [REDCAP_HEADER, *([name, *field[1:]] for name, field in zip(table.names, REDCAP_FIELDS, strict=True))]
    write(path.parent, changed(rows, edits), path.name)
    if (imported := unless_refused(import_dictionary, path, table, plan)) is not None:
        plan_notes(table, imported.plan)
        cases = unless_refused(build_cases, table, imported.plan)
        assert cases is None or len(cases) == len(table)


@given(
    st.one_of(
        st.binary(),
        st.text('a1,;"\n\r \t').map(str.encode),
        st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n))).map(csv_text),
        EDITS.map(lambda edits: csv_text(changed(clinic(8), edits))),
    )
)
def test_tables(base, content):
    try:
        table = read_table(write(base[0].path.parent, content, "any.csv"))
        plan = suggest_plan(table, suggest_target(table))
    except InputError:
        return
    plan_notes(table, plan)
    guess_skip_logic(table, plan)
    for question in (question for question in plan.used if not question.option_of):
        for text in table.column(question.id).texts:
            question.value_of(text)
    reapply_plan(table, base[1], snapshot(*base))
    match = unless_refused(match_cases, table, build_cases(*base))
    assert match is None or len(match.cases) == len(table)
    cases = unless_refused(build_cases, table, plan)
    assert cases is None or len(cases) == len(table)


NAMES = st.sampled_from(["id", "item", "value", "count", "s1", "s2", "dx", "redcap_event_name", ""])
CHOICES = {
    **dict.fromkeys(("fill_down", "case_columns", "slots"), st.lists(NAMES, max_size=2).map(tuple)),
    **dict.fromkeys(("finding_column", "value_column", "count_column"), NAMES),
    "header_row": st.integers(0, 3),
    "header_rows": st.integers(1, 3),
    "visits": st.sampled_from(["first", "last", "each"]),
    "where": st.sampled_from([("id = 1",), ("value > 1",), ("dx != a",)]),
}


@given(
    st.lists(NAMES, min_size=1, max_size=5),
    st.lists(st.lists(st.sampled_from(["", "", "0", "1", "2", "a", "b", "id"]), min_size=5, max_size=5), max_size=9),
    st.lists(st.sampled_from(list(CHOICES)), max_size=3).flatmap(
        lambda keys: st.fixed_dictionaries({k: CHOICES[k] for k in keys})
    ),
    st.booleans(),
)
def test_shapes(base, header, rows, chosen, every_row):
    path = write(base[0].path.parent, [header, *(row[: len(header)] for row in rows)], "any.csv")
    table = unless_refused(
        partial(read_table, every_row=every_row, known=["a", "s"] * every_row), path, ReadOptions(**chosen)
    )
    if table is not None:
        assert len(set(table.names)) == len(table.columns) > 0 and (np.diff(table.rows) >= 0).all()
        for column in table.columns:
            assert len(column.index) == len(table) > 0 and set(column.cells()) == set(column.texts)
        assert all(decision.text for decision in table.decisions)
