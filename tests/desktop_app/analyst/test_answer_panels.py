import random

import pytest

from tests.desktop_app.analyst.analyst import ward_rows, write_rows
from tests.desktop_app.clinic import table


@pytest.fixture
def analyst(start, tmp_path):
    rng, rows = random.Random(0), ward_rows()
    for row in rows:
        row["age"] = rng.choice([f"{rng.randint(2, 14)} years", f"{rng.randint(2, 14)} years", "6 months"])
        row["culture"] = rng.choice([str(rng.randint(1, 90)), str(rng.randint(1, 90)), "sterile"])
        row["bp"] = f"{rng.randrange(100, 160, 10)}/{rng.randrange(60, 100, 10)}"
    rows[0]["rash"], rows[1]["rash"] = "ask her daughter", "refused"
    analyst = start(write_rows(tmp_path / "ward.csv", rows))
    analyst.go(analyst.window.questions)
    return analyst


def test_the_panels_show_and_change_how_cells_are_read(analyst):
    assert analyst.edit("age").number.converted.text() == '"6 months" is 0.5 years.'
    assert analyst.edit("bp: diastolic").number.cuts.text()
    ordered = analyst.edit("rash").answers.ordered
    assert ordered.isChecked()
    analyst.click(ordered)
    assert not analyst.question("rash").ordered
    unknowns = analyst.edit("rash", "Unknowns").unknowns
    assert sorted(table(unknowns.grid)) == [
        ["ask her daughter", "Under 5 patients", "1"],
        ["refused", "Says unknown", "1"],
    ]
    analyst.edit("culture", "Unknowns")
    analyst.click_cell(unknowns.grid, 0)
    assert unknowns.known.text() == "Count it as 0"
    analyst.click(unknowns.known)
    assert analyst.question("culture").value_of("sterile") == 0
