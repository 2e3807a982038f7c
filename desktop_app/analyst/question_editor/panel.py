"""The question that is being edited, as its panels see it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.errors import InputError
from core.question import Question
from core.support.cell_text import parse_number
from core.tables.plan.choices import Plan
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity


class Subject:
    def __init__(self, draft: Draft, activity: Activity) -> None:
        self.draft, self._activity = draft, activity
        self.id = ""

    @property
    def question(self) -> Question:
        return self.draft.plan.entry(self.id).question

    def change(self, **fields: Any) -> bool:
        return self.edit(lambda question: replace(question, **fields))

    def edit(self, edit: Callable[[Question], Question]) -> bool:
        def edited() -> Plan:
            question = edit(self.question)
            if self.question.width:
                question.check()
            return self.draft.plan.with_question(question)

        return self.apply(edited)

    def apply(self, edited: Callable[[], Plan]) -> bool:
        """A mistake is explained, and the panels show what still holds."""
        self._activity.notice.clear()
        done = self._activity.attempt(lambda: self.draft.set_plan(edited()))
        if not done:
            self.draft.changed.emit()
        return done


def number_in(text: str, what: str) -> float:
    number = parse_number(text)
    if number is None:
        raise InputError(f'{what}: "{text}" is not a number. Type one such as 2.5.')
    return number
