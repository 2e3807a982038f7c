import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import core
from core.workflows import project
from desktop_app.cli.main import main
from desktop_app.support import console

ROOT = Path(__file__).parents[3]
QUICK = ["--components", "1", "--uncalibrated"]
NAMES = ["Flu", "咳嗽", "=1+1"]


def write_cases(path, count=150, seed=0):
    rng = np.random.default_rng(seed)
    rows = [["patient_id", "ward", "fever", "rash", "base_excess", "diagnosis"]]
    for number in range(count):
        kind = number % 3
        fever, rash = (["no", "yes"][int(rng.random() < (0.9 if kind == sign else 0.1))] for sign in (0, 1))
        excess = f"{rng.normal(-6 * (kind == 2), 2):.1f}"
        rows.append([f"P{seed}{number:04}", "ABCD"[number % 4], fever, rash, excess, NAMES[kind]])
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Jiří Novák")
    write_cases(folder / "new.csv", 45, seed=1)
    data = write_cases(folder / "cases.csv")
    assert main(["train", str(data), "--target", "diagnosis", "-o", str(folder / "m.nextdx")]) == 0
    return folder


@pytest.fixture
def nextdx(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return (status, *capsys.readouterr())

    return run


def process(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | options.pop("env", {})
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, **streams)


def test_train_validates_saves_and_reports(nextdx, tmp_path):
    model, report = tmp_path / "a.nextdx", tmp_path / "a.pdf"
    status, out, err = nextdx("train", "cases.csv", "--target", "diagnosis", "-o", model, "--report", report)
    assert status == 0
    assert out.startswith("Right ")
    assert " ".join(out.split()[:5]) in " ".join(PdfReader(report).pages[0].extract_text().split())
    assert "patient_id" in err
    assert model.read_bytes() == Path("m.nextdx").read_bytes()
    assert core.load(model).validation.cases == 150
    assert b"P00001" not in model.read_bytes()


@pytest.mark.parametrize(
    ("flags", "method", "cases"),
    [
        (["--folds", "3"], "3-fold", 150),
        (["--scheme", "site", "--site", "ward"], "4 sites", 150),
        (["--repeats", "1", "--test-share", "0.4"], "sub-sample", 60),
        (["--test-file", "new.csv"], "separate test table", 45),
    ],
)
def test_train_offers_each_scheme(nextdx, tmp_path, flags, method, cases):
    _, out, _ = nextdx("train", "cases.csv", "--target", "diagnosis", "-o", tmp_path / "a", "--json", *QUICK, *flags)
    assert method in json.loads(out)["method"]
    assert json.loads(out)["cases"] == cases


def test_train_applies_a_dictionary(nextdx, tmp_path):
    (tmp_path / "d.csv").write_text("Column,Wording\nfever,Is there a fever?\n", encoding="utf-8")
    model = tmp_path / "a.nextdx"
    nextdx("train", "cases.csv", "--target", "diagnosis", "-o", model, "--dictionary", tmp_path / "d.csv", *QUICK)
    assert core.load(model).questionnaire["fever"].wording == "Is there a fever?"


def test_groups_can_be_trained_and_asked_but_not_evaluated(nextdx, tmp_path):
    model = tmp_path / "g.nextdx"
    assert "no accuracy to report" in nextdx("train", "cases.csv", "--groups", "--components", "3", "-o", model)[1]
    assert len(json.loads(nextdx("next", model, "--json")[1])["posterior"]) == 3
    assert "no diagnoses to check" in nextdx("evaluate", model, "new.csv")[2]


def test_next_prints_what_the_api_gives(nextdx):
    interview = core.load("m.nextdx").interview({"base_excess": "-6,5", "rash": None})
    arguments = ["next", "m.nextdx", "--answer", "base_excess", "-6,5", "--dont-know", "rash"]
    found = json.loads(nextdx(*arguments, "--json")[1])
    assert found["posterior"] == interview.posterior
    assert found["ranking"] == [list(pair) for pair in interview.ranking]
    assert f"Answer {interview.next_question} with one of" in nextdx(*arguments)[1]


def test_next_queries_a_number_far_out_of_range(nextdx):
    assert "far outside" in nextdx("next", "m.nextdx", "--answer", "base_excess", "650")[2]


def test_next_predict_and_the_exports_agree(nextdx, tmp_path):
    (tmp_path / "one.csv").write_text("extra,RASH,patient_id\nx,yes,007\n", encoding="utf-8")
    _, _, err = nextdx("predict", "m.nextdx", tmp_path / "one.csv", "-o", tmp_path / "out.csv")
    for name in ("case.json", "case.pdf"):
        _, out, _ = nextdx("next", "m.nextdx", "--answer", "rash", "yes", "--json", "--export", tmp_path / name)
    leader, probability = next(iter(json.loads(out)["posterior"].items()))
    [row] = read_rows(tmp_path / "out.csv")
    assert (row["patient_id"], row["diagnosis_1"], row["answers"]) == ("007", leader, "1")
    assert float(row["probability_1"]) == pytest.approx(probability, abs=1e-6)
    assert all(name in err for name in ("fever", "base_excess", "extra"))
    resources = [entry["resource"] for entry in json.loads((tmp_path / "case.json").read_bytes())["entry"]]
    [risk] = [resource for resource in resources if resource["resourceType"] == "RiskAssessment"]
    assert risk["prediction"][0]["probabilityDecimal"] == pytest.approx(100 * probability, abs=0.01)
    assert f"{probability:.0%}" in PdfReader(tmp_path / "case.pdf").pages[0].extract_text()


def test_predict_keeps_rows_in_order_and_text_as_text(nextdx, tmp_path):
    nextdx("predict", "m.nextdx", "new.csv", "-o", tmp_path / "out.csv", "--top", "9", "--keep", "diagnosis")
    rows = read_rows(tmp_path / "out.csv")
    assert [row["patient_id"] for row in rows] == [row["patient_id"] for row in read_rows(Path("new.csv"))]
    assert {row["diagnosis_1"] for row in rows} == {"Flu", "咳嗽", "'=1+1"}
    assert np.mean([row["diagnosis"] == row["diagnosis_1"] for row in rows]) > 0.75
    assert all(0 < float(row["probability_3"]) <= float(row["probability_1"]) < 1 for row in rows)


def test_evaluate_finds_the_diagnosis_column_and_counts_new_diagnoses_as_mistakes(nextdx, tmp_path):
    (tmp_path / "t.csv").write_text(Path("new.csv").read_text("utf-8").replace("Flu", "Dengue"), encoding="utf-8")
    status, out, _ = nextdx("evaluate", "m.nextdx", tmp_path / "t.csv", "--json", "-o", tmp_path / "r.pdf")
    found = json.loads(out)
    assert (status, found["cases"]) == (0, 45)
    assert 0.5 < found["scores"]["accuracy"]["value"] <= 2 / 3
    assert "Dengue" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()


def test_evaluate_notices_the_training_table(nextdx):
    assert "flatter the model" in nextdx("evaluate", "m.nextdx", "cases.csv")[1]
    assert "flatter the model" not in nextdx("evaluate", "m.nextdx", "new.csv")[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trian cases.csv", "neither a file nor one of the commands"),
        ("train cases.csv -o x.nextdx", "--target"),
        ("train gone.csv --target diagnosis -o x.nextdx", "gone.csv"),
        ("train cases.csv --target diagnose -o x.nextdx", "diagnosis"),
        ("train cases.csv --target diagnosis -o cases.csv", "overwrite"),
        ("train cases.csv --target diagnosis -o new.csv", "ends in .nextdx"),
        ("train cases.csv --target diagnosis -o .", "is a folder"),
        ("train cases.csv --target diagnosis -o gone/x.nextdx", "could not be saved"),
        ("train cases.csv --target diagnosis -o x.nextdx --report gone/x.pdf", "could not be saved"),
        ("train cases.csv --target diagnosis -o x.nextdx --seed -1", "seed"),
        ("train cases.csv --target diagnosis -o x.nextdx --folds 3 --repeats 2", "do not go together"),
        ("train cases.csv --target diagnosis -o x.nextdx --codebook-name A", "needs both"),
        ("train cases.csv --groups -o x.nextdx --complete", "no right answer"),
        ("next cases.csv", "not a NextDx model"),
        ("next m.nextdx --answer fever maybe", "not one of no, yes"),
        ("next m.nextdx --answer cough yes", 'no question "cough"'),
        ("next m.nextdx --export case.doc", ".pdf or .json"),
        ("predict m.nextdx new.csv -o ./new.csv", "overwrite"),
        ("predict m.nextdx new.csv -o x.csv --top 0", "1 or more"),
        ("evaluate m.nextdx new.csv -o m.nextdx", "overwrite"),
    ],
)
def test_a_mistake_gives_one_message_before_any_training_and_changes_no_file(nextdx, monkeypatch, command, message):
    monkeypatch.setattr(project, "train_and_validate", None)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = nextdx(*command.split())
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_file_opens_the_app_and_the_version_does_not(nextdx, monkeypatch):
    opened = []
    monkeypatch.setattr("desktop_app.app.run", lambda path: opened.append(path) or 0)
    assert (nextdx()[0], nextdx("m.nextdx")[0]) == (0, 0)
    assert nextdx("--version")[1].startswith("NextDx ")
    assert opened == [None, Path("m.nextdx")]


def test_progress_is_a_bar_on_a_terminal_and_stays_out_of_logs(monkeypatch, capsys):
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0)
    for terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda terminal=terminal: terminal)
        with console.showing_progress() as progress:
            time.sleep(0.11)
            progress.fold(1, 4).report(1)
        out, err = capsys.readouterr()
        assert (out, bool(err), "50%" in err, "Validating: fold 2 of 4" in err) == ("", terminal, terminal, terminal)


def test_columns_line_up_under_wide_letters_and_keep_numbers_as_typed():
    assert console.columns([("咳嗽", "007"), ("Flu", "1e3")]) == ["  咳嗽  007", "  Flu   1e3"]


def test_a_label_cannot_steer_the_terminal(capsys):
    console.show("a\x1b[2Jb")
    assert capsys.readouterr().out == "a [2Jb\n"


def test_next_survives_an_ascii_console_and_loads_nothing_heavy(folder):
    child = process(
        "-X", "importtime", "-m", "desktop_app", "next", folder / "m.nextdx", env={"PYTHONIOENCODING": "ascii"}
    )
    out, imports = child.communicate()
    assert child.returncode == 0
    assert rb"\u54b3\u55fd" in out
    assert not [name for name in (b"PySide6", b"matplotlib", b"pandas", b"core.tables") if name in imports]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes and signals")
def test_a_closed_pipe_ends_quietly(folder):
    reader, writer = os.pipe()
    os.close(reader)
    child = process("-m", "desktop_app", "next", folder / "m.nextdx", stdout=writer)
    os.close(writer)
    assert child.communicate()[1] == b""


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes and signals")
def test_ctrl_c_leaves_no_traceback_and_no_file(folder, tmp_path):
    arguments = ["train", folder / "cases.csv", "--target", "diagnosis", "--repeats", "5000", "-o", tmp_path / "x"]
    child = process("-m", "desktop_app", *arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    child.stderr.readline()
    child.send_signal(signal.SIGINT)
    assert child.communicate()[1].endswith(b"\nnextdx: cancelled.\n")
    assert (child.returncode, list(tmp_path.iterdir())) == (130, [])
