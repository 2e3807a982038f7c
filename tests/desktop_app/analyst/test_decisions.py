from core.tables.decisions import Decision
from core.tables.plan.deciding import SITE
from desktop_app.analyst.parts.decisions import DecisionList
from tests.desktop_app.analyst.analyst import ward_rows, write_rows


def row_of(page, code):
    return next(row for row in page.decisions.rows if row.decision.topic.code == code)


def test_opening_questions_are_suggested_and_taken_in_one_click(start, tmp_path):
    rows = [{"Age": 20 + place * 7 % 60, "sex": "FM"[place % 2]} | row for place, row in enumerate(ward_rows())]
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    page = analyst.go(analyst.window.questions)
    assert not any(question.ask_first for question in analyst.window.draft.plan.used)
    row = row_of(page, "always_known")
    assert row.question.text() == 'Open each case with "Age" and "sex"?'
    analyst.click(row.options["first"])
    assert [q.id for q in analyst.window.draft.plan.used if q.ask_first] == ["Age", "sex"]
    analyst.click(page.undo)
    assert row.options["later"].isChecked() and not analyst.question("sex").ask_first


def test_a_site_that_was_taken_can_be_made_a_question_and_back(start, tmp_path):
    rows = [{"Hospital" if name == "ward" else name: cell for name, cell in row.items()} for row in ward_rows()]
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    page = analyst.go(analyst.window.questions)
    assert row_of(page, "site").options["site"].isChecked()
    analyst.click(row_of(page, "site").options["question"])
    assert analyst.window.draft.plan.site is None and analyst.question("Hospital").labels == ("North", "South")
    analyst.click(row_of(page, "site").options["site"])
    assert analyst.window.draft.plan.site == "Hospital"


def test_nothing_is_preselected_or_hidden_where_the_default_is_not_safe(qtbot):
    decisions = DecisionList(lambda decision, code: None)
    qtbot.addWidget(decisions)
    decisions.toggle.click()
    decisions.show_decisions([Decision(SITE, (name,), "site", name == "a", None, {"count": 2}) for name in "ab"])
    assert [[option.isChecked() for option in row.options.values()] for row in decisions.rows] == [[0, 0], [1, 0]]
    assert decisions.rows[0].isVisible() and "1 waiting" in decisions.heading.text()
    decisions.show_decisions([])
    assert not decisions.isVisible()
