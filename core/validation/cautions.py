"""What an analyst should hear plainly before relying on a model."""

import math
from collections.abc import Iterator

from core.summary import Summary
from core.support.phrases import listing, plural, share, shorten
from core.tables.plan.diagnoses import FEW_CASES
from core.validation.profile import Profile

SAME_TABLE = (
    "This table has just as many cases of each diagnosis as the training table. If it holds the same cases, these "
    "figures flatter the model: check it on cases that it has not seen."
)
_ENOUGH_CASES = 100
_ENOUGH_EACH = 10
_WIDE_LEAD = 0.1
_MOST_NAMED = 12
_POOR_CALIBRATION = 0.05


def cautions(summary: Summary, profile: Profile, trained_on: tuple[tuple[str, int], ...]) -> tuple[str, ...]:
    """Gravest first. `trained_on` is the (name, cases) of each diagnosis that the model learned."""
    return (*_about_results(summary), *_about_cases(summary, profile, trained_on))


def against_guessing(summary: Summary) -> str:
    """For a model that does not clearly beat it."""
    ahead = summary.scores.accuracy.value > summary.guessing.accuracy.value + _WIDE_LEAD
    return f"{'not shown to be' if ahead else 'no'} better than guessing the commonest diagnosis"


def _about_results(summary: Summary) -> Iterator[str]:
    scores, guessing = summary.scores, summary.guessing
    if not summary.beats_guessing:
        informative = scores.log_loss < 0.9 * guessing.log_loss
        yield (
            f"The model is {against_guessing(summary)}: it was right in "
            f"{share(scores.accuracy.value)} of held-out cases, and guessing in {share(guessing.accuracy.value)}. "
            + ("Its probabilities do carry some information." if informative else "Do not rely on it.")
        )
    # Even true probabilities miss by about this much in a sample of this size.
    noise = 1.5 / math.sqrt(summary.replayed)
    if summary.calibration_error > _POOR_CALIBRATION + noise:
        yield (
            f"The probabilities are off by {100 * summary.calibration_error:.0f} points on average. "
            "Read them as a ranking, not as chances."
        )
    missed = [d.name for d in summary.diagnoses if d.cases >= FEW_CASES and d.sensitivity and d.sensitivity.value == 0]
    if missed:
        yield f"Never recognised in a held-out case: {listing(missed, _MOST_NAMED)}."


def _about_cases(summary: Summary, profile: Profile, trained_on: tuple[tuple[str, int], ...]) -> Iterator[str]:
    accuracy = summary.scores.accuracy
    if summary.cases < max(_ENOUGH_CASES, _ENOUGH_EACH * len(trained_on)):
        yield (
            f"There are too few cases to be sure of these figures: {summary.cases:,} for "
            f"{plural(len(trained_on), 'diagnosis')}. The true accuracy may be anywhere from {share(accuracy.low)} "
            f"to {share(accuracy.high)}."
        )
    if unknown := [f"{name} ({count:,})" for name, count in profile.diagnoses[len(trained_on) :]]:
        yield f"Diagnoses that the model lacks, whose cases count as mistakes: {listing(unknown, _MOST_NAMED)}."
    if once := [name for name, count in trained_on if count == 1]:
        yield f"Diagnoses with only one case, too few to learn and to test: {listing(once, _MOST_NAMED)}."
    if rare := [f"{name} ({count})" for name, count in trained_on if 1 < count < FEW_CASES]:
        yield f"Diagnoses with under {FEW_CASES} cases, whose figures mean little: {listing(rare, _MOST_NAMED)}."
    if lone := [f'{shorten(question, 60)} "{answer}"' for question, answer in profile.lone_answers]:
        yield f"Answers that occur only once, too seldom to learn from: {listing(lone)}."
