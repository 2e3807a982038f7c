"""How many records can be read back from default models of made-up tables: `python -m tests.benchmarks.read_back`."""

from contextlib import ExitStack
from unittest.mock import patch

from core.training import components
from core.training.fit import fit
from core.training.settings import TrainingSettings
from tests.read_back import made_up, read_back, training_half

TABLES = {
    "wide: 6 diagnoses of 60, 600 questions": ([60] * 6, 600, 0.4, 1),
    "wide, six visits each": ([60] * 6, 600, 0.4, 6),
    "small diagnoses in a large table": ([3000, 3000, *[26] * 6], 200, 0.4, 1),
    "sparse: 4 findings of 400": ([60] * 6, 400, 0.01, 1),
    "sparse: 6 findings of 1,500": ([120] * 4, 1500, 0.004, 1),
}


def unguarded():
    stack = ExitStack()
    for name in ("projected", "without_rare_links", "without_rare_evidence"):
        stack.enter_context(patch.object(components, name, lambda first, *_: first))
    return stack


if __name__ == "__main__":
    print(f"{'% read back, in / out of training':42}{'as built':>14}{'without the guards':>22}")
    for name, (diagnoses, questions, chance, visits) in TABLES.items():
        records, labels = made_up(diagnoses, questions, chance)
        # The richest size, which is the most telling.
        cases, settings = training_half(records, labels, visits), TrainingSettings(components=400, runs=20)
        found = read_back(fit(cases, settings), records)
        with unguarded():
            found += read_back(fit(cases, settings), records)
        print("{:42}{:8.1%} / {:.1%}{:14.1%} / {:.1%}".format(name, *found))
