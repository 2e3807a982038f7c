from dataclasses import replace

import msgspec
import numpy as np
import pytest

from core.cases import Subgroups
from core.summary import Weakness
from core.training.settings import TrainingSettings
from core.validation.cautions import warning_texts
from core.validation.detail.groups import by_site, by_subgroup
from core.validation.run import evaluate, validate
from core.validation.schemes import Scheme
from core.validation.sentences import headline
from tests.builders import cases_from, choice, numbered_questions, random_model, sample_cases

QUICK = TrainingSettings(components=1, calibrate=False)
TRUTH = random_model(numbered_questions([2, 3, 4] * 2), sizes=(1, 1, 1))


def weaknesses(summary):
    return [caution.weakness for caution in summary.warnings]


def test_a_summary_names_nothing_that_a_few_patients_gave():
    cases = sample_cases(TRUTH, 120)
    labels, patients = cases.labels.copy(), np.arange(120)
    labels[:2], labels[2:10], labels[10:16], patients[2:10] = 3, 4, 5, 2
    names = (*cases.diagnoses, "Kuru", "One patient's eight visits", "Yaws")
    summary = evaluate(TRUTH, replace(cases, diagnoses=names, labels=labels, patients=patients)).summary
    stored = msgspec.json.encode(summary).decode()
    assert "Kuru" not in stored and "eight visits" not in stored
    assert [(d.name, d.cases) for d in summary.diagnoses[3:]] == [("Yaws", 6), ("Rare unlisted diagnoses", 10)]
    assert sum(times for _, _, times in summary.confusion) == 120


def test_an_answer_that_occurs_once_is_kept_out_of_the_summary():
    labels = np.arange(60) % 2
    found = validate(
        cases_from([choice("rash", "no", "yes", "purpuric")], np.r_[labels[1:], 2][:, None], labels), QUICK
    )
    assert "purpuric" not in str(found.summary) and Weakness.LONE_ANSWERS not in weaknesses(found.summary)


def test_a_leak_heads_the_questions_that_carry_the_model():
    rng, labels = np.random.default_rng(0), np.arange(300) % 3
    weak = np.where(rng.random((300, 5)) < 0.4, labels[:, None], rng.integers(3, size=(300, 5)))
    honest = validate(cases_from(numbered_questions([3] * 5), weak, labels), QUICK).summary
    leaky = validate(cases_from(numbered_questions([3] * 6), np.c_[weak, labels], labels), QUICK).summary
    assert len(honest.carriers) == 5 and honest.carriers[0].share < 0.4
    assert sum(carrier.share for carrier in honest.carriers) == pytest.approx(1)
    assert leaky.carriers[0].question == "q5" and leaky.carriers[0].share > 0.9
    assert Weakness.ONE_QUESTION not in weaknesses(honest)
    assert "nearly the whole model: q5." in warning_texts(leaky)[0]


def site_bound_cases():
    """Each site has a code of its own for each diagnosis, which tells nothing anywhere else."""
    sites, labels = np.arange(240) // 80, np.arange(240) % 4
    question = choice("code", *map(str, range(12)))
    return cases_from([question], (4 * sites + labels)[:, None], labels, sites=sites, site_names=("A", "B", "C"))


def test_the_headline_also_gives_the_figure_for_an_unseen_site():
    found = validate(site_bound_cases(), QUICK)
    summary = found.summary
    assert summary.scores.accuracy.value == 1
    assert summary.unseen_site.scores.accuracy.value == 0.25
    assert "At an unseen site, right 25 times in 100" in headline(summary)
    assert Weakness.SITE_BOUND in weaknesses(summary)
    for scored, accuracy in ((found.scored, 1), (found.at_unseen_sites, 0.25)):
        assert [(s.name, s.cases, s.accuracy.value) for s in by_site(scored)] == [(n, 80, accuracy) for n in "ABC"]


def test_validation_by_site_is_its_own_figure_for_an_unseen_site():
    summary = validate(site_bound_cases(), QUICK, Scheme("site")).summary
    assert summary.unseen_site.scores == summary.scores
    assert headline(summary).startswith("At an unseen site, no better than guessing")
    assert Weakness.SITE_BOUND not in weaknesses(summary)


def test_one_site_has_no_unseen_site():
    cases = replace(site_bound_cases(), sites=np.zeros(240, int))
    assert validate(cases, QUICK).summary.unseen_site is None


def test_a_subgroup_that_the_model_fails_stands_out():
    cases = sample_cases(TRUTH, 600)
    index = np.arange(600) % 3 - 1
    labels = np.where(index == 1, (cases.labels + 1) % 3, cases.labels)
    cases = replace(cases, labels=labels, subgroups=(Subgroups("sex", ("female", "male"), index),))
    female, male, unknown = by_subgroup(evaluate(TRUTH, cases).scored)["sex"]
    posteriors = TRUTH.posteriors(cases.codes(TRUTH.questionnaire))[index == 1]
    assert (female.name, male.name, unknown.name, male.cases) == ("female", "male", "", 200)
    assert male.accuracy.value == np.mean(posteriors.argmax(axis=1) == labels[index == 1])
    assert male.shown == pytest.approx(posteriors.max(axis=1).mean())
    assert female.calibration_error < 0.1 and male.calibration_error > 0.5


def test_whole_form_figures_come_only_from_whole_forms():
    cases, whole = sample_cases(TRUTH, 200), np.arange(200) < 120
    mixed = replace(cases, whole=whole)
    assert evaluate(TRUTH, mixed).summary.scores == evaluate(TRUTH, cases.take(np.arange(120))).summary.scores
    found = validate(mixed, QUICK).summary
    assert found.cases == 120 and Weakness.NO_WHOLE_FORMS not in weaknesses(found)
    assert Weakness.NO_WHOLE_FORMS in weaknesses(validate(replace(cases, whole=whole & False), QUICK).summary)


def test_the_training_table_is_noticed_although_training_set_some_of_it_aside():
    cases = sample_cases(TRUTH, 90)
    cases = replace(cases, diagnoses=(*cases.diagnoses, "Kuru"), labels=np.r_[3, cases.labels[1:]])
    learned = tuple(replace(d, cases=int(n)) for d, n in zip(TRUTH.diagnoses, cases.counts, strict=False))
    assert Weakness.SAME_TABLE in weaknesses(evaluate(replace(TRUTH, diagnoses=learned), cases).summary)
    assert Weakness.SAME_TABLE not in weaknesses(evaluate(TRUTH, cases).summary)
