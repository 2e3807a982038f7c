import hashlib
import json
import pickle
import struct
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.conditions import only_if
from core.errors import AnswerError, FileError
from core.facts import Facts
from core.files import model_file
from core.mixture.evidence import EvidenceWeights
from core.question import Question, Scale
from tests.builders import choice, random_model

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1/model.nextdx"
QUESTIONS = (
    choice("咳嗽", "(1,999, 20]", "010", "A10", "<b>x</b>", cost=8),
    Question("age", "Âge", scale=Scale("years", cuts=(18, 65.5)), condition=only_if("咳嗽", "<>", "010")),
)
MODEL = replace(
    random_model(QUESTIONS, names=("None", "=1+1", "Sjögren")),
    evidence=EvidenceWeights(np.array([0.7, 1.1]), 3.0, 0.4, 0.9, 0.1, np.array([0.1, 0, -0.2])),
    facts=Facts("Skin", "2"),
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("Jiří") / "model.nextdx"


def saved(path):
    core.save(MODEL, path)
    return path.read_bytes()


def sealed(body, version=2):
    """A file as docs/model-file.md describes it."""
    return b"\x89NEXTDX\n" + struct.pack("<I", version) + hashlib.sha256(body).digest() + body


def split(content):
    """The description and the arrays."""
    end = 52 + struct.unpack_from("<Q", content, 44)[0]
    return json.loads(content[52:end]), content[end:]


def test_a_model_loads_to_the_same_text_and_numbers(path):
    assert saved(path) == sealed(saved(path)[44:])
    loaded = core.load(path)
    assert (loaded.questions, loaded.diagnoses, loaded.facts) == (MODEL.questions, MODEL.diagnoses, MODEL.facts)
    before, after = MODEL.interview({"咳嗽": "A10"}), loaded.interview({"咳嗽": "A10"})
    assert (after.posterior, after.ranking) == (before.posterior, before.ranking)
    assert model_file.fingerprint(loaded) == model_file.fingerprint(MODEL)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "not a NextDx model"),
        (lambda content: pickle.dumps({"theta": 1}), "not a NextDx model"),
        (lambda content: content[:20], "cut short"),
        (lambda content: content[:-1], "checksum"),
        (lambda content: content[:-1] + bytes([content[-1] ^ 1]), "checksum"),
        (lambda content: content[:8] + struct.pack("<I", 3) + content[12:], "newer NextDx"),
        (lambda content: sealed(content[44:-4] + struct.pack("<f", np.nan)), "answer probabilities"),
    ],
)
def test_damaged_foreign_and_newer_files_are_refused(path, spoil, message):
    path.write_bytes(spoil(saved(path)))
    with pytest.raises(FileError, match=message):
        core.load(path)


def test_missing_and_oversized_files_are_refused(path, monkeypatch):
    with pytest.raises(FileError, match="could not be opened"):
        core.load(path.with_name("gone.nextdx"))
    saved(path)
    monkeypatch.setattr(model_file, "MOST_MODEL_BYTES", 100)
    with pytest.raises(FileError, match="limit"):
        core.load(path)


def opens_or_is_refused(path, body, version=2):
    path.write_bytes(sealed(body, version))
    try:
        interview = core.load(path).interview()
    except FileError as error:
        assert str(path) in str(error)
        return
    while interview.next_question:
        question = interview.model.questionnaire[interview.next_question]
        try:
            interview = interview.answer(question.id, "40" if question.scale else question.answers[0].code)
        except AnswerError:
            pytest.fail("a loaded question refused its own answer")
        assert sum(interview.posterior.values()) == pytest.approx(1)
        assert np.isfinite([bits for _, bits in interview.ranking_per_cost(True).ranking]).all()


@given(st.data())
def test_fuzzed_bytes_with_a_right_checksum(path, data):
    body = bytearray(saved(path)[44:])
    start = data.draw(st.integers(0, len(body)))
    body[start : start + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    opens_or_is_refused(path, bytes(body))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@given(st.data())
def test_fuzzed_descriptions(path, data):
    description, arrays = split(FORMAT_1.read_bytes())
    node = description
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 9))):
            break
        node = node[key]
    node[key] = data.draw(JSON)
    text = json.dumps(description).encode()
    opens_or_is_refused(path, struct.pack("<Q", len(text)) + text + arrays, version=1)


def test_a_model_of_format_1_opens_whole_and_gives_the_numbers_it_gave_then(path):
    model = core.load(FORMAT_1)
    interview = model.interview({"pain": "yes", "site": "thorax", "temp": "38,2"})
    assert interview.posterior == pytest.approx(
        {"Pneumonia": 0.834346, "Influenza": 0.161908, "Sepsis": 0.003746}, abs=1e-5
    )
    assert dict(interview.ranking) == pytest.approx({"cough": 0.05695, "signs: rash": 0.026483}, abs=1e-5)
    core.save(model, path)
    assert leaves(split(FORMAT_1.read_bytes())[0]) <= leaves(split(path.read_bytes())[0])


def test_a_model_without_a_name_takes_its_files_and_keeps_its_fingerprint(tmp_path):
    unnamed = replace(MODEL, facts=Facts())
    core.save(unnamed, tmp_path / "Chest pain.nextdx")
    loaded = core.load(tmp_path / "Chest pain.nextdx")
    core.save(loaded, tmp_path / "copy.nextdx")
    assert loaded.facts.name == "Chest pain"
    assert model_file.fingerprint(core.load(tmp_path / "copy.nextdx")) == model_file.fingerprint(unnamed)


def leaves(node, place=()):
    if not isinstance(node, dict | list):
        return {(place, node)}
    children = node.items() if isinstance(node, dict) else enumerate(node)
    return {leaf for key, child in children for leaf in leaves(child, (*place, key))}


def test_a_file_that_is_locked_for_a_moment_still_opens(path, monkeypatch):
    outcomes = mock.Mock(side_effect=[PermissionError(13, "Permission denied"), saved(path)])
    monkeypatch.setattr(Path, "read_bytes", outcomes)
    assert core.load(path).facts == MODEL.facts
    outcomes.side_effect = PermissionError(13, "Permission denied")
    with pytest.raises(FileError, match="Permission denied"):
        core.load(path)
