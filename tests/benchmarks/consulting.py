"""Consultations as the window holds them, on held-out cases: the keys that they take, and the tests.

python -m tests.benchmarks.consulting keys TABLE
python -m tests.benchmarks.consulting tests TABLE [--dictionary FILE]      each with a column called diagnosis
"""

import argparse
from pathlib import Path

import numpy as np

from core.interview.stopping import Verdict
from core.tables import read_cases
from core.training.folds import stratified_folds, training_places
from core.workflows.train import train_and_validate

KEYS = (3, 6, 9, 12, 20)


def held_out(cases):
    """Each case's answers and diagnosis, with a default model that has not seen it."""
    for fold in stratified_folds(cases, np.flatnonzero(cases.labels >= 0), 5, np.random.default_rng(1)):
        model = train_and_validate(cases.take(training_places(cases, fold))).model
        values = np.column_stack([column.values[fold] for column in cases.columns])
        for row, label in zip(values, cases.labels[fold], strict=True):
            yield model, {q.id: text_of(q, value) for q, value in zip(model.questions, row, strict=True)}, label


def text_of(question, value):
    return None if np.isnan(value) else value if question.scale else question.answers[int(value)].code


def keys_for(questions, answers):
    """One for a question or a list, and one more for each line that is not no."""
    if len(questions) == 1:
        return 1
    return 1 + sum(answers[q.id] != q.answers[q.no].code for q in questions)


def keys(cases):
    """A screen counts only if all its keys are within the limit."""
    found = {"Tick lists": [], "One question at a time": []}
    for model, answers, label in held_out(cases):
        for in_lists, rights in zip((True, False), found.values(), strict=True):
            interview, spent, right = model.interview(), 0, np.zeros(max(KEYS) + 1, dtype=bool)
            while spent <= max(KEYS):
                right[spent:] = interview.probabilities.argmax() == label
                if interview.next_question is None:
                    break
                ids = interview.next_questions if in_lists else [interview.next_question]
                spent += keys_for([model.questionnaire[each] for each in ids], answers)
                interview = interview.answer_all({each: answers[each] for each in ids})
            rights.append(right[list(KEYS)])
    print(f"| Right within so many keys, % | {' | '.join(map(str, KEYS))} |")
    for name, rights in found.items():
        print(f"| {name} | {' | '.join(f'{100 * share:.1f}' for share in np.mean(rights, axis=0))} |")


def tests(cases):
    found = []
    for model, answers, label in held_out(cases):
        interview, screens = model.interview(), 0
        while not interview.standing.verdict.stops:
            interview, screens = (
                interview.answer_all({each: answers[each] for each in interview.next_questions}),
                screens + 1,
            )
        tested = [bool(model.questionnaire[each].test) for each in interview.answers]
        right, sure = interview.probabilities.argmax() == label, interview.standing.verdict is Verdict.CONFIDENT
        found.append(
            [100 * right, 100 * sure, 100 * (sure and not right), 100 * any(tested), screens, tested.count(False)]
        )
    print("| Right, % | Confident, % | Confident and wrong, % | Tested, % | Screens | Bedside answers |")
    print(f"| {' | '.join(f'{figure:.1f}' for figure in np.mean(found, axis=0))} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("keys", "tests"))
    parser.add_argument("table", type=Path)
    parser.add_argument("--dictionary", type=Path)
    arguments = parser.parse_args()
    {"keys": keys, "tests": tests}[arguments.what](read_cases(arguments.table, "diagnosis", arguments.dictionary))
