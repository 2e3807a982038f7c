from core.facts import POOLED
from core.tables.apply.building import build_cases
from tests.desktop_app.analyst.analyst import ward_rows, write_rows
from tests.desktop_app.clinic import table


def cases_of(analyst):
    return build_cases(analyst.window.draft.table, analyst.window.draft.plan)


def with_rare(folder, names):
    rows = ward_rows()
    for row, name in zip(rows, names, strict=False):
        row["diagnosis"] = name
    return write_rows(folder / "ward.csv", rows)


def test_rare_diagnoses_are_pooled_unless_the_analyst_chooses_otherwise(start, tmp_path):
    analyst = start(with_rare(tmp_path, ["Mumps"] * 3 + ["Zoster"] * 2 + [""]))
    page = analyst.go(analyst.window.diagnosis)
    assert page.target.currentText() == "diagnosis" and "1 row" in page.unlabelled.text()
    assert page.rare_names.text() == "Mumps and Zoster"
    assert table(page.counts)[2:] == [["Measles", "", "48"], ["Mumps", "pooled", "3"], ["Zoster", "pooled", "2"]]
    assert cases_of(analyst).diagnoses[3:] == (POOLED,)
    analyst.click(page.fates["drop"])
    assert cases_of(analyst).diagnoses[3:] == ()
    analyst.click(page.fates["keep"])
    assert cases_of(analyst).diagnoses[3:] == ("Mumps", "Zoster")
    assert "patient data" in page.rare_effect.text()


def test_a_pool_that_is_itself_rare_is_set_aside_so_the_list_cannot_be_complete(start, tmp_path):
    analyst = start(with_rare(tmp_path, ["Mumps"] * 3))
    page = analyst.go(analyst.window.diagnosis)
    assert table(page.counts)[3] == ["Mumps", "set aside", "3"]
    assert not page.complete.isEnabled()


def test_the_list_is_called_complete_and_subgroups_are_picked(start, ward):
    analyst = start(ward)
    page = analyst.go(analyst.window.diagnosis)
    assert not cases_of(analyst).complete
    analyst.click(page.complete)
    analyst.pick(page.subgroups, "ward")
    analyst.pick(page.subgroups, "patient_id")
    assert '"patient_id" has 0 subgroups' in analyst.error
    cases = cases_of(analyst)
    assert cases.complete and [each.names for each in cases.subgroups] == [("North", "South")]
