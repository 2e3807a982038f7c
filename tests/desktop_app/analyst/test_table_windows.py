import pytest
from pypdf import PdfReader

import core
from core.support.phrases import percent
from desktop_app.analyst.table_windows import CheckWindow, PredictWindow
from tests.desktop_app.analyst.analyst import read_rows, ward_rows, write_rows
from tests.desktop_app.clinic import table

NEW = ward_rows(60, seed=3)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return core.train(write_rows(tmp_path_factory.mktemp("ward") / "ward.csv", ward_rows()), target="diagnosis")


def leader(model, row):
    posterior = model.interview({q.id: row[q.id] for q in model.questions if q.id in row}).posterior
    return max(posterior.items(), key=lambda item: item[1])


def test_predicting_gives_each_row_what_its_interview_would(show, model, tmp_path):
    rows = [{name: row[name] for name in reversed(row) if name not in ("ache", "diagnosis")} for row in NEW]
    analyst = show(PredictWindow(model))
    window = analyst.window
    assert not window.save.isEnabled()
    analyst.click(window.drop_zone.choose, write_rows(tmp_path / "new.csv", rows))
    expected = [(row["patient_id"], *leader(model, row)) for row in rows]
    assert [row[:3] for row in table(window.grid)] == [[who, name, percent(p)] for who, name, p in expected]
    assert "ache" in window.notes.text()
    analyst.click(window.save, tmp_path / "out.csv")
    saved = read_rows(tmp_path / "out.csv")
    assert [float(row["probability_1"]) for row in saved] == pytest.approx([p for *_, p in expected], abs=1e-5)


def test_a_wrong_table_leaves_no_old_results_to_be_saved(show, model, tmp_path):
    analyst = show(PredictWindow(model, write_rows(tmp_path / "new.csv", NEW)))
    assert analyst.window.save.isEnabled()
    analyst.drop(write_rows(tmp_path / "staff.csv", [{"role": "nurse", "shift": "day"}] * 3))
    assert "none of the model's columns" in analyst.error
    assert not analyst.window.save.isEnabled() and not analyst.window.grid.isVisible()


def test_checking_a_model_on_a_new_table(show, model, tmp_path):
    analyst = show(CheckWindow(model, write_rows(tmp_path / "new.csv", NEW)))
    window = analyst.window
    right = sum(leader(model, row)[0] == row["diagnosis"] for row in NEW) / len(NEW)
    figures = analyst.open_tab(window.findings.tabs, "Figures").figures
    assert window.target.currentText() == "diagnosis"
    assert figures["Right with every answer"].startswith(f"{100 * right:.1f}%")
    analyst.click(window.save, tmp_path / "check.pdf")
    assert f"{100 * right:.1f}%" in PdfReader(tmp_path / "check.pdf").pages[0].extract_text()
    analyst.pick(window.target, "ward")
    assert "none of the model's diagnoses" in analyst.error and not window.save.isEnabled()


def test_checking_needs_a_diagnosis_column(show, model, tmp_path):
    rows = [{name: text for name, text in row.items() if name != "diagnosis"} for row in NEW]
    analyst = show(CheckWindow(model, write_rows(tmp_path / "new.csv", rows)))
    assert "Choose the diagnosis column" in analyst.error and not analyst.window.findings.isVisible()
