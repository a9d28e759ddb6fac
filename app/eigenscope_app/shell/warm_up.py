"""On a first launch, compile the other labs' kernels in a process of low priority.

A process, because compiling holds the GIL and would make the sliders stutter.
"""

import hashlib
import multiprocessing
import os
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths

import eigenscope
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.warm import compile_labs


class WarmUp:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._process: multiprocessing.process.BaseProcess | None = None
        workspace.computed.connect(self._start)

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()

    def _start(self) -> None:
        """The lab in sight goes first, and has the machine to itself."""
        if self._workspace.final is None:
            return
        self._workspace.computed.disconnect(self._start)
        stamp = _stamp()
        if not stamp.exists():
            spawn = multiprocessing.get_context("spawn")
            self._process = spawn.Process(target=compile_labs, args=(stamp,), daemon=True)
            self._process.start()


def _stamp() -> Path:
    """A file that exists once this very installation has been compiled."""
    package = Path(eigenscope.__file__).parent
    newest = max((path.stat().st_mtime_ns for path in package.rglob("*.py")), default=0)
    identity = repr((str(package), newest, sys.version, os.environ.get("NUMBA_CACHE_DIR")))
    cache = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
    return Path(cache) / f"compiled-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
