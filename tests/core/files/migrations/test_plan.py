import msgspec
import pytest

from core.facts import POOLED
from core.files.migrations.plan import upgrade_plan, upgrade_snapshot
from core.tables.concerns import explain
from core.tables.plan.choices import Plan


def upgraded(**fields):
    entry = {"question": {"id": "x", "wording": "X"}, "use": False, "reason": "", "caution": ""} | fields
    plan = {"target": "dx", "entries": [entry], "rare": "keep"}
    upgrade_plan(plan)
    return msgspec.convert(plan, Plan)


@pytest.mark.parametrize(
    ("field", "sentence", "code"),
    [
        ("reason", "It identifies a patient or a record.", "identifier"),
        ("reason", "Every case has the same answer.", "constant"),
        ("reason", "It gives the diagnosis away.", "give_away"),
        ("caution", "Its highest value is 99.9. Mark that as unknown if it is a code.", "likely_code"),
    ],
)
def test_a_stored_sentence_becomes_the_code_that_says_it(field, sentence, code):
    concern = getattr(upgraded(**{field: sentence}).entry("x"), field)
    assert (concern.code, explain(concern)) == (code, sentence)


def test_rare_diagnoses_were_kept_by_default_and_not_by_choice():
    snapshot = {"diagnoses": {"flu": 9, "mumps": 4, "gout": 2}}
    upgrade_snapshot(snapshot)
    assert (upgraded().rare, snapshot["diagnoses"]) == ("pool", {"flu": 9, POOLED: 6})


def test_a_column_that_the_analyst_switched_off_stays_off_without_a_reason():
    entry = upgraded().entry("x")
    assert (entry.use, entry.reason, entry.caution) == (False, None, None)
