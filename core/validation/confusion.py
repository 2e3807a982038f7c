"""The confusion matrix at a size that can be read."""

import numpy as np

from core.summary import Summary
from core.support.arrays import Ints


def condensed_confusion(summary: Summary, most: int) -> tuple[list[str], Ints]:
    """Names and (recorded, leading) counts. Beyond `most` rows, the diagnoses in the fewest mistakes are pooled."""
    names = [diagnosis.name for diagnosis in summary.diagnoses]
    recorded, leading, times = np.array(summary.confusion, dtype=np.int64).reshape(-1, 3).T
    place = np.arange(len(names))
    if len(names) > most:
        wrong = times * (recorded != leading)
        involved = np.bincount(recorded, wrong, len(names)) + np.bincount(leading, wrong, len(names))
        kept = np.sort(np.argsort(-involved, kind="stable")[: most - 1])
        place = np.full(len(names), most - 1)
        place[kept] = np.arange(most - 1)
        names = [*(names[one] for one in kept), f"{len(names) - len(kept):,} others"]
    counts = np.zeros((len(names), len(names)), dtype=np.int64)
    np.add.at(counts, (place[recorded], place[leading]), times)
    return names, counts


def commonest_mix_ups(summary: Summary, most: int) -> list[tuple[str, str, int]]:
    """(recorded, leading, times)"""
    wrong = sorted((cell for cell in summary.confusion if cell[0] != cell[1]), key=lambda cell: -cell[2])
    return [(summary.diagnoses[a].name, summary.diagnoses[b].name, times) for a, b, times in wrong[:most]]
