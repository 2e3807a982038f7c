"""How often "fits no known diagnosis" is said of a diagnosis left out of training, and of the known ones.

python tests/benchmarks/novelty.py TABLE...      each with a column called diagnosis
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.interview.novelty import misfit
from core.tables.apply.preparing import read_cases
from core.workflows.train import train_and_validate

MOST_CASES, LEFT_OUT, KNOWN_CASES, NEW_CASES = 2500, 4, 150, 60
STEPS = (5, 10, 20)


def text_of(question, value):
    if np.isnan(value):
        return None
    return str(value) if question.scale else question.answers[int(value)].code


def alarms(model, cases, rng, volunteered=0):
    """(cases, 5): flagged after 5, 10 and 20 questions, with every answer, and at any time up to 20."""
    found, frequency = [], model.mixture.weights @ model.mixture.theta
    values = np.column_stack([readings.values for readings in cases.columns])
    for row, codes in zip(values, cases.codes(model.questionnaire), strict=True):
        answers = {question.id: text_of(question, value) for question, value in zip(model.questions, row, strict=True)}
        uncommon = np.flatnonzero((codes >= 0) & (frequency[model.mixture.layout.starts + codes] < 0.3))
        opening = [model.questions[place].id for place in rng.permutation(uncommon)[:volunteered]]
        interview, flagged = model.interview(), []
        for _ in range(max(STEPS)):
            if question := opening.pop() if opening else interview.next_question:
                interview = interview.answer(question, answers[question])
            flagged.append(bool(misfit(interview)))
        found.append([*(flagged[step - 1] for step in STEPS), bool(misfit(model.interview(answers))), any(flagged)])
    return np.array(found)


def measure(path):
    rng, cases, rates = np.random.default_rng(1), read_cases(path, "diagnosis"), []
    cases = cases.take(rng.permutation(len(cases))[:MOST_CASES])
    for new in rng.permutation(np.flatnonzero(cases.counts >= 20))[:LEFT_OUT]:
        names = tuple(name for place, name in enumerate(cases.diagnoses) if place != new)
        others = replace(cases, diagnoses=names, labels=cases.labels - (cases.labels > new))
        known = rng.permutation(np.flatnonzero(cases.labels != new))
        held_out, training = np.split(known, [min(KNOWN_CASES, len(known) // 4)])
        model = train_and_validate(others.take(training)).model
        tried = [(np.flatnonzero(cases.labels == new)[:NEW_CASES], 0), (held_out, 0), (held_out, 2)]
        rates.append([alarms(model, cases.take(places), rng, opening).mean(axis=0) for places, opening in tried])
    return np.mean(rates, axis=0)


def show(name, rates):
    print(
        f"| {name} |", " | ".join(" / ".join(f"{100 * rate:.0f}" for rate in kind) for kind in rates), "|", flush=True
    )


if __name__ == "__main__":
    print("Flagged, in %, at 5 / 10 / 20 / all / any time: | Table | Left out | Known | Known, two volunteered |")
    results = []
    for path in sys.argv[1:]:
        results.append(measure(path))
        show(Path(path).name.split(".")[0], results[-1])
    show("Mean", np.mean(results, axis=0))
