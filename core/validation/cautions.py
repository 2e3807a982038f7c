"""What an analyst should hear plainly before relying on a model: when it is so, and in which words."""

import math
from collections.abc import Sequence
from dataclasses import replace

from core.cases import FEW_PATIENTS
from core.interview.stopping import is_reliable
from core.summary import Caution, DiagnosisScores, Holdout, Summary, Weakness
from core.support.phrases import isolated, listing, plural, share
from core.validation.profile import CaseCounts, Profile

_ENOUGH_CASES = 100
_ENOUGH_EACH = 10
_WIDE_LEAD = 0.1
_MOST_NAMED = 12
_POOR_CALIBRATION = 0.05
_NEARLY_ALL = 0.85
_FEW_QUESTIONS = 3

_WORDS = {
    Weakness.SAME_TABLE: (
        "This table has just as many cases of each diagnosis as the training table. If it holds the same cases, these "
        "figures flatter the model: check it on cases that it has not seen."
    ),
    Weakness.NO_WHOLE_FORMS: (
        "Every case is a recorded interview, and none a whole form. These figures rest on the answers that happened "
        "to be recorded, and do not show what asking other questions would give."
    ),
    Weakness.SITE_BOUND: (
        "Much of what the model has learned is about its own sites: it is right in {right} there, and in {unseen} at "
        "a site that it has not seen. Anywhere else, expect nearer the second figure."
    ),
    Weakness.ONE_QUESTION: (
        "One question carries nearly the whole model: {names}. Switch it off if its answer is known only once the "
        "diagnosis is."
    ),
    Weakness.LIKE_GUESSING: (
        "The model is {against_guessing}: it was right in {right} of held-out cases, and guessing in {guessed}. {use}"
    ),
    Weakness.MISCALIBRATED: (
        "The probabilities are off by {error:.0f} points on average. Read them as a ranking, not as chances."
    ),
    Weakness.NEVER_RECOGNISED: "Never recognised in a held-out case: {names}.",
    Weakness.NEVER_CONFIDENT: "Found too seldom, or in too few cases, for the advice ever to be confident: {names}.",
    Weakness.FEW_CASES: (
        "There are too few cases to be sure of these figures: {cases:,} for {diagnoses}. The true accuracy may be "
        "anywhere from {low} to {high}."
    ),
    Weakness.UNLISTED_DIAGNOSES: "Diagnoses that the model lacks, whose cases count as mistakes: {names}.",
    Weakness.LONE_DIAGNOSES: "Diagnoses with only one case, too few to learn and to test: {names}.",
    Weakness.RARE_DIAGNOSES: f"Diagnoses with under {FEW_PATIENTS} cases, whose figures mean little: {{names}}.",
    Weakness.LONE_ANSWERS: "Questions with an answer that occurs only once, too seldom to learn from: {names}.",
}


def cautions(
    summary: Summary, profile: Profile, trained_on: CaseCounts, advised_by: Sequence[DiagnosisScores]
) -> tuple[Caution, ...]:
    """`trained_on` holds each diagnosis that the model learned. Only the summary's own diagnoses are ever named."""
    # Even true probabilities miss by about this much in a sample of this size.
    noise = 1.5 / math.sqrt(summary.replayed)
    separate = summary.method.holdout is Holdout.TEST_TABLE
    holds = {
        Weakness.SAME_TABLE: separate and profile.diagnoses[: len(trained_on)] == trained_on,
        Weakness.NO_WHOLE_FORMS: not profile.has_whole_forms,
        Weakness.LIKE_GUESSING: not summary.beats_guessing,
        Weakness.MISCALIBRATED: summary.calibration_error > _POOR_CALIBRATION + noise,
        Weakness.FEW_CASES: summary.cases < max(_ENOUGH_CASES, _ENOUGH_EACH * len(trained_on)),
    }
    learned, unlisted = summary.diagnoses[: len(trained_on)], summary.diagnoses[len(trained_on) :]
    missed = [d.name for d in learned if d.cases >= FEW_PATIENTS and d.sensitivity and not d.sensitivity.value]
    judged = summary.beats_guessing and summary.questions > _FEW_QUESTIONS
    named = {
        Weakness.ONE_QUESTION: [c.question for c in summary.carriers if judged and c.share > _NEARLY_ALL],
        Weakness.NEVER_RECOGNISED: missed,
        Weakness.NEVER_CONFIDENT: [
            d.name for d in advised_by[: len(learned)] if not (is_reliable(d) or d.name in missed)
        ],
        Weakness.LONE_DIAGNOSES: [name for name, count in trained_on if count == 1],
    }
    counted = {
        Weakness.UNLISTED_DIAGNOSES: {d.name: d.cases for d in unlisted if d.cases},
        Weakness.RARE_DIAGNOSES: {name: count for name, count in trained_on if 1 < count < FEW_PATIENTS},
    }
    return _gravest_first(
        *(Caution(weakness) for weakness, so in holds.items() if so),
        *(Caution(weakness, tuple(names)) for weakness, names in named.items() if names),
        *(Caution(weakness, tuple(tally), tuple(tally.values())) for weakness, tally in counted.items() if tally),
    )


def with_cautions_about_sites(summary: Summary) -> Summary:
    unseen = summary.unseen_site
    if unseen is None or unseen.scores.accuracy.high > summary.scores.accuracy.low - _WIDE_LEAD:
        return summary
    return replace(summary, warnings=_gravest_first(*summary.warnings, Caution(Weakness.SITE_BOUND)))


def warning_texts(summary: Summary) -> tuple[str, ...]:
    accuracy, informative = summary.scores.accuracy, summary.scores.log_loss < 0.9 * summary.guessing.log_loss
    figures = {
        "against_guessing": against_guessing(summary),
        "right": share(accuracy.value),
        "low": share(accuracy.low),
        "high": share(accuracy.high),
        "guessed": share(summary.guessing.accuracy.value),
        "unseen": share(summary.unseen_site.scores.accuracy.value) if summary.unseen_site else "",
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


def _gravest_first(*found: Caution) -> tuple[Caution, ...]:
    return tuple(sorted(found, key=lambda caution: list(Weakness).index(caution.weakness)))


def _names(caution: Caution) -> str:
    names = [isolated(name) for name in caution.names]
    counted = [f"{name} ({count:,})" for name, count in zip(names, caution.counts, strict=False)]
    return listing(counted or names, _MOST_NAMED)
