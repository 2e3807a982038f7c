import pytest
from pypdf import PdfReader

import core
from core.support.phrases import percent
from desktop_app.analyst.table_windows import PredictWindow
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


def test_the_shares_are_the_mean_of_the_interviews(show, model, tmp_path):
    analyst = show(PredictWindow(model, write_rows(tmp_path / "new.csv", NEW)))
    window = analyst.window
    analyst.open_tab(window.tabs, "Shares")
    posteriors = [model.interview({q.id: row[q.id] for q in model.questions}).posterior for row in NEW]
    expected = {name: sum(each[name] for each in posteriors) / len(NEW) for name in model.diagnosis_names}
    assert sorted(bar.get_width() for bar in window.chart.figure.axes[0].patches) == pytest.approx(
        sorted(expected.values())
    )
    analyst.click(window.save_shares, tmp_path / "shares.csv")
    saved = {row["diagnosis"]: float(row["share"]) for row in read_rows(tmp_path / "shares.csv")}
    assert saved == pytest.approx(expected, abs=1e-5)
    analyst.click(window.save_chart, tmp_path / "shares.pdf")
    assert "Mean probabilities of 60 cases" in PdfReader(tmp_path / "shares.pdf").pages[0].extract_text()
