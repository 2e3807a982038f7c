from dataclasses import replace

import numpy as np

from core.conditions import only_if
from core.support.phrases import share
from core.training.settings import TrainingSettings
from core.validation.baselines import best_fixed_order
from core.validation.dossier import Dossier
from core.validation.exhibits import probabilities, questions
from core.validation.exhibits.contents import Medium, exhibits, warning_texts
from core.validation.run import evaluate
from core.validation.sentences import fixed_form_needs, interval
from core.workflows.train import train_and_validate
from tests.builders import cases_from, choice, numbered_questions, random_model, sample_cases

QUESTIONS = [*numbered_questions([3] * 5), *(choice(name, "a", "b", "c", test="Biopsy", cost=9) for name in "xyz")]
MODEL = random_model(QUESTIONS, sizes=(1, 1, 1, 1))
CASES = sample_cases(MODEL, 300)
FOUND = evaluate(MODEL, CASES)


def shown(dossier, medium):
    return {exhibit.title: exhibit for exhibit in exhibits(dossier, medium)}


def test_every_medium_shows_stress_tests_and_each_diagnosiss_record():
    stop = FOUND.summary.stop
    for medium in Medium:
        found = shown(Dossier(MODEL, FOUND), medium)
        lacking = f"{share(stop.sure_of_unlisted.value)} of patients whose diagnosis the model lacks"
        assert lacking in dict(found["Key figures"].rows)["Under stress"]
        assert found["Tests"].rows == [("Biopsy", interval(stop.effort.tests[0][1]))]
        assert f"{stop.effort.screens:.1f} screens" in dict(found["Key figures"].rows)["On the screen"]
        assert sum(int(row[1]) for row in found["Each diagnosis's advice"].rows) == round(300 * stop.confident.share)
        assert found["Questions that carry the model"].rows
    stressed = [text for _, text in found["Confidently wrong advice"].rows]
    assert stressed[1:] == [interval(stop.sure_and_wrong_with_slips), interval(stop.sure_of_unlisted)]


def test_a_check_withholds_confident_advice_where_the_models_own_validation_does():
    first, *others = FOUND.summary.diagnoses
    doubted = replace(first, sensitivity=replace(first.sensitivity, low=0))
    model = replace(MODEL, validation=replace(FOUND.summary, diagnoses=(doubted, *others)))
    dossier = Dossier(model, evaluate(model, CASES))
    assert shown(dossier, Medium.TERMINAL)["Each diagnosis's advice"].rows[0] == ("d0", "Never", "–")
    assert any(text.endswith("ever to be confident: d0.") for text in warning_texts(dossier))


def test_the_short_form_is_as_long_as_the_headline_says_and_in_the_order_that_was_scored():
    form, length = questions.short_form(MODEL, FOUND.summary), fixed_form_needs(FOUND.summary)
    order = best_fixed_order(MODEL, 8, np.random.default_rng(0))[:length]
    assert [row[1] for row in form.rows] == [QUESTIONS[place].wording for place in order]
    assert form.rows[-1][-1] == interval(FOUND.summary.fixed_order.accuracy[length])


def test_a_cant_miss_diagnosis_is_drawn_first():
    rarest = int(CASES.counts.argmin())
    diagnoses = tuple(replace(d, miss_cost=9 if place == rarest else 1) for place, d in enumerate(MODEL.diagnoses))
    panels = probabilities.decision_curves(replace(MODEL, diagnoses=diagnoses), FOUND).chart.panels
    assert [panel.title for panel in panels[:2]] == [f"d{rarest}", f"d{CASES.counts.argmax()}"]


def test_the_terminal_works_out_no_curve_and_no_short_form(monkeypatch):
    for module, name in ((probabilities, "_main"), (questions, "best_fixed_order")):
        monkeypatch.delattr(module, name)
    assert "Key figures" in shown(Dossier(MODEL, FOUND), Medium.TERMINAL)


def test_a_skipped_follow_up_is_not_missing_and_the_paper_form_says_when_it_applies():
    asked = [
        choice("cough"),
        choice("sputum", "clear", "green", condition=only_if("cough", "=", "yes")),
        choice("rare"),
    ]
    labels = np.arange(120) % 3
    values = np.c_[labels > 0, np.where(labels > 0, labels - 1, np.nan), np.r_[0, 1, [np.nan] * 118]]
    values[1:25:3, 1] = np.nan
    cases = cases_from(asked, values, labels, sites=np.r_[0, [1] * 119], site_names=("Hut", "Ward"))
    trained = train_and_validate(cases, TrainingSettings(components=1, calibrate=False))
    found = shown(Dossier(trained.model, trained.validation), Medium.REPORT)
    rows = {question: rest for question, *rest in found["The cases' characteristics"].rows}
    assert rows["sputum"] == ["clear: 32 (44%); green: 40 (56%)", "10%"]
    assert rows["rare"][0] == "Under 5 answers"
    assert "the 11% of cells that did not apply" in dict(found["Data"].rows)["Unknown"]
    form = found["The best short fixed form"].rows
    assert form[1][1:3] == ("sputum (only if it applies, by “cough”)", "clear / green")
    assert [row[0] for row in found["Each site"].rows] == ["Ward"]
