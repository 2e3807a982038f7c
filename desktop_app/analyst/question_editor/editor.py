"""One question's wording and type, above the panels that hold the rest of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from core.progress import SILENT, Progress
from core.tables.concerns import explain
from core.tables.plan.choices import Kind, Plan
from core.tables.plan.editing import change_type, set_use
from core.tables.plan.tallies import tally
from core.tables.plan.vetting import anonymous
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.parts.fields import Choice, LineField, commit_typing, form, tick_box
from desktop_app.analyst.question_editor.answer_panels import AnswersPanel, NumberPanel, UnknownsPanel
from desktop_app.analyst.question_editor.asking_panel import AskingPanel
from desktop_app.analyst.question_editor.panel import Subject
from desktop_app.widgets.card import Card
from desktop_app.widgets.controls import scrolling
from desktop_app.widgets.notice import Notice

_KINDS: dict[Kind, str] = {"choice": "One of a few answers", "number": "A number", "option": "Several in one cell"}
_QUICK_TEXTS = 5_000
"""Looking through more distinct cells than this is left to a job."""


class QuestionEditor(Card):
    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__("Question")
        self._draft, self._activity = draft, activity
        subject = self._subject = Subject(draft, activity)
        self.use = tick_box("Use", lambda use: self.set_use([subject.id], use))
        self.header.addWidget(self.use)
        self.reason = Notice()
        self.wording = LineField("Wording", lambda text: subject.change(wording=text or subject.id))
        self.kind = Choice("Type", self._set_kind)
        self.answers, self.number = AnswersPanel(subject), NumberPanel(subject)
        self.unknowns, self.asking = UnknownsPanel(subject), AskingPanel(subject)
        self._values = QStackedWidget()
        self._values.addWidget(self.answers)
        self._values.addWidget(self.number)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the question")
        for name, panel in (("Answers", self._values), ("Unknowns", self.unknowns), ("Asking", self.asking)):
            self.tabs.addTab(scrolling(panel), name)
        self.tabs.currentChanged.connect(lambda: self.show_question(subject.id))
        self.body.addWidget(self.reason)
        self._form = form(self.wording, self.kind)
        self.body.addLayout(self._form)
        self.body.addWidget(self.tabs, 100)
        self.body.addStretch(1)
        self.setMinimumWidth(26 * self.fontMetrics().height())

    @property
    def question_id(self) -> str:
        return self._subject.id

    def show_question(self, question_id: str) -> None:
        subject = self._subject
        if question_id != subject.id and subject.id in self._draft.plan:
            # A half-typed field belongs to the question that is leaving.
            for entry_field in self.findChildren(LineField):
                entry_field.commit()
        subject.id = question_id
        entry = self._draft.plan.entry(question_id)
        question, hidden = entry.question, not entry.question.width
        self.heading.setText(question_id)
        self.use.setChecked(entry.use)
        overruled = f"You switched it on. {explain(entry.reason)}" if entry.reason else ""
        said = explain(entry.caution) or overruled if entry.use else explain(entry.reason)
        self.reason.say(said, "warning" if entry.use else "info")
        self.wording.fill(question.wording)
        self.kind.offer(_KINDS.items(), entry.kind)
        self._form.setRowVisible(self.kind, not hidden)
        self.tabs.setVisible(not hidden)
        if hidden:
            return
        counts = tally(self._draft.table, question)
        unknown = sum(counts.unknown.values()) + (counts.blank if question.blank is None else 0)
        self.tabs.setTabText(1, f"Unknowns ({unknown:,})" if unknown else "Unknowns")
        values = self.number if question.scale else self.answers
        self._values.setCurrentWidget(values)
        (values, self.unknowns, self.asking)[self.tabs.currentIndex()].refresh(counts)

    def set_use(self, question_ids: Sequence[str], use: bool) -> None:
        commit_typing(self)
        table, plan = self._draft.table, self._draft.plan

        def switch(progress: Progress) -> Plan:
            entries = []
            for place, question_id in enumerate(question_ids):
                progress.report(place / len(question_ids))
                # One at a time in the whole plan, thousands would take seconds.
                alone = replace(plan, entries=(plan.entry(question_id),))
                entries.append(set_use(table, alone, question_id, use).entry(question_id))
            return anonymous(table, plan.with_entries(*entries))

        self._rework(question_ids, switch)

    def _set_kind(self, kind: Kind) -> None:
        table, plan, question_id = self._draft.table, self._draft.plan, self._subject.id
        self._rework([question_id], lambda _: anonymous(table, change_type(table, plan, question_id, kind)))

    def _rework(self, question_ids: Sequence[str], work: Callable[[Progress], Plan]) -> None:
        draft = self._draft
        columns = (draft.table.column(draft.plan.entry(each).question.column) for each in question_ids)
        if sum(len(column.texts) + 100 for column in columns) < _QUICK_TEXTS:
            self._subject.apply(lambda: work(SILENT))
        else:
            self._activity.run("Looking at the answers", work, draft.set_plan, stopped=lambda _: draft.changed.emit())
