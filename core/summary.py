"""What validation found, as a model file stores it: plain finite numbers, and nothing about any one case.

Shares and probabilities run from 0 to 1. docs/validation.md defines each measure.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.support.estimates import Amount, Bounds, Count, Estimate, Share
from core.track_record import LEAST_MISFIT, Stop


class Holdout(StrEnum):
    FOLDS = "folds"
    LEAVE_OUT = "leave-out"
    SUBSAMPLES = "subsamples"
    SITES = "sites"
    TEST_TABLE = "test-table"


@dataclass(frozen=True)
class Method:
    """How cases were kept from training."""

    holdout: Holdout
    rounds: Count = 0
    """Folds or sub-samples."""
    size: Amount = 0
    """Patients left out at a time, the share in a sub-sample, or the number of sites."""
    by_patient: bool = False
    """Some patients had several rows, and those stayed together."""


class Weakness(StrEnum):
    SAME_TABLE = "same-table"
    NO_WHOLE_FORMS = "no-whole-forms"
    LIKE_GUESSING = "like-guessing"
    SITE_BOUND = "site-bound"
    ONE_QUESTION = "one-question"
    MISCALIBRATED = "miscalibrated"
    NEVER_RECOGNISED = "never-recognised"
    NEVER_CONFIDENT = "never-confident"
    FEW_CASES = "few-cases"
    UNLISTED_DIAGNOSES = "unlisted-diagnoses"
    LONE_DIAGNOSES = "lone-diagnoses"
    RARE_DIAGNOSES = "rare-diagnoses"
    LONE_ANSWERS = "lone-answers"
    """Only in a format-1 summary: it tells of single patients."""


@dataclass(frozen=True)
class Caution:
    """Something to hear before relying on the model. The figures behind it are the summary's own."""

    weakness: Weakness
    names: tuple[str, ...] = ()
    """The diagnoses or questions concerned."""
    counts: tuple[Count, ...] = ()
    """Their cases, where those matter."""


@dataclass(frozen=True)
class Curve:
    """How often the right diagnosis leads, or is among the leading three, after 0, 1, 2, … questions."""

    accuracy: tuple[Estimate, ...]
    top3: tuple[Estimate, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.accuracy) == len(self.top3):
            raise ValueError("impossible accuracy curve")

    @property
    def steps(self) -> int:
        return len(self.accuracy) - 1


@dataclass(frozen=True)
class Scores:
    """With every answer that a case has."""

    accuracy: Estimate
    top3: Estimate
    log_loss: Amount
    brier: Amount
    log_loss_interval: Bounds | None = None
    brier_interval: Bounds | None = None


@dataclass(frozen=True)
class CalibrationBin:
    cases: Count
    shown: Share
    """The mean probability of the leading diagnosis."""
    right: Estimate


@dataclass(frozen=True)
class Calibration:
    questions: Count | None
    """None is every answer."""
    error: Share
    bins: tuple[CalibrationBin, ...]


@dataclass(frozen=True)
class DiagnosisScores:
    """With every answer. A measure is None when no held-out case bears on it."""

    name: str
    cases: Count
    sensitivity: Estimate | None
    specificity: Estimate | None
    positive_predictive_value: Estimate | None
    negative_predictive_value: Estimate | None
    auc: Share | None
    auc_interval: Bounds | None = None


@dataclass(frozen=True)
class CsmfAccuracy:
    """How well the mean of the probabilities gives a population's share of each diagnosis."""

    here: Share
    other_mixes: Share
    """The median over populations with random shares, where the training mix is no help."""


@dataclass(frozen=True)
class UnseenSite:
    """With every answer, by models that had no case from the site."""

    scores: Scores
    csmf_accuracy: Share
    """The mean over the sites."""


@dataclass(frozen=True)
class Carrier:
    question: str
    """Its id."""
    share: Share
    """Of all that the replayed interviews learned about the recorded diagnoses."""


@dataclass(frozen=True)
class Summary:
    method: Method
    cases: Count
    """Held-out cases scored with every answer."""
    replayed: Count
    """Those of them that were also interviewed: all, unless the table is large."""
    questions: Count
    scores: Scores
    naive_bayes_scores: Scores
    guessing: Scores
    """Of the training mix alone, which always names the commonest diagnosis."""
    interview: Curve
    naive_bayes: Curve
    fixed_order: Curve
    histogram: Curve | None
    """As far as 8 cases a cell allows. None without the training cases."""
    calibration: tuple[Calibration, ...]
    """After a few numbers of questions, and last with every answer."""
    diagnoses: tuple[DiagnosisScores, ...]
    """The model's, in its order, then any that only the test table has, with the rare ones of those as one."""
    confusion: tuple[tuple[Count, Count, Count], ...]
    """(recorded, leading, times) for each cell above zero, with places in `diagnoses`."""
    stops: tuple[Stop, ...]
    """By rising threshold."""
    threshold: Share
    """The one in use, which is one of `stops`."""
    misfit_limit: Share = LEAST_MISFIT
    """Past this, answers are said to fit no known diagnosis."""
    warnings: tuple[Caution, ...] = ()
    """Gravest first."""
    csmf_accuracy: CsmfAccuracy | None = None
    unseen_site: UnseenSite | None = None
    carriers: tuple[Carrier, ...] = ()
    """The questions that told most, in that order."""

    def __post_init__(self) -> None:
        if not (
            self.calibration
            and any(stop.threshold == self.threshold for stop in self.stops)
            and all(max(cell[:2]) < len(self.diagnoses) for cell in self.confusion)
        ):
            raise ValueError("impossible validation summary")

    @property
    def stop(self) -> Stop:
        return next(stop for stop in self.stops if stop.threshold == self.threshold)

    @property
    def calibration_error(self) -> float:
        return sum(calibration.error for calibration in self.calibration) / len(self.calibration)

    @property
    def beats_guessing(self) -> bool:
        return self.scores.accuracy.low > self.guessing.accuracy.value

    def stopping_at(self, threshold: float) -> "Summary":
        """With the nearest threshold that was tried."""
        return replace(self, threshold=min((s.threshold for s in self.stops), key=lambda t: abs(t - threshold)))
