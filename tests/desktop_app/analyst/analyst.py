"""Works the analyst's windows as an analyst would."""

import csv

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStyle, QStyleOptionViewItem

from desktop_app.support.jobs import Jobs

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
DIAGNOSES = ("Flu", "Cold", "Measles")


def ward_rows(count=150, seed=0):
    """Flu has a fever, Measles a rash, and sputum is recorded only after a cough."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        diagnosis = DIAGNOSES[number % 3]
        cough = rng.random() < (0.8 if diagnosis == "Cold" else 0.3)
        rash = rng.choice(["none", "mild", "severe"], p=[0.06, 0.34, 0.6] if diagnosis == "Measles" else [0.9, 0.1, 0])
        rows.append(
            {
                "patient_id": f"P{seed}{number:05}",
                "temp": f"{rng.normal(39.3 if diagnosis == 'Flu' else 37.2, 0.6):.1f}",
                "cough": "yes" if cough else "no",
                "sputum": rng.choice(["clear", "green"]) if cough else "",
                "rash": rash,
                "ache": rng.choice(["yes", "no", "NA"], p=[0.45, 0.45, 0.1]),
                "ward": rng.choice(["North", "South"]),
                "diagnosis": diagnosis,
            }
        )
    return rows


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class Replies:
    """What the analyst will say to the next dialogs, and what they were asked."""

    def __init__(self):
        self.files, self.buttons, self.asked = [], [], []


class Analyst:
    def __init__(self, qtbot, window, replies):
        self.qtbot, self.window, self.replies = qtbot, window, replies

    @property
    def notice(self):
        notice = self.window.activity.notice
        return (notice.kind, notice.text()) if notice.isVisible() else None

    @property
    def error(self):
        return self.notice[1] if self.notice and self.notice[0] == "error" else ""

    def settle(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not any(jobs.busy for jobs in self.window.findChildren(Jobs)), timeout=600_000)
        for _ in range(3):  # nested layouts settle one level at a time
            QApplication.processEvents()

    def drop(self, *paths, settle=True):
        data, copy = QMimeData(), Qt.DropAction.CopyAction
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), copy, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), copy, data, LEFT, PLAIN))
        if settle:
            self.settle()

    def click(self, widget, file=None, settle=True):
        assert widget.isVisible() and widget.isEnabled()
        if file:
            self.replies.files.append(file)
        point = widget.rect().center()
        point.setX(min(point.x(), 12))  # a tick box answers only on its box and label
        QTest.mouseClick(widget, LEFT, pos=point)
        if settle:
            self.settle()

    def type(self, field, text, enter=True):
        assert field.isVisible()
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        field.insert(text) if hasattr(field, "insert") else field.insertPlainText(text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def pick(self, choice, label):
        assert choice.isVisible() and choice.isEnabled()
        place = choice.findText(label, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchCaseSensitive)
        assert place >= 0
        choice.setCurrentIndex(place)
        choice.activated.emit(place)
        self.settle()

    def click_cell(self, grid, row, column=0, modifier=PLAIN):
        point = grid.visualRect(grid.model().index(row, column)).center()
        QTest.mouseClick(grid.viewport(), LEFT, modifier, point)
        self.settle()

    def tick(self, grid, row, column=0):
        option = QStyleOptionViewItem()
        option.rect = grid.visualRect(grid.model().index(row, column))
        option.features = QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        box = grid.style().subElementRect(QStyle.SubElement.SE_ItemViewItemCheckIndicator, option, grid)
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, box.center())
        self.settle()

    def type_in_cell(self, grid, row, column, text):
        index = grid.model().index(row, column)
        grid.setCurrentIndex(index)
        grid.edit(index)
        self.type(grid.indexWidget(index), text)

    def open_tab(self, tabs, name):
        [place] = [p for p in range(tabs.count()) if tabs.tabText(p).startswith(name) and tabs.isTabVisible(p)]
        tabs.setCurrentIndex(place)
        self.settle()
        return tabs.currentWidget()

    def go(self, page):
        self.click(self.window.steps[self.window.pages.index(page)])
        assert self.window.page is page, self.notice
        return page

    def edit(self, question_id, tab="Answers"):
        page = self.go(self.window.questions)
        page.select(question_id)
        if page.editor.tabs.isVisible():
            self.open_tab(page.editor.tabs, tab)
        return page.editor

    def question(self, question_id):
        return self.window.draft.plan.entry(question_id).question

    def train(self):
        self.go(self.window.train)
        self.click(self.window.next)
        assert self.window.page is self.window.review, self.notice
        return self.window.draft.trained

    def save_model(self, path):
        self.go(self.window.save)
        self.click(self.window.next, path)
        return path
