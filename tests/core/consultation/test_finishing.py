import pytest

from core.consultation.finishing import diagnoses_meant, outcome_of
from core.facts import Diagnosis

KNOWN = [
    Diagnosis("Reflux", code="K21"),
    Diagnosis("Lichen planus"),
    Diagnosis("Lichen"),
    Diagnosis("Ménière's disease", translations=(("zh", "梅尼埃病"),)),
]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" LICHEN ", ["Lichen", "Lichen planus"]),
        ("lich pl", ["Lichen planus", "lich pl"]),
        ("k21", ["Reflux"]),
        ("meniere", ["Ménière's disease", "meniere"]),
        ("梅尼埃病", ["Ménière's disease"]),
        ("Flu", ["Flu", "Reflux"]),
        ("Acute  gout", ["Acute gout"]),
    ],
)
def test_what_is_typed_finds_the_models_diagnosis_or_stands_as_another(typed, meant):
    assert [diagnosis.name for diagnosis in diagnoses_meant(typed, KNOWN)] == meant


def test_with_nothing_typed_the_first_choice_records_no_diagnosis():
    first, *others = diagnoses_meant("", KNOWN)
    outcome = outcome_of(first, confirmed=True)
    assert (outcome.diagnosis, outcome.confirmed, others) == ("", False, KNOWN)
