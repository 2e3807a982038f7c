"""All that is known of how one model does, and where that knowledge came from."""

from dataclasses import dataclass, field

from core.model import Model
from core.support.phrases import listing
from core.tables.concerns import Concern
from core.tables.plan.choices import Plan
from core.tables.table import Table
from core.validation.detail.comparison import ModelComparison
from core.validation.detail.use import Use
from core.validation.result import Validation

_MOST_FILES = 12


@dataclass(frozen=True)
class Provenance:
    tested: str = ""
    """The names of the files that were scored."""
    trained: str = ""
    """Empty when a finished model is checked."""
    rows: int = 0
    """In those that were scored, before any was set aside."""
    left_out: tuple[tuple[str, Concern | None], ...] = ()
    """Columns and options that training did not use. One without a concern was switched off."""
    unused: tuple[str, ...] = ()
    """Columns that a finished model has no question for."""


@dataclass(frozen=True, eq=False)
class Dossier:
    model: Model
    validation: Validation | None
    """None for an export of saved cases, which holds no whole form to score."""
    origin: Provenance = field(default_factory=Provenance)
    use: Use | None = None
    comparison: ModelComparison | None = None
    maybe_seen_by: tuple[str, ...] = ()
    """The names of the models that may have learned from these very cases."""


def origin_of(table: Table, plan: Plan, tested: Table) -> Provenance:
    """Of a training. `tested` is the table itself, unless there is a separate test table."""
    left_out = tuple((entry.question.id, entry.reason) for entry in plan.entries if not entry.use)
    return Provenance(sources_of(tested), sources_of(table), len(tested) + len(tested.interviews or ()), left_out)


def sources_of(table: Table) -> str:
    return listing(table.files, _MOST_FILES)
