import csv

import numpy as np

from desktop_app.cli.main import main
from resources.examples import EXAMPLES


def test_a_kept_column_keeps_every_digit(tmp_path):
    latitudes = [f"{value:.11f}" for value in np.random.default_rng(0).uniform(1, 9, 80_000)]
    (tmp_path / "new.csv").write_text("latitude,age\n" + "".join(f"{each},50\n" for each in latitudes))
    paths = EXAMPLES[1].model, tmp_path / "new.csv", "-o", tmp_path / "out.csv"
    assert main(["predict", *map(str, paths), "--keep", "latitude"]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["latitude"] for row in csv.DictReader(file)] == latitudes
