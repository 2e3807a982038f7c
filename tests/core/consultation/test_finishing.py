import pytest

from core.consultation.finishing import diagnoses_meant, outcome_of
from core.facts import Diagnosis

KNOWN = [
    Diagnosis("Reflux", code="K21"),
    Diagnosis("Lichen planus"),
    Diagnosis("Lichen"),
    Diagnosis("Pernicious anaemia"),
    Diagnosis("Ménière's disease", translations=(("zh", "梅尼埃病"),)),
]


@pytest.mark.parametrize(
    ("typed", "names", "is_clear"),
    [
        (" LICHEN ", ["Lichen", "Lichen planus"], True),
        ("lich pl", ["Lichen planus", "lich pl"], True),
        ("lich", ["Lichen planus", "Lichen", "lich"], False),
        ("k21", ["Reflux"], True),
        ("meniere", ["Ménière's disease", "meniere"], True),
        ("梅尼埃病", ["Ménière's disease"], True),
        ("pernicious anemia", ["Pernicious anaemia"], True),
        ("reflxu", ["Reflux", "reflxu"], False),
        ("Flu", ["Flu"], True),
        ("Acute  gout", ["Acute gout"], True),
    ],
)
def test_what_is_typed_finds_the_models_diagnosis_or_stands_as_another(typed, names, is_clear):
    meant = diagnoses_meant(typed, KNOWN)
    assert ([diagnosis.name for diagnosis in meant.diagnoses], meant.is_clear) == (names, is_clear)


def test_with_nothing_typed_the_first_choice_records_no_diagnosis():
    first, *others = diagnoses_meant("", KNOWN).diagnoses
    outcome = outcome_of(first, confirmed=True)
    assert (outcome.diagnosis, outcome.confirmed, others) == ("", False, KNOWN)
