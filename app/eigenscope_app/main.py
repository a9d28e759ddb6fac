"""The `eigenscope` command. It imports only what the chosen subcommand needs."""

import argparse
import gc
import io
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from eigenscope.errors import EigenscopeError, NoModelError
from eigenscope.workflow.lab import NAMES
from eigenscope_app.cli import BAD_INPUT, INTERRUPTED, NO_MODEL, TERMINATED

_USAGE = """eigenscope [--lab LAB] [FILE ...]
       eigenscope run LAB [INPUT ...] [--PARAM VALUE ...] [--json] [--out DIR]
       eigenscope run PROJECT.eigenscope [--json] [--out DIR]
       eigenscope batch PROJECT.eigenscope FILE ... --out DIR [--scheduler ADDRESS]"""


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    # Idle OpenBLAS threads spin for 2^this cycles, on the cores that draw and compute.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments and arguments[0] in ("run", "batch"):
            command = import_module(f"eigenscope_app.cli.{arguments[0]}")
            with _tidy_termination():
                return int(command.main(arguments[1:]))
        return _open_window(arguments)
    except EigenscopeError as error:
        print(f"eigenscope: {error}", file=sys.stderr)
        return NO_MODEL if isinstance(error, NoModelError) else BAD_INPUT
    except MemoryError:
        print("eigenscope: There is not enough memory for this input.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """SIGTERM unwinds as Ctrl-C does, so that a summary is written and no half files stay."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _open_window(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "eigenscope",
        usage=_USAGE,
        description="A workbench for RANSAC and PCA. With no command, it opens the window.",
        epilog="'eigenscope run LAB --help' lists a lab's parameters. "
        "Exit codes: 0 done, 2 bad input or usage, 3 no reliable model.",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="data or a project")
    parser.add_argument(
        "--lab", choices=NAMES, type=str.lower, metavar="LAB", help=", ".join(NAMES)
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    options = parser.parse_intermixed_args(arguments)
    if options.version:
        from importlib.metadata import version

        print("eigenscope", version("eigenscope"))
        return 0
    gc.disable()  # imports make no garbage; `Workers` takes the collecting over
    from eigenscope_app.launch import launch

    return launch(options.lab, options.files)
