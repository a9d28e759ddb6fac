"""How much more memory this process may take."""

from contextlib import suppress
from pathlib import Path

import psutil

_CONTAINER = Path("/sys/fs/cgroup")


def free_memory() -> int:
    """In bytes: what the machine has free, within any limit on the process or its container."""
    rooms = [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            rooms.append(limit - process.memory_info().vms)
    with suppress(OSError, ValueError, KeyError):  # no container, or one with no limit
        group = _CONTAINER / Path("/proc/self/cgroup").read_text().rpartition(":/")[2].strip()
        limit = int((group / "memory.max").read_text())
        usage = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        rooms.append(limit - int(usage["anon"]))  # cached files give way
    return max(0, int(min(rooms)))
