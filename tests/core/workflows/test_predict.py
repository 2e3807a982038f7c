import csv
import os

import pytest

import core
from core.tables.table import AUTOMATIC
from core.workflows.predict import predict, read_new_table, save_predictions
from desktop_app.cli.main import main
from tests.core.tables.samples import clinic, with_column, write

SIGNS = ["rash", "itch", "rash, itch", "sore eye, itch", "sore eye", ""]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    rows = with_column(clinic(120), "signs", lambda n, row: SIGNS[n % 7 % 6])
    rows = with_column(
        rows, "wbc", lambda n, row: f"{4000 + n * 37 % 3000 + 9000 * (row[-1] == 'Flu') * (n % 5 > 0):,}"
    )
    return core.train(write(tmp_path_factory.mktemp("clinic"), rows), "diagnosis", components=1, calibrate=False)


def predicted(model, folder, content):
    return predict(model, read_new_table(model, write(folder, content), AUTOMATIC))


def leading(model, answers):
    return max(model.interview(answers).posterior.values())


def test_every_row_gets_a_row(model, tmp_path):
    header = "name,age,fever,cough,grade,wbc\n"
    found = predicted(model, tmp_path, header + "Ann,61,yes,Mild,1,9000\nBen,47,,,,\nTotal,,,,,\nDee,55,,,,\n")
    assert (found.row_numbers.tolist(), found.answered.tolist()) == ([2, 3, 4, 5], [5, 1, 0, 1])
    assert (found.shares.cases, found.shares.unanswered) == (3, 1)


def test_a_case_that_was_exported_twice_has_two_rows_and_one_share(model, tmp_path):
    found = predicted(model, tmp_path, "nextdx.case,nextdx.saved,wbc\na,2,16000\na,1,4000\n")
    assert (len(found), found.shares.cases) == (2, 1)
    assert found.shares.estimates["Flu"].value == pytest.approx(model.interview({"wbc": "16000"}).posterior["Flu"])


def test_a_column_in_another_coding_or_unit_is_unknown(model, tmp_path):
    found = predicted(model, tmp_path, "fever,température,age\n" + "1,98.6,30\n2,101.2,30\n" * 4)
    assert found.probabilities[:, 0] == pytest.approx(leading(model, {"age": "30"}))
    assert sum(note.startswith("Took all of") for note in found.notes) == 2


@pytest.mark.parametrize("content", ['wbc,age\n"15,000",\n', "wbc;age\n15,000;\n", "wbc,age\n15.000,\n"])
def test_thousands_are_read_as_in_training(model, tmp_path, content):
    expected = leading(model, {"wbc": "15000"})
    assert predicted(model, tmp_path, content).probabilities[0, 0] == pytest.approx(expected)
    assert expected != pytest.approx(leading(model, {"wbc": "15"}))


def test_options_mean_the_same_in_any_spelling_and_in_columns_of_their_own(model, tmp_path):
    expected = leading(model, {"signs: itch": "yes", "signs: rash": "no", "signs: sore eye": "yes"})
    cells = predicted(model, tmp_path, "signs,age\nitch; sore eye,\nSore eye/itch,\nitch + sore eye,\n")
    own = predicted(model, tmp_path, "signs: itch,signs: rash,signs: sore eye\nyes,no,yes\n")
    assert [*cells.probabilities[:, 0], own.probabilities[0, 0]] == pytest.approx([expected] * 4)


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_predictions_are_for_their_user_alone(model, tmp_path):
    save_predictions(predicted(model, tmp_path, clinic(6)), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600


def test_the_command_gives_shares_with_intervals(model, tmp_path, capsys):
    core.save(model, tmp_path / "m.nextdx")
    header, *rows = clinic(100, seed=1)
    paths = [tmp_path / "m.nextdx", write(tmp_path, [header, *rows]), "-o", tmp_path / "o.csv"]
    assert not main(["predict", *map(str, paths), "--shares", str(tmp_path / "s.csv")])
    names, *saved = csv.reader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert names == ["diagnosis", "share", "low", "high"] and len(saved) == 3
    posteriors = [model.interview(dict(zip(header[:-1], row[:-1], strict=True))).posterior for row in rows]
    for name, *figures in saved:
        share, low, high = map(float, figures)
        assert share == pytest.approx(sum(each[name] for each in posteriors) / 100, abs=1e-5)
        half = 1.96 * (share * (1 - share) / 100) ** 0.5
        assert (low, high) == pytest.approx((share - half, share + half), abs=0.02)
    assert "Flu" in capsys.readouterr().out
