"""From a saved case to a live one, with its own model or with another."""

import math
import uuid
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from core.consultation.case import Case, RecordedAnswer
from core.errors import AnswerError
from core.files.case_file import CaseRecord, record_of, stamp_of
from core.interview.state import Interview
from core.model import Model
from core.question import Question
from core.support.cell_text import spelling_key
from core.support.phrases import listing


@dataclass(frozen=True)
class Resumed:
    case: Case
    differences: tuple[str, ...]
    """Sentences for the clinician. There are none when the case is as it was left."""


def resume(record: CaseRecord, model: Model) -> Resumed:
    """With another model the result is a copy, so that what the clinician saw at the time stays on record."""
    model = model.original or model
    stamp, differences = stamp_of(model), list[str]()
    answers, unused = carry_answers(record, model, differences)
    interview = _carry_choices(record, model.interview(answers), differences)
    case = Case(
        interview, record.reference, record.note, record.id, record.started, unused, record.outcome, record.copy_of
    )
    if stamp.fingerprint == record.model.fingerprint:
        return Resumed(case, tuple(differences))
    other = "another build of it" if stamp.name == record.model.name else f"“{stamp.name}”"
    opening = [f"This case was saved with “{record.model.name}”, and a copy is now open with {other}."]
    if record.result and (now := record_of(case).result) != record.result:
        opening.append(f"It showed {record.result}" + (f", and now shows {now}." if now else "."))
    copy = replace(case, id=uuid.uuid5(record.id, stamp.fingerprint), copy_of=record.copy_of or record.id)
    return Resumed(copy, (*opening, *differences))


def suits(record: CaseRecord, title: str, questions: Collection[str], diagnoses: Collection[str]) -> bool:
    """Whether a model seems to be another build of the case's own: names change, so its content counts too."""
    asked = [each in questions for each in (*(answer.question for answer in record.answers), *record.put_off)]
    return (title == record.model.name or record.leading in diagnoses) and 2 * sum(asked) >= len(asked)


def carry_answers(
    record: CaseRecord, model: Model, differences: list[str]
) -> tuple[dict[str, str | None], tuple[RecordedAnswer, ...]]:
    answers: dict[str, str | None] = {}
    refused: dict[str, list[str]] = {}
    unused, reworded = [], []
    same_model = stamp_of(model).fingerprint == record.model.fingerprint
    for answer in record.answers if same_model else record.answers + record.unused:
        name = f"“{answer.wording or answer.question}”"
        try:
            if answer.question not in model.questionnaire:
                raise _Unfit("this model does not ask")
            if answer.question in answers:
                raise _Unfit("there is a later answer to")
            question = model.questionnaire[answer.question]
            answers[question.id] = _text_for(question, answer)
            if spelling_key(question.wording) != spelling_key(answer.wording):
                reworded.append(f"{name} is now “{question.wording}”")
        except _Unfit as reason:
            unused.append(answer)
            refused.setdefault(str(reason), []).append(name)
    differences += [f"Kept but not counted, as {reason} {listing(names)}." for reason, names in refused.items()]
    if reworded:
        differences.append(f"Check the answers whose question is worded differently: {listing(reworded)}.")
    return answers, (*unused, *(record.unused if same_model else ()))


class _Unfit(Exception):
    """Why a recorded answer cannot be given to a model's question."""


def _text_for(question: Question, answer: RecordedAnswer) -> str | None:
    """An answer carries over by what it meant, since another model may use its code for something else."""
    if answer.text is None:
        return None
    if question.scale:
        if answer.unit is None or answer.unit.split() != question.scale.unit.split():
            raise _Unfit("this model has another unit for")
        with suppress(AnswerError):
            if not math.isnan(question.value_of(answer.text)):
                return answer.text
    elif answer.unit is None:
        label, code = spelling_key(answer.label), spelling_key(answer.text)
        by_label = [option for option in question.answers if spelling_key(option.label) == label]
        by_code = [option for option in by_label or question.answers if spelling_key(option.code) == code]
        if by_label:
            return (by_code or by_label)[0].code
        if by_code and code in (label, spelling_key(by_code[0].label)):  # one of the two models has no labels
            return by_code[0].code
    raise _Unfit("this model has other answers for")


def _carry_choices(record: CaseRecord, interview: Interview, differences: list[str]) -> Interview:
    asked = interview.model.questionnaire
    if gone := [f"“{question_id}”" for question_id in record.put_off if question_id not in asked]:
        differences.append(f"Put off, but not asked by this model: {listing(gone)}.")
    waiting = frozenset(q for q in record.put_off if q in asked and q not in interview.replies)
    interview = replace(interview, put_off=waiting, per_cost=record.per_cost)
    try:
        interview = interview.focusing_on(record.focus)
    except AnswerError:
        differences.append(f"“{record.focus}” was being ruled in or out, but this model does not have it.")
    try:
        interview = interview.with_prevalence(record.prevalence)
    except AnswerError:
        differences.append("The case's local prevalence does not fit this model, so the training mix is in use.")
    return interview
