"""The tests that an interview could order, and what each could change."""

from dataclasses import dataclass

import numpy as np

from core.interview.policy import Ranking, policy_of
from core.interview.states import States

_NOTABLE = 0.005
_MOST_RIVALS = 3


@dataclass(frozen=True)
class Proposal:
    name: str
    """As in `question.test`."""
    questions: tuple[str, ...]
    cost: float
    bits: float
    """What its results tell together."""
    overturns: float
    """The chance that another diagnosis leads after it."""
    rivals: tuple[str, ...]
    """Those that then might, likeliest first."""


def proposals(states: States, ranking: Ranking) -> tuple[Proposal, ...]:
    """For one interview, best first."""
    model, policy, found = states.model, policy_of(states.model), []
    leader, weights = states.posterior.probabilities[0].argmax(), states.posterior.weights()[0]
    for number, (name, places) in enumerate(policy.tests.items()):
        offered = places[states.offered[0, places] & ranking.needs_test[0, places]]
        if not len(offered):
            continue
        results = policy.results_of(tuple(offered))
        joint = results.sum_classes(results.theta.T * weights)[:, 1:]
        leads = np.bincount(joint.argmax(axis=1), joint.sum(axis=1), len(model.diagnoses))
        leads[leader] = 0
        rivals = [model.diagnosis_names[at] for at in np.argsort(-leads)[:_MOST_RIVALS] if leads[at] >= _NOTABLE]
        ids, cost = tuple(model.questions[place].id for place in offered), float(policy.costs[places].max())
        proposal = Proposal(name, ids, cost, float(ranking.bits[0, offered[0]]), float(leads.sum()), tuple(rivals))
        found.append((-ranking.priorities[0, offered].max(), number, proposal))
    return tuple(proposal for *_, proposal in sorted(found))
