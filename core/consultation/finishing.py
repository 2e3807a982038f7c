"""Finishing a case: from what the clinician types to their own diagnosis, and how that is said."""

from collections.abc import Sequence
from datetime import datetime

from core.consultation.case import CaseOutcome, CaseState
from core.consultation.spelling import fold, words_of
from core.facts import Diagnosis
from core.support.cell_text import spelling_key
from core.support.phrases import moment, shorten

STATE_WORDS = {CaseState.OPEN: "Open", CaseState.WAITING: "Waiting for results", CaseState.FINISHED: "Finished"}
NO_DIAGNOSIS = "No diagnosis yet"


def diagnoses_meant(typed: str, known: Sequence[Diagnosis]) -> list[Diagnosis]:
    """The best first. Among them is what was typed, as a diagnosis of its own, unless the model has that very one.

    With nothing typed the first has no name, so that the model's leader is never recorded by default.
    """
    text, words = " ".join(typed.split()), words_of(typed)
    if not text:
        return [Diagnosis(""), *known]
    same, begun, within = list[Diagnosis](), list[Diagnosis](), list[Diagnosis]()
    for diagnosis in known:
        names = [diagnosis.name, diagnosis.code, *(name for _, name in diagnosis.translations)]
        folded = fold(" ".join(names))
        if spelling_key(text) in map(spelling_key, names):
            same.append(diagnosis)
        elif words and all(word in folded for word in words):
            starts = all(any(own.startswith(word) for own in words_of(folded)) for word in words)
            (begun if starts else within).append(diagnosis)
    return [*same, *begun, *([] if same else [Diagnosis(text)]), *within]


def outcome_of(diagnosis: Diagnosis, confirmed: bool) -> CaseOutcome:
    return CaseOutcome(diagnosis.name, confirmed and bool(diagnosis.name), diagnosis.code)


def name_of_case(reference: str, started: datetime) -> str:
    return shorten(reference, 80) or f"Case of {moment(started)}"


def certainty(outcome: CaseOutcome) -> str:
    return "confirmed" if outcome.confirmed else "provisional"
