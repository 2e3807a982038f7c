from dataclasses import replace

import pytest

from core.summary import Curve, Holdout, Method
from core.track_record import Effort, Ending, Stop
from core.validation.confusion import condensed_confusion
from core.validation.measures import estimate
from core.validation.run import evaluate
from core.validation.sentences import changes, describe_confusion, headline, key_figures
from core.validation.stops import default_threshold
from tests.builders import model_of, numbered_questions, random_model, sample_cases

MODEL = random_model(numbered_questions([3] * 8), sizes=(1,) * 6)
SUMMARY = evaluate(MODEL, sample_cases(MODEL, 400)).summary


def stop(threshold, accuracy, questions=6.2):
    return Stop(threshold, questions, estimate(accuracy * 1000, 1000), None, None, None)


@pytest.mark.parametrize(
    ("accuracy", "questions", "expected"),
    [
        (0.9, 40, "Right 9 times in 10 after 6 questions on average; a fixed form needs 15."),
        (0.86, 40, "Right 86 times in 100 after 6 questions on average; a fixed form needs 15."),
        (0.998, 40, "Right 99 times in 100 after 6 questions on average; a fixed form needs more than 16."),
        (0.998, 16, "Right 99 times in 100 after 6 questions on average; a fixed form needs all 16."),
    ],
)
def test_the_headline_never_flatters(accuracy, questions, expected):
    fixed = tuple(estimate(6 * step, 100) for step in range(17))
    stops = (stop(SUMMARY.threshold, accuracy),)
    assert headline(replace(SUMMARY, stops=stops, fixed_order=Curve(fixed, fixed), questions=questions)) == expected


def test_with_tests_the_headline_says_who_needed_them():
    tests = (("Scan", estimate(5, 100)), ("Biopsy", estimate(36, 100)))
    spared = replace(stop(SUMMARY.threshold, 0.9), effort=Effort(100, 3, 6, 20, estimate(90, 100), tests))
    assert headline(replace(SUMMARY, stops=(spared,))).endswith("with Biopsy for 36% of patients and Scan for 5%.")


def test_the_headline_says_so_when_most_interviews_end_inconclusive():
    unsure = replace(stop(SUMMARY.threshold, 0.9), inconclusive=Ending(0.84, estimate(80, 100)))
    assert "on average, though 84% end inconclusive;" in headline(replace(SUMMARY, stops=(unsure,)))


def test_the_default_threshold_is_the_lowest_that_loses_no_accuracy():
    stops = [stop(0.5, 0.9), stop(0.8, 0.85), stop(0.9, 0.895), stop(0.99, 0.9)]
    assert default_threshold(stops, commonest_share=0.3) == 0.9
    assert default_threshold(stops, commonest_share=0.92) == 0.99  # 0.9 would be met before any answer


def test_a_change_is_called_real_only_beyond_chance():
    better = replace(SUMMARY, scores=replace(SUMMARY.scores, accuracy=estimate(400, 400)))
    assert "within chance" in changes(SUMMARY, SUMMARY)[-1]
    assert "more than chance" in changes(SUMMARY, better)[-1]
    for otherwise, cause in (
        (replace(better, method=Method(Holdout.FOLDS, 5)), "now validated by stratified 5-fold"),
        (replace(better, diagnoses=(replace(better.diagnoses[0], cases=1), *better.diagnoses[1:])), "not the same"),
    ):
        text = " ".join(changes(SUMMARY, otherwise))
        assert cause in text and "chance" not in text


def test_a_condensed_confusion_matrix_keeps_the_confused_and_loses_no_case():
    summary = replace(SUMMARY, confusion=((0, 0, 90), (1, 1, 80), (2, 5, 7), (3, 2, 1), (5, 5, 9)))
    names, counts = condensed_confusion(summary, 3)
    assert names == ["d2", "d5", "4 others"]
    assert counts.tolist() == [[0, 7, 0], [0, 9, 0], [1, 0, 170]]


def test_right_to_left_names_do_not_take_the_sentences_numbers_with_them():
    first, second, *others = SUMMARY.diagnoses
    named = (replace(first, name="ملاريا"), replace(second, name="حصبة"), *others)
    text = describe_confusion(replace(SUMMARY, diagnoses=named, confusion=((0, 1, 7),)))
    assert text.endswith("\u2067ملاريا\u2069 taken for \u2067حصبة\u2069 (7).")


@pytest.mark.parametrize("complete", [False, True])
def test_an_accurate_model_that_can_confirm_nothing_names_the_remedy(complete):
    model = model_of(numbered_questions([2, 2]), [[0.97, 0.5], [0.03, 0.5]], complete=complete)
    summary = evaluate(model, sample_cases(model, 400)).summary.stopping_at(0.9)
    assert ("mark the list as complete" in str(key_figures(summary))) != complete
