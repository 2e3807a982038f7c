"""New wording, help and answer labels for a model that is already trained. They change no number."""

from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.question import Question
from core.questionnaire import Questionnaire
from core.tables.columns.values import column_values
from core.tables.plan.choices import Plan
from core.tables.table import Table
from core.training.subtypes import TellingAnswer
from core.workflows.train import Trained


def only_reworded(table: Table, before: Plan, after: Plan, labels_matter: bool = False) -> bool:
    """Whether both plans give the same cases. `labels_matter` with a test table, which may be matched by them."""
    if replace(before, entries=()) != replace(after, entries=()) or len(before.used) != len(after.used):
        return False
    changes = [(old, new) for old, new in zip(before.used, after.used, strict=True) if old != new]
    if any(old.width != new.width or _worded_like(old, new) != new for old, new in changes):
        return False
    relabelled = {old.id for old, new in changes if old.labels != new.labels}
    if not relabelled or labels_matter:
        return not relabelled
    try:
        # A label can decide how a cell is read, and whether a follow-up's answer means "not applicable".
        was, now = before.questionnaire(), after.questionnaire()
        return all(_read_alike(table, was[name], now[name]) for name in relabelled)
    except InputError:
        return False


def reworded(trained: Trained, plan: Plan) -> Trained:
    """For a plan that is `only_reworded`."""
    worded = plan.questionnaire()
    asked = Questionnaire(tuple(_worded_like(old, worded[old.id]) for old in trained.model.questions))
    subtypes = tuple(
        replace(subtype, answers=tuple(_retold(answer, asked[answer.question_id]) for answer in subtype.answers))
        for subtype in trained.subtypes
    )
    return replace(trained, model=replace(trained.model, questionnaire=asked), subtypes=subtypes)


def _worded_like(question: Question, other: Question) -> Question:
    labels = {answer.code: answer.label for answer in other.answers}
    answers = tuple(replace(answer, label=labels.get(answer.code, answer.label)) for answer in question.answers)
    return replace(question, wording=other.wording, help=other.help, answers=answers)


def _read_alike(table: Table, old: Question, new: Question) -> bool:
    values = [column_values(table, question).distinct for question in (old, new)]
    return _worded_like(old, new) == new and np.array_equal(values[0], values[1], equal_nan=True)


def _retold(answer: TellingAnswer, question: Question) -> TellingAnswer:
    """A subtype has bins of its own, so a number keeps its label."""
    label = answer.answer if question.scale else question.labels[answer.code]
    return replace(answer, question=question.wording, answer=label)
