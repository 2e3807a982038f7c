"""Guesses at patients' records, from a model of yes/no questions alone."""

import numpy as np

from tests.builders import cases_from, numbered_questions


def made_up(diagnoses, questions, chance, seed=0):
    """Records, of which every other one is for training, and their labels. `diagnoses` gives each one's patients."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(diagnoses)), 2 * np.array(diagnoses))
    chances = chance * (0.4 + 1.2 * rng.random((len(diagnoses), questions)))
    return (rng.random((len(labels), questions)) < chances[labels]).astype(int), labels


def training_half(records, labels, visits=1):
    rows = np.repeat(np.arange(0, len(labels), 2), visits)
    return cases_from(numbered_questions([2] * records.shape[1]), records[rows], labels[rows], patients=rows // 2)


def read_back(model, records):
    """The shares of the training half and of the other half that some guess matches in every answer."""
    guesses = set()
    for label in range(len(model.diagnoses)):
        yes = model.mixture.theta[model.mixture.class_of == label, 1::2].astype(float)
        for guess in (*(yes > 0.5), *_solved(yes), *_linked(yes)):
            guesses.add(guess.astype(int).tobytes())
    # A record with one finding or none is guessed by anybody.
    matched = np.array([record.sum() > 1 and record.tobytes() in guesses for record in records.astype(int)])
    return matched[::2].mean(), matched[1::2].mean()


def _solved(yes):
    """Components are averages of records, so a record lies in their span. Alternate between the span and 0 or 1."""
    centre = yes.mean(axis=0)
    _, lengths, directions = np.linalg.svd(yes - centre, full_matrices=False)
    rng = np.random.default_rng(0)
    for rank in {int((lengths > share * lengths[0]).sum()) for share in (0.3, 0.1, 0.03)}:
        span = directions[:rank]
        guesses = centre + rng.normal(size=(300, rank)) @ span
        for _ in range(25):
            nearest = (guesses - centre) @ span.T @ span
            stretch = np.sqrt((centre * (1 - centre)).sum() / ((nearest**2).sum(axis=1, keepdims=True) + 1e-12))
            guesses = (centre + 1.5 * stretch * nearest).clip(0, 1)
        yield from centre + stretch * nearest > 0.5


def _linked(yes):
    """One patient's rare findings rise and fall together from component to component."""
    if len(yes) > 2:
        centred = yes - yes.mean(axis=0)
        centred /= np.linalg.norm(centred, axis=0) + 1e-9
        for likeness in (0.6, 0.8, 0.95):
            yield from centred.T @ centred > likeness
