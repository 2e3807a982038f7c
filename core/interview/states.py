"""The numbers of any count of interviews, as the choice of question and the rule for stopping see them."""

from dataclasses import dataclass, replace

import numpy as np

from core.applicability import Applicability
from core.mixture.posterior import Posterior
from core.model import Model
from core.support.arrays import Flags, Floats, Ints
from core.support.lazy import lazy

CONFIRM_FROM = 0.9
"""Once the leader is this likely, questions are also chosen to tell it from something else.

It is not the threshold for stopping, so that one replay serves every threshold.
"""


@dataclass(frozen=True, eq=False)
class States:
    """Every array runs over the interviews first, and the flags then over the questions."""

    model: Model
    log_evidence: Floats
    answered: Ints
    unasked: Flags
    offered: Flags
    """Unasked, known to apply, and either evidence or needed to open some."""
    waiting: Flags
    """Unasked follow-ups that may yet apply."""
    priors: Floats | None = None

    @classmethod
    def of(
        cls,
        model: Model,
        log_evidence: Floats,
        answered: Ints,
        unasked: Flags,
        rules: Applicability,
        priors: Floats | None = None,
    ) -> "States":
        if not model.questionnaire.parents:
            offered, waiting = unasked & model.questionnaire.evidence, np.zeros_like(unasked)
        else:
            offered = unasked & rules.applies & (model.questionnaire.evidence | rules.awaited)
            waiting = unasked & ~rules.applies & ~rules.excluded
        return cls(model, log_evidence, answered, unasked, offered, waiting, priors)

    def __len__(self) -> int:
        return len(self.answered)

    @lazy
    def posterior(self) -> Posterior:
        return self.model.infer(self.log_evidence, self.answered, self.priors)

    @lazy
    def weights(self) -> Floats:
        """What the gains are taken over. Without calibration these are the paper's, with no "something else"."""
        confirming = self.posterior.probabilities.max(axis=1) >= CONFIRM_FROM
        return self.posterior.weights(confirming & self.model.training.calibrated)

    def take(self, chosen: Ints) -> "States":
        flags = self.unasked[chosen], self.offered[chosen], self.waiting[chosen]
        return States(self.model, self.log_evidence[chosen], self.answered[chosen], *flags, self.priors)

    def supposing(self, places: Ints, codes: Ints) -> "States":
        """With one more answer each, which opens and closes no follow-up."""
        others = np.arange(self.unasked.shape[1]) != places[:, None]
        return replace(
            self,
            log_evidence=self.log_evidence + self.model.evidence_of(places, codes),
            answered=self.answered + (codes >= 0),
            unasked=self.unasked & others,
            offered=self.offered & others,
        )
