"""Where a batch's files run: in local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from eigenscope.errors import InputError
from eigenscope.runtime import tasks, threads
from eigenscope.text import tr


@dataclass(frozen=True)
class Pool:
    submit: Callable[..., Future[Any]]
    watch: Callable[[], None] = lambda: None  # called while waiting; raises if nothing can come


Pools = Callable[[int], AbstractContextManager[Pool]]  # given the number of files


@contextmanager
def local_processes(files: int) -> Iterator[Pool]:
    """The processes end with this block, or with this process, whatever they are doing."""
    cores = threads.thread_count()
    workers = min(files, cores)
    spawn = multiprocessing.get_context("spawn")
    lifeline, held = spawn.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, spawn, _start_worker, (cores // workers, lifeline))
    with lifeline, held:
        try:
            yield Pool(pool.submit)
        except BaseException:
            held.close()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(thread_count: int, lifeline: Connection) -> None:
    def end_with_parent() -> None:
        try:
            lifeline.poll(None)  # nothing is ever sent: this returns when the other end closes
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to every process
    threads.set_threads(thread_count)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def dask_cluster(address: str, patience: float, files: int) -> Iterator[Pool]:
    """It gives up once the cluster has had no worker for `patience` seconds.

    The work is submitted first, since an adaptive cluster starts workers only then.
    """
    silent = InputError(tr("No Dask scheduler answers at {address}.", address=address))
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError as error:
        raise InputError(tr("A scheduler needs Dask: install the cluster extra.")) from error
    except (OSError, ValueError) as error:
        raise silent from error
    empty_since: float | None = None

    def watch() -> None:
        nonlocal empty_since
        if client.status != "running":
            raise silent
        try:
            staffed = bool(client.nthreads())
        except OSError as error:
            raise silent from error
        if staffed:
            empty_since = None
        elif empty_since is None:
            empty_since = time.monotonic()
            message = tr("The cluster has no workers; waiting up to {seconds:g} s for one.")
            tasks.progress(message.format(seconds=patience))
        elif time.monotonic() - empty_since > patience:
            message = tr("The cluster at {address} has no workers. Start some, or raise --wait.")
            raise InputError(message.format(address=address))

    log = logging.getLogger("distributed.client")
    log.addFilter(_has_no_traceback)  # it would print one for a lost scheduler, which `watch` names
    try:
        with client:
            yield Pool(client.get_executor(pure=False).submit, watch)
    finally:
        log.removeFilter(_has_no_traceback)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info
