import threading

import openpyxl
from PySide6.QtCore import QTimer

from desktop_app.analyst.wizard.recovery import unfinished_work
from tests.core.tables.samples import write
from tests.core.tables.shapes.test_reshaping import LONG, frequencies
from tests.desktop_app.analyst.analyst import ward_rows, write_rows
from tests.desktop_app.clinic import table


def test_the_preview_shows_what_was_understood(start, tmp_path):
    path = tmp_path / "export.csv"
    path.write_text("Ward export\n\nfièvre;diagnosis\n37,5;Rhume\n39,1;Grippe\n", encoding="utf-16")
    page = start(path).window.data
    assert table(page.preview) == [["37,5", "Rhume"], ["39,1", "Grippe"]]
    assert page.card.heading.text() == "export.csv: 2 rows, 2 columns" and page.notes.isVisible()
    assert (page.options.header_row.value(), page.options.separator.currentText()) == (3, "Found: Semicolon")
    assert not page.options.sheet.isVisible()


def test_the_header_row_separator_and_encoding_can_be_changed(start, tmp_path):
    path = tmp_path / "export.csv"
    path.write_text("a,b;c\nкашель,x;y\n1,2;3\n4,5;6\n", encoding="cp1251")
    analyst = start(path)
    options = analyst.window.data.options
    analyst.pick(options.encoding, "Cyrillic")
    analyst.pick(options.separator, "Semicolon")
    options.header_row.setValue(2)
    analyst.settle()
    assert analyst.window.draft.table.names == ("кашель,x", "y")


def test_a_look_at_another_sheet_loses_no_edit(start, tmp_path):
    book, rows = openpyxl.Workbook(), ward_rows(60)
    for line in (rows[0].keys(), *(row.values() for row in rows)):
        book.active.append(list(map(str, line)))
    other = book.create_sheet("Staff")
    for line in (["role", "shift"], ["nurse", "day"], ["doctor", "night"]):
        other.append(line)
    book.save(tmp_path / "ward.xlsx")
    analyst = start(tmp_path / "ward.xlsx")
    window = analyst.window
    analyst.type(analyst.edit("rash").wording, "Any rash?")
    options = analyst.go(window.data).options
    assert not options.separator.isVisible()
    analyst.pick(options.sheet, "Staff")
    assert window.draft.table.names == ("role", "shift") and "afresh" in " ".join(window.data.changes.sentences)
    window.close()
    [kept] = unfinished_work(3)
    assert kept.project.plan.entry("rash").question.wording == "Any rash?"
    window.show()
    analyst.pick(options.sheet, "Sheet")
    assert analyst.question("rash").wording == "Any rash?" and window.draft.plan.target == "diagnosis"


def test_a_file_that_cannot_be_read_leaves_the_work_as_it_was(start, ward, tmp_path, replies):
    bad = tmp_path / "bad.csv"
    bad.write_text("a,b\n1,2\n3,4,5\n", encoding="utf-8")
    analyst = start(ward)
    window = analyst.window
    analyst.type(analyst.edit("rash").wording, "Any rash?")
    replies.buttons.append("Start afresh")
    analyst.drop(bad)
    assert "Line 3" in analyst.error and table(window.data.preview) == []
    analyst.click(window.next)
    assert window.page is window.data
    analyst.click(window.data.keep_table)
    assert window.draft.table.path == ward and analyst.question("rash").wording == "Any rash?"


def test_a_file_that_was_corrected_is_read_again(start, tmp_path):
    path = tmp_path / "ward.csv"
    path.write_text("a,b\n1,2\n3,4,5\n", encoding="utf-8")
    analyst = start(path)
    write_rows(path, ward_rows())
    analyst.click(analyst.window.data.read_again)
    assert len(analyst.window.draft.table) == 150 and not analyst.error


def test_a_failed_read_can_be_mended_with_the_options(start, tmp_path):
    path = tmp_path / "lab.csv"
    path.write_text("count;diagnosis\n1.234;Flu, mild\n2.500;Cold\n", encoding="utf-8")
    analyst = start(path)
    analyst.pick(analyst.window.data.options.separator, "Comma")
    assert "fewer cells" in analyst.error
    analyst.pick(analyst.window.data.options.separator, "Semicolon")
    analyst.pick(analyst.window.data.options.decimal, "Comma")
    assert analyst.window.draft.table.column("count").numbers.tolist() == [1234, 2500] and not analyst.error


def test_a_60_mb_import_shows_progress_and_can_be_cancelled(start, ward, tmp_path):
    header, rows = ward.read_bytes().split(b"\n", 1)
    large = tmp_path / "large.csv"
    large.write_bytes(header + b"\n" + rows * (60_000_000 // len(rows) + 1))
    analyst = start()
    activity, seen = analyst.window.activity, []

    def cancel_once_under_way():
        # A timer fires only while the window is alive.
        if activity.bar.value() > 0 and not seen:
            seen.append((activity.busy, activity.stage.text(), activity.bar.value() < 800))
            activity.cancel.click()

    timer = QTimer(analyst.window, interval=1)
    timer.timeout.connect(cancel_once_under_way)
    timer.start()
    analyst.drop(large)
    analyst.qtbot.waitUntil(
        lambda: all(thread.name != "NextDx job" for thread in threading.enumerate()), timeout=20_000
    )
    assert seen == [(True, "Reading the table", True)]
    assert not analyst.window.draft.has_table and analyst.window.data.drop_zone.isVisible()
    analyst.drop(ward)
    assert len(analyst.window.draft.table) == 150


def test_changing_the_roles_keeps_the_edits_and_a_clash_is_refused(start, ward):
    analyst = start(ward)
    analyst.type(analyst.edit("rash").wording, "Any rash?")
    page = analyst.go(analyst.window.diagnosis)
    analyst.pick(page.patient, "patient_id")
    analyst.pick(page.site, "diagnosis")
    assert "a column of their own" in analyst.error and page.site.currentText() == "None"
    analyst.pick(page.site, "ward")
    analyst.pick(page.target, "ward")
    plan = analyst.window.draft.plan
    assert (plan.target, plan.patient, plan.site) == ("ward", "patient_id", None)
    assert "diagnosis" in plan and analyst.question("rash").wording == "Any rash?"


def test_the_shape_is_shown_and_can_be_changed(start, tmp_path):
    analyst = start(write(tmp_path, LONG["by case"]))
    page, draft = analyst.window.data, analyst.window.draft
    options = page.options
    assert page.card.heading.text() == "cases.csv: 60 cases, 7 columns"
    assert (options.shape.case.picked, options.shape.finding.value) == (("Fall",), "Merkmal")
    analyst.click(options.show_shape)
    analyst.type(options.shape.where, "grade = 0|1; age > 30")
    assert set(draft.table.column("grade").texts) == {"0", "1"} and draft.project.options.where[1] == "age > 30"
    analyst.type(options.shape.where, "Merkmal != age")
    analyst.click(options.decisions.rows[0].options["rows"])
    assert len(draft.table) == 240
    analyst.pick(options.shape.finding, "Merkmal")
    assert len(draft.table) == 60


def test_the_wizard_waits_for_a_decision_that_is_not_safe(start, tmp_path):
    rows = frequencies("ile")
    analyst = start(write(tmp_path, rows))
    window = analyst.window
    analyst.click(window.next)
    assert window.page is window.data and "decision" in analyst.error
    analyst.click(window.data.options.decisions.rows[0].options["cases"])
    analyst.click(window.next)
    assert window.page is window.diagnosis and len(window.draft.table) == sum(row[-1] for row in rows[1:])


def test_tables_are_added_once_and_can_be_removed(start, ward, tmp_path):
    analyst = start(ward)
    page, more = analyst.window.data, write_rows(tmp_path / "more.csv", ward_rows(30, seed=1))
    for _ in range(2):
        analyst.click(page.add_tables, more)
    assert page.card.heading.text().startswith("ward.csv and 1 more: 180 rows")
    analyst.click(page.remove_added)
    assert len(analyst.window.draft.table) == 150 and not page.remove_added.isVisible()
