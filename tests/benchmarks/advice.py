"""How often the advice is confident and wrong, for patients unlike the table's.

python -m tests.benchmarks.advice TABLE...      each with a column called diagnosis

Four diagnoses are in turn taken out of the table before it is read, so that no column or option of theirs remains.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import AnswerError
from core.interview.stopping import Verdict
from core.tables import read_cases
from core.validation.stress import SLIP_RATE
from core.workflows.train import train_and_validate

MOST_TRAINING, MOST_KNOWN, MOST_UNLISTED, MOST_QUESTIONS = 2500, 120, 60, 30
HEADINGS = ("Questions", "Right", "Sure and right", "Sure and wrong", "Unlisted, yet sure", "Slips: sure and wrong")


@cache
def answers_in(model, column, cell):
    """A cell that the model does not understand is unknown."""
    try:
        return model.interview({column: cell}).answers
    except AnswerError:
        return {}


def answers_of(model, row):
    found = {each: text for column, cell in row.items() for each, text in answers_in(model, column, cell).items()}
    return {question.id: found.get(question.id) for question in model.questions}


def consult(model, row, volunteers, rng):
    """(questions asked, confident, right)."""
    answers, mixture = answers_of(model, row), model.mixture
    codes = model.interview(answers).codes[0]
    is_uncommon = (codes >= 0) & ((mixture.priors @ mixture.marginals)[mixture.layout.starts + codes] < 0.3)
    uncommon = [q.id for q, rare in zip(model.questions, is_uncommon, strict=True) if rare and not q.scale]
    first = [rng.choice(uncommon)] if volunteers and uncommon else []
    interview = model.interview({each: answers[each] for each in first})
    while not interview.standing.verdict.stops and len(interview.replies) < MOST_QUESTIONS + len(first):
        interview = interview.answer(interview.next_question, answers[interview.next_question])
    right = next(iter(interview.posterior)) == row["diagnosis"]
    return len(interview.replies) - len(first), interview.standing.verdict is Verdict.CONFIDENT, right


def trial(table, left_out, rng):
    rest = table[table.diagnosis != left_out]
    held = min(MOST_KNOWN, len(rest) // 4)
    known, training = rest[:held], rest[held : held + MOST_TRAINING]
    with tempfile.TemporaryDirectory() as folder:
        training.to_csv(Path(folder, "cases.csv"), index=False)
        model = train_and_validate(read_cases(Path(folder, "cases.csv"), "diagnosis"), with_subtypes=False).model
    strays = pd.DataFrame({name: rng.choice(training[name].unique(), held) for name in table}, index=known.index)
    slipped = known.mask(rng.random(known.shape) < SLIP_RATE, strays).assign(diagnosis=known.diagnosis)
    (asked, sure, right), (_, unlisted, _), (_, still_sure, still_right) = (
        np.array([consult(model, row, place % 2, rng) for place, row in enumerate(rows.to_dict("records"))]).T
        for rows in (known, table[table.diagnosis == left_out][:MOST_UNLISTED], slipped)
    )
    shares = right, sure * right, sure * (1 - right), unlisted, still_sure * (1 - still_right)
    return asked.mean(), *(100 * share.mean() for share in shares)


def show(name, figures):
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    print(f"| Table | {' | '.join(HEADINGS)} |")
    means = []
    for path in map(Path, sys.argv[1:]):
        rng = np.random.default_rng(2)
        table = pd.read_csv(path, dtype=str, keep_default_na=False).sample(frac=1, random_state=2)
        counts = table.diagnosis.value_counts()
        common = counts.index[counts >= 15]
        chosen = rng.choice(common, min(4, len(common)), replace=False)
        means.append(np.mean([trial(table, left_out, rng) for left_out in chosen], axis=0))
        show(path.name.split(".")[0], means[-1])
    show("**Mean**", np.mean(means, axis=0))
