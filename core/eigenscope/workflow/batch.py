"""One project's settings applied to many files, on any `concurrent.futures` executor."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import eigenscope as es
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.runtime import tasks, threads
from eigenscope.text import tr
from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.output import make_folder, result_exports, write_folder
from eigenscope.workflow.result import Export, plain
from eigenscope.workflow.setup import File, Input, Setup

Executors = Callable[[int], AbstractContextManager[Executor]]  # given the number of files


@dataclass(frozen=True)
class Entry:
    """One row of the summary."""

    file: Path
    folder: Path
    status: Literal["done", "no model", "failed"] = "failed"
    message: str = ""
    metrics: dict[str, Any] = field(default_factory=dict)


@contextmanager
def local_processes(files: int) -> Iterator[Executor]:
    cores = threads.thread_count()
    workers = min(files, cores)
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, spawn, threads.set_threads, (cores // workers,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(address: str, files: int) -> Iterator[Executor]:
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError as error:
        raise InputError(tr("A scheduler needs Dask: install the cluster extra.")) from error
    except (OSError, ValueError) as error:
        message = tr("No Dask scheduler answers at {address}.", address=address)
        raise InputError(message) from error
    with client:
        yield client.get_executor(pure=False)


def run_batch(
    setup: Setup[Any], paths: Sequence[Path], out: Path, executors: Executors = local_processes
) -> list[Entry]:
    """Write each file's results to a folder of its own within `out`, and `summary.csv` beside."""
    make_folder(out)
    entries = [
        Entry(path.absolute(), out.absolute() / name)
        for path, name in zip(paths, _folder_names(paths), strict=True)
    ]
    finished = 0
    groups = [list(range(len(entries)))]
    while groups:
        group = groups.pop()
        with executors(len(group)) as executor:
            futures = {executor.submit(_run_file, setup, entries[i]): i for i in group}
            for future in as_completed(futures):
                index = futures[future]
                try:
                    entries[index] = future.result()
                except Exception as error:
                    # A process that dies takes its pool with it: find the culprit by trying alone.
                    if isinstance(error, BrokenExecutor) and len(group) > 1:
                        groups.append([index])
                        continue
                    entries[index] = replace(entries[index], message=repr(error))
                finished += 1
                entry = entries[index]
                tasks.progress(f"{entry.file.name}: {entry.status}", finished / len(entries))
    summary = Export("summary", "", (".csv",), partial(_write_summary, entries))
    write_folder(out, [summary], paths)
    return entries


def _run_file(setup: Setup[Any], entry: Entry) -> Entry:
    lab = get_lab(setup.lab)
    try:
        setup = replace(setup, input=_with_file(setup, File.at(entry.file)))
        lab.load(setup.input)
        result = lab.run(setup)
        write_folder(entry.folder, result_exports(setup, result), setup.input.paths)
    except EigenscopeError as error:
        return replace(entry, message=str(error))
    finally:
        cache.forget()
    metrics: dict[str, Any] = {}
    for key, value in plain(result.values).items():
        parts = enumerate(value, 1) if isinstance(value, list) else ()
        metrics |= {f"{key}_{number}": part for number, part in parts} or {key: value}
    if result.no_model is None:
        return replace(entry, status="done", metrics=metrics)
    return replace(entry, status="no model", message=result.no_model)


def _with_file(setup: Setup[Any], file: File) -> Input:
    """Edits belong to the project's own input. Of a pair, the first stays as the reference."""
    old = setup.input
    if len(old.paths) > 1 and get_lab(setup.lab).reads == "image":
        return Input(files=(File.at(old.paths[0]), file))
    return Input(files=(file,), reading=old.reading)


def _folder_names(paths: Sequence[Path]) -> list[str]:
    taken = {"summary.csv"}
    names = []
    for path in paths:
        name = stem = path.stem.strip(".") or "input"
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _write_summary(entries: Sequence[Entry], path: Path) -> None:
    keys = dict.fromkeys(key for entry in entries for key in entry.metrics)
    fixed: dict[str, list[Any]] = {
        "file": [str(entry.file) for entry in entries],
        "folder": [entry.folder.name for entry in entries],
        "status": [entry.status for entry in entries],
        "message": [entry.message for entry in entries],
    }
    metrics = {key: [entry.metrics.get(key) for entry in entries] for key in keys}
    es.write_table(path, fixed | {k: v for k, v in metrics.items() if k not in fixed})
