"""At a simulated new site: adapting with 100 local cases, against adding them to the table.

python -m tests.benchmarks.adaptation
"""

import numpy as np

from core.training.adaptation import log_losses, recalibrate
from core.training.fit import fit
from core.training.settings import TrainingSettings
from tests.builders import cases_from, numbered_questions

DIAGNOSES, QUESTIONS = 10, 30


def two_sites(seed, study=3000, local=100, unseen=3000, shifted=True):
    """Answers and labels of the study, and of the new site's confirmed and unseen cases.

    The new site has other shares of the diagnoses, and says yes more or less readily, to each question and for each
    diagnosis.
    """
    rng = np.random.default_rng(seed)
    logits, shares = rng.normal(-0.8, 0.7, (DIAGNOSES, QUESTIONS)), rng.dirichlet(np.full(DIAGNOSES, 8.0))

    def draw(count):
        labels = rng.choice(DIAGNOSES, count, p=shares)
        return rng.random((count, QUESTIONS)) < 1 / (1 + np.exp(-logits[labels])), labels

    first = draw(study)
    if shifted:
        logits = logits + rng.normal(0, 0.6, QUESTIONS) + rng.normal(0, 0.4, logits.shape)
        shares = rng.dirichlet(np.full(DIAGNOSES, 2.0))
    return first, draw(local), draw(unseen)


def as_cases(*parts):
    answers, labels = (np.concatenate(each) for each in zip(*parts, strict=True))
    return cases_from(numbered_questions([2] * QUESTIONS), answers, labels, tuple(f"d{d}" for d in range(DIAGNOSES)))


def scores(model, cases):
    """Share right, log loss and CSMF accuracy."""
    probabilities = model.posteriors(cases.codes(model.questionnaire))
    true = cases.counts / len(cases)
    csmf = 1 - np.abs(probabilities.mean(axis=0) - true).sum() / (2 * (1 - true.min()))
    return (probabilities.argmax(axis=1) == cases.labels).mean(), log_losses(probabilities, cases.labels).mean(), csmf


def compare(seed, settings):
    study, local, unseen = two_sites(seed)
    trained, added = fit(as_cases(study), settings), fit(as_cases(study, local), settings)
    found = recalibrate(trained, as_cases(local))
    models = {"As trained": trained, "100 cases added": added, "Adapted": found.model if found.helps else trained}
    return {name: scores(model, as_cases(unseen)) for name, model in models.items()}


def main(sites=10):
    results = [compare(seed, TrainingSettings()) for seed in range(sites)]
    print(f"{f'Mean of {sites} sites':20}{'right':>8}{'log loss':>10}{'CSMF':>8}")
    for name in results[0]:
        right, loss, csmf = np.mean([result[name] for result in results], axis=0)
        print(f"{name:20}{right:8.1%}{loss:10.3f}{csmf:8.3f}")
    print(
        "Adapting is right more often at", sum(r["Adapted"][0] > r["100 cases added"][0] for r in results), "of them."
    )


if __name__ == "__main__":
    main()
