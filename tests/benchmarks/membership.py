"""How well a model tells whether a known record was in its table: `python -m tests.benchmarks.membership TABLE...`.

Each record is scored by how much likelier the model makes it than a model of other patients does.
"""

import sys

import numpy as np

from core.tables import read_cases
from core.training.fit import fit
from core.validation.measures import area_under_curve


def log_likelihoods(model, cases):
    return model.mixture.log_likelihoods(cases.codes(model.questionnaire))[np.arange(len(cases)), cases.labels]


if __name__ == "__main__":
    for path in sys.argv[1:]:
        cases = read_cases(path, "diagnosis")
        inside, outside, reference = np.array_split(np.random.default_rng(0).permutation(len(cases)), 3)
        asked = cases.take(np.append(inside, outside))
        own, other = (log_likelihoods(fit(cases.take(some)), asked) for some in (inside, reference))
        was_in = np.arange(len(asked)) < len(inside)
        alone, compared = (area_under_curve(scores, was_in)[0] for scores in (own, own - other))
        print(f"{path}: AUC {alone:.2f} from the model alone, and {compared:.2f} with a like table to compare")
