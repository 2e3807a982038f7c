"""The work to compare. Each benchmark yields (title, contenders); a contender returns {label: seconds}."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks import ours, peers
from tests.builders import numbered_questions, random_model, sample_cases


def made_up(widths, sizes, cases, gaps=0.0, seed=0):
    """Coded answers and labels, from a mixture whose components are alike enough to need many questions."""
    model = random_model(numbered_questions(widths), sizes)
    theta = 0.25 * model.mixture.theta + 0.75 * model.mixture.theta[0]
    model = replace(model, mixture=replace(model.mixture, theta=theta))
    drawn = sample_cases(model, cases, seed, gaps)
    return drawn.codes(model.questionnaire), drawn.labels


def write_table(path, widths, diagnoses, cases):
    with path.open("wb") as file:
        file.write((",".join(f"sign {place}" for place in range(len(widths))) + ",diagnosis\n").encode())
        for start in range(0, cases, 50_000):
            codes, labels = made_up(widths, (3,) * diagnoses, min(50_000, cases - start), 0.0, start)
            text = np.full((len(codes), 2 * len(widths) + 4), ord(","), dtype=np.uint8)
            text[:, : 2 * len(widths) : 2] = codes + ord("0")
            text[:, -4:] = np.column_stack(np.broadcast_arrays(ord("d"), labels // 10 + 48, labels % 10 + 48, 10))
            file.write(text.tobytes())
    return path


def em_with_gaps(data):
    codes, _ = made_up([2, 3, 4, 2, 5] * 31, (8,), 7841, gaps=0.2)
    contenders = ours.em_iterations, peers.stepmix_em, peers.pomegranate_em
    yield "10 EM iterations: 7,841 × 155 with gaps, 32 components", [partial(each, codes, 32) for each in contenders]


def em_binary(data):
    if data:
        codes = (np.load(data / "mnist.npz")["x_train"][:20_000].reshape(-1, 784) > 127).astype(np.int8)
    else:
        codes, _ = made_up([2] * 784, (10,), 20_000)
    contenders = ours.em_iterations, ours.bare_products, peers.stepmix_em
    yield "10 EM iterations: 20,000 × 784 binary, 64 components", [partial(each, codes, 64) for each in contenders]


def ranking(data):
    model = random_model(numbered_questions([2, 3, 2] * 50), sizes=(8,) * 34)
    title = "One answer and a full ranking: 150 questions, 34 diagnoses × 8 components"
    yield title, [partial(ours.answer_and_rank, model), partial(peers.pyagrum_ranking, model)]


def repaint(data):
    yield "Key press to both charts repainted", [ours.repaint]


def scale(data):
    with tempfile.TemporaryDirectory() as folder:
        counts = 100_000, 1_000_000
        paths = [write_table(Path(folder, f"{count:,} cases.csv"), [2, 3, 4, 2] * 50, 50, count) for count in counts]
        yield "core.train from a CSV: 200 questions, 50 diagnoses", [partial(ours.train_large, path) for path in paths]


BENCHMARKS = {work.__name__.replace("_", "-"): work for work in (em_with_gaps, em_binary, ranking, repaint, scale)}
