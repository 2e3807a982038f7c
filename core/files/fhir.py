"""A case as a FHIR R4 Bundle: a QuestionnaireResponse with its Questionnaire, and a RiskAssessment."""

import re
import uuid
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from core.consultation.advice import advise
from core.consultation.case import Case
from core.consultation.overview import answer_lines, prevalence_note
from core.consultation.typed_numbers import split_number
from core.files.case_file import stamp_of
from core.interview.state import Interview, Status
from core.question import Answer, Question
from core.support.phrases import DISCLAIMER
from core.support.storage import write_file

Json = dict[str, Any]

_ABSENT = "http://hl7.org/fhir/StructureDefinition/data-absent-reason"
_WHY_ABSENT = {
    Status.DONT_KNOW: "asked-unknown",
    Status.PUT_OFF: "temp-unknown",
    Status.DOES_NOT_APPLY: "not-applicable",
}
_NOT_IN_STRINGS = re.compile(r"[^\S\r\n\t]|[\x00-\x08\x0e-\x1f\ufeff]")


def save_bundle(case: Case, path: Path) -> None:
    write_file(path, msgspec.json.format(msgspec.json.encode(bundle(case))), private=True)


def bundle(case: Case) -> Json:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    subject = {
        "type": "Patient",
        "identifier": {"value": case.reference},
        "display": case.reference.strip() or "Unidentified patient",
    }
    response_url = uuid.uuid4().urn
    entries = [
        {"fullUrl": response_url, "resource": _response(case.interview, subject, now)},
        {"fullUrl": uuid.uuid4().urn, "resource": _assessment(case, subject, now, response_url)},
    ]
    result: Json = _tidy({"resourceType": "Bundle", "type": "collection", "timestamp": now, "entry": entries})
    return result


def _response(interview: Interview, subject: Json, now: str) -> Json:
    model = interview.model
    questions = [model.questionnaire[line.question_id] for line in answer_lines(interview)]
    questionnaire = {
        "resourceType": "Questionnaire",
        "id": "questions",
        "status": "active",
        "title": model.facts.name,
        "version": model.facts.version,
        "item": [_question(question) for question in questions],
    }
    return {
        "resourceType": "QuestionnaireResponse",
        "contained": [questionnaire],
        "questionnaire": "#questions",
        "status": "in-progress" if interview.put_off else "completed",
        "subject": subject,
        "authored": now,
        "item": [_reply(interview, question) for question in questions],
    }


def _question(question: Question) -> Json:
    return {
        "linkId": question.id,
        "text": question.wording,
        "type": "quantity" if question.scale else "choice",
        "answerOption": [_coding(answer) for answer in question.answers],
    }


def _reply(interview: Interview, question: Question) -> Json:
    item, status = {"linkId": question.id, "text": question.wording}, interview.status(question.id)
    if status is not Status.ANSWERED:
        return {**item, "extension": [{"url": _ABSENT, "valueCode": _WHY_ABSENT[status]}]}
    reply = interview.replies[question.id]
    if not question.scale:
        return {**item, "answer": [_coding(question.answers[reply.code])]}
    comparator, bound = split_number(reply.text or "", question.scale.unit)
    value = bound if comparator else reply.value
    quantity = {
        "value": int(value) if value.is_integer() and abs(value) < 1e15 else value,
        "comparator": comparator,
        "unit": question.scale.unit,
    }
    return {**item, "answer": [{"valueQuantity": quantity}]}


def _coding(answer: Answer) -> Json:
    return {"valueCoding": {"code": _code(answer.code), "display": answer.label}}


def _assessment(case: Case, subject: Json, now: str, response_url: str) -> Json:
    interview = case.interview
    stamp, codes = stamp_of(interview.model), {d.name: d.code for d in interview.model.diagnoses}
    unused = [f"Not counted by this model: {answer.wording} — {answer.label}" for answer in case.unused]
    notes = [advise(interview).text, prevalence_note(interview), case.note, *unused, DISCLAIMER]
    return {
        "resourceType": "RiskAssessment",
        "status": "preliminary",
        "method": {"text": f"NextDx model: {stamp.name} (SHA-256 {stamp.fingerprint})"},
        "subject": subject,
        "occurrenceDateTime": now,
        "basis": [{"reference": response_url}],
        "prediction": [
            {"outcome": {"coding": [{"code": _code(codes[name])}], "text": name}, "probabilityDecimal": 100 * chance}
            for name, chance in interview.posterior.items()
        ],
        "note": [{"text": _as_markdown(note)} for note in notes],
    }


def _code(text: str) -> str:
    return " ".join(_NOT_IN_STRINGS.sub(" ", text).split())


def _as_markdown(text: str) -> str:
    """A note is Markdown in FHIR, and a user's text must not turn into a link, a tag or a picture."""
    return re.sub(r"[\\`*_\[\]]|[<&](?=[A-Za-z/!?#])", r"\\\g<0>", text)


def _tidy(value: Any) -> Any:
    """FHIR allows no empty string, list or object, no control character, and only the plain kinds of space."""
    if isinstance(value, str):
        return _NOT_IN_STRINGS.sub(" ", value).strip()
    if isinstance(value, list):
        return [tidied for item in value if (tidied := _tidy(item))]
    if isinstance(value, dict):
        return {key: tidied for key, item in value.items() if (tidied := _tidy(item)) not in ("", [], {})}
    return value
