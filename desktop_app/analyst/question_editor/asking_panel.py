"""How and when the interview asks a question."""

from dataclasses import replace
from typing import get_args

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QWidget

from core.conditions import Comparison, Relation, questions_named
from core.question import Question
from core.support.cell_text import format_number
from core.support.phrases import listing, plural, shorten
from core.tables.dictionary.conditions import format_condition, parse_condition
from core.tables.dictionary.own_cells import words_in, words_text
from core.tables.dictionary.own_texts import usual_test
from core.tables.plan.tallies import Tally
from core.tables.vocabulary import quoted
from desktop_app.analyst.parts.fields import Choice, LineField, form, tick_box
from desktop_app.analyst.question_editor.panel import Subject, number_in
from desktop_app.widgets.controls import button, column, row
from desktop_app.widgets.notice import Notice
from desktop_app.widgets.text import Text


class AskingPanel(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self._parents: list[tuple[str, str]] = []
        self.help = LineField("Help", lambda text: subject.change(help=text), "Shown under the question")
        self.cost = LineField("Cost", lambda text: subject.edit(lambda q: replace(q, cost=number_in(text, "Cost"))))
        self.other_words = LineField(
            "Other words", lambda text: subject.change(other_words=words_in(text)), "For the search: itch; pruritus"
        )
        self.test = LineField("Test", self._name_test, "None: it is asked at the bedside")
        self._tests = QStringListModel(self)
        self.test.setCompleter(QCompleter(self._tests, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        self.cost_note = Text("", "small")
        self.ask_first = tick_box("Ask it first, in every interview", lambda first: subject.change(ask_first=first))
        self.condition = LineField("Ask only if", self._type_condition, "Always asked")
        self.follows = Text("", "small")
        self.unmet = Notice()
        self.parent_question = Choice("Add a condition on", lambda _: self._offer_answers())
        self.parent_question.setPlaceholderText("Add a condition on another question…")
        self.relation, self.answer = Choice("Relation", lambda _: None), Choice("Answer", lambda _: None)
        self.relation.setMinimumContentsLength(2)
        self.number = LineField("Number", lambda _: None, "a number")
        self.add = button("Add", self._add)
        self._builder = QWidget()
        self._builder.setLayout(row(self.relation, self.answer, self.number, self.add))
        layout = column(self, spacing=6, top=10)
        layout.addLayout(form(self.help, self.other_words, self.test, self.cost))
        layout.addWidget(self.cost_note)
        layout.addWidget(self.ask_first)
        layout.addLayout(form(self.condition, stacked=True))
        layout.addWidget(self.follows)
        layout.addWidget(self.unmet)
        layout.addWidget(self.parent_question)
        layout.addWidget(self._builder)
        layout.addStretch()

    def refresh(self, tally: Tally) -> None:
        question = self._subject.question
        self.help.fill(question.help)
        self.cost.fill(format_number(question.cost))
        self.other_words.fill(words_text(question.other_words))
        self.test.fill(question.test)
        self._show_tests(question)
        self.ask_first.setChecked(question.ask_first)
        self.condition.fill(format_condition(question.condition))
        plan = self._subject.draft.plan
        named = [plan.entry(name).question.wording for name in questions_named(question.condition) if name in plan]
        self.follows.setText(f"It depends on {quoted(named, 4)}.")
        self.follows.setVisible(bool(named))
        off = plan.unmet(question)
        self.unmet.say(f"It is always asked while this is not in use: {listing(off)}." if off else "", "warning")
        parents = [(other.id, other.wording) for other in self._subject.draft.plan.used]
        if parents != self._parents:
            self._parents = parents
            self.parent_question.offer([(name, shorten(wording, 80)) for name, wording in parents], None)
        self.parent_question.setCurrentIndex(-1)
        self._builder.hide()

    def _show_tests(self, question: Question) -> None:
        tested = [other for other in self._subject.draft.plan.used if other.test]
        self._tests.setStringList(sorted({other.test for other in tested}))
        costs = [other.cost for other in tested if other.test == question.test]
        self.cost_note.setText(
            f"Its test gives {plural(len(costs), 'result')} and is paid once, at the highest of their costs: "
            f"{format_number(max(costs))}."
            if len(costs) > 1
            else "An ordinary question costs 1. Give more to a slow, dear or painful test."
        )

    def _name_test(self, text: str) -> None:
        self._subject.change(test=usual_test(text, self._subject.draft.plan, self._subject.id))

    @property
    def _parent(self) -> Question:
        return self._subject.draft.plan.entry(self.parent_question.value).question

    def _offer_answers(self) -> None:
        parent = self._parent
        self.relation.offer([(relation, relation) for relation in get_args(Relation)], ">=" if parent.scale else "=")
        self.answer.offer([(answer.code, answer.label) for answer in parent.answers], None)
        self.answer.setCurrentIndex(self.answer.count() - 1)
        self.answer.setVisible(not parent.scale)
        self.number.setVisible(bool(parent.scale))
        self._builder.show()

    def _add(self) -> None:
        parent = self._parent
        added = Comparison(parent.id, self.relation.value, self.number.text() if parent.scale else self.answer.value)
        self._type_condition(format_condition((*self._subject.question.condition, added)))

    def _type_condition(self, text: str) -> None:
        plan = self._subject.draft.plan
        if not self._subject.edit(lambda q: replace(q, condition=parse_condition(text, plan, q.id))):
            self.condition.setText(text)  # to be corrected, not typed again
