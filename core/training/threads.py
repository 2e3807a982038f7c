"""How many threads numpy's matrix products may use."""

from contextlib import AbstractContextManager, nullcontext

from threadpoolctl import threadpool_limits

from core.cases import PastCases

_LARGE_CELLS = 10_000_000


def threads_for(cases: PastCases) -> AbstractContextManager[object]:
    """One, unless the table is large.

    Small products gain little from more, and take several times as long when another program holds a core.
    """
    return nullcontext() if len(cases) * len(cases.questionnaire) > _LARGE_CELLS else threadpool_limits(1, "blas")
