"""NextDx as a scikit-learn classifier. It needs the optional extra: `pip install nextdx[estimator]`."""

import csv
import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from types import SimpleNamespace
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

import core
from core.facts import POOLED
from core.support.arrays import Floats
from core.support.case_columns import UNKNOWN
from core.tables.apply.matching import match_cases
from core.tables.loading import read_table
from core.tables.shapes.gathering import cell_text
from core.tables.shapes.names import distinct
from core.tables.table import ReadOptions
from core.tables.vocabulary import quoted

_ROW_BY_ROW: dict[str, Any] = {
    "decimal": ".",
    "header_rows": 1,
    "fill_down": (),
    "case_columns": (),
    "slots": (),
    "count_column": "",
}
"""scikit-learn's rows are the cases, whatever they look like."""


class NextDxClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes words, numbers and NaN as they are, so it needs no encoder or imputer. The settings are `core.train`'s.

    After `fit`, `model_` is an ordinary model, to be saved or interviewed.
    """

    def __init__(
        self,
        seed: int = 0,
        components: int | None = None,
        runs: int | None = None,
        calibrate: bool = True,
        dictionary: str | PathLike[str] | None = None,
        rare: Literal["pool", "drop", "keep"] = "pool",
        separate_rows: bool = False,
    ) -> None:
        self.seed = seed
        self.components = components
        self.runs = runs
        self.calibrate = calibrate
        self.dictionary = dictionary
        self.rare = rare
        self.separate_rows = separate_rows

    def fit(self, X: Any, y: Any) -> Self:
        cells = self._cells(X, reset=True)
        check_classification_targets(y := column_or_1d(y, warn=True))
        check_consistent_length(cells, y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        # Under codes, no class is taken for a missing value or merged with one that is spelt like it.
        codes = [f"class {place}" for place in range(len(self.classes_))]
        frame = self._frame(cells, "diagnosis", (codes[label] for label in labels))
        model = core.train(frame, frame.names[-1], **self.get_params(), **_ROW_BY_ROW)
        if unused := [name for name in frame.names[:-1] if name not in {q.column for q in model.questions}]:
            warnings.warn(f"Left out as identifiers, give-aways or constants: {quoted(unused)}.", stacklevel=2)
        # The classes that were pooled share the pool's probability, and those that were set aside get none.
        owners = [code if code in model.diagnosis_names else POOLED for code in codes]
        shares = np.equal.outer(np.array(model.diagnosis_names), np.array(owners)) * np.bincount(labels)
        self._shares = shares / shares.sum(axis=1, keepdims=True)
        names = dict(zip(codes, map(str, self.classes_), strict=True))
        self.model_ = replace(
            model, diagnoses=tuple(replace(d, name=names.get(d.name, d.name)) for d in model.diagnoses)
        )
        return self

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes), in the order of `classes_`."""
        check_is_fitted(self)
        cells = self._cells(X, reset=False)
        table = read_table(self._frame(cells, "row", range(len(cells))), ReadOptions(**_ROW_BY_ROW), every_row=True)
        codes = match_cases(table, self.model_, lenient=True).cases.codes(self.model_.questionnaire)
        probabilities: Floats = self.model_.posteriors(codes) @ self._shares
        return probabilities

    def predict(self, X: Any) -> Any:
        leaders = self.predict_proba(X).argmax(axis=1)
        return self.classes_[leaders]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.input_tags.sparse = True
        return tags

    def _cells(self, X: Any, reset: bool) -> Any:
        if hasattr(X, "iloc"):
            cells = X.astype(object).where(X.notna(), None).to_numpy()
        else:
            cells = check_array(X.toarray() if hasattr(X, "toarray") else X, dtype=object, ensure_all_finite=False)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return cells

    def _frame(self, cells: Any, name: str, more: Iterable[object]) -> "_Frame":
        """With one more column, last."""
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(cells.shape[1])])
        return _Frame(distinct([*names, name]), [[*row, cell] for row, cell in zip(cells.tolist(), more, strict=True)])


@dataclass(frozen=True)
class _Frame:
    """As much of a DataFrame as the reader uses, since scikit-learn does not bring pandas. NaN is never a "no"."""

    names: list[str]
    rows: list[list[object]]
    index = SimpleNamespace(names=())

    def to_csv(self, **_: object) -> str:
        text = io.StringIO()
        csv.writer(text).writerows([self.names, *([cell_text(cell) or UNKNOWN for cell in row] for row in self.rows)])
        return text.getvalue()
