"""`eigenscope batch`: one project's settings on many files."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from eigenscope.runtime.tasks import Task
from eigenscope_app.cli import BAD_INPUT, NO_MODEL
from eigenscope_app.cli.console import project_setup, warn


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "eigenscope batch", description="Apply a project's lab and parameters to many files."
    )
    parser.add_argument("project", type=Path, metavar="PROJECT.eigenscope")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="for the results")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster to run on")
    options = parser.parse_intermixed_args(arguments)

    from eigenscope.workflow.batch import dask_cluster, local_processes, run_batch

    setup, _ = project_setup(options.project)
    executors = partial(dask_cluster, options.scheduler) if options.scheduler else local_processes
    task = Task(lambda label, fraction: print(f"{fraction:4.0%} {label}", file=sys.stderr))
    entries = task.run(lambda: run_batch(setup, options.files, options.out, executors))
    for entry in entries:
        if entry.message:
            warn(f"{entry.file}: {entry.message}")
    counts = Counter(entry.status for entry in entries)
    print(", ".join(f"{count} {status}" for status, count in counts.items()))
    print(options.out / "summary.csv")
    return BAD_INPUT if counts["failed"] else NO_MODEL if counts["no model"] else 0
