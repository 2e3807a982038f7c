"""What `nextdx train` does, with LightGBM: read a table, validate by five folds, fit to all cases and save.

python tests/benchmarks/lightgbm_job.py TABLE MODEL
"""

import sys

import lightgbm
import numpy as np
import pandas as pd

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], keep_default_na=False, na_values=["", "NA"])
    labels, names = pd.factorize(table.pop("diagnosis"))
    answers = pd.get_dummies(table).to_numpy(np.float32)
    settings = {"objective": "multiclass", "num_class": len(names), "num_leaves": 12, "feature_fraction": 0.3}

    def fit(rows):
        return lightgbm.train({**settings, "verbose": -1}, lightgbm.Dataset(answers[rows], labels[rows]), 150)

    fold_of = np.argsort(np.argsort(labels, kind="stable")) % 5
    right = [
        fit(fold_of != fold).predict(answers[fold_of == fold]).argmax(axis=1) == labels[fold_of == fold]
        for fold in range(5)
    ]
    fit(slice(None)).save_model(sys.argv[2])
    print(f"Right in {np.concatenate(right).mean():.1%}")
