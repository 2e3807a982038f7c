"""Train, interview, record outcomes, export and train again, by the commands that a user has."""

import json

import numpy as np
import pytest

import core
from core.workstation.case_store import CaseStore
from desktop_app.cli.main import main
from tests.benchmarks.learning import right, see_patients, write_patients

DIAGNOSES, SIGNS = 6, 14
CHANCES = np.random.default_rng(0).beta(0.8, 0.8, (DIAGNOSES, SIGNS))


def patients(count, seed):
    labels = np.arange(count) % DIAGNOSES
    signs = np.where(np.random.default_rng(seed).random((count, SIGNS)) < CHANCES[labels], "yes", "no")
    return [
        {**{f"sign_{place}": str(sign) for place, sign in enumerate(row)}, "diagnosis": f"Disease {'ABCDEF'[label]}"}
        for row, label in zip(signs, labels, strict=True)
    ]


def test_a_model_learns_from_its_use(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEXTDX_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEXTDX_SITE", str(tmp_path / "site"))
    write_patients(tmp_path / "study.csv", patients(36, seed=1))
    unseen = write_patients(tmp_path / "unseen.csv", patients(3000, seed=2))
    settings = ["--target", "diagnosis", "--components", "1", "--folds", "2", "--json"]
    assert main(["train", "study.csv", "-o", "first.nextdx", *settings]) == 0
    first = core.load("first.nextdx")
    see_patients(first, patients(240, seed=3), CaseStore(), questions=7)
    for name in ("monday.csv", "again.xlsx"):
        assert main(["cases", "-o", name, "--model", "first.nextdx"]) == 0
    capsys.readouterr()

    assert main(["train", "study.csv", "monday.csv", "again.xlsx", "-o", "second.nextdx", *settings]) == 0
    second = core.load("second.nextdx")
    assert (second.training.cases, second.training.interviews) == (36 + 240, 240)
    assert json.loads(capsys.readouterr().out)["cases"] == 36, "only whole forms are scored as whole forms"
    assert [(q.id, q.labels) for q in second.questions] == [(q.id, q.labels) for q in first.questions]
    assert right(second, unseen) > right(first, unseen) + 0.03
    # Half of the signs went unasked in each interview, and must not have counted as "no".
    said_yes = (second.mixture.weights @ second.mixture.theta)[1::2]
    assert said_yes == pytest.approx(CHANCES.mean(axis=0), abs=0.15)
