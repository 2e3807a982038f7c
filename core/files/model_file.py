"""The .nextdx file. docs/model-file.md describes the format."""

import hashlib
import math
import struct
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Annotated
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Meta

from core.errors import FileError
from core.facts import Diagnosis, Facts, TrainingRecord, named_after
from core.files.migrations import FORMAT_VERSION, upgraded
from core.limits import MOST_DIAGNOSES, MOST_MODEL_BYTES, MOST_QUESTIONS
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import Mixture
from core.model import Model
from core.question import Question
from core.questionnaire import Questionnaire
from core.summary import Summary
from core.support.storage import read_file, write_file

SUFFIX = ".nextdx"
_SIGNATURE = b"\x89NEXTDX\n"
_PREAMBLE = struct.Struct("<8sI32s")
_LENGTH = struct.Struct("<Q")
_Exponent = Annotated[float, Meta(ge=-10, le=10)]
_FINGERPRINTS: WeakKeyDictionary[Model, str] = WeakKeyDictionary()
_AS_READ: WeakKeyDictionary[Model, bytes] = WeakKeyDictionary()
"""A model that opening has upgraded or named is saved as it was read, so that its cases still know it."""


@dataclass(frozen=True)
class _Evidence:
    question: tuple[Annotated[float, Meta(ge=0, le=1e6)], ...]
    onset: Annotated[float, Meta(ge=1e-6, le=1e12)]
    power: _Exponent
    class_scale: Annotated[float, Meta(ge=0, le=1e6)]
    class_power: _Exponent
    offsets: tuple[Annotated[float, Meta(ge=-1e3, le=1e3)], ...]


@dataclass(frozen=True)
class _Description:
    facts: Facts
    training: TrainingRecord
    diagnoses: tuple[Diagnosis, ...]
    questions: tuple[Question, ...]
    components: tuple[int, ...]
    evidence: _Evidence
    validation: Summary | None


def save(model: Model, path: str | PathLike[str]) -> None:
    model = model.original or model
    content = _AS_READ.get(model) or _content(model)
    if len(content) > MOST_MODEL_BYTES:
        raise FileError(f"{path}: the model is over {MOST_MODEL_BYTES >> 20:,} MB. Train it with fewer components.")
    write_file(Path(path), content, private=model.training.holds_patient_data)


def load(path: str | PathLike[str]) -> Model:
    content = read_file(Path(path), MOST_MODEL_BYTES)
    if not content.startswith(_SIGNATURE):
        raise FileError(f"{path} is not a NextDx model. Choose a {SUFFIX} file that NextDx saved.")
    damaged = f"{path} is damaged ({{}}). Copy it again from its source, or train the model again."
    if len(content) < _PREAMBLE.size:
        raise FileError(damaged.format("it is cut short"))
    _, version, checksum = _PREAMBLE.unpack_from(content)
    if version > FORMAT_VERSION:
        raise FileError(f"{path} was saved by a newer NextDx (format {version}). Update NextDx to open it.")
    body = memoryview(content)[_PREAMBLE.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise FileError(damaged.format("its checksum does not match"))
    try:
        model = _parse(body, version)
    except (ValueError, OverflowError, RecursionError, struct.error) as error:
        raise FileError(damaged.format(error)) from error
    unnamed, model = not model.facts.name, replace(model, facts=named_after(model.facts, path))
    _FINGERPRINTS[model] = checksum.hex()
    if unnamed or version < FORMAT_VERSION:
        _AS_READ[model] = content
    return model


def fingerprint(model: Model) -> str:
    """The checksum of the model's file, which is how a case names its model, in whichever language."""
    model = model.original or model
    if model not in _FINGERPRINTS:
        _FINGERPRINTS[model] = hashlib.sha256(_body(model)).hexdigest()
    return _FINGERPRINTS[model]


def _content(model: Model) -> bytes:
    body = _body(model)
    return _PREAMBLE.pack(_SIGNATURE, FORMAT_VERSION, hashlib.sha256(body).digest()) + body


def _body(model: Model) -> bytes:
    mixture, evidence = model.mixture, model.evidence
    description = _Description(
        model.facts,
        model.training,
        model.diagnoses,
        model.questions,
        tuple(mixture.sizes.tolist()),
        _Evidence(
            tuple(evidence.question.tolist()),
            evidence.onset,
            evidence.power,
            evidence.class_scale,
            evidence.class_power,
            tuple(evidence.offsets.tolist()),
        ),
        model.validation,
    )
    # Read back once, so that 8 and 8.0 give one checksum.
    text = msgspec.json.encode(msgspec.json.decode(msgspec.json.encode(description), type=_Description))
    return b"".join(
        [_LENGTH.pack(len(text)), text, mixture.weights.astype("<f8").tobytes(), mixture.theta.astype("<f4").tobytes()]
    )


def _parse(body: memoryview, version: int) -> Model:
    arrays_start = _LENGTH.size + _LENGTH.unpack_from(body)[0]
    text = body[_LENGTH.size : arrays_start]
    about = msgspec.json.decode(upgraded(text, "NextDx model") if version < FORMAT_VERSION else text, type=_Description)
    _check_description(about)
    questionnaire, given = Questionnaire(about.questions), about.evidence
    layout, count = questionnaire.layout, sum(about.components)
    _require(len(body) - arrays_start == count * (8 + 4 * layout.columns), "array sizes")
    weights = np.frombuffer(body, "<f8", count, arrays_start).copy()
    theta = np.frombuffer(body, "<f4", offset=arrays_start + 8 * count).reshape(count, -1).copy()
    _require(0 < weights.min() <= weights.max() <= 1 and abs(weights.sum() - 1) < 1e-3, "component weights")
    _require(0 <= theta.min() <= theta.max() <= 1, "answer probabilities")
    _require(np.abs(layout.sum_answers(theta) - 1).max() < 1e-3, "answer probabilities")
    return Model(
        questionnaire,
        about.diagnoses,
        Mixture(layout, np.array(about.components), weights, theta),
        EvidenceWeights(
            np.array(given.question),
            given.onset,
            given.power,
            given.class_scale,
            given.class_power,
            np.array(given.offsets),
        ),
        about.training,
        about.facts,
        about.validation,
    )


def _check_description(about: _Description) -> None:
    _require(0 < len(about.questions) == len(about.evidence.question) <= MOST_QUESTIONS, "number of questions")
    names = {diagnosis.name for diagnosis in about.diagnoses}
    _require(0 < len(names) == len(about.diagnoses) == len(about.components) <= MOST_DIAGNOSES, "number of diagnoses")
    _require(min(about.components) > 0, "number of components")
    _require(len(about.evidence.offsets) in (1, len(names)), "number of offsets")
    _require(all(0 < diagnosis.miss_cost < math.inf for diagnosis in about.diagnoses), "costs of a miss")
    for question in about.questions:
        question.check()


def _require(holds: bool | np.bool_, what: str) -> None:
    if not holds:
        raise ValueError(f"impossible {what}")
