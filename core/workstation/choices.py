"""The local prevalence and the kind of ranking that a user chose for a model, and what retraining does to them."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

import msgspec

from core.errors import AnswerError
from core.files.model_file import fingerprint
from core.interview.state import Interview
from core.model import Model


class Choices(msgspec.Struct, frozen=True, array_like=True):
    """Stored as a list, of which the first release wrote only the first two items."""

    prevalence: dict[str, float] | None = None
    per_cost: bool = True
    model_name: str | None = None
    chosen_at: float = 0


class Inheritance(Enum):
    """What became of a local prevalence that was typed for another build of the model."""

    NONE = auto()
    KEPT = auto()
    LOST = auto()


@dataclass(frozen=True)
class Start:
    interview: Interview
    inheritance: Inheritance = Inheritance.NONE
    earlier: Mapping[str, float] | None = None
    """The figures that could not be kept."""


def choices_of(interview: Interview) -> Choices:
    original = interview.model.original or interview.model
    local = interview.prevalence
    shares = dict(zip(original.diagnosis_names, local.values(), strict=True)) if local else None
    return Choices(shares, interview.per_cost, original.facts.name, time.time())


def start_with(model: Model, remembered: Mapping[str, Choices]) -> Start:
    """A new interview, in the model's default language. `remembered` is by the models' fingerprints."""
    model = model.original or model
    interview, names = model.interview(), set(model.diagnosis_names)

    def is_namesake(choices: Choices) -> bool:
        return bool(model.facts.name) and choices.model_name == model.facts.name

    def is_related(choices: Choices) -> bool:
        return is_namesake(choices) or 2 * len(names.intersection(choices.prevalence or ())) >= len(names)

    own = remembered.get(fingerprint(model))
    related = filter(is_related, remembered.values())
    choices = own or max(related, key=lambda each: (is_namesake(each), each.chosen_at), default=Choices())
    if choices.model_name is not None:  # the first release stored its default, which nobody chose
        interview = interview.ranking_per_cost(choices.per_cost)
    if choices.prevalence is None:
        return Start(interview)
    # An adapted model has learnt the local mix from confirmed cases, which older figures should not replace unasked.
    if own or (is_namesake(choices) and not model.training.adaptations):
        with suppress(AnswerError):
            shares = {name: share for name, share in choices.prevalence.items() if name in names}
            return Start(interview.with_prevalence(shares), Inheritance.NONE if own else Inheritance.KEPT)
    return Start(interview, Inheritance.LOST, choices.prevalence)
