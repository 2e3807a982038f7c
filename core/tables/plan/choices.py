"""The analyst's choices about a table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from core.errors import TableError
from core.limits import MOST_ANSWERS, MOST_QUESTIONS
from core.question import Answer, Question
from core.questionnaire import Questionnaire
from core.support.cell_text import spelling_key
from core.tables.concerns import Concern, explain
from core.tables.table import name_key
from core.tables.vocabulary import NOT_APPLICABLE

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
    rare: Rare = "keep"
    diagnosis_labels: tuple[Answer, ...] = ()
    """Names for the diagnoses that the table holds as codes."""
    undiagnosed: tuple[str, ...] = ()
    """Texts in the diagnosis column that mean there is none."""

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(name for name in (self.target, self.patient, self.site) if name is not None)

    @property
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

    def unmet(self, question: Question) -> list[str]:
        """The questions that its condition names and that are not in use. While there are any, it is always asked."""
        return [name for name in parents_of(question) if name not in self or not self.entry(name).use]

    def questionnaire(self) -> Questionnaire:
        """The questions in use, once they are known to make sense."""
        used = tuple(replace(q, condition=()) if self.unmet(q) else q for q in self.used)
        if not used:
            reasons = "".join(f' "{e.question.id}": {explain(e.reason)}' for e in self.entries[:3] if e.reason)
            raise TableError(f"No column can be used as a question.{reasons} Add columns, or switch some on.")
        if len(used) > MOST_QUESTIONS:
            raise TableError(f"{len(used):,} questions are over the limit of {MOST_QUESTIONS:,}. Switch some off.")
        for question in used:
            check_question(question)
        awaited = {(c.question, spelling_key(c.answer)) for q in used for terms in q.condition for c in terms}
        return Questionnaire(tuple(_when_it_applies(q, awaited) if q.condition else q for q in used))

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.question.id: entry for entry in self.entries}

    @cached_property
    def _entries_by_key(self) -> dict[str, Entry]:
        return {name_key(entry.question.id): entry for entry in self.entries}


def parents_of(question: Question) -> list[str]:
    return list(dict.fromkeys(comparison.question for terms in question.condition for comparison in terms))


def check_question(question: Question) -> None:
    scale, keys = question.scale, [spelling_key(t) for a in question.answers for t in {a.code, *a.spellings}]
    owners = {(spelling_key(t), place) for place, a in enumerate(question.answers) for t in (a.code, *a.spellings)}
    problem = None
    if not 0 < question.width <= MOST_ANSWERS or bool(scale) == bool(question.answers):
        problem = f"has {question.width:,} answers. Give it 1 to {MOST_ANSWERS}, or switch it off"
    elif len(owners) > len(set(keys)) or "" in keys:
        problem = "has an empty answer, or the same answer twice. Remove or merge it"
    elif not 0 < question.cost < 1e12:
        problem = "needs a cost above 0. Give 1 for an ordinary question"
    elif scale and (list(scale.cuts) != sorted(set(scale.cuts)) or (scale.method == "own" and not scale.cuts)):
        problem = "needs cut points that rise. List them from the lowest, or let training choose them"
    elif scale and not (2 <= scale.bins <= MOST_ANSWERS and (not scale.bounds or scale.bounds[0] < scale.bounds[1])):
        problem = f"needs 2 to {MOST_ANSWERS} bins, and a lower bound under its upper bound. Correct them"
    elif question.blank is not None:
        try:
            question.value_of("")
        except ValueError:
            problem = f'has no answer "{question.blank}" for a blank to mean. Choose one of its answers, or unknown'
    if problem:
        raise TableError(f'"{question.id}" {problem}.')


def _when_it_applies(question: Question, awaited: set[tuple[str, str]]) -> Question:
    """A follow-up is asked only when it applies, so "not applicable" is no longer one of its answers."""
    for answer in question.answers:
        inapplicable = {spelling_key(answer.code), spelling_key(answer.label)} & NOT_APPLICABLE
        if inapplicable and question.width > 1 and (question.id, spelling_key(answer.code)) not in awaited:
            others = tuple(other for other in question.answers if other is not answer)
            question = replace(question, answers=others, unknown=(*question.unknown, answer.code, *answer.spellings))
    return question
