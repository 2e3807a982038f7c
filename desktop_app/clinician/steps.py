"""What is entered and not yet confirmed, and the steps that undo takes back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from core.consultation.prompts import Kind, Prompt
from core.interview.state import Interview, Reply

Draft = dict[str, str | None]
"""Ticks and entries by question, which do not count until they are confirmed. None is "don't know"."""
TICKED = ""
"""In a draft: the finding is present, and its grade is still to come."""


def keep_typed(draft: Draft, question_id: str, typed: str) -> None:
    draft.pop(question_id, None)
    if typed.strip():
        draft[question_id] = typed


@dataclass(frozen=True)
class Step:
    """The answers on the other side of one change."""

    prompt: Prompt
    """Where it was made."""
    questions: tuple[str, ...]
    replies: Mapping[str, Reply]
    put_off: frozenset[str]

    @classmethod
    def of(cls, prompt: Prompt, questions: tuple[str, ...], interview: Interview) -> Self:
        return cls(prompt, questions, interview.replies, interview.put_off)

    def applied_to(self, interview: Interview) -> Interview:
        """Undo takes back answers, and leaves the choices of ranking and prevalence alone."""
        return replace(interview, replies=self.replies, put_off=self.put_off)

    def entered(self, interview: Interview) -> Draft:
        """What stood on a form or a list when it was confirmed, so that one wrong entry does not cost the others."""
        replies, questionnaire = interview.replies, interview.model.questionnaire
        given = {each: replies[each].text for each in self.questions if each in replies}
        if self.prompt.kind is Kind.TICK_LIST:
            return {each: text for each, text in given.items() if text and replies[each].code != questionnaire[each].no}
        return given if self.prompt.is_form and set(self.questions) == set(self.prompt.questions) else {}
