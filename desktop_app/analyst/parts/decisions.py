"""What a table leaves to the analyst: each question with its evidence, and each choice with its effect."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QScrollArea, QSizePolicy, QWidget

from core.support.phrases import plural
from core.tables.decisions import Decision
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import button, column, scrolling
from desktop_app.widgets.text import Text, caption

_SHARE_OF_WINDOW = 0.3


class DecisionRow(QWidget):
    def __init__(self, decision: Decision[Any], chosen: Callable[[Decision[Any], str], object]) -> None:
        super().__init__()
        self.decision, topic = decision, decision.topic
        self.question, self.evidence = Text(role="strong"), Text(role="muted")
        self.options = {each.code: QRadioButton() for each in topic.alternatives}
        self._effects = {each.code: Text(role="small") for each in topic.alternatives}
        self._group = QButtonGroup(self)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.question, 0, 0, 1, 2)
        grid.addWidget(self.evidence, 1, 0, 1, 2)
        for line, (code, option) in enumerate(self.options.items(), 2):
            option.clicked.connect(lambda _=False, code=code: chosen(self.decision, code))
            self._group.addButton(option)
            grid.addWidget(option, line, 0)
            grid.addWidget(self._effects[code], line, 1)
        self.fill(decision)

    def fill(self, decision: Decision[Any]) -> None:
        """Nothing is preselected where the default is not safe."""
        self.decision, say = decision, decision.say
        self.question.setText(say(decision.topic.question))
        self.evidence.setText(say(decision.topic.evidence))
        self._group.setExclusive(False)
        for each in decision.topic.alternatives:
            option = self.options[each.code]
            option.setText(caption(say(each.label)))
            option.setAccessibleName(f"{self.question.text()} {say(each.label)}")
            option.setAccessibleDescription(say(each.effect))
            option.setChecked(decision.safe and each.code == decision.taken)
            self._effects[each.code].setText(say(each.effect))
        self._group.setExclusive(True)


class _FittingArea(QScrollArea):
    """As tall as its content, up to a share of the window."""

    def sizeHint(self) -> QSize:
        content = self.widget()
        wanted = content.heightForWidth(self.viewport().width()) + 4 if content else 0
        return QSize(0, min(wanted, round(_SHARE_OF_WINDOW * self.window().height())))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 3 * self.fontMetrics().height()))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.updateGeometry()


class DecisionList(Card):
    """Hidden while there is nothing to decide. Those that must be answered come first."""

    def __init__(self, chosen: Callable[[Decision[Any], str], object]) -> None:
        super().__init__("Decisions")
        self._chosen = chosen
        self.rows: list[DecisionRow] = []
        self.toggle = button("Hide", lambda: self._expand(self._area.isHidden()), "link")
        self.header.addWidget(self.toggle)
        content = QWidget()
        self._list = column(content, spacing=10)
        self._list.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._area = scrolling(content, _FittingArea())
        self.body.setContentsMargins(16, 6, 8, 8)
        self.body.setSpacing(2)
        self.body.addWidget(self._area)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def show_decisions(self, decisions: Sequence[Decision[Any]]) -> None:
        """A row keeps its place, and so the focus, for as long as its decision is listed."""
        wanted = {_key(each): each for each in sorted(decisions, key=lambda each: each.safe)}
        for row in self.rows:
            if decision := wanted.pop(_key(row.decision), None):
                row.fill(decision)
            else:
                self._list.removeWidget(row)
                row.hide()
                row.deleteLater()
        self.rows = [row for row in self.rows if self._list.indexOf(row) >= 0]
        for decision in wanted.values():
            self.rows.append(DecisionRow(decision, self._chosen))
            self._list.addWidget(self.rows[-1])
        waiting = sum(not each.safe for each in decisions)
        count = plural(len(decisions), "decision")
        self.heading.setText(f"{count}, {waiting} waiting for you" if waiting else f"{count} to check")
        self.setVisible(bool(decisions))
        self._expand(bool(waiting) or not self._area.isHidden())

    def _expand(self, shown: bool) -> None:
        self._area.setVisible(shown)
        self._area.updateGeometry()
        self.toggle.setText("Hide" if shown else "Show")


def _key(decision: Decision[Any]) -> tuple[str, tuple[str, ...]]:
    return decision.topic.code, decision.columns
