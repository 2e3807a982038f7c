from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.consultation.jottings import complaint_in, mentions
from core.consultation.search import find_diagnoses, find_findings
from core.question import Question, Scale
from tests.builders import choice, random_model
from tests.consultations import clinic_model

MODEL = clinic_model()


def found(text, model=MODEL):
    return [(finding.question_id, finding.answer) for finding in find_findings(model, text)]


@pytest.mark.parametrize("text", ["fiev", "FIÈVRE", "fie\u0300vre", "  Fièvre? ", "ｆｉｅｖ", "fever", "has a fever"])
def test_case_accents_and_width_do_not_matter(text):
    assert found(text) == [("fever", "1")]


@pytest.mark.parametrize("text", ["咳", "嗽", "咳嗽", "嗽 咳"])
def test_chinese_matches_from_any_character(text):
    assert found(text) == [("cough", "1")]


@pytest.mark.parametrize("text", ["itch sev", "severe itching", "SEVERE", "Itching: severe"])
def test_words_can_name_an_answer(text):
    (finding,) = find_findings(MODEL, text)
    assert finding.title == "Itching — Severe"
    assert MODEL.interview({finding.question_id: finding.answer}).replies["itch"].code == 3


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("no sputum", "sputum"),
        ("denies itching", "itch"),
        ("pas de fièvre", "fever"),
        ("无咳嗽", "cough"),
        ("fever neg", "fever"),
    ],
)
def test_a_negation_finds_the_answer_no(text, question):
    assert found(text) == [(question, "0")]


def test_help_serves_as_synonyms():
    assert found("pruritus") == [("itch", None)]


@pytest.mark.parametrize("text", ["", "  ", "?", "itch sputum", ".*"])
def test_nothing_matches(text):
    assert found(text) == []


def test_closer_matches_come_first():
    wordings = {"inside": "Heartburn", "long": "Any ear pain at night", "short": "Ear pain"}
    questions = [choice("site", "ear", "nose", wording="Where?"), *(choice(k, wording=v) for k, v in wordings.items())]
    model = random_model(questions)
    assert found("ear", model) == [("short", "yes"), ("long", "yes"), ("site", "ear"), ("inside", None)]
    assert len(find_findings(model, "ear", most=2)) == 2


@pytest.mark.parametrize(
    ("wording", "text"),
    [
        ("Ødem", "odem"),
        ("Fußpilz", "FUSS"),
        ("Ból głowy", "bol glowy"),
        ("Кашель", "каш"),
        ("İshal", "ishal"),
        ("سعال", "السعال"),
    ],
)
def test_other_alphabets(wording, text):
    assert found(text, random_model([choice("q", wording=wording)])) == [("q", "yes")]


@given(st.text(st.characters(categories=["L", "Nd", "Zs", "P"]), max_size=12))
def test_any_wording_finds_itself(text):
    assert "q" in dict(found(f"x {text}", random_model([choice("q", wording=f"x {text}")])))


WARD = random_model(
    [
        *(choice(wording.lower(), wording=wording) for wording in ("Cough", "Fever", "Nose bleed", "Hypotension")),
        *(choice(wording.lower(), wording=wording) for wording in ("Diarrhoea", "Edema", "Tumour", "Goiter")),
        *(choice(f"hep_{kind}", wording=f"Hepatitis {kind}") for kind in "BA"),
        choice("sex", "F", "M"),
        choice("sob", wording="Dyspnoea", other_words=("short of breath",)),
        choice("nausea", wording="Nausea, with or without vomiting"),
        choice("appetite", wording="No appetite"),
        choice("rash", wording="Rash (yes/no)"),
        choice("complaint", "cough", "pain", "other", wording="Reason for the visit", ask_first=True),
        Question("tsh", "TSH", scale=Scale("mU/L", cuts=(4.0,), seen=(0.01, 60.0))),
        Question("b12", "Vitamin B12", scale=Scale("ng/L", cuts=(200.0,), seen=(50.0, 900.0))),
        *(Question(f"bp: {at}", "Pressure", scale=Scale(cuts=(99.0,)), part_of=("bp", at)) for at in (0, 1)),
        Question("age", "How old?", scale=Scale("years", cuts=(40.0,), seen=(1.0, 90.0))),
    ]
)


def understood(text):
    best = [each.matches[0] if each.matches else each.text for each in mentions(WARD, text)]
    return [each if isinstance(each, str) else (each.question_id, each.answer) for each in best]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("diarrhea", "diarrhoea"),
        ("oedema", "edema"),
        ("tumor", "tumour"),
        ("goitre", "goiter"),
        ("dyspnea", "sob"),
        ("short of breath", "sob"),
        ("hepatitis a", "hep_A"),
    ],
)
def test_other_words_and_spellings_are_no_misspellings(text, question):
    assert (understood(text), find_findings(WARD, text)[0].corrected) == ([(question, "yes")], False)


@pytest.mark.parametrize(
    ("text", "question"), [("feaver", "fever"), ("cuogh", "cough"), ("diarea", "diarrhoea"), ("hypotne", "hypotension")]
)
def test_small_misspellings_are_marked(text, question):
    assert [(match.question_id, match.corrected) for match in find_findings(WARD, text)[:1]] == [(question, True)]


def test_an_opposite_is_no_misspelling():
    assert understood("hypertension") == ["hypertension"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cough, no fever", [("cough", "yes"), ("fever", "no")]),
        ("cough and fever but no tumour", [("cough", "yes"), ("fever", "yes"), ("tumour", "no")]),
        ("no cough or fever", [("cough", "no"), ("fever", "no")]),
        ("no fever, cough or edema", [("fever", "no"), ("cough", "no"), ("edema", "no")]),
        ("denies fever, edema, and cough", [("fever", "no"), ("edema", None), ("cough", None)]),
        ("no fever, has cough, edema", [("fever", "no"), ("cough", "yes"), ("edema", "yes")]),
        ("no fever/cough. edema\ntumour", [("fever", "no"), ("cough", "no"), ("edema", "yes"), ("tumour", "yes")]),
        ("fever no cough", [("fever", "yes"), ("cough", "no")]),
        ("fever -ve, ?edema, cough for 3 days", [("fever", "no"), ("edema", None), ("cough", "yes")]),
        ("fever-, -edema, w/o cough", [("fever", "no"), ("edema", "no"), ("cough", "no")]),
        ("doesn't have fever. no history of tumor", [("fever", "no"), ("tumour", "no")]),
        ("cough fever b12 300 tsh 3", [("cough", "yes"), ("fever", "yes"), ("b12", "300"), ("tsh", "3")]),
        ("nose cough", ["nose cough"]),
        ("45M, tsh12.5, BP 140/90", [("age", "45"), ("sex", "M"), ("tsh", "12.5"), ("bp: 0", "140"), ("bp: 1", "90")]),
        ("45yo F", [("age", "45"), ("sex", "F")]),
        ("no nose bleed", [("nose bleed", "no")]),
        ("TSH 12.5", [("tsh", "12.5")]),
        ("tsh=12,5; b12 300 ng/L,45 years", [("tsh", "12.5"), ("b12", "300"), ("age", "45")]),
        ("tsh <0.1, age 45, hiccups", [("tsh", "<0.1"), ("age", "45"), "hiccups"]),
        ("nausea, with or without vomiting", [("nausea", "yes")]),
        ("45 years, f", [("age", "45"), ("sex", "F")]),
        ("no appetite", [("appetite", "yes")]),
        ("appetite", [("appetite", None)]),
        ("no rash", [("rash", None)]),
    ],
)
def test_a_jotted_line(text, expected):
    assert understood(text) == expected


def test_a_tie_or_a_misspelling_is_not_sure():
    found = mentions(WARD, "hepatitis, cuogh, hepatitis b, cough, hiccups")
    assert [each.is_sure for each in found] == [False, False, True, True, False]


def test_a_doubtful_value_is_not_an_answer_yet():
    [match] = find_findings(WARD, "age 455")
    assert (match.answer, match.doubted) == (None, "455")


@pytest.mark.parametrize("text", ["yes", "no", "n", "12", "210"])
def test_what_names_no_finding_gives_no_answer(text):
    assert not any(match.answer for match in find_findings(WARD, text))


def test_the_first_finding_also_answers_the_presenting_complaint():
    assert complaint_in(WARD, mentions(WARD, "cough, fever")).title == "Reason for the visit — cough"
    assert complaint_in(WARD, mentions(WARD, "no cough")) is None


def test_diagnoses_by_name_or_code_likeliest_first():
    model = replace(MODEL, diagnoses=(replace(MODEL.diagnoses[0], code="J11.1"), *MODEL.diagnoses[1:]))
    interview = model.interview({"fever": "1"})
    assert find_diagnoses(interview) == list(interview.posterior.items())
    assert find_diagnoses(interview, "meniere") == [("Ménière", interview.posterior["Ménière"])]
    assert [name for text in ("j11", "鼻炎") for name, _ in find_diagnoses(interview, text)] == ["Flu", "过敏性鼻炎"]
