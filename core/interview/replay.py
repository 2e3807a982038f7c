"""Many past cases interviewed at once, each answering from its own row."""

from dataclasses import dataclass

import numpy as np

from core.cases import PastCases
from core.interview.policy import policy_of
from core.model import Model
from core.progress import SILENT, Progress
from core.support.arrays import UNANSWERED, Floats, Ints

_BATCH_CELLS = 1 << 19
_LEAST_BATCH, _MOST_BATCH = 128, 2048


@dataclass(frozen=True, eq=False)
class Replay:
    asked: Ints
    """(cases, steps) the question of each step; UNANSWERED once nothing is left to ask."""
    best_bits: Floats
    """(cases, steps) the most that any question on offer would tell before that step; infinite while an ask-first
    question waits, and throughout a fixed order."""
    posteriors: Floats
    """(cases, steps + 1, diagnoses) float32, starting with no answer. An unknown cell still uses up its step."""


def replay(
    model: Model, cases: PastCases, steps: int, order: Ints | None = None, progress: Progress = SILENT
) -> Replay:
    """Ask as the interview would, or in a fixed `order` of question places that skips what does not apply."""
    result = Replay(
        np.empty((len(cases), steps), dtype=np.int32),
        np.empty((len(cases), steps), dtype=np.float32),
        np.empty((len(cases), steps + 1, len(model.diagnoses)), dtype=np.float32),
    )
    codes = cases.codes(model.questionnaire)
    parents = {parent for parents in model.questionnaire.parents.values() for parent in parents}
    values = {parent: cases.columns[parent].values for parent in parents}
    size = int(np.clip(_BATCH_CELLS // max(model.mixture.theta.shape), _LEAST_BATCH, _MOST_BATCH))
    # Batching by diagnosis changes no result. It puts together cases that share paths and rule out the same diagnoses.
    batches = np.array_split(np.argsort(cases.labels, kind="stable"), max(1, -(-len(cases) // size)))
    for done, batch in enumerate(batches if len(cases) else []):
        paths = _Paths(model, codes[batch], {parent: column[batch] for parent, column in values.items()})
        for step in range(steps + 1):
            weights = paths.weights()
            progress.step(done, len(batches)).report(step / (steps + 1))
            result.posteriors[batch, step] = model.posterior_from(weights)[paths.of_case]
            if step < steps:
                result.asked[batch, step], result.best_bits[batch, step] = paths.ask(weights, order)
    return result


class _Paths:
    """Cases that have answered alike so far share a path, and each path is computed once."""

    def __init__(self, model: Model, codes: Ints, parent_values: dict[int, Floats]) -> None:
        self._model, self._codes, self._parent_values = model, codes, parent_values
        self.of_case = np.zeros(len(codes), dtype=np.intp)
        self._examples = np.zeros(1, dtype=np.intp)
        self._unasked = np.ones((1, codes.shape[1]), dtype=bool)
        self._answered = np.zeros(1, dtype=np.intp)
        self._log_evidence: Floats = np.zeros((1, len(model.mixture.weights)), dtype=np.float32)

    def weights(self) -> Floats:
        return self._model.weigh(self._log_evidence, self._answered)

    def ask(self, weights: Floats, order: Ints | None) -> tuple[Ints, Floats]:
        """Each case's next question and its bits. The paths then branch on the answers."""
        policy = policy_of(self._model)
        if order is None:
            merits = policy.bits(weights, self._unasked)
        else:
            merits = np.zeros(self._codes.shape[1])
            merits[order] = np.arange(len(order), 0, -1)
        applies = self._model.questionnaire.applicability(len(self._examples), self._known_values).applies
        priorities = policy.priorities(merits, self._unasked & applies)
        best = priorities.max(axis=1)
        asked = np.where(best < 0, UNANSWERED, priorities.argmax(axis=1))[self.of_case]
        bits = np.where(best < 0, 0, best if order is None else np.inf)[self.of_case]
        self._branch(asked)
        return asked, bits

    def _known_values(self, parent: int) -> Floats:
        return np.where(self._unasked[:, parent], np.nan, self._parent_values[parent][self._examples])

    def _branch(self, asked: Ints) -> None:
        model, count = self._model, len(asked)
        codes = np.where(asked < 0, UNANSWERED, self._codes[np.arange(count), asked])
        replies = np.where(codes < 0, np.inf, codes)
        for parent, values in self._parent_values.items():  # a condition can split a bin, so these branch on values
            replies = np.where((asked == parent) & (codes >= 0), values, replies)
        branches = self.of_case * count + np.unique(replies, return_inverse=True)[1]
        _, self._examples, of_case = np.unique(branches, return_index=True, return_inverse=True)
        before, asked, codes = self.of_case[self._examples], asked[self._examples], codes[self._examples]
        self.of_case, self._unasked = of_case, self._unasked[before]
        self._unasked[np.flatnonzero(asked >= 0), asked[asked >= 0]] = False
        self._answered = self._answered[before] + (codes >= 0)
        self._log_evidence = self._log_evidence[before] + model.evidence_of(asked, codes)
