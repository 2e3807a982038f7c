import json

import numpy as np
import pytest

import core
from desktop_app.cli.main import main
from tests.benchmarks.adaptation import QUESTIONS, two_sites
from tests.core.tables.samples import write


def table_of(folder, name, part, **more):
    answers, labels = part
    header = [*(f"sign {place}" for place in range(QUESTIONS)), "cause", *more]
    rows = [
        [*(("no", "yes")[int(cell)] for cell in row), f"d{label}", *(cells[place] for cells in more.values())]
        for place, (row, label) in enumerate(zip(answers, labels, strict=True))
    ]
    return write(folder, [header, *rows], name)


def sites(folder):
    """A model, and tables from its own site and from another."""
    (answers, labels), local, _ = two_sites(0, study=1100)
    study = table_of(folder, "study.csv", (answers[:1000], labels[:1000]))
    core.save(core.train(study, "cause", components=1, calibrate=False), folder / "m.nextdx")
    return (
        folder / "m.nextdx",
        table_of(folder, "same.csv", (answers[1000:], labels[1000:])),
        table_of(folder, "local.csv", local),
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return sites(tmp_path_factory.mktemp("adapt"))


def test_a_gain_is_saved_and_recorded(files, tmp_path, capsys):
    model, _, local = files
    assert main(["adapt", str(model), str(local), "-o", str(tmp_path / "local.nextdx"), "--json"]) == 0
    said, before, after = json.loads(capsys.readouterr().out), core.load(model), core.load(tmp_path / "local.nextdx")
    [record] = after.training.adaptations
    assert (record.source, record.cases, said["changed"]) == ("local.csv", 100, True)
    assert record.log_loss_after == said["log_loss_after"] < record.log_loss_before
    assert after.facts.version == "adapted"
    answers = {"sign 0": "yes", "sign 1": "no"}
    assert not np.allclose(before.interview(answers).probabilities, after.interview(answers).probabilities, atol=0.01)
    np.testing.assert_array_equal(before.mixture.theta, after.mixture.theta)


def test_without_a_gain_the_model_is_left_alone(files, tmp_path, capsys):
    model, same, _ = files
    assert main(["adapt", str(model), str(same), "-o", str(tmp_path / "local.nextdx")]) == 0
    assert "left as it is" in capsys.readouterr().out
    assert (tmp_path / "local.nextdx").read_bytes() == model.read_bytes()


def test_several_workstations_tables_are_one(files, tmp_path, capsys):
    assert main(["adapt", *map(str, files), "-o", str(tmp_path / "local.nextdx"), "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["cases"], said["source"]) == (200, "same.csv")


def test_only_confirmed_cases_count(files, tmp_path, capsys):
    local = table_of(tmp_path, "few.csv", two_sites(0)[1], **{"nextdx.confirmed": ["yes"] * 12 + ["no"] * 88})
    assert main(["adapt", str(files[0]), str(local), "-o", str(tmp_path / "local.nextdx")]) != 0
    assert "12 patients" in capsys.readouterr().err and not (tmp_path / "local.nextdx").exists()
