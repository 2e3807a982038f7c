"""What a model says about itself and its diagnoses."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnosis:
    name: str
    cases: int = 0
    code: str = ""
    note: str = ""
    miss_cost: float = 1.0
    """The cost of missing it, where an ordinary mistake costs 1."""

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


def title_of(facts: Facts, unnamed: str = "Unnamed model") -> str:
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
