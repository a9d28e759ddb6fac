"""Filling numba's disk cache by running every lab on its sample. It imports no Qt."""

import multiprocessing
import os
from contextlib import suppress
from pathlib import Path

from eigenscope.runtime.threads import set_threads
from eigenscope.workflow import cache
from eigenscope.workflow.lab import NAMES, get_lab


def compile_labs(stamp: Path) -> None:
    if hasattr(os, "nice"):
        os.nice(19)
    set_threads(1)
    window = multiprocessing.parent_process()
    for lab in map(get_lab, NAMES):
        if window and not window.is_alive():
            return
        lab.run(lab.start())
        cache.forget()
    with suppress(OSError):
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
