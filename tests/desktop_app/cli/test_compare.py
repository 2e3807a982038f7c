import json
from dataclasses import replace

import core
from desktop_app.cli.main import main
from tests.desktop_app.analyst.analyst import ward_rows, write_rows


def test_compare_gives_the_paired_difference_and_notices_a_training_table(tmp_path, capsys):
    table = write_rows(tmp_path / "ward.csv", ward_rows(90))
    model = core.train(table, target="diagnosis", components=1, calibrate=False)
    core.save(model, tmp_path / "a.nextdx")
    blind = replace(model.evidence, question=0.0 * model.evidence.question)
    core.save(replace(model, evidence=blind), tmp_path / "b.nextdx")
    arguments = ["compare", *(str(tmp_path / name) for name in ("a.nextdx", "b.nextdx", "ward.csv"))]
    assert main(arguments) == 0
    out = capsys.readouterr().out
    assert (
        out.startswith("“a.nextdx” is right more often than “b.nextdx”") and "“a.nextdx” may have been trained" in out
    )
    assert main([*arguments, "--json"]) == 0
    accuracy = json.loads(capsys.readouterr().out)["comparison"]["accuracy"]
    assert 0 < accuracy["low"] < accuracy["first"] - accuracy["second"] < accuracy["high"]
