"""Sharing the processor's cores between folds."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.cases import PastCases
from core.progress import Cancelled, Progress, Update

Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGE_CELLS = 10_000_000
_MOST_THREADS = 8
_WORKER = "nextdx-fold"
_POLL_SECONDS = 0.05


def threads_for(cases: PastCases) -> AbstractContextManager[object]:
    """One for each matrix product, unless the table is large. Small products gain little from more."""
    return nullcontext() if _is_large(cases) or _in_a_worker() else threadpool_limits(1, "blas")


def side_by_side(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    cases: PastCases,
    progress: Progress,
    loss_so_far: Callable[[list[Result]], float] | None = None,
) -> list[Result]:
    """The results in the items' order. Progress is reported, and so cancelled, on the caller's thread alone.

    A large table's items take turns, since each needs much memory and its products use every core.
    """
    threads = 1 if _is_large(cases) or _in_a_worker() else min(os.cpu_count() or 1, _MOST_THREADS)
    fractions, stopped = [0.0] * len(items), threading.Event()

    def run(place: int) -> Result:
        def listen(update: Update) -> None:
            fractions[place] = update.fraction
            if stopped.is_set():
                raise Cancelled

        result = work(items[place], Progress(listen))
        fractions[place] = 1
        return result

    results: list[Result] = []
    pool = ThreadPoolExecutor(threads, _WORKER)
    try:
        for future in [pool.submit(run, place) for place in range(len(items))]:
            while wait([future], _POLL_SECONDS).not_done:
                progress.report(sum(fractions) / len(items))
            results.append(future.result())
            progress.report(sum(fractions) / len(items), loss_so_far(results) if loss_so_far else None)
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
    return results


def _is_large(cases: PastCases) -> bool:
    return len(cases) * len(cases.questionnaire) > _LARGE_CELLS


def _in_a_worker() -> bool:
    return threading.current_thread().name.startswith(_WORKER)
