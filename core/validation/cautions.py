"""What an analyst should hear plainly before relying on a model: when it is so, and in which words."""

import math
from collections.abc import Iterator

from core.model import Model
from core.summary import Caution, Holdout, Summary, Weakness
from core.support.phrases import listing, plural, share, shorten
from core.tables.plan.diagnoses import FEW_CASES
from core.validation.profile import Profile, Tally

_ENOUGH_CASES = 100
_ENOUGH_EACH = 10
_WIDE_LEAD = 0.1
_MOST_NAMED = 12
_POOR_CALIBRATION = 0.05

_WORDS = {
    Weakness.SAME_TABLE: (
        "This table has just as many cases of each diagnosis as the training table. If it holds the same cases, these "
        "figures flatter the model: check it on cases that it has not seen."
    ),
    Weakness.LIKE_GUESSING: (
        "The model is {against_guessing}: it was right in {right} of held-out cases, and guessing in {guessed}. {use}"
    ),
    Weakness.MISCALIBRATED: (
        "The probabilities are off by {error:.0f} points on average. Read them as a ranking, not as chances."
    ),
    Weakness.NEVER_RECOGNISED: "Never recognised in a held-out case: {names}.",
    Weakness.FEW_CASES: (
        "There are too few cases to be sure of these figures: {cases:,} for {diagnoses}. The true accuracy may be "
        "anywhere from {low} to {high}."
    ),
    Weakness.UNLISTED_DIAGNOSES: "Diagnoses that the model lacks, whose cases count as mistakes: {names}.",
    Weakness.LONE_DIAGNOSES: "Diagnoses with only one case, too few to learn and to test: {names}.",
    Weakness.RARE_DIAGNOSES: f"Diagnoses with under {FEW_CASES} cases, whose figures mean little: {{names}}.",
    Weakness.LONE_ANSWERS: "Questions with an answer that occurs only once, too seldom to learn from: {names}.",
}


def cautions(summary: Summary, profile: Profile, model: Model, trained_on: Tally) -> tuple[Caution, ...]:
    """Gravest first. `trained_on` holds each diagnosis that the model learned."""

    def counted(weakness: Weakness, diagnoses: list[tuple[str, int]]) -> Iterator[Caution]:
        if diagnoses:
            yield Caution(weakness, *zip(*diagnoses, strict=True))

    def named(weakness: Weakness, names: list[str]) -> Iterator[Caution]:
        if names:
            yield Caution(weakness, tuple(dict.fromkeys(names)))

    # Even true probabilities miss by about this much in a sample of this size.
    noise = 1.5 / math.sqrt(summary.replayed)
    holds = {
        Weakness.SAME_TABLE: summary.method.holdout is Holdout.TEST_TABLE and profile.diagnoses == trained_on,
        Weakness.LIKE_GUESSING: not summary.beats_guessing,
        Weakness.MISCALIBRATED: summary.calibration_error > _POOR_CALIBRATION + noise,
        Weakness.FEW_CASES: summary.cases < max(_ENOUGH_CASES, _ENOUGH_EACH * len(trained_on)),
    }
    missed = [d.name for d in summary.diagnoses if d.cases >= FEW_CASES and d.sensitivity and not d.sensitivity.value]
    found = (
        *(Caution(weakness) for weakness, so in holds.items() if so),
        *named(Weakness.NEVER_RECOGNISED, missed),
        *counted(Weakness.UNLISTED_DIAGNOSES, list(profile.diagnoses[len(trained_on) :])),
        *named(Weakness.LONE_DIAGNOSES, [name for name, count in trained_on if count == 1]),
        *counted(Weakness.RARE_DIAGNOSES, [(name, count) for name, count in trained_on if 1 < count < FEW_CASES]),
        *named(Weakness.LONE_ANSWERS, [shorten(model.questions[place].id, 60) for place, _ in profile.lone_answers]),
    )
    return tuple(sorted(found, key=lambda caution: list(Weakness).index(caution.weakness)))


def warning_texts(summary: Summary) -> tuple[str, ...]:
    accuracy, informative = summary.scores.accuracy, summary.scores.log_loss < 0.9 * summary.guessing.log_loss
    figures = {
        "against_guessing": against_guessing(summary),
        "right": share(accuracy.value),
        "low": share(accuracy.low),
        "high": share(accuracy.high),
        "guessed": share(summary.guessing.accuracy.value),
        "use": "Its probabilities do carry some information." if informative else "Do not rely on it.",
        "error": 100 * summary.calibration_error,
        "cases": summary.cases,
        "diagnoses": plural(len(summary.diagnoses), "diagnosis"),
    }
    return tuple(_WORDS[caution.weakness].format(names=_names(caution), **figures) for caution in summary.warnings)


def against_guessing(summary: Summary) -> str:
    """For a model that does not clearly beat it."""
    ahead = summary.scores.accuracy.value > summary.guessing.accuracy.value + _WIDE_LEAD
    return f"{'not shown to be' if ahead else 'no'} better than guessing the commonest diagnosis"


def _names(caution: Caution) -> str:
    counted = [f"{name} ({count:,})" for name, count in zip(caution.names, caution.counts, strict=False)]
    return listing(counted or caution.names, _MOST_NAMED)
