import numpy as np
import pandas as pd
import pytest

import core
from core.errors import AnswerError


def test_an_interview_takes_a_whole_row_of_its_table_with_nan_as_unknown(tmp_path):
    rng = np.random.default_rng(0)
    ill = rng.integers(2, size=200)
    frame = pd.DataFrame(
        {
            "patient_id": [f"P{number:04}" for number in range(200)],
            "pulse": (70 + 20 * ill + rng.normal(0, 9, 200)).round(),
            "fever": np.where(ill ^ (rng.random(200) < 0.2), "yes", "no"),
            "signs": ["|".join(rng.choice(["cough", "rash", "ache", "chills"], 2, replace=False)) for _ in ill],
            "diagnosis": np.where(ill, "flu", "cold"),
        }
    )
    frame.to_csv(tmp_path / "cases.csv", index=False)
    model = core.train(tmp_path / "cases.csv", components=1)
    row = frame.iloc[0].to_dict() | {"pulse": np.nan, "fever": pd.NA, "signs": "rash|ache"}
    options = {"signs: ache": "yes", "signs: chills": "no", "signs: cough": "no", "signs: rash": "yes"}
    assert model.interview(row).answers == {"pulse": None, "fever": None} | options
    with pytest.raises(AnswerError, match='Did you mean "fever"'):
        model.interview({"fevre": "yes"})
    with pytest.raises(AnswerError, match="no question"):
        model.interview().answer("diagnosis", "flu")
