import msgspec
import pytest

from core.files.migrations.summary import upgrade_last_validation, upgrade_summary
from core.summary import Summary, Weakness
from core.validation.cautions import warning_texts
from core.validation.run import evaluate
from core.validation.sentences import method_text
from tests.builders import numbered_questions, random_model, sample_cases

MODEL = random_model(numbered_questions([2] * 3))
STORED = msgspec.to_builtins(evaluate(MODEL, sample_cases(MODEL, 30)).summary)


def upgraded(method="a separate test table", warnings=()):
    summary = STORED | {"method": method, "warnings": warnings}
    upgrade_summary(summary)
    return msgspec.convert(summary, Summary)


@pytest.mark.parametrize(
    "method",
    [
        "stratified 5-fold cross-validation",
        "stratified 10-fold cross-validation, with each patient's rows together",
        "leave-one-out cross-validation",
        "leave-3-out cross-validation, with each patient's rows together",
        "1 stratified sub-sample, holding out 33.3% of cases",
        "1,200 stratified sub-samples, holding out 20% of patients",
        "cross-validation over 6 sites, each held out in turn",
        "cross-validation over 1,500 sites, held out in 10 folds",
        "a separate test table",
    ],
)
def test_every_method_reads_as_it_did(method):
    assert method_text(upgraded(method).method) == method


def test_every_warning_keeps_its_kind_and_its_names():
    named = [
        "Never recognised in a held-out case: Flu, type: {B} and Cold.",
        "Diagnoses that the model lacks, whose cases count as mistakes: Yaws (1,200).",
        "Diagnoses with only one case, too few to learn and to test: Kuru\n(old).",
        "Diagnoses with under 5 cases, whose figures mean little: Mumps (3) and 2 more.",
    ]
    others = [
        "This table has just as many cases of each diagnosis as the training table. If it holds the same cases, …",
        "The model is not shown to be better than guessing the commonest diagnosis: it was right in 60% …",
        "The probabilities are off by 12 points on average. Read them as a ranking, not as chances.",
        "There are too few cases to be sure of these figures: 30 for 3 diagnoses. The true accuracy may be …",
        'Answers that occur only once, too seldom to learn from: rash "purpuric".',
    ]
    summary = upgraded(warnings=named + others)
    assert list(warning_texts(summary)[:4]) == named
    assert len({caution.weakness for caution in summary.warnings}) == 9
    assert summary.warnings[-1].weakness is Weakness.LONE_ANSWERS
    assert warning_texts(summary)[-1].endswith(': rash "purpuric".')


def test_a_project_forgets_the_answers_that_occurred_once():
    warnings = [
        'Answers that occur only once, too seldom to learn from: village "Kizimbani".',
        "There are too few cases",
    ]
    summary = STORED | {"method": "a separate test table", "warnings": warnings}
    upgrade_last_validation(summary)
    assert summary["warnings"] == [{"weakness": "few-cases", "names": []}]
