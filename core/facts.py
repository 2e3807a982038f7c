"""What a model says about itself and its diagnoses."""

from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

POOLED = "Other (rare diagnoses)"
"""The name under which diagnoses with too few patients are learnt together."""
HOLDS_PATIENT_DATA = (
    "This model holds patient data: it keeps diagnoses with under five patients, whose answers can be read from it. "
    "Guard it as you guard the table."
)


@dataclass(frozen=True)
class Diagnosis:
    name: str
    cases: int = 0
    code: str = ""
    note: str = ""
    """For the clinician. For a can't-miss diagnosis, what to do when it leads."""
    miss_cost: float = 1.0
    """The cost of missing it, where an ordinary mistake costs 1."""
    spellings: tuple[str, ...] = ()
    """Other ways in which a table may write it, such as the code that a value label stood for."""
    translations: tuple[tuple[str, str], ...] = ()
    """(language, name)"""

    @property
    def cant_miss(self) -> bool:
        return self.miss_cost > 1


@dataclass(frozen=True)
class Facts:
    """Written by the analyst."""

    name: str = ""
    version: str = ""
    intended_use: str = ""
    population: str = ""
    data_source: str = ""
    limits: str = ""


@dataclass(frozen=True)
class Adaptation:
    """One recalibration on confirmed local cases. The figures are cross-validated on those cases."""

    source: str = ""
    """The name of the local table's file."""
    cases: int = 0
    accuracy_before: float = 0.0
    accuracy_after: float = 0.0
    log_loss_before: float = 0.0
    log_loss_after: float = 0.0


@dataclass(frozen=True)
class TrainingRecord:
    """Written by training. It holds no date, so that the same seed gives the same file."""

    seed: int = 0
    cases: int = 0
    unlabelled: int = 0
    """Rows without a diagnosis."""
    unlabelled_used: bool = False
    grouped: bool = False
    """There was no diagnosis column, and the "diagnoses" are groups of similar cases."""
    calibrated: bool = False
    complete: bool = False
    """The analyst says that every patient has one of the model's diagnoses."""
    holds_patient_data: bool = False
    """A diagnosis was learnt from so few patients that their answers can be read from the model."""
    first_format: int = 2
    """The file format of the release that trained it. Patients' records can be read back from a format-1 model."""
    adaptations: tuple[Adaptation, ...] = ()
    """Oldest first."""
    interviews: int = 0
    """How many of the cases were recorded interviews, as opposed to whole forms."""
    other_columns: tuple[str, ...] = ()
    """The table's headers that are no question, so that a whole row can be given to an interview."""


def named_after(facts: Facts, file: str | PathLike[str]) -> Facts:
    """A model that the analyst gave no name takes that of its table or its file."""
    return replace(facts, name=facts.name or Path(fspath(file).removesuffix(".gz")).stem)


def title_of(facts: Facts, unnamed: str = "NextDx model") -> str:
    name = facts.name or unnamed
    return f"{name}, version {facts.version}" if facts.version else name


def stated_facts(facts: Facts) -> dict[str, str]:
    """By their labels."""
    return {
        "Intended use": facts.intended_use,
        "Population": facts.population,
        "Data source": facts.data_source,
        "Limits": facts.limits,
    }
