"""Accuracy and calibration at each site, and in each of the analyst's subgroups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.cases import PastCases, Subgroups
from core.support.arrays import Ints
from core.support.estimates import Estimate
from core.validation import measures
from core.validation.result import Scored


@dataclass(frozen=True)
class GroupScores:
    """With every answer."""

    name: str
    """Empty for the cases whose group is unknown."""
    cases: int
    accuracy: Estimate
    shown: float
    """The mean probability of the leading diagnosis."""
    calibration_error: float
    csmf_accuracy: float


def by_site(scored: Scored | None) -> list[GroupScores]:
    """Largest first."""
    if scored is None or scored.cases.sites is None:
        return []
    return sorted(_by_group(scored, scored.cases.sites, scored.cases.site_names), key=lambda site: -site.cases)


def by_subgroup(scored: Scored) -> dict[str, list[GroupScores]]:
    """By the name of the column that makes the groups."""
    return {
        split.column: sorted(
            _by_group(scored, split.index, _labelled(split, scored.cases)), key=lambda group: not group.name
        )
        for split in scored.cases.subgroups
    }


def _labelled(split: Subgroups, cases: PastCases) -> list[str]:
    """A code goes by its label, where the column is a question too."""
    answers = cases.questionnaire[split.column].answers if split.column in cases.questionnaire else ()
    labels = {answer.code: answer.label for answer in answers}
    return [labels.get(name, name) for name in split.names]


def _by_group(scored: Scored, index: Ints, names: Sequence[str]) -> list[GroupScores]:
    return [
        GroupScores(
            names[number] if 0 <= number < len(names) else "",
            len(np.unique(group.places)),
            group.scores.accuracy,
            float(group.posteriors.max(axis=1).mean()),
            measures.calibration(group.posteriors, group.labels, None, group.independence).error,
            measures.csmf_here(group.posteriors, group.labels),
        )
        for number, group in scored.by(index).items()
    ]
