"""A small clinic's model and a case half way through, for the tests of explanations, files and exports."""

from dataclasses import replace

import numpy as np

from core.conditions import only_if
from core.consultation.case import Case
from core.facts import Facts
from core.mixture.evidence import EvidenceWeights
from core.question import Answer, Question, Scale
from tests.builders import calibrated, choice, random_model

NO_YES = (Answer("0", "No"), Answer("1", "Yes"))
QUESTIONS = (
    Question("fever", "Fièvre?", answers=NO_YES),
    Question("temp", "Temperature", scale=Scale("°C", cuts=(37.5, 39.0), seen=(35.0, 42.0))),
    Question("cough", "咳嗽", answers=NO_YES),
    Question("sputum", "Sputum", answers=NO_YES, condition=only_if("cough", "=", "1")),
    Question("itch", "Itching", "Pruritus", tuple(map(Answer, "0123", ("None", "Mild", "Moderate", "Severe")))),
    Question("crp", "C-reactive protein", scale=Scale("mg/L", cuts=(5.0, 50.0), seen=(0.0, 300.0)), unknown=("999",)),
    choice("rash"),
    choice("xray", "clear", "shadow", cost=8.0),
)
NAMES = ("Flu", "Pneumonia", "Ménière", "过敏性鼻炎")


def clinic_model(questions=QUESTIONS, names=NAMES, seed=0):
    """With weighted evidence, so that nothing passes by assuming plain Bayes."""
    model = random_model(questions, [(3, 2, 1, 2)[place % 4] for place in range(len(names))], seed, names)
    evidence = EvidenceWeights(
        np.linspace(0.6, 1.2, len(questions)), onset=3.0, power=0.4, class_scale=1.2, class_power=0.1
    )
    return replace(model, evidence=evidence, facts=Facts("Chest clinic", "2", limits="Adults only."))


def with_miss_costs(model, **costs):
    return replace(model, diagnoses=tuple(replace(d, miss_cost=costs.get(d.name, 1.0)) for d in model.diagnoses))


def busy_case(model=None):
    """Every kind of answer and every choice that a case can hold."""
    answers = {"cough": "1", "sputum": "1", "temp": "38,5", "fever": None, "itch": "severe", "crp": "<5"}
    interview = (model or clinic_model()).interview(answers).answer("cough", "0").putting_off("xray")
    interview = interview.focusing_on("Pneumonia").ranking_per_cost(True)
    return Case(interview.with_prevalence(dict(zip(NAMES, (5, 3, 1, 1), strict=True))), "Jiří 007", "Seen twice.\n好")


def planted(questions, names, chances):
    """Equally common diagnoses. `chances[id]` has, for each diagnosis, the chance of each answer, or of the second."""
    model = random_model(questions, (1,) * len(names), names=names)
    theta = [
        [
            p
            for q in questions
            for chance in [chances[q.id][d]]
            for p in ((1 - chance, chance) if np.isscalar(chance) else chance)
        ]
        for d in range(len(names))
    ]
    weights = np.full(len(names), 1 / len(names))
    return replace(model, mixture=replace(model.mixture, weights=weights, theta=np.array(theta, np.float32)))


def signed(count=4, signs=5):
    """Each diagnosis has signs of its own, which the others all but never show."""
    questions = [choice(f"s{d}{sign}") for d in range(count) for sign in range(signs)]
    chances = {q.id: [0.9 if q.id[1] == str(d) else 0.002 for d in range(count)] for q in questions}
    return calibrated(planted(questions, ("Ebola", "Flu", "Cold", "Mumps")[:count], chances))
