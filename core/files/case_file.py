"""The .nextdx-case file. docs/storage.md describes the format."""

import math
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from core.consultation.case import Case, RecordedAnswer
from core.consultation.overview import answer_label, model_title
from core.errors import AnswerError
from core.files.documents import Document, read_document, write_document
from core.files.migrations import FORMAT_VERSION
from core.files.model_file import fingerprint
from core.interview.state import Interview
from core.model import Model
from core.question import Question
from core.support.cell_text import spelling_key
from core.support.phrases import listing, percent

SUFFIX = ".nextdx-case"
_FORMAT = Document("NextDx case", FORMAT_VERSION)

_Time = Annotated[datetime, msgspec.Meta(tz=True)]


@dataclass(frozen=True)
class ModelStamp:
    name: str
    fingerprint: str


@dataclass(frozen=True)
class CaseHeading(Document):
    """What a list of cases shows, which is quicker to read than the whole."""

    id: uuid.UUID
    started: _Time
    saved: _Time
    reference: str
    note: str
    model: ModelStamp
    answered: int
    leading: str
    probability: Annotated[float, msgspec.Meta(ge=0, le=1)]

    def __post_init__(self) -> None:
        if not all(1970 < time.year < 3000 for time in (self.started, self.saved)):
            raise ValueError("impossible date")

    @property
    def result(self) -> str:
        return f"{self.leading} {percent(self.probability)}" if self.answered else ""


@dataclass(frozen=True)
class CaseRecord(CaseHeading):
    answers: tuple[RecordedAnswer, ...]
    unused: tuple[RecordedAnswer, ...]
    put_off: tuple[str, ...]
    focus: str | None
    per_cost: bool
    prevalence: dict[str, float] | None


@dataclass(frozen=True)
class Resumed:
    case: Case
    differences: tuple[str, ...]
    """Sentences for the clinician. There are none when the case is as it was left."""


def stamp_of(model: Model) -> ModelStamp:
    return ModelStamp(model_title(model), fingerprint(model))


def record_of(case: Case) -> CaseRecord:
    interview = case.interview
    leading, probability = next(iter(interview.posterior.items()))
    return CaseRecord(
        format=_FORMAT.format,
        version=_FORMAT.version,
        id=case.id,
        started=case.started,
        saved=datetime.now(UTC),
        reference=case.reference,
        note=case.note,
        model=stamp_of(interview.model),
        answered=len(interview.replies),
        leading=leading,
        probability=probability,
        answers=tuple(_recorded(interview, question_id) for question_id in interview.replies),
        unused=case.unused,
        put_off=tuple(sorted(interview.put_off)),
        focus=interview.focus,
        per_cost=interview.per_cost,
        prevalence=None if interview.prevalence is None else dict(interview.prevalence),
    )


def save_case(case: Case, path: Path) -> None:
    write_document(path, record_of(case), private=True)


def read_case(path: Path) -> CaseRecord:
    return read_document(path, CaseRecord, _FORMAT)


def read_heading(path: Path) -> CaseHeading:
    return read_document(path, CaseHeading, _FORMAT)


def resume(record: CaseRecord, model: Model) -> Resumed:
    """With another model the result is a copy, so that what the clinician saw at the time stays on record."""
    stamp, differences = stamp_of(model), list[str]()
    answers, unused = _carry_answers(record, model, differences)
    interview = _carry_choices(record, model.interview(answers), differences)
    case = Case(interview, record.reference, record.note, record.id, record.started, unused)
    if stamp.fingerprint == record.model.fingerprint:
        return Resumed(case, tuple(differences))
    other = "another build of it" if stamp.name == record.model.name else f"“{stamp.name}”"
    opening = [f"This case was saved with “{record.model.name}”, and a copy is now open with {other}."]
    if record.result and (now := record_of(case).result) != record.result:
        opening.append(f"It showed {record.result}" + (f", and now shows {now}." if now else "."))
    return Resumed(replace(case, id=uuid.uuid5(record.id, stamp.fingerprint)), (*opening, *differences))


def _recorded(interview: Interview, question_id: str) -> RecordedAnswer:
    question, reply = interview.model.questionnaire[question_id], interview.replies[question_id]
    # The answer's own code, since what a blank or another spelling means depends on the model.
    if math.isnan(reply.value):
        text = None
    elif question.scale:
        text = reply.text if reply.text and reply.text.strip() else question.blank
    else:
        text = question.answers[reply.code].code
    unit = question.scale.unit if question.scale else None
    return RecordedAnswer(question_id, text, question.wording, answer_label(interview, question_id), unit)


def _carry_answers(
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
