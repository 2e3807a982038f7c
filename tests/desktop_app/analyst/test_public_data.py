"""Set NEXTDX_ALL_DATA=1 to train on every public set, which takes minutes."""

import os

import pytest

from tests.core.tables.samples import SHARED, needs_shared
from tests.desktop_app.clinic import table

pytestmark = needs_shared
SETS = sorted(SHARED.glob("data/*.csv*" if os.environ.get("NEXTDX_ALL_DATA") else "data/dxy.csv.gz"))


@pytest.mark.parametrize("path", [path for path in SETS if path.name != "carcinoma.csv"], ids=lambda path: path.name)
def test_a_public_set_trains_with_the_defaults(start, path):
    analyst = start(path)
    assert analyst.window.draft.plan.target == "diagnosis"
    assert analyst.train().model.validation.beats_guessing


def test_ratings_without_a_diagnosis_fall_into_groups(start):
    analyst = start(SHARED / "data/carcinoma.csv")
    assert analyst.window.draft.plan.target is None
    model = analyst.train().model
    assert model.training.grouped and len(model.questions) == 7 and len(model.diagnoses) > 1


def test_a_redcap_dictionary_words_the_questions(start, replies):
    folder = SHARED / "formats/redcap/simple"
    analyst = start(folder / "data.csv")
    page = analyst.go(analyst.window.questions)
    replies.files.append(folder / "dictionary.csv")
    page.dictionary.import_action.trigger()
    analyst.settle()
    assert "Date of birth" in [row[1] for row in table(page.grid)]
