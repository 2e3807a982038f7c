import gzip
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from core.consultation.case import Case, CaseOutcome
from core.files.fhir import bundle, save_bundle
from core.question import Question, Scale
from tests.builders import choice
from tests.consultations import busy_case, clinic_model, signed

SCHEMA = Path(__file__).parents[4] / "shared" / "formats" / "fhir" / "fhir.schema.json.gz"

TEXT, CODE = r"[ \r\n\t\S]+", r"\S+( \S+)*"
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)"
# The parts of R4 that a bundle uses, so that it is checked where there is no copy of the schema. "!" is required.
KINDS = {
    "Bundle": {"type!": "collection", "timestamp": TIME, "entry": ["Entry"]},
    "Entry": {"fullUrl!": r"urn:uuid:[0-9a-f-]{36}", "resource!": "Resource"},
    "Questionnaire": {"id": r"[\w.-]+", "status!": "active", "title": TEXT, "version": TEXT, "item": ["Question"]},
    "Question": {"linkId!": TEXT, "text": TEXT, "type!": "choice|quantity", "answerOption": ["Answer"]},
    "QuestionnaireResponse": {
        "contained": ["Resource"],
        "questionnaire": r"\S+",
        "status!": "in-progress|completed",
        "subject": "Reference",
        "authored": TIME,
        "item": ["Reply"],
    },
    "Reply": {"linkId!": TEXT, "text": TEXT, "answer": ["Answer"], "extension": ["Extension"]},
    "Answer": {"valueCoding": "Coding", "valueQuantity": "Quantity"},
    "Extension": {"url!": r"\S+", "valueCode": CODE},
    "RiskAssessment": {
        "status!": "preliminary",
        "method": "Concept",
        "subject!": "Reference",
        "occurrenceDateTime": TIME,
        "basis": ["Reference"],
        "prediction": ["Prediction"],
        "mitigation": TEXT,
        "note": ["Annotation"],
    },
    "Prediction": {"outcome": "Concept", "probabilityDecimal": float, "rationale": TEXT},
    "Condition": {
        "verificationStatus": "Concept",
        "category": ["Concept"],
        "code": "Concept",
        "subject!": "Reference",
        "recordedDate": TIME,
        "evidence": ["Evidence"],
    },
    "Evidence": {"detail": ["Reference"]},
    "Annotation": {"text!": TEXT},
    "Concept": {"coding": ["Coding"], "text": TEXT},
    "Coding": {"system": r"\S+", "code": CODE, "display": TEXT},
    "Quantity": {"value": float, "comparator": "[<>]=?", "unit": TEXT},
    "Reference": {"reference": TEXT, "type": "Patient", "identifier": "Identifier", "display": TEXT},
    "Identifier": {"value": TEXT},
}


def check(value, kind):
    if isinstance(kind, list):
        assert isinstance(value, list) and value
        for item in value:
            check(item, kind[0])
    elif kind is float:
        assert isinstance(value, int | float)
    elif kind == "Resource":
        check({key: item for key, item in value.items() if key != "resourceType"}, value["resourceType"])
    elif kind in KINDS:
        members = {name.rstrip("!"): member for name, member in KINDS[kind].items()}
        assert {name[:-1] for name in KINDS[kind] if name.endswith("!")} <= value.keys() <= members.keys()
        for name, item in value.items():
            check(item, members[name])
    else:
        assert re.fullmatch(kind, value), value


def awkward_case():
    questions = [choice("a\u00a0b", "two  spaces", "x\u3000y", wording="\x0b<b>"), Question("n", "", scale=Scale())]
    model = clinic_model(questions, ("a\u2028b", "$5-$10"))
    model = replace(model, diagnoses=(replace(model.diagnoses[0], code=" J11  1"), model.diagnoses[1]))
    return Case(
        model.interview({"a\u00a0b": "two  spaces", "n": "<0"}),
        " ",
        "\u00a0",
        outcome=CaseOutcome("a\u2028b", code=" J11  1"),
    )


CASES = [busy_case(), Case(clinic_model().interview()), awkward_case()]


def resources(case):
    return [entry["resource"] for entry in bundle(case)["entry"][-2:]]


@pytest.fixture(scope="module")
def errors_in():
    if not SCHEMA.exists():
        pytest.skip("needs the FHIR R4 JSON schema")
    from jsonschema import Draft6Validator

    schema = json.loads(gzip.decompress(SCHEMA.read_bytes()))
    # Trying only these of the 146 kinds of resource gives the same verdict many times sooner.
    kinds = ("Bundle", "Condition", "Questionnaire", "QuestionnaireResponse", "RiskAssessment")
    schema["oneOf"] = schema["definitions"]["ResourceList"]["oneOf"] = [{"$ref": f"#/definitions/{k}"} for k in kinds]
    return lambda document: list(Draft6Validator(schema).iter_errors(document))


@pytest.mark.parametrize("case", CASES)
def test_the_bundle_validates(errors_in, tmp_path, case):
    save_bundle(case, tmp_path / "case.json")
    document = json.loads((tmp_path / "case.json").read_bytes())
    assert errors_in(document) == []
    del document["entry"][-1]["resource"]["subject"]
    assert errors_in(document)


@pytest.mark.parametrize("case", CASES)
def test_every_member_has_the_name_and_form_that_fhir_gives_it(case):
    document = bundle(case)
    check(document, "Resource")
    document["entry"][-1]["resource"]["status"] = "done"
    with pytest.raises(AssertionError, match="done"):
        check(document, "Resource")


@pytest.mark.parametrize("case", CASES)
def test_rules_that_the_schema_does_not_check(case):
    document, (response, assessment) = bundle(case), resources(case)
    (questionnaire,) = response["contained"]
    assert not any(empty in json.dumps(document) for empty in ('""', "[]", "{}", "null"))
    assert response["questionnaire"] == f"#{questionnaire['id']}"
    assert document["entry"][-1]["resource"]["basis"] == [{"reference": document["entry"][-2]["fullUrl"]}]
    assert assessment["subject"]["display"] == (case.reference.strip() or "Unidentified patient")
    for question, item in zip(questionnaire.get("item", []), response.get("item", []), strict=True):
        assert question["linkId"] == item["linkId"]
        for answer in item.get("answer", []):
            assert answer in question["answerOption"] if question["type"] == "choice" else "valueQuantity" in answer


def test_no_dont_know_does_not_apply_and_put_off_stay_distinct():
    response, _ = resources(busy_case())
    said = {i["linkId"]: i["answer"][0] if "answer" in i else i["extension"][0]["valueCode"] for i in response["item"]}
    assert said == {
        "cough": {"valueCoding": {"code": "0", "display": "No"}},
        "sputum": "not-applicable",
        "temp": {"valueQuantity": {"value": 38.5, "unit": "°C"}},
        "fever": "asked-unknown",
        "itch": {"valueCoding": {"code": "3", "display": "Severe"}},
        "crp": {"valueQuantity": {"value": 5, "comparator": "<", "unit": "mg/L"}},
        "xray": "temp-unknown",
    }
    assert response["status"] == "in-progress"


@pytest.mark.parametrize(("confirmed", "status"), [(True, "confirmed"), (False, "provisional")])
def test_the_clinicians_diagnosis_comes_first_as_a_condition(confirmed, status):
    condition, response, _ = bundle(replace(busy_case(), outcome=CaseOutcome("Gout", confirmed, "M10")))["entry"]
    assert condition["resource"]["resourceType"] == "Condition"
    assert condition["resource"]["code"] == {"coding": [{"code": "M10"}], "text": "Gout"}
    assert condition["resource"]["verificationStatus"]["coding"][0]["code"] == status
    assert condition["resource"]["evidence"] == [{"detail": [{"reference": response["fullUrl"]}]}]


@pytest.mark.parametrize("outcome", [None, CaseOutcome()])
def test_the_models_leader_is_never_a_condition(outcome):
    assert "Condition" not in json.dumps(bundle(replace(busy_case(), outcome=outcome)))


def test_an_unconfirmed_leader_has_no_figure():
    leader, second = resources(Case(signed().interview({"s00": "yes"})))[1]["prediction"][:2]
    assert (leader, "probabilityDecimal" in second) == (
        {"outcome": {"text": "Ebola"}, "rationale": "unconfirmed"},
        True,
    )


def test_zero_is_a_value():
    assert resources(awkward_case())[0]["item"][1]["answer"] == [{"valueQuantity": {"value": 0, "comparator": "<"}}]


def test_predictions_are_percentages_and_notes_stay_text():
    case = replace(busy_case(), note="![x](y) <b>BP</b> < 90")
    _, assessment = resources(case)
    predicted = {entry["outcome"]["text"]: entry["probabilityDecimal"] / 100 for entry in assessment["prediction"]}
    assert predicted == pytest.approx(case.interview.posterior, rel=1e-12)
    notes = [note["text"] for note in assessment["note"]]
    assert r"!\[x\](y) \<b>BP\</b> < 90" in notes
    assert any(note.startswith("Local prevalence") for note in notes)
