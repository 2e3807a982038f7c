"""Many past cases interviewed at once, each answering from its own row."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.interview.policy import policy_of
from core.interview.screens import screens
from core.interview.states import States
from core.interview.stopping import Signs, signs_of
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import UNANSWERED, Floats, Ints

_MOST_ON_SCREENS = 60


@dataclass(frozen=True, eq=False)
class Replay:
    step_of: Ints
    """(cases, questions) the step at which each was asked, and `steps` if it never was."""
    posteriors: Floats
    """(cases, steps + 1, diagnoses) float32, starting with no answer. An unknown cell still uses up its step."""
    signs: Signs
    """(cases, steps + 1) each. Zero throughout a fixed order."""

    @property
    def asked(self) -> Ints:
        """(cases, steps) a question of each step; UNANSWERED once nothing is left to ask."""
        asked = np.full(self.posteriors.shape[:2], UNANSWERED)
        np.put_along_axis(asked, self.step_of, np.arange(self.step_of.shape[1]), axis=1)
        return asked[:, :-1]


def replay(
    model: Model,
    cases: PastCases,
    steps: int,
    order: Ints | None = None,
    progress: Progress = SILENT,
    by_screen: bool = False,
) -> Replay:
    """Ask as the interview would, or in a fixed `order` of question places that skips what does not apply.

    A step is one question, or `by_screen` all that the window would show together.
    """
    result = Replay(
        np.full((len(cases), len(model.questions)), steps, dtype=np.int16),
        np.empty((len(cases), steps + 1, len(model.diagnoses)), dtype=np.float32),
        Signs(*np.zeros((len(Signs._fields), len(cases), steps + 1), dtype=np.float32)),
    )
    policy, codes = policy_of(model), cases.codes(model.questionnaire)
    values = {parent: cases.columns[parent].values for parent in model.questionnaire.follow_ups}
    # Batching by diagnosis changes no result. It puts together cases that share paths and rule out the same diagnoses.
    batches = np.array_split(np.argsort(cases.labels, kind="stable"), max(1, -(-len(cases) // model.batch_size)))
    for done, batch in enumerate(batches if len(cases) else []):
        paths = _Paths(model, codes[batch], {parent: column[batch] for parent, column in values.items()})
        for step in range(steps + 1):
            progress.step(done, len(batches)).report(step / (steps + 1))
            states = paths.states()
            result.posteriors[batch, step] = states.posterior.probabilities[paths.of_case]
            if order is None:
                ranking = policy.rank(states)
                leaders = ranking.best
                for whole, sign in zip(result.signs, signs_of(states, ranking), strict=True):
                    whole[batch, step] = sign[paths.of_case]
            else:
                priorities = policy.on_offer(len(order) - np.argsort(order).astype(float), states.offered)
                leaders = np.where(states.offered.any(axis=1), priorities.argmax(axis=1), UNANSWERED)
            if by_screen:
                leaders[(~states.unasked).sum(axis=1) >= _MOST_ON_SCREENS] = UNANSWERED
            if step < steps:
                for asked in (screens(states, leaders) if by_screen else leaders[:, None])[paths.of_case].T:
                    result.step_of[batch[asked >= 0], asked[asked >= 0]] = step
                    paths.answer(asked)
    return result


class _Paths:
    """Cases that have answered alike so far share a path, and each path is computed once."""

    def __init__(self, model: Model, codes: Ints, parent_values: dict[int, Floats]) -> None:
        self._model, self._codes, self._parent_values = model, codes, parent_values
        self.of_case = np.zeros(len(codes), dtype=np.intp)
        self._examples = np.zeros(1, dtype=np.intp)
        self._unasked = np.ones((1, codes.shape[1]), dtype=bool)
        self._answered = np.zeros(1, dtype=np.intp)
        self._log_evidence: Floats = np.zeros((1, len(model.open_mixture.weights)), dtype=np.float32)

    def states(self) -> States:
        rules = self._model.questionnaire.applicability(len(self._examples), self._known_values, ~self._unasked)
        return States.of(self._model, self._log_evidence, self._answered, self._unasked, rules)

    def answer(self, asked: Ints) -> None:
        """(cases,) places. The paths branch on the answers."""
        if asked.max() < 0:
            return
        model, count = self._model, len(asked)
        codes = np.where(asked < 0, UNANSWERED, self._codes[np.arange(count), asked])
        replies = np.where(codes < 0, np.inf, codes)
        for parent in self._parent_values.keys() & set(asked.tolist()):  # a condition can split a bin
            replies = np.where(asked == parent, self._parent_values[parent], replies)
        branches = self.of_case * count + np.unique(replies, return_inverse=True)[1]
        _, self._examples, of_case = np.unique(branches, return_index=True, return_inverse=True)
        before, asked, codes = self.of_case[self._examples], asked[self._examples], codes[self._examples]
        self.of_case, self._unasked = of_case, self._unasked[before]
        self._unasked[np.flatnonzero(asked >= 0), asked[asked >= 0]] = False
        self._answered = self._answered[before] + (codes >= 0)
        self._log_evidence = self._log_evidence[before] + model.evidence_of(asked, codes)

    def _known_values(self, parent: int) -> Floats:
        return np.where(self._unasked[:, parent], np.nan, self._parent_values[parent][self._examples])
