from dataclasses import replace

from core.consultation.model_card import about
from core.facts import HOLDS_PATIENT_DATA, Adaptation
from core.validation.sentences import headline
from core.workflows.train import train_and_validate
from tests.builders import numbered_questions, sample_cases
from tests.consultations import clinic_model


def test_facts_that_were_not_written_are_said_to_be_missing():
    facts, validation, _ = about(clinic_model())
    assert facts.title == "Chest clinic, version 2"
    assert (dict(facts.rows)["Limits"], dict(facts.rows)["Population"]) == ("Adults only.", "Not stated")
    assert "not been validated" in dict(validation.rows)["Result"]


def test_a_validated_model_shows_its_figures_and_each_diagnosis():
    model = train_and_validate(sample_cases(clinic_model(numbered_questions([3] * 6)), 150)).model
    flu = replace(model.diagnoses[0], code="J11", note="Notifiable.", miss_cost=5)
    facts, validation, diagnoses = about(replace(model, diagnoses=(flu, *model.diagnoses[1:])))
    assert dict(facts.rows)["Trained on"] == "150 cases and 6 questions."
    assert dict(validation.rows)["Result"] == headline(model.validation)
    text = dict(diagnoses.rows)["Flu (J11)"]
    found = f"found in {model.validation.diagnoses[0].sensitivity.value:.0%}"
    assert all(part in text for part in (f"{flu.cases} cases", found, "costs 5 times", "Notifiable."))


def test_it_says_what_a_model_gives_away_and_what_adapting_did():
    model = clinic_model()
    assert not {"Patient data", "Before sharing", "Adapted"} & dict(about(model)[0].rows).keys()
    adapted = Adaptation("pemba.csv", 100, 0.43, 0.45, 2.1, 1.9)
    training = replace(model.training, holds_patient_data=True, first_format=1, adaptations=(adapted,))
    rows = dict(about(replace(model, training=training))[0].rows)
    assert rows["Patient data"] == HOLDS_PATIENT_DATA
    assert "Retrain it before it is shared" in rows["Before sharing"]
    assert all(part in rows["Adapted"] for part in ("100 local cases from pemba.csv", "43% to 45%", "2.100 to 1.900"))
