from dataclasses import replace

import pytest
from pypdf import PdfReader

import core
from core.facts import Facts
from desktop_app.analyst.review.check_window import CheckWindow
from tests.desktop_app.analyst.analyst import ward_rows, write_rows


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = write_rows(tmp_path_factory.mktemp("check") / "ward.csv", ward_rows())
    return core.train(path, target="diagnosis", components=1, calibrate=False)


def topics(analyst):
    tab = analyst.open_tab(analyst.window.view.tabs, "Figures")
    return {exhibit.title: exhibit.rows for exhibit in tab.topics.items}


def test_a_new_table_is_checked_by_site_and_subgroup_and_reported(show, model, tmp_path):
    analyst = show(window := CheckWindow(model))
    analyst.drop(write_rows(tmp_path / "new.csv", ward_rows(90, seed=1)))
    assert window.target.value == "diagnosis" and window.view.headline.text().startswith("Right ")
    assert "90 cases" in dict(topics(analyst)["Key figures"])["Tested by"]
    analyst.pick(window.site, "ward")
    analyst.pick(window.subgroups, "cough")
    assert {row[0] for row in topics(analyst)["Each site"]} == {"North", "South"}
    assert [row[1] for row in topics(analyst)["Subgroups"]] == ["no", "yes"]
    analyst.pick(window.subgroups, "✓ cough")
    assert "Subgroups" not in topics(analyst)
    analyst.click(window.save, tmp_path / "check.pdf")
    assert "from new.csv" in " ".join(PdfReader(tmp_path / "check.pdf").pages[0].extract_text().split())


def test_a_table_without_the_diagnoses_asks_for_their_column(show, model, tmp_path):
    rows = [row | {"diagnosis": "?"} for row in ward_rows(30)]
    analyst = show(CheckWindow(model, write_rows(tmp_path / "new.csv", rows)))
    assert "Choose the diagnosis column" in analyst.error and not analyst.window.view.isVisible()


def test_another_model_is_compared_on_the_same_cases(show, model, tmp_path):
    blind = replace(model.evidence, question=0.0 * model.evidence.question)
    core.save(replace(model, evidence=blind, facts=Facts("Blind")), tmp_path / "blind.nextdx")
    analyst = show(window := CheckWindow(model, write_rows(tmp_path / "new.csv", ward_rows(90, seed=1))))
    analyst.click(window.compare, tmp_path / "blind.nextdx")
    assert "is right more often than “Blind”" in window.view.headline.text()
    assert window.view.figures.page.exhibit.title == "The two models compared"
    analyst.click(window.compare)
    assert window.view.headline.text().startswith("Right ")


def test_an_export_shows_only_how_the_model_did_in_use(show, model, tmp_path):
    shown = {"nextdx.advice": "confident", "nextdx.leader": "Flu", "nextdx.probability": 0.9, "nextdx.asked": 2}
    rows = [{"nextdx.case": row.pop("patient_id"), **shown, **row, "ache": "unknown"} for row in ward_rows(30)]
    view = show(CheckWindow(model, write_rows(tmp_path / "export.csv", rows))).window.view
    assert view.headline.text().startswith("In use: right 33 times in 100 after 2 questions")
    assert [view.tabs.tabText(p) for p in range(view.tabs.count()) if view.tabs.isTabVisible(p)] == ["Figures"]
    assert view.figures.page.exhibit.title == "In use"
