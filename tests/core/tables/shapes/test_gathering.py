from pathlib import Path

import numpy as np
import pytest

from core.tables.loading import read_table
from core.tables.shapes import gathering
from core.tables.shapes.gathering import gather
from tests.core.tables.samples import write


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(gathering, "_BATCH_CELLS", 1)


@pytest.mark.parametrize("width", [1, 3])
def test_columns_give_back_their_cells_with_texts_in_order_of_appearance(width):
    rows = np.random.default_rng(0).integers(0, [700, 3, 300][:width], (1700, width)).astype(str).tolist()
    for column, cells in zip(gather(Path(), iter(rows), width), zip(*rows, strict=True), strict=True):
        assert (column.cells(), column.texts) == (list(cells), tuple(dict.fromkeys(cells)))


def test_full_precision_numbers_become_few_and_stay_on_their_side_of_round_ones(tmp_path):
    rng = np.random.default_rng(0)
    numbers = {"temperature": rng.normal(37.5, 1, 20_000), "tsh": rng.lognormal(0, 2, 20_000)}
    rows = [
        [repr(a), repr(b), f"P{n:07}"]
        for n, (a, b) in enumerate(zip(*(v.tolist() for v in numbers.values()), strict=True))
    ]
    rows[10][0], rows[-10][0], rows[-11][0] = "999", "", "refused"
    table = read_table(write(tmp_path, [[*numbers, "id"], *rows]))
    temperature, tsh, ids = table.columns
    assert temperature.cells([10, -10, -11]) == ["999", "", "refused"] and ids.cells() == [row[2] for row in rows]
    assert len(temperature.texts) < 6000 and '"temperature" and "tsh"' in table.notes[0]
    for column, cuts in ((temperature, np.arange(350, 400) / 10), (tsh, [0.0051, 0.04, 0.4, 4.5, 100])):
        read, true = (np.delete(v, [10, -10, -11]) for v in (column.numbers[column.index], numbers[column.name]))
        np.testing.assert_array_equal(np.searchsorted(cuts, read, "right"), np.searchsorted(cuts, true, "right"))
        np.testing.assert_allclose(read, true, rtol=0.05, atol=0)
    assert read_table(write(tmp_path, [[*numbers, "id"], *rows[:3000]])).cells([0]) == rows[:1]
