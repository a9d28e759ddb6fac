"""The one thread pool on which kernels run, chunk by chunk."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

from eigenscope.errors import InputError
from eigenscope.runtime import tasks
from eigenscope.text import tr

T = TypeVar("T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_threads = _CORES


def set_threads(count: int | None) -> None:
    """Run kernels on `count` threads, or on every core for None. Results do not depend on it."""
    global _threads
    if count is not None and count < 1:
        raise InputError(tr("The number of threads must be at least 1, not {count}.", count=count))
    _threads = count or _CORES


def thread_count() -> int:
    return _threads


def map_chunks(
    work: Callable[[int, int], T], total: int, chunk: int, label: str | None = None
) -> list[T]:
    """Call `work(start, stop)` over `range(total)` in steps of `chunk`; results come in order.

    Choose `chunk` from the data alone, never from the thread count: then sums over the results are
    the same on every machine. Between chunks it reports progress under `label`, and can be
    cancelled. The calling thread works too, so a busy pool never stalls it.
    """
    starts = range(0, total, chunk)
    results: list[Any] = [None] * len(starts)
    waiting = iter(range(len(starts)))
    lock = threading.Lock()
    stopped = False

    def drain(report: bool) -> None:
        nonlocal stopped
        try:
            while not stopped:
                with lock:
                    index = next(waiting, None)
                if index is None:
                    return
                if report and label is not None:
                    tasks.progress(label, index / len(starts))
                else:
                    tasks.checkpoint()
                results[index] = work(starts[index], min(starts[index] + chunk, total))
        finally:
            stopped = True

    helpers = [_pool(_threads).submit(drain, False) for _ in range(min(_threads, len(starts)) - 1)]
    try:
        drain(True)
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return results


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="kernel")


# A forked child inherits the pool's bookkeeping but none of its threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
