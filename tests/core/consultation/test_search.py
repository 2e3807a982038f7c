from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.consultation.search import find_diagnoses, find_findings
from tests.builders import choice, random_model
from tests.consultations import clinic_model

MODEL = clinic_model()


def found(text, model=MODEL):
    return [(finding.question_id, finding.answer) for finding in find_findings(model, text)]


@pytest.mark.parametrize("text", ["fiev", "FIÈVRE", "fie\u0300vre", "  Fièvre? ", "ｆｉｅｖ", "ievr", "fever"])
def test_case_accents_and_width_do_not_matter(text):
    assert found(text) == [("fever", None)]


@pytest.mark.parametrize("text", ["咳", "嗽", "咳嗽", "嗽 咳"])
def test_chinese_matches_from_any_character(text):
    assert found(text) == [("cough", None)]


@pytest.mark.parametrize("text", ["itch sev", "severe itching", "SEVERE", "Itching: severe"])
def test_words_can_name_an_answer(text):
    (finding,) = find_findings(MODEL, text)
    assert finding.title == "Itching — Severe"
    assert MODEL.interview({finding.question_id: finding.answer}).replies["itch"].code == 3


def test_a_negation_finds_the_answer_no():
    assert found("no sputum") == [("sputum", "0")]


def test_help_serves_as_synonyms():
    assert found("pruritus") == [("itch", None)]


@pytest.mark.parametrize("text", ["", "  ", "?", "itch sputum", ".*"])
def test_nothing_matches(text):
    assert found(text) == []


def test_closer_matches_come_first():
    wordings = {"inside": "Heartburn", "long": "Any ear pain at night", "short": "Ear pain"}
    questions = [choice("site", "ear", "nose", wording="Where?"), *(choice(k, wording=v) for k, v in wordings.items())]
    model = random_model(questions)
    assert found("ear", model) == [("short", None), ("long", None), ("inside", None), ("site", "ear")]
    assert len(find_findings(model, "ear", most=2)) == 2


@pytest.mark.parametrize(
    ("wording", "text"),
    [("Ødem", "odem"), ("Fußpilz", "FUSS"), ("Ból głowy", "bol glowy"), ("Кашель", "каш"), ("İshal", "ishal")],
)
def test_other_alphabets(wording, text):
    assert found(text, random_model([choice("q", wording=wording)])) == [("q", None)]


@given(st.text(st.characters(categories=["L", "Nd", "Zs", "P"]), max_size=12))
def test_any_wording_finds_itself(text):
    assert ("q", None) in found(f"x {text}", random_model([choice("q", wording=f"x {text}")]))


def test_diagnoses_by_name_or_code_likeliest_first():
    model = replace(MODEL, diagnoses=(replace(MODEL.diagnoses[0], code="J11.1"), *MODEL.diagnoses[1:]))
    interview = model.interview({"fever": "1"})
    assert find_diagnoses(interview) == list(interview.posterior.items())
    assert find_diagnoses(interview, "meniere") == [("Ménière", interview.posterior["Ménière"])]
    assert [name for text in ("j11", "鼻炎") for name, _ in find_diagnoses(interview, text)] == ["Flu", "过敏性鼻炎"]
