import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.estimator import NextDxClassifier

QUICK = {"components": 1, "calibrate": False}


def ward(count=240, seed=0):
    rng = np.random.default_rng(seed)
    kinds = rng.integers(0, 3, count)
    frame = pd.DataFrame(
        {
            "temperature": rng.normal(37 + 2 * (kinds == 0), 0.5).round(1),
            "rash": np.where(rng.random(count) < np.where(kinds == 1, 0.95, 0.05), "yes", "no"),
            "pulse": rng.integers(60, 100, count),
        }
    )
    return frame.mask(rng.random(frame.shape) < 0.05), np.array(["Flu", "Measles", "Cold"])[kinds]


def test_it_gives_the_probabilities_of_the_same_table_trained_and_interviewed():
    X, y = ward()
    fitted, model = NextDxClassifier(**QUICK).fit(X, y), core.train(X.assign(diagnosis=y), **QUICK)
    new = ward(8, seed=1)[0]
    new.iloc[-1] = np.nan
    expected = [model.interview(row).probabilities for row in new.to_dict("records")]
    assert fitted.classes_.tolist() == ["Cold", "Flu", "Measles"] == sorted(fitted.model_.diagnosis_names)
    np.testing.assert_allclose(
        fitted.predict_proba(new), np.array(expected)[:, np.argsort(model.diagnosis_names)], atol=1e-5
    )


def test_it_works_in_pipelines_and_cross_validation():
    X, y = ward()
    assert cross_val_score(NextDxClassifier(**QUICK), X, y, cv=3).mean() > 0.85
    pipeline = make_pipeline(StandardScaler(), clone(NextDxClassifier(**QUICK)))
    numbers = X[["temperature", "pulse"]].to_numpy(float)
    assert cross_val_score(pipeline, numbers, y == "Flu", cv=3, scoring="roc_auc").mean() > 0.95


def test_every_class_is_kept_apart_whatever_it_is_called_and_however_rare():
    X, y = ward()
    y = pd.Series(y).replace({"Flu": "NA", "Measles": "na"}).to_numpy()
    y[:3], y[3:6] = "rare", "rarer"
    fitted = NextDxClassifier(**QUICK).fit(X, y)
    probabilities = fitted.predict_proba(X)
    assert (fitted.predict(X) == y).mean() > 0.8 and "rare" not in fitted.model_.diagnosis_names
    assert probabilities.shape == (240, 5) and probabilities.min() > 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_nan_is_unknown_and_a_feature_that_is_left_out_is_named():
    X, y = ward()
    X = X.assign(seen=np.where(y == "Flu", 1, np.nan), ward="A")
    with pytest.warns(UserWarning, match='"seen" and "ward"'):
        NextDxClassifier(**QUICK).fit(X, y)


def test_misuse_gets_scikit_learns_own_errors():
    X, y = ward()
    with pytest.raises(NotFittedError):
        NextDxClassifier().predict(X)
    with pytest.raises(ValueError, match="feature names"):
        NextDxClassifier(**QUICK).fit(X, y).predict(X.drop(columns="rash"))
