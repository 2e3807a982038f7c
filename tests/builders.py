"""Small models and cases with known parameters."""

from dataclasses import replace

import numpy as np

from core.cases import PastCases, Values
from core.facts import Diagnosis
from core.mixture.evidence import EvidenceWeights
from core.mixture.layout import Layout
from core.mixture.parameters import Mixture
from core.model import Model
from core.question import Answer, Question
from core.questionnaire import Questionnaire


def choice(question_id, *codes, **fields):
    answers = tuple(Answer(code, code) for code in codes or ("no", "yes"))
    return Question(question_id, fields.pop("wording", question_id), answers=answers, **fields)


def numbered_questions(widths):
    """q0, q1, … with the answers "0", "1", …"""
    return tuple(choice(f"q{place}", *map(str, range(width))) for place, width in enumerate(widths))


def random_model(questions, sizes=(2, 2, 2), seed=0, names=None):
    """Random parameters for these questions, with `sizes[i]` components for diagnosis d{i}."""
    rng = np.random.default_rng(seed)
    layout = Layout(np.array([question.width for question in questions]))
    theta = layout.normalise(rng.gamma(0.7, size=(sum(sizes), layout.columns)) + 0.02).astype(np.float32)
    mixture = Mixture(layout, np.array(sizes), rng.dirichlet(np.full(sum(sizes), 5.0)), theta)
    diagnoses = tuple(Diagnosis(name, 100) for name in names or (f"d{place}" for place in range(len(sizes))))
    return Model(Questionnaire(tuple(questions)), diagnoses, mixture, EvidenceWeights.exact(len(questions)))


def calibrated(model, **record):
    """With the default training's caution about something else."""
    return replace(model, training=replace(model.training, calibrated=True, **record))


def model_of(questions, chances_of_yes, priors=None, **record):
    """Yes/no questions, and one component for each row of chances."""
    yes = np.array(chances_of_yes, dtype=np.float32)
    model = random_model(questions, sizes=(1,) * len(yes))
    weights = np.full(len(yes), 1 / len(yes)) if priors is None else np.array(priors, dtype=float)
    theta = np.stack([1 - yes, yes], axis=2).reshape(len(yes), -1)
    return calibrated(replace(model, mixture=replace(model.mixture, weights=weights, theta=theta)), **record)


def cases_from(questions, values, labels, names=None, **groups):
    """`values` is (cases, questions): positions of answers, or numbers, or NaN."""
    labels = np.asarray(labels)
    readings = tuple(Values(*np.unique(column, return_inverse=True)) for column in np.asarray(values, float).T)
    names = names or tuple(f"d{place}" for place in range(labels.max() + 1))
    return PastCases(Questionnaire(tuple(questions)), readings, names, labels, np.arange(len(labels)) + 2, **groups)


def sample_cases(model, count, seed=0, gaps=0.0):
    """Cases drawn from the model, with a share `gaps` of the answers unknown."""
    rng, mixture = np.random.default_rng(seed), model.mixture
    components = rng.choice(len(mixture.weights), count, p=mixture.weights)
    values = np.empty((count, len(model.questions)))
    for place, question in enumerate(model.questions):
        cumulative = mixture.theta[:, mixture.layout.span(place)].cumsum(axis=1)[components, :-1]
        values[:, place] = question.typical_values[(rng.random((count, 1)) > cumulative).sum(axis=1)]
    values[rng.random(values.shape) < gaps] = np.nan
    return cases_from(model.questions, values, mixture.class_of[components], model.diagnosis_names)
