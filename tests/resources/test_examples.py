from collections import Counter
from dataclasses import replace

import pytest

import core
from core.tables.apply.preparing import prepare
from resources.examples import EXAMPLES
from resources.rebuild_examples import build

# The complete rows of each UCI set.
COUNTS = {
    "dermatology": {
        "Psoriasis": 111,
        "Lichen planus": 71,
        "Seborrhoeic dermatitis": 60,
        "Chronic dermatitis": 48,
        "Pityriasis rosea": 48,
        "Pityriasis rubra pilaris": 20,
    },
    "heart": {"No significant narrowing": 160, "Coronary artery disease": 137},
}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_is_validated_credited_and_made_from_its_table(example):
    model, prepared = core.load(example.model), prepare(example.table, example.target, example.dictionary)
    assert {diagnosis.name: diagnosis.cases for diagnosis in model.diagnoses} == COUNTS[example.name]
    assert model.validation.beats_guessing
    assert "demonstration" in model.facts.limits
    assert "CC BY 4.0" in model.facts.data_source
    assert prepared.problems == ()
    assert len(model.questions) == len(prepared.table.columns) - 1
    for question, described in zip(model.questions, prepared.cases.questionnaire, strict=True):
        assert replace(question, scale=described.scale) == described
        assert question.wording.endswith("?")
        assert question.scale is None or question.scale.unit


def test_rebuilding_gives_the_same_description():
    rebuilt, shipped = build(EXAMPLES[1]), core.load(EXAMPLES[1].model)
    assert (rebuilt.facts, rebuilt.diagnoses) == (shipped.facts, shipped.diagnoses)


@pytest.mark.parametrize(
    ("place", "answers", "expected"),
    [
        (0, {"knees_elbows": "severe", "scalp": "moderate", "rete_clubbing": "moderate"}, "Psoriasis"),
        (0, {"polygonal_papules": "moderate", "oral_mucosa": "moderate"}, "Lichen planus"),
        (0, {"follicular_papules": "moderate", "follicular_plug": "moderate"}, "Pityriasis rubra pilaris"),
        (1, {"thallium_scan": "reversible", "exercise_angina": "yes", "vessels": "2"}, "Coronary artery disease"),
    ],
)
def test_textbook_findings_lead_to_the_textbook_diagnosis(place, answers, expected):
    assert next(iter(core.load(EXAMPLES[place].model).interview(answers).posterior)) == expected


def test_the_skin_model_has_one_biopsy_and_is_wholly_in_french_too():
    model = core.load(EXAMPLES[0].model)
    assert Counter(question.test for question in model.questions) == {"": 12, "Skin biopsy": 22}
    assert not model.questionnaire[model.interview().next_question].test
    assert model.languages == ("en", "fr") and "model-translated" in model.facts.limits
    french = model.in_language("fr")
    assert "Lichen plan" in french.diagnosis_names
    for ours, theirs in zip(model.questions, french.questions, strict=True):
        assert ours.wording != theirs.wording and (ours.scale or ours.labels != theirs.labels)


def test_the_heart_model_opens_with_age_and_sex_and_explains_its_angina():
    model = core.load(EXAMPLES[1].model)
    assert [question.id for question in model.questions if question.ask_first][:2] == ["age", "sex"]
    assert len({question.test for question in model.questions} - {""}) == 5 and model.training.complete
    assert all(question.other_words for question in model.questions)
    disease = [model.interview({"chest_pain": pain}).posterior["Coronary artery disease"] for pain in (None, "typical")]
    assert disease[1] < disease[0] and "referred for angiography" in model.questionnaire["chest_pain"].help
