"""What an analyst may set about training."""

from dataclasses import dataclass

from core.errors import InputError

MOST_COMPONENTS = 1000
MOST_RUNS = 100


@dataclass(frozen=True)
class TrainingSettings:
    seed: int = 0
    components: int | None = None
    """The most components of a diagnosis in one run (without diagnoses: the number of groups). None chooses it."""
    runs: int | None = None
    """How many EM runs to pool. None chooses it."""
    calibrate: bool = True
    """False gives Bayes' rule on the mixture as it stands."""

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed is {self.seed}. Give a whole number of 0 or more, with at most 18 digits.")
        for name, count, most in (("components", self.components, MOST_COMPONENTS), ("runs", self.runs, MOST_RUNS)):
            if count is not None and not 1 <= count <= most:
                raise InputError(f"The number of {name} is {count}. Give 1 to {most}, or leave it to be chosen.")


DEFAULT_TRAINING = TrainingSettings()
