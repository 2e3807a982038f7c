"""What very few patients wrote reaches neither a model nor a project, whichever way they are made."""

import os

import numpy as np
import pytest

import core
from core.errors import InputError
from core.facts import HOLDS_PATIENT_DATA
from core.tables.plan.diagnoses import POOLED
from desktop_app.cli.main import main
from tests.desktop_app.analyst.analyst import write_rows

QUICK = {"components": 1, "calibrate": False}
RARE = ["Kuru"] * 3 + ["Yaws"] * 2 + ["Pinta"]


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        {
            "fever": "yes" if rng.random() < (0.8 if name == "Flu" else 0.2) else "no",
            "informant": str(rng.choice(["mother", "father", "sibling"])),
            "temp": f"{rng.normal(38, 1):.1f}",
            "signs": "; ".join(sign for sign in ("rash", "cough", "ache") if rng.random() < 0.5),
            "diagnosis": name,
        }
        for name in ["Flu", "Cold"] * 40 + RARE
    ]
    rows[-1] |= {"informant": "Zorblat of Quux", "temp": "see Xanthe", "signs": "rash; bitten by Wumpus"}
    return write_rows(tmp_path / "cases.csv", rows)


def by_command(table, *flags):
    path = table.with_name("m.nextdx")
    quick = ["--components", "1", "--uncalibrated", "--folds", "2"]
    assert main(["train", str(table), "--target", "diagnosis", "-o", str(path), *quick, *flags]) == 0
    return path


@pytest.mark.parametrize(("rare", "names"), [(None, [POOLED]), ("drop", []), ("keep", ["Kuru", "Yaws", "Pinta"])])
def test_the_command_and_the_api_treat_rare_diagnoses_alike(table, capsys, rare, names):
    path = by_command(table, *(["--rare", rare] if rare else []))
    told = capsys.readouterr().err
    for model in (core.load(path), core.train(table, rare=rare, **QUICK)):
        assert list(model.diagnosis_names[2:]) == names
        assert model.training.holds_patient_data == (rare == "keep")
    assert "Kuru" in told
    assert (HOLDS_PATIENT_DATA in told) == (rare == "keep")
    assert (b"Kuru" in path.read_bytes()) == (rare == "keep")
    if rare == "keep" and os.name != "nt":
        assert path.stat().st_mode & 0o077 == 0


def test_an_unknown_treatment_is_refused(table):
    with pytest.raises(InputError, match="pool, drop or keep"):
        core.train(table, rare="merge")


def test_a_complete_list_is_recorded(table):
    assert core.load(by_command(table, "--complete")).training.complete
    assert core.train(table, complete=True, **QUICK).training.complete
    assert not core.train(table, **QUICK).training.complete
