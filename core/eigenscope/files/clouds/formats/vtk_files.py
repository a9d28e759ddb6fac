"""VTK's own files. VTK crashes on some damaged ones, so it reads them in a process of its own."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.records import make_cloud
from eigenscope.files.reading import report, require_memory, require_records, wrong_format
from eigenscope.text import tr

WORKER = "eigenscope.files.clouds.formats.vtk_worker"

_LEGACY_COUNTS = re.compile(
    rb"[\r\n](?:POINTS|CELL_TYPES|CELLS|POLYGONS|VERTICES|LINES|TRIANGLE_STRIPS) +(\d+)(?: +(\d+))?"
)
_XML_COUNTS = re.compile(rb'NumberOf\w+="\s*(\d+)')
# VTK logs damage and carries on with what it has.
_COMPLAINT = re.compile(r"(?:ERR|WARN)\| (?:\w+ \(\w+\): )?([^\x1b\n]+)")


def read(path: Path) -> Cloud:
    require_memory(4 * path.stat().st_size)
    kind = _check(path.read_bytes())
    with TemporaryDirectory() as folder:
        result = Path(folder, "arrays.npz")
        _convert([kind, str(path.absolute()), str(result)])
        with np.load(result) as arrays:
            fields = {str(name): arrays[f"arr_{at}"] for at, name in enumerate(arrays["names"])}
            return make_cloud(arrays["points"], fields, faces=arrays["faces"])


def _check(data: bytes) -> str:
    """Whether the file is "legacy" or "xml". Refuses counts that it cannot hold."""
    if data.lstrip()[:5] == b"# vtk":
        for counts in _LEGACY_COUNTS.findall(data):
            require_records(len(data), max(int(count or 0) for count in counts))
        return "legacy"
    if b"<VTKFile" not in data[:1000]:
        raise wrong_format("VTK")
    if b"</VTKFile>" not in data[-1000:]:
        raise InputError(tr("The file is cut short after its header."))
    require_memory(60 * max(map(int, _XML_COUNTS.findall(data)), default=0))
    return "xml"


def _convert(arguments: list[str]) -> None:
    # -P keeps the current folder off the path; a frozen program takes -m alone.
    python = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P"]
    with subprocess.Popen(
        [*python, "-m", WORKER, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as worker:
        try:
            log = None
            while log is None:
                report(None)
                with suppress(subprocess.TimeoutExpired):
                    log = worker.communicate(timeout=0.05)[0].decode(errors="replace")
        finally:
            worker.kill()
    if complaint := _COMPLAINT.search(log):
        raise ValueError(complaint[1])
    if worker.returncode:
        raise ValueError(log.strip().rpartition("\n")[2] or "VTK")
