"""One project's settings applied to many files."""

from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Literal

import eigenscope as es
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.files.kinds import IMAGE_SUFFIXES
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow import cache
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.output import result_exports, result_names
from eigenscope.workflow.output_folder import OutputFolder, identities, write_exports
from eigenscope.workflow.pools import Pools, local_processes
from eigenscope.workflow.result import Export, plain
from eigenscope.workflow.setup import File, Input, Setup
from eigenscope.workflow.steps import portable

SUMMARY = "summary.csv"
_WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Entry:
    """One row of the summary."""

    file: Path
    folder: str
    status: Literal["done", "no model", "failed", "interrupted"] = "interrupted"
    message: str = ""
    warnings: tuple[str, ...] = ()
    metrics: dict[str, Any] = field(default_factory=dict)

    def failed(self, message: str) -> "Entry":
        return Entry(self.file, self.folder, "failed", message)


def run_batch(
    setup: Setup[Any], paths: Sequence[Path], out: Path, pools: Pools = local_processes
) -> list[Entry]:
    """Write each file's results to a folder of its own within `out`, and the summary beside.

    An earlier run's results stay until the first file is finished. However the batch ends after
    that, the summary tells of every file.
    """
    names = _folder_names(paths)
    entries = [Entry(path.absolute(), name) for path, name in zip(paths, names, strict=True)]
    root = OutputFolder(out, [SUMMARY], identities([*paths, *setup.input.paths]))
    folders = [root.part(name, result_names(get_lab(setup.lab))) for name in names]
    for folder in root, *folders:
        folder.check()
    parts, begun = set(names), False
    try:
        with (
            root.staging() as staged,
            closing(_as_finished(setup, tuple(entries), staged.absolute(), pools)) as finished,
        ):
            for count, (index, entry) in enumerate(finished, 1):
                if not begun:
                    begun = True
                    root.take([], parts)
                    for folder in folders:
                        folder.clear()
                entries[index] = entry = _move_in(entry, staged, folders[index])
                tasks.progress(f"{entry.file.name}: {entry.status}", count / len(entries))
    finally:
        for entry, folder in zip(entries, folders, strict=True):
            if begun and entry.status == "interrupted":  # perhaps while its files were moved in
                folder.clear()
        if begun or not root.used:
            summary = Export("summary", "", (".csv",), partial(_write_summary, entries))
            tasks.Task().run(lambda: root.write([summary], parts))  # no progress; no cancelling
    return entries


def _as_finished(
    setup: Setup[Any], entries: Sequence[Entry], staged: Path, pools: Pools
) -> Generator[tuple[int, Entry], None, None]:
    groups = [list(range(len(entries)))]
    while groups:
        group = groups.pop()
        ended: SimpleQueue[Future[Entry]] = SimpleQueue()
        with pools(len(group)) as pool:
            futures = {pool.submit(_run_file, setup, entries[i], staged): i for i in group}
            for future in futures:
                future.add_done_callback(ended.put)
            while futures:
                try:
                    future = ended.get(timeout=_WATCH_SECONDS)
                except Empty:
                    pool.watch()
                    continue
                index = futures.pop(future)
                entry = entries[index]
                try:
                    entry = future.result()
                except BrokenExecutor:
                    # A process that dies takes its pool with it: find the culprit by trying alone.
                    if len(group) > 1:
                        groups.append([index])
                        continue
                    entry = entry.failed(tr("Its process died, perhaps for lack of memory."))
                except Exception as error:
                    pool.watch()  # a cluster that has gone is no fault of the file's
                    entry = entry.failed(repr(error))
                yield index, entry


def _run_file(setup: Setup[Any], entry: Entry, staged: Path) -> Entry:
    def still_wanted(*_: object) -> None:
        """A cluster cannot stop a task from outside, but `staged` goes when the batch ends."""
        if not staged.is_dir():
            message = tr("The worker cannot see the folder {path}.", path=staged.parent)
            raise InputError(message)

    lab = get_lab(setup.lab)
    try:
        still_wanted()
        setup = replace(setup, input=_with_file(setup, File.at(entry.file)))
        task = tasks.Task(on_progress=still_wanted)
        task.run(partial(lab.load, setup.input))
        result = task.run(partial(lab.run, setup))
        (staged / entry.folder).mkdir(exist_ok=True)
        write_exports(staged / entry.folder, result_exports(setup, result))
    except EigenscopeError as error:
        return entry.failed(str(error))
    except MemoryError:
        return entry.failed(tr("There is not enough memory for this input."))
    finally:
        cache.forget()
    warnings = [note.text for note in result.notes if note.level in ("warning", "danger")]
    told = (text for text in (*warnings, *result.description.notes) if text != result.no_model)
    entry = replace(entry, warnings=tuple(dict.fromkeys(told)))
    if result.no_model is not None:
        return replace(entry, status="no model", message=result.no_model)
    metrics: dict[str, Any] = {}
    for key, value in plain(result.values).items():
        parts = enumerate(value, 1) if isinstance(value, list) else ()
        metrics |= {f"{key}_{number}": part for number, part in parts} or {key: value}
    return replace(entry, status="done", metrics=metrics)


def _move_in(entry: Entry, staged: Path, folder: OutputFolder) -> Entry:
    try:
        if entry.status != "failed":
            folder.take(list((staged / entry.folder).glob("[!.]*")))
    except EigenscopeError as error:
        return entry.failed(str(error))
    return entry


def _with_file(setup: Setup[Any], file: File) -> Input:
    """In `match`, the project's first photo is the reference."""
    old, lab = setup.input, get_lab(setup.lab)
    if lab.reads == "image" and lab.most_files > 1:
        photos = (path for path in old.paths if path.suffix.lower() in IMAGE_SUFFIXES)
        return Input(files=(File.at(next(photos, old.paths[0])), file))
    return Input(files=(file,), reading=old.reading, edits=portable(old.edits))


def _folder_names(paths: Sequence[Path]) -> list[str]:
    taken = {SUMMARY}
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
        "folder": [entry.folder for entry in entries],
        "status": [entry.status for entry in entries],
        "message": [entry.message for entry in entries],
        "warnings": [" ".join(entry.warnings) for entry in entries],
    }
    metrics = {key: [entry.metrics.get(key) for entry in entries] for key in keys}
    es.write_table(path, fixed | {k: v for k, v in metrics.items() if k not in fixed})
