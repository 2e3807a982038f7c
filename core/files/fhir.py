"""A case as a FHIR R4 Bundle: the clinician's Condition, a QuestionnaireResponse and a RiskAssessment."""

import re
import uuid
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from core.consultation.advice import advise
from core.consultation.case import Case, CaseOutcome
from core.consultation.handover import shown_outcome
from core.consultation.overview import Bar, bars, prevalence_note
from core.consultation.typed_numbers import stated_number
from core.files.case_file import stamp_of
from core.interview.state import Interview, Status
from core.question import Answer, Question
from core.support.phrases import DISCLAIMER
from core.support.storage import write_file

Json = dict[str, Any]

_ABSENT = "http://hl7.org/fhir/StructureDefinition/data-absent-reason"
_TERMS = "http://terminology.hl7.org/CodeSystem"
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
    if outcome := shown_outcome(case):
        entries.insert(0, {"fullUrl": uuid.uuid4().urn, "resource": _condition(outcome, subject, response_url)})
    result: Json = _tidy({"resourceType": "Bundle", "type": "collection", "timestamp": now, "entry": entries})
    return result


def _condition(outcome: CaseOutcome, subject: Json, response_url: str) -> Json:
    verified = "confirmed" if outcome.confirmed else "provisional"
    return {
        "resourceType": "Condition",
        "verificationStatus": {"coding": [{"system": f"{_TERMS}/condition-ver-status", "code": verified}]},
        "category": [{"coding": [{"system": f"{_TERMS}/condition-category", "code": "encounter-diagnosis"}]}],
        "code": _concept(outcome.diagnosis, outcome.code),
        "subject": subject,
        "recordedDate": outcome.recorded.astimezone().isoformat(timespec="seconds"),
        "evidence": [{"detail": [{"reference": response_url}]}],
    }


def _response(interview: Interview, subject: Json, now: str) -> Json:
    model = interview.model
    questions = [
        *(model.questionnaire[each] for each in interview.replies),
        *(q for q in model.questions if q.id in interview.put_off),
    ]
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
    comparator, value = stated_number(question, reply.text or "")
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
    advice = advise(interview)
    notes = [advice.text, prevalence_note(interview), case.note, *unused, DISCLAIMER]
    return {
        "resourceType": "RiskAssessment",
        "status": "preliminary",
        "method": {"text": f"NextDx model: {stamp.name} (SHA-256 {stamp.fingerprint})"},
        "subject": subject,
        "occurrenceDateTime": now,
        "basis": [{"reference": response_url}],
        "prediction": [_prediction(bar, codes[bar.name]) for bar in bars(interview, most=len(codes))],
        "mitigation": advice.urgent,
        "note": [{"text": _as_markdown(note)} for note in notes],
    }


def _prediction(bar: Bar, code: str) -> Json:
    """An unconfirmed leader gets no figure, which the receiver would show as a near certainty."""
    figure = {} if bar.unconfirmed else {"probabilityDecimal": 100 * bar.probability}
    return {"outcome": _concept(bar.name, code), **figure, "rationale": ", ".join(bar.tags)}


def _concept(name: str, code: str) -> Json:
    return {"coding": [{"code": _code(code)}], "text": name}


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
