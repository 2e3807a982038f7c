"""The .nextdx-case file. docs/storage.md describes the format."""

import math
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from core.consultation.advice import advise
from core.consultation.case import Case, CaseOutcome, CaseState, RecordedAnswer, Time, state_of
from core.consultation.handover import leading_bars
from core.consultation.overview import answer_label, awaited, model_title
from core.files.documents import Document, read_document, write_document
from core.files.migrations import FORMAT_VERSION
from core.files.model_file import fingerprint
from core.interview.state import Interview, Status
from core.model import Model
from core.support.phrases import percent

SUFFIX = ".nextdx-case"
_FORMAT = Document("NextDx case", FORMAT_VERSION)

_Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass(frozen=True)
class ModelStamp:
    name: str
    fingerprint: str


@dataclass(frozen=True)
class Likely:
    """A bar of the chart, as it was shown."""

    name: str
    probability: _Probability
    cant_miss: bool = False
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class CaseHeading(Document):
    """What a list of cases shows, which is quicker to read than the whole."""

    id: uuid.UUID
    copy_of: uuid.UUID | None = None
    started: Time
    saved: Time
    reference: str
    note: str
    outcome: CaseOutcome | None = None
    awaited: tuple[str, ...] = ()
    model: ModelStamp
    answered: int
    leading: str
    probability: _Probability
    unconfirmed: bool
    """The probability is too high to show for a leader that was not confirmed."""
    verdict: str = ""
    phase: str = ""

    def __post_init__(self) -> None:
        times = self.started, self.saved, self.outcome.recorded if self.outcome else self.saved
        if not all(1970 < time.year < 3000 for time in times):
            raise ValueError("impossible date")

    @property
    def state(self) -> CaseState:
        return state_of(self.outcome, self.awaited)

    @property
    def result(self) -> str:
        words = f"unconfirmed {self.leading}" if self.unconfirmed else f"{self.leading} {percent(self.probability)}"
        return words if self.answered else ""


@dataclass(frozen=True, kw_only=True)
class CaseRecord(CaseHeading):
    likely: Annotated[tuple[Likely, ...], msgspec.Meta(min_length=1)]
    answers: tuple[RecordedAnswer, ...]
    unused: tuple[RecordedAnswer, ...]
    put_off: tuple[str, ...]
    focus: str | None
    per_cost: bool
    prevalence: dict[str, float] | None
    limits: str = ""
    others: int = 0
    """How many diagnoses are not among the likely ones."""
    oddest: str | None = None
    """When the answers fitted no diagnosis, the question whose answer fitted least."""


def stamp_of(model: Model) -> ModelStamp:
    return ModelStamp(model_title(model), fingerprint(model))


def record_of(case: Case) -> CaseRecord:
    """In the model's default language, whichever is shown."""
    shown = case.interview
    interview = shown.in_language(shown.model.languages[0]) if shown.model.original else shown
    model, advice, bars = interview.model, advise(interview), leading_bars(interview)
    leading, probability = next(iter(interview.posterior.items()))
    return CaseRecord(
        format=_FORMAT.format,
        version=_FORMAT.version,
        id=case.id,
        copy_of=case.copy_of,
        started=case.started,
        saved=datetime.now(UTC),
        reference=case.reference,
        note=case.note,
        outcome=case.outcome,
        awaited=tuple(awaited(interview)),
        model=stamp_of(model),
        answered=len(interview.replies),
        leading=leading,
        probability=probability,
        unconfirmed=bars[0].unconfirmed,
        verdict=advice.verdict.value,
        phase=advice.phase.value,
        likely=tuple(_likely(model, bar.name, bar.probability) for bar in bars if not bar.others),
        answers=tuple(recorded(interview, question_id) for question_id in interview.replies),
        unused=case.unused,
        put_off=tuple(sorted(interview.put_off)),
        focus=interview.focus,
        per_cost=interview.per_cost,
        prevalence=None if interview.prevalence is None else dict(interview.prevalence),
        limits=model.facts.limits,
        others=bars[-1].others,
        oddest=advice.oddest,
    )


def save_case(case: Case, path: Path) -> None:
    write_document(path, record_of(case), private=True)


def read_case(path: Path) -> CaseRecord:
    return _current(read_document(path, CaseRecord, _FORMAT))


def read_heading(path: Path) -> CaseHeading:
    return read_document(path, CaseHeading, _FORMAT)


def _current(record: CaseRecord) -> CaseRecord:
    """An upgraded record can be written again as it is."""
    return replace(record, version=_FORMAT.version)


def _likely(model: Model, name: str, probability: float) -> Likely:
    diagnosis = model.diagnoses[model.diagnosis_place(name)]
    return Likely(name, probability, diagnosis.cant_miss, diagnosis.note if diagnosis.cant_miss else "")


def recorded(interview: Interview, question_id: str) -> RecordedAnswer:
    question, reply = interview.model.questionnaire[question_id], interview.replies[question_id]
    # The answer's own code, since what a blank or another spelling means depends on the model.
    if math.isnan(reply.value):
        text = None
    elif question.scale:
        text = reply.text if reply.text and reply.text.strip() else question.blank
    else:
        text = question.answers[reply.code].code
    unit = question.scale.unit if question.scale else None
    set_aside = interview.status(question_id) is Status.DOES_NOT_APPLY
    return RecordedAnswer(question_id, text, question.wording, answer_label(interview, question_id), unit, set_aside)
