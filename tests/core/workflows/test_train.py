from dataclasses import replace

import msgspec
import numpy as np
import pytest

import core
from core.errors import InputError
from core.facts import Diagnosis, Facts
from core.progress import Progress, Stage
from core.summary import Summary
from core.training.settings import TrainingSettings
from core.training.subtypes import find_subtypes
from core.validation.schemes import Scheme
from core.validation.sentences import method_text
from core.workflows.train import train_and_validate
from tests.builders import cases_from, numbered_questions, random_model, sample_cases

QUICK = TrainingSettings(components=1, calibrate=False)
TRUTH = random_model(numbered_questions([2, 3, 4] * 3))
CASES = sample_cases(TRUTH, 300, gaps=0.1)


@pytest.fixture(scope="module")
def trained():
    return train_and_validate(CASES, QUICK)


def test_the_summary_is_stored_in_the_model_file_and_follows_the_seed(trained, tmp_path):
    core.save(trained.model, tmp_path / "m.nextdx")
    assert core.load(tmp_path / "m.nextdx").validation == train_and_validate(CASES, QUICK).validation.summary


@pytest.mark.parametrize(
    "damage", [{"threshold": 0.123}, {"confusion": [[9, 0, 1]]}, {"calibration": []}, {"cases": -1}, {"stops": []}]
)
def test_an_impossible_summary_does_not_load(trained, damage):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(msgspec.to_builtins(trained.model.validation) | damage, Summary)


def test_a_cant_miss_flag_lengthens_the_stated_interviews(trained):
    before = trained.described(threshold=0.8)
    after = before.described(Facts("Chest pain"), [Diagnosis("d2", code="I21", miss_cost=50)])
    assert after.model.facts.name == "Chest pain"
    assert after.model.diagnoses[2] == Diagnosis("d2", CASES.counts[2], "I21", miss_cost=50)
    assert after.model.validation.threshold == 0.8
    assert after.model.validation.stop.questions > before.model.validation.stop.questions + 0.5
    assert after.described(diagnoses=[Diagnosis("d2")]).model.validation == before.model.validation


def test_a_test_file_is_scored_in_place_of_folds():
    test = sample_cases(TRUTH, 70, seed=1)
    summary = train_and_validate(CASES, QUICK, Scheme("test-file"), test=test).model.validation
    assert (method_text(summary.method), summary.cases) == ("a separate test table", 70)
    assert summary.histogram.steps > 0


def test_an_unsuitable_scheme_is_refused_before_any_training():
    updates = []
    with pytest.raises(InputError, match="site column"):
        train_and_validate(CASES, scheme=Scheme("site"), progress=Progress(updates.append))
    assert not updates


def test_progress_only_moves_forward_and_reports_a_loss_for_each_fold():
    updates = []
    train_and_validate(CASES, QUICK, progress=Progress(updates.append))
    assert np.diff([update.fraction for update in updates]).min() > -1e-9
    assert sum(update.loss is not None and update.stage is Stage.VALIDATING for update in updates) == 5


def test_groups_are_described_but_not_validated():
    found = train_and_validate(replace(CASES, diagnoses=(), labels=np.full(len(CASES), -1)))
    assert found.validation is found.described(threshold=0.9).model.validation is None
    assert [subtype.diagnosis for subtype in found.subtypes] == list(found.model.diagnosis_names)


def test_planted_subtypes_are_found_and_none_is_invented():
    rng, kinds = np.random.default_rng(0), np.repeat([0, 1, 2], [210, 90, 300])
    yes = np.array([[0.95] * 3 + [0.05] * 3, [0.05] * 3 + [0.95] * 3, [0.5] * 6])[kinds]
    cases = cases_from(numbered_questions([2] * 6), rng.random(yes.shape) < yes, kinds // 2)
    larger, smaller, plain = find_subtypes(cases)
    assert [subtype.diagnosis for subtype in (larger, smaller, plain)] == ["d0", "d0", "d1"]
    assert (larger.share, smaller.share) == pytest.approx((0.7, 0.3), abs=0.03)
    assert len(larger.answers) == 4
    assert all(answer.answer == str(int(answer.question < "q3")) for answer in larger.answers)
