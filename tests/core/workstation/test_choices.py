from dataclasses import replace

import msgspec
import pytest

from core.facts import Facts
from core.files.model_file import fingerprint
from core.workstation.choices import Choices, Inheritance, choices_of, start_with
from tests.consultations import NAMES, clinic_model

MODEL = clinic_model()
LOCAL = dict(zip(NAMES, (0.12, 0.48, 0.2, 0.2), strict=True))
REMEMBERED = {fingerprint(MODEL): choices_of(MODEL.interview().with_prevalence(LOCAL).ranking_per_cost(False))}


@pytest.mark.parametrize(
    ("model", "inheritance", "prevalence"),
    [
        (MODEL, Inheritance.NONE, LOCAL),
        (replace(clinic_model(seed=1), facts=Facts("Chest clinic", "3")), Inheritance.KEPT, LOCAL),
        (clinic_model(names=NAMES[:2]), Inheritance.KEPT, {"Flu": 0.2, "Pneumonia": 0.8}),
        (clinic_model(names=(*NAMES, "Asthma")), Inheritance.LOST, None),
        (replace(clinic_model(seed=1), facts=Facts("Renamed")), Inheritance.LOST, None),
        (replace(clinic_model(names=("Gout", "Sprain")), facts=Facts("Joints")), Inheritance.NONE, None),
    ],
)
def test_a_local_prevalence_is_kept_or_its_loss_is_reported(model, inheritance, prevalence):
    start = start_with(model, REMEMBERED)
    assert start.inheritance is inheritance
    assert start.interview.prevalence == (prevalence and pytest.approx(prevalence))


def test_choosing_the_training_mix_is_inherited_too():
    second = clinic_model(seed=1)
    later = msgspec.structs.replace(choices_of(second.interview()), chosen_at=1e12)
    start = start_with(clinic_model(seed=2), REMEMBERED | {fingerprint(second): later})
    assert (start.inheritance, start.interview.prevalence) == (Inheritance.NONE, None)


def test_what_the_first_release_stored_still_counts():
    stored = {fingerprint(MODEL): msgspec.json.decode(msgspec.json.encode([LOCAL, False]), type=Choices)}
    interview = start_with(MODEL, stored).interview
    assert (interview.prevalence, interview.per_cost) == (pytest.approx(LOCAL), MODEL.interview().per_cost)
    assert start_with(clinic_model(seed=1), stored).earlier == LOCAL
    assert start_with(clinic_model(seed=1), REMEMBERED).interview.per_cost is False
