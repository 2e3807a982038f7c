import html

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import core
from core.conditions import only_if, questions_named
from desktop_app.analyst.question_editor.codebook_sheet import CodebookSheet
from tests.desktop_app.analyst.analyst import read_rows, ward_rows, write_rows
from tests.desktop_app.clinic import table


@pytest.fixture
def analyst(start, ward):
    analyst = start(ward)
    analyst.go(analyst.window.questions)
    return analyst


def wordings(page):
    return [row[1] for row in table(page.grid)]


def test_an_identifier_starts_off_with_its_reason(analyst):
    page = analyst.window.questions
    analyst.click_cell(page.grid, 0, 1)
    reason = "It identifies a patient or a record."
    assert table(page.grid)[0][2] == reason == page.editor.reason.text()
    assert page.grid.model().index(0, 0).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Unchecked


def test_searching_filtering_and_switching_several_at_once(analyst):
    page, draft = analyst.window.questions, analyst.window.draft
    analyst.type(page.search, "SEVÉRE")
    assert wordings(page) == ["Rash"] and page.editor.question_id == "rash"
    analyst.type(page.search, "nothing like it")
    assert wordings(page) == [] and not page.editor.isVisible()
    analyst.type(page.search, "")
    analyst.tick(page.grid, 1)
    analyst.click_cell(page.grid, 4, 1)
    analyst.click_cell(page.grid, 6, 1, Qt.KeyboardModifier.ShiftModifier)
    analyst.click(page.use_none)
    assert [question.id for question in draft.plan.used] == ["cough", "sputum"]
    analyst.pick(page.view, "Switched off (5)")
    analyst.click_cell(page.grid, 1, 1)
    QTest.keyClick(page.grid, Qt.Key.Key_Space)
    assert draft.plan.entry("temp").use and len(wordings(page)) == 5


def test_half_typed_wording_stays_with_its_question(analyst):
    page = analyst.window.questions
    analyst.type(analyst.edit("rash").wording, "Any rash?", enter=False)
    analyst.type(analyst.edit("cough").wording, "Coughing?", enter=False)
    analyst.click(analyst.window.next)
    assert [analyst.question(name).wording for name in ("rash", "cough")] == ["Any rash?", "Coughing?"]
    assert analyst.window.page is not page


def test_answers_are_labelled_ordered_merged_and_split(analyst):
    panel = analyst.edit("rash").answers
    counts = {code: str(sum(row["rash"] == code for row in ward_rows())) for code in ("none", "mild", "severe")}
    assert table(panel.grid) == [[code, code, count] for code, count in counts.items()]
    analyst.type_in_cell(panel.grid, 0, 0, "No rash")
    analyst.click(panel.down)
    analyst.click(panel.down)
    assert analyst.question("rash").labels == ("mild", "severe", "No rash") and not panel.down.isEnabled()
    analyst.click_cell(panel.grid, 0)
    analyst.click_cell(panel.grid, 1, 0, Qt.KeyboardModifier.ControlModifier)
    analyst.click(panel.merge)
    assert table(panel.grid)[0] == ["mild", "mild, severe", str(150 - int(counts["none"]))]
    analyst.click_cell(panel.grid, 0)
    analyst.click(panel.split)
    analyst.click_cell(panel.grid, 0)
    analyst.click(panel.unknown)
    assert analyst.question("rash").unknown == ("mild",) and analyst.question("rash").width == 2


def test_codes_for_unknown_and_the_meaning_of_a_blank(analyst):
    panel = analyst.edit("ache", "Unknowns").unknowns
    assert table(panel.grid) == [["NA", "Marked as unknown", str(sum(row["ache"] == "NA" for row in ward_rows()))]]
    analyst.click_cell(panel.grid, 0)
    analyst.click(panel.known)
    assert "NA" in analyst.question("ache").labels
    analyst.edit("temp", "Unknowns")
    analyst.type(panel.code, "37.0")
    assert analyst.question("temp").unknown == ("37.0",) and panel.code.text() == ""
    analyst.edit("sputum", "Unknowns")
    analyst.pick(panel.blank, "no (a new answer)")
    assert analyst.question("sputum").blank == "no"


def test_cut_points_on_the_histogram_reach_the_model(analyst):
    editor = analyst.edit("temp")
    panel = editor.number

    def drawn_cuts():
        return [segment[0][0] for segment in panel.chart.figure.axes[0].collections[-1].get_segments()]

    assert len(panel.chart.figure.axes[0].patches) == 3 and any(37.5 < cut < 39 for cut in drawn_cuts())
    analyst.pick(panel.method, "Equal steps")
    panel.bins.setValue(4)
    analyst.type(panel.bounds, "36; 40")
    assert drawn_cuts() == [37, 38, 39]
    analyst.type(panel.cuts, "warm")
    assert '"warm" is not a number' in analyst.error and panel.cuts.text() == "37; 38; 39"
    analyst.type(panel.cuts, "38,5; 37,5")
    analyst.type(panel.unit, "°C")
    assert drawn_cuts() == [37.5, 38.5] and panel.method.currentText() == "My own"
    scale = analyst.train().model.questionnaire["temp"].scale
    assert (scale.cuts, scale.unit) == ((37.5, 38.5), "°C")


def test_the_type_can_be_changed_where_the_cells_allow(start, tmp_path):
    rows = [row | {"signs": ("itch/pain", "itch, pain", "pain")[n % 3]} for n, row in enumerate(ward_rows())]
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    editor = analyst.edit("rash")
    analyst.pick(editor.kind, "A number")
    assert "holds no numbers" in analyst.error and editor.kind.currentText() == "One of a few answers"
    analyst.pick(analyst.edit("temp").kind, "One of a few")
    assert analyst.question("temp").scale is None and editor.answers.isVisible()
    analyst.pick(analyst.edit("signs").kind, "Several")
    assert "Signs: pain" in wordings(analyst.window.questions) and editor.question_id.startswith("signs: ")


def test_help_cost_ask_first_and_a_condition(analyst):
    window, panel = analyst.window, analyst.edit("sputum", "Asking").asking
    analyst.type(panel.help, "As the patient describes it")
    analyst.type(panel.cost, "free", enter=False)
    analyst.click(window.next)
    assert "not a number" in analyst.error and window.page is window.questions
    analyst.type(panel.cost, "2,5")
    analyst.click(panel.ask_first)
    analyst.type(panel.condition, "[couhg] = 'yes'")
    assert "couhg" in analyst.error and panel.condition.text() == "[couhg] = 'yes'"
    analyst.pick(panel.parent_question, "Cough")
    analyst.click(panel.add)
    question = analyst.question("sputum")
    assert (question.help, question.cost, question.ask_first) == ("As the patient describes it", 2.5, True)
    assert question.condition == only_if("cough", "=", "yes")
    analyst.click(analyst.edit("cough").use)
    assert "always asked" in analyst.edit("sputum", "Asking").asking.unmet.text()


def test_there_is_no_going_on_without_a_question(analyst):
    page = analyst.window.questions
    page.grid.selectAll()
    analyst.click(page.use_none)
    analyst.click(analyst.window.next)
    assert analyst.window.page is page and "No column can be used" in analyst.error


def test_guessed_skip_logic_waits_for_confirmation(analyst):
    page = analyst.window.questions
    assert page.guess_offer.isVisible() and not analyst.question("sputum").condition
    analyst.click(page.guess_offer.review)
    sheet = QApplication.activeModalWidget()
    assert [row[1:3] for row in table(sheet.grid)] == [["Sputum", "Cough"]] and not sheet.use.isEnabled()
    analyst.tick(sheet.grid, 0)
    analyst.click(sheet.use)
    assert questions_named(analyst.question("sputum").condition) == ["cough"] and not page.guess_offer.isVisible()


def test_the_dictionary_goes_out_and_comes_back(analyst, tmp_path, replies):
    page, path = analyst.window.questions, tmp_path / "dictionary.csv"
    replies.files += [path, path, analyst.window.draft.table.path]
    page.dictionary.export_action.trigger()
    rows = read_rows(path)
    next(row for row in rows if row["Column"] == "rash")["Wording"] = "Any rash?"
    next(row for row in rows if row["Column"] == "ache")["Ask only if"] = "datediff([a], [b]) > 2"
    write_rows(path, rows)
    page.dictionary.import_action.trigger()
    analyst.settle()
    assert "Any rash?" in wordings(page) and "1 question changed" in analyst.notice[1]
    assert page.dictionary.problems.isVisible() and "ache" in page.dictionary.problems.text()
    page.dictionary.import_action.trigger()
    analyst.settle()
    analyst.window.findChild(CodebookSheet).reject()
    assert "Any rash?" in wordings(page)
    analyst.click(page.undo)
    assert "Rash" in wordings(page)


def test_text_stays_text(start, tmp_path):
    names = dict(zip(("Flu", "Cold", "Measles"), ("<b>x</b>", "$5-$10 a & b", "_咳嗽"), strict=True))
    rows = [
        {"<i>t</i> & $a$": row["temp"], "rash": names[row["diagnosis"]] if n % 3 else "=1+1", "cough": row["cough"]}
        | {"diagnosis": names[row["diagnosis"]]}
        for n, row in enumerate(ward_rows())
    ]
    rows[1]["rash"], rows[2]["rash"] = "<b>x</b>", "<b>x</b>"
    analyst = start(write_rows(tmp_path / "a & b.csv", rows))
    window = analyst.window
    hint = window.data.preview.model().index(0, 3).data(Qt.ItemDataRole.ToolTipRole)
    assert table(window.data.preview)[0][3] == "<b>x</b>" and html.escape("<b>x</b>") in hint
    assert {row[0] for row in table(analyst.go(window.diagnosis).counts)} == set(names.values())
    editor = analyst.edit("<i>t</i> & $a$")
    assert editor.heading.text() == "<i>t</i> & $a$"
    drawn = editor.number.chart.figure.axes[0].texts
    assert {text.get_text() for text in drawn} == set(names.values()) and not any(t.get_parse_math() for t in drawn)
    analyst.train()
    for name in ("Confusion", "Diagnoses", "Confident mistakes", "Subtypes"):
        analyst.open_tab(window.review.results.tabs, name)
    assert set(core.load(analyst.save_model(tmp_path / "m.nextdx")).diagnosis_names) == set(names.values())
    assert {row[0] for row in table(window.save.grid)} == set(names.values())
    assert [
        label.text() for label in window.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText
    ] == []


def test_2000_questions_are_searched_and_edited(start, tmp_path):
    rows = [
        {**{f"sign {q}": "yes" if (n * q + n // 3) % 5 < 2 else "no" for q in range(2000)}, "diagnosis": "ab"[n % 2]}
        for n in range(30)
    ]
    analyst = start(write_rows(tmp_path / "wide.csv", rows))
    page = analyst.go(analyst.window.questions)
    assert page.grid.model().rowCount() == 2000
    analyst.type(page.search, "sign 1999")
    analyst.type(page.editor.wording, "The last one?")
    assert wordings(page) == ["The last one?"] == [analyst.question("sign 1999").wording]
