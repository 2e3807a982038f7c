"""Finishing a case: from what the clinician types to their own diagnosis, and how that is said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from core.consultation.case import CaseOutcome, CaseState
from core.consultation.spelling import corrections, respelt, search_words, searchable
from core.facts import Diagnosis
from core.support.cell_text import spelling_key
from core.support.phrases import moment, shorten

STATE_WORDS = {CaseState.OPEN: "Open", CaseState.WAITING: "Waiting for results", CaseState.FINISHED: "Finished"}
NO_DIAGNOSIS = "No diagnosis yet"


@dataclass(frozen=True)
class Meant:
    diagnoses: Sequence[Diagnosis]
    """The best first. What was typed is among them, as a diagnosis of its own, unless the model has that very one."""
    is_clear: bool
    """The first can be taken without the clinician's choosing it."""


def diagnoses_meant(typed: str, known: Sequence[Diagnosis]) -> Meant:
    """With nothing typed the first has no name, so that the model's leader is never recorded by default."""
    text, words = " ".join(typed.split()), search_words(typed)
    if not text:
        return Meant([Diagnosis(""), *known], True)
    names = {each: [each.name, each.code, *(name for _, name in each.translations)] for each in known}
    held = {each: searchable(" ".join(names[each])) for each in known}

    def named(key: Callable[[str], str]) -> list[Diagnosis]:
        return [each for each in known if key(text) in map(key, filter(None, names[each]))]

    def holding(spellings: list[list[str]]) -> list[Diagnosis]:
        return [d for d in known if words and all(any(f" {way}" in held[d] for way in ways) for ways in spellings)]

    same = named(spelling_key) or named(lambda name: respelt(spelling_key(name)))
    begun = holding([[word, respelt(word)] for word in words])
    if same:
        return Meant(list(dict.fromkeys([*same, *begun])), len(same) == 1)
    if begun:
        return Meant([*begun, Diagnosis(text)], len(begun) == 1)
    vocabulary = {word for each in held.values() for word in each.split()}
    near = holding([[word, *corrections(word, vocabulary)] for word in words])
    return Meant([*near, Diagnosis(text)], not near)


def outcome_of(diagnosis: Diagnosis, confirmed: bool) -> CaseOutcome:
    return CaseOutcome(diagnosis.name, confirmed and bool(diagnosis.name), diagnosis.code)


def name_of_case(reference: str, started: datetime) -> str:
    return shorten(reference, 80) or f"Case of {moment(started)}"


def certainty(outcome: CaseOutcome) -> str:
    return "confirmed" if outcome.confirmed else "provisional"
