"""Groups of similar cases, for a table without diagnoses: one product component each."""

import numpy as np

from core.cases import PastCases
from core.errors import TableError
from core.facts import Diagnosis, TrainingRecord
from core.mixture import em
from core.mixture.evidence import EvidenceWeights
from core.mixture.parameters import Mixture
from core.model import Model
from core.progress import Progress, Stage
from core.support.arrays import Ints
from core.training.coded import CodedCases
from core.training.cut_points import with_cut_points
from core.training.folds import stratified_folds, training_places, units
from core.training.privacy import LEAST_IN_COMPONENT, seldom_answered, without_rare_evidence
from core.training.settings import TrainingSettings
from core.training.sizes import PATIENTS_PER_COMPONENT

_GROUP_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12)
_FOLDS = 4
_RUNS, _ITERATIONS = 10, 60
_TRIAL_RUNS, _TRIAL_ITERATIONS = 4, 25
_MOST_CASES = 20_000
"""A dozen groups are settled long before this many."""


def fit_groups(cases: PastCases, settings: TrainingSettings, progress: Progress) -> Model:
    rng, total = np.random.default_rng(settings.seed), len(cases)
    patients, least = cases.patient_count, 2 * PATIENTS_PER_COMPONENT
    if patients < least:
        raise TableError(f"Finding groups needs at least {least} patients, and the table has {patients}. Add more.")
    questionnaire = with_cut_points(cases, progress.part(0, 0.05, Stage.GROUPING))
    cases = cases.take(np.sort(rng.permutation(total)[:_MOST_CASES]))
    layout, rows = questionnaire.layout, np.arange(len(cases))
    coded = CodedCases(cases.codes(questionnaire), layout, cases.labels, units(cases))
    count = settings.components or _choose_count(cases, coded, rng, progress.part(0.05, 0.8, Stage.GROUPING))
    best = _best_run(
        coded, rows, count, settings.runs or _RUNS, _ITERATIONS, rng, progress.part(0.8, 1, Stage.GROUPING)
    )
    order = np.argsort(-best.weights[0], kind="stable")[: np.count_nonzero(best.weights)]
    weights = best.weights[0, order].astype(float)
    weights /= weights.sum()
    design = coded.design(rows)
    members, counts = design.tally(em.expect(design, best)[0][0])
    seldom = seldom_answered(counts, members, layout)
    totals = (counts * ~seldom).sum(axis=1)
    overall = layout.normalise_rows(totals[:, None] + 0.5)
    theta = without_rare_evidence(np.where(seldom, overall, best.theta)[:, order], overall, totals, layout)
    mixture = Mixture(layout, np.ones(len(order), dtype=int), weights, np.ascontiguousarray(theta.T))
    groups = tuple(Diagnosis(f"Group {place + 1}", round(total * float(share))) for place, share in enumerate(weights))
    record = TrainingRecord(settings.seed, total, grouped=True)
    return Model(questionnaire, groups, mixture, EvidenceWeights.exact(len(questionnaire)), record)


def _choose_count(cases: PastCases, coded: CodedCases, rng: np.random.Generator, progress: Progress) -> int:
    """The fewest groups that explain held-out cases about as well as the best number does."""
    folds = stratified_folds(cases, np.arange(len(cases)), _FOLDS, rng)
    if len(folds) < 2:
        return _GROUP_COUNTS[0]
    scores = np.empty((len(_GROUP_COUNTS), len(folds)))
    for done, fold in enumerate(folds):
        known, held_out = training_places(cases, fold), coded.design(fold)
        for place, count in enumerate(_GROUP_COUNTS):
            part = progress.step(done, len(folds)).step(place, len(_GROUP_COUNTS))
            run = _best_run(coded, known, count, _TRIAL_RUNS, _TRIAL_ITERATIONS, rng, part)
            scores[place, done] = em.expect(held_out, run)[1][0]
    shortfalls = scores[scores.sum(axis=1).argmax()] - scores
    as_good = shortfalls.mean(axis=1) <= shortfalls.std(axis=1, ddof=1) / np.sqrt(len(folds))
    return _GROUP_COUNTS[int(as_good.argmax())]


def _best_run(
    coded: CodedCases, rows: Ints, count: int, runs: int, iterations: int, rng: np.random.Generator, progress: Progress
) -> em.Runs:
    design, layout = coded.design(rows), coded.layout
    centre = layout.normalise_rows(design.totals[:, None] + 0.5).astype(np.float32)
    count = max(1, min(count, coded.patients_among(rows) // PATIENTS_PER_COMPONENT))
    start = em.seed_runs(design, coded.codes[rows], centre, runs, count, rng)
    for done, step in enumerate(em.iterate(design, start, centre, iterations, LEAST_IN_COMPONENT)):
        progress.report(done / iterations)
        last = step.runs
    best = int(em.expect(design, last)[1].argmax())
    return em.Runs(last.weights[best : best + 1], np.split(last.theta, runs, axis=1)[best])
