"""The analyst's choices about a table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from core.conditions import answers_named, is_form_rule, questions_named
from core.errors import TableError
from core.limits import MOST_QUESTIONS
from core.question import Answer, Question
from core.questionnaire import Questionnaire, with_openers
from core.support.answer_words import NOT_APPLICABLE
from core.support.cell_text import spelling_key
from core.tables.concerns import Concern, explain
from core.tables.decisions import Topic
from core.tables.table import name_key

Kind = Literal["choice", "number", "option"]
Rare = Literal["keep", "pool", "drop"]


@dataclass(frozen=True)
class Entry:
    question: Question
    use: bool = True
    reason: Concern | None = None
    """Why it starts switched off."""
    caution: Concern | None = None
    """Why it deserves a look, although it starts switched on."""
    private: bool = False
    """Its cells may identify a patient, so the question holds none of them unless it is switched on."""

    @property
    def kind(self) -> Kind:
        return "option" if self.question.option_of else "number" if self.question.scale else "choice"


@dataclass(frozen=True)
class Plan:
    target: str | None
    entries: tuple[Entry, ...]
    """In the table's order. The diagnosis, patient and site columns have none."""
    patient: str | None = None
    site: str | None = None
    rare: Rare = "pool"
    """What becomes of diagnoses that very few patients have. A model that keeps them holds patient data."""
    diagnosis_labels: tuple[Answer, ...] = ()
    """Names for the diagnoses that the table holds as codes."""
    undiagnosed: tuple[str, ...] = ()
    """Texts in the diagnosis column that mean there is none."""
    site_labels: tuple[Answer, ...] = ()
    """Names for the sites that the table holds as codes."""
    role_headings: tuple[tuple[str, str], ...] = ()
    """(column, another header that a form's export gives it), for the columns that have a role."""
    copies: bool = True
    """Rows that are too alike for chance count as one patient."""
    complete: bool = False
    """Every patient has one of the table's diagnoses."""
    subgroups: tuple[str, ...] = ()
    """Columns by which validation is also reported."""
    settled: tuple[tuple[str, str], ...] = ()
    """(column, a topic's code or a dictionary's heading) for what the analyst has decided."""

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(name for name in (self.target, self.patient, self.site) if name is not None)

    @cached_property
    def used(self) -> tuple[Question, ...]:
        return tuple(entry.question for entry in self.entries if entry.use)

    def __contains__(self, question_id: str) -> bool:
        return question_id in self._entries

    def entry(self, question_id: str) -> Entry:
        if question_id not in self:
            raise TableError(f'There is no question "{question_id}". Use the name of a column of the table.')
        return self._entries[question_id]

    def find(self, name: str) -> Entry | None:
        """Like `entry`, but forgiving of case, spaces and underscores."""
        return self._entries.get(name) or self._entries_by_key.get(name_key(name))

    def with_entries(self, *entries: Entry) -> "Plan":
        changed = {entry.question.id: entry for entry in entries}
        return replace(self, entries=tuple(changed.get(entry.question.id, entry) for entry in self.entries))

    def with_question(self, question: Question) -> "Plan":
        return self.with_entries(replace(self.entry(question.id), question=question))

    def settling(self, pairs: Iterable[tuple[str, str]]) -> "Plan":
        return replace(self, settled=tuple(dict.fromkeys((*self.settled, *pairs))))

    def is_settled(self, column: str, topic: Topic) -> bool:
        return not self._settled.isdisjoint({(column, topic.code), (column, topic.heading)})

    def unmet(self, question: Question) -> list[str]:
        """The questions that its condition names and that cannot be asked. While there are any, it is always asked.

        A form's rule keeps a question that is switched off, as no evidence.
        """
        kept = is_form_rule(question.condition)
        named = ((name, self._entries.get(name)) for name in questions_named(question.condition))
        return [name for name, entry in named if not entry or not (entry.use or (kept and entry.question.width))]

    def questionnaire(self) -> Questionnaire:
        """The questions in use, once they are known to make sense."""
        used = self._asked
        if not used:
            reasons = "".join(f' "{e.question.id}": {explain(e.reason)}' for e in self.entries[:3] if e.reason)
            raise TableError(f"No column can be used as a question.{reasons} Add columns, or switch some on.")
        if len(used) > MOST_QUESTIONS:
            raise TableError(f"{len(used):,} questions are over the limit of {MOST_QUESTIONS:,}. Switch some off.")
        for question in used:
            question.check()
        awaited = {(name, spelling_key(answer)) for q in used for name, answer in answers_named(q.condition)}
        return Questionnaire(tuple(_when_it_applies(q, awaited) if q.condition else q for q in used))

    @cached_property
    def openers(self) -> frozenset[str]:
        """Questions that are switched off, and are still asked where a form's rule needs them."""
        return frozenset(question.id for question in self._asked if not self.entry(question.id).use)

    @cached_property
    def _asked(self) -> tuple[Question, ...]:
        every = [replace(e.question, condition=()) if self.unmet(e.question) else e.question for e in self.entries]
        return with_openers(every, {question.id for question in self.used})

    @cached_property
    def _settled(self) -> set[tuple[str, str]]:
        return set(self.settled)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.question.id: entry for entry in self.entries}

    @cached_property
    def _entries_by_key(self) -> dict[str, Entry]:
        return {name_key(entry.question.id): entry for entry in self.entries}


NO_PLAN = Plan(None, ())


def _when_it_applies(question: Question, awaited: set[tuple[str, str]]) -> Question:
    """A follow-up is asked only when it applies, so "not applicable" is no longer one of its answers."""
    for answer in question.answers:
        inapplicable = {spelling_key(answer.code), spelling_key(answer.label)} & NOT_APPLICABLE
        if inapplicable and question.width > 1 and (question.id, spelling_key(answer.code)) not in awaited:
            others = tuple(other for other in question.answers if other is not answer)
            question = replace(question, answers=others, unknown=(*question.unknown, answer.code, *answer.spellings))
    return question
