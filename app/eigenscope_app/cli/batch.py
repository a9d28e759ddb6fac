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
    parser.add_argument(
        "--wait",
        type=float,
        default=60,
        metavar="SECONDS",
        help="how long the cluster may be without workers (default: 60)",
    )
    options = parser.parse_intermixed_args(arguments)
    if not options.wait >= 0:
        parser.error("--wait must be at least 0")

    from eigenscope.workflow.batch import SUMMARY, run_batch
    from eigenscope.workflow.pools import Pools, dask_cluster, local_processes

    setup, _ = project_setup(options.project)
    pools: Pools = local_processes
    if options.scheduler:
        pools = partial(dask_cluster, options.scheduler, options.wait)
    entries = Task(_show).run(lambda: run_batch(setup, options.files, options.out, pools))
    for entry in entries:
        for message in filter(None, (entry.message, *entry.warnings)):
            warn(f"{entry.file}: {message}")
    counts = Counter(entry.status for entry in entries)
    print(", ".join(f"{count} {status}" for status, count in counts.items()))
    print(options.out / SUMMARY)
    return BAD_INPUT if counts["failed"] else NO_MODEL if counts["no model"] else 0


def _show(label: str, fraction: float | None) -> None:
    print(label if fraction is None else f"{fraction:4.0%} {label}", file=sys.stderr)
