"""How a way of training does at a site that it has no case from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.cases import PastCases
from core.model import Model
from core.progress import Progress
from core.summary import Holdout, UnseenSite
from core.support.arrays import Ints
from core.training.folds import training_places
from core.validation import measures
from core.validation.cautions import with_cautions_about_sites
from core.validation.result import Scored, Validation
from core.validation.schemes import Scheme, scorable, site_folds

_MOST_FITS = 6
"""Each is a whole training, on top of the scheme's own."""


def site_fits(cases: PastCases, scheme: Scheme) -> int:
    """How many more models `with_unseen_sites` trains."""
    return 0 if scheme.kind in ("site", "test-file") else len(_folds(cases))


def with_unseen_sites(
    validation: Validation, cases: PastCases, train: Callable[[PastCases, Progress], Model], progress: Progress
) -> Validation:
    """The cases that were scored are scored again, with every answer, while their site is held out."""
    scored = validation.scored
    if validation.summary.method.holdout is not Holdout.SITES:
        folds, places, posteriors = _folds(cases), [], []
        for number, held_out in enumerate(folds):
            model = train(cases.take(training_places(cases, held_out)), progress.step(number, len(folds)))
            places.append(np.intersect1d(held_out, scored.places))
            posteriors.append(model.posteriors(cases.take(places[-1]).codes(model.questionnaire)).astype(np.float32))
        if not sum(map(len, places)):
            return validation
        scored = Scored(cases, np.concatenate(places), np.concatenate(posteriors))
    assert cases.sites is not None
    sites = [measures.csmf_here(site.posteriors, site.labels) for site in scored.by(cases.sites).values()]
    summary = replace(validation.summary, unseen_site=UnseenSite(scored.scores, float(np.mean(sites))))
    return replace(validation, summary=with_cautions_about_sites(summary), at_unseen_sites=scored)


def _folds(cases: PastCases) -> list[Ints]:
    """Those that leave something to learn from."""
    folds = site_folds(cases, np.flatnonzero(scorable(cases)), _MOST_FITS)
    return [fold for fold in folds if cases.labels[training_places(cases, fold)].max(initial=-1) >= 0]
