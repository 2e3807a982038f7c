"""NextDx's side of each benchmark."""

import time
from collections import deque

import numpy as np

import core
from core.mixture import em
from core.mixture.design import Design
from core.mixture.layout import Layout
from core.progress import Progress
from tests.benchmarks.timing import seconds

ITERATIONS = 10


def em_iterations(codes, components):
    """From coded answers, so the one-hot encoding and the seeding are timed too."""

    def start():
        layout = Layout(codes.max(axis=0).astype(int) + 1)
        design = Design(codes, layout)
        centre = layout.normalise_rows(design.totals[:, None] + 0.5).astype(np.float32)
        return design, em.seed_runs(design, codes, centre, 1, components, np.random.default_rng(0)), centre

    started = start()
    return {
        "NextDx": seconds(lambda: deque(em.iterate(*start(), ITERATIONS), 0), 7),
        "NextDx, the loop alone": seconds(lambda: deque(em.iterate(*started, ITERATIONS), 0), 7),
    }


def bare_products(codes, components):
    """The two products of an iteration, on one column for each pixel that is not constant."""
    matrix = np.ascontiguousarray(codes[:, codes.any(axis=0)], dtype=np.float32)
    terms = np.random.default_rng(0).random((components, matrix.shape[1]), dtype=np.float32)
    return {"The bare matrix products": seconds(lambda: [terms @ matrix.T @ matrix for _ in range(ITERATIONS)], 7)}


def train_large(path):
    moments = []
    core.train(path, "diagnosis", progress=Progress(lambda _: moments.append(time.perf_counter())))
    return {path.stem: moments[-1] - moments[0], "  longest wait for Cancel": np.diff(moments).max()}


def answer_and_rank(model):
    interview = model.interview({f"q{place}": "1" for place in range(5)})
    return {"NextDx": seconds(lambda: interview.answer("q5", "1").ranking, 2000)}


def repaint():
    from tests.benchmarks.repaint import measure

    times = measure()
    return {
        "NextDx, dermatology": times.example,
        "Clearing and replotting": times.replot,
        "NextDx, 1,000 × 2,000": times.large,
        "  before it has ranked ahead": times.large_unprepared,
        "Launch to the first question": times.launch,
    }
