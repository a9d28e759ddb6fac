"""Damages files and reads them under a memory cap. `test_damage.py` runs it as a process.

Usage: python -m files.fuzz FOLDER EXAMPLES [NAME ...]
"""

import faulthandler
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eigenscope as es
from files import specimens

SPLICES = [
    b"",
    b"\0",
    b"\xff" * 4,
    b"\xff\xff\xff\x7f",
    b"-1",
    b"9" * 12,
    b"\n",
    b" ",
    b'"',
    b"nan",
]
# Half of the edits land in the first bytes, where the counts are.
PLACES = st.integers(0, 400) | st.integers(0, 20_000)
EDITS = st.tuples(
    st.sampled_from(["overwrite", "insert", "cut", "number"]),
    PLACES,
    st.sampled_from(SPLICES) | st.binary(min_size=1, max_size=4),
)


def damage(data, edits):
    for action, place, splice in edits:
        start = place % (len(data) + 1)
        stop = {"overwrite": start + len(splice), "cut": len(data)}.get(action, start)
        if action == "number" and (found := re.compile(rb"\d+").search(data, start)):
            start, stop = found.span()
        data = data[:start] + splice + data[stop:]
    return data


def fuzz(path, examples):
    whole = path.read_bytes()

    @settings(
        max_examples=examples,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(EDITS, min_size=1, max_size=3))
    def check(edits):
        path.write_bytes(damage(whole, edits))
        faulthandler.dump_traceback_later(120, exit=True)
        with suppress(es.InputError):
            if path.name in specimens.IMAGES:
                assert es.read_image(path).dtype in (np.uint8, np.uint16)
            else:
                cloud = es.read_cloud(path)
                assert len(cloud) and np.isfinite(cloud.points).all()
                assert cloud.faces is None or cloud.faces.max(initial=0) < len(cloud)

    check()


if __name__ == "__main__":
    faulthandler.enable()
    names = sys.argv[3:] or [*specimens.CLOUDS, *specimens.IMAGES]
    paths = [specimens.make(Path(sys.argv[1]), name) for name in names]
    for path in paths:  # loads every library before the cap is set
        (es.read_image if path.name in specimens.IMAGES else es.read_cloud)(path)
    cap = psutil.Process().memory_info().vms + 2**30
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for path in paths:
        print(path.name, flush=True)
        fuzz(path, int(sys.argv[2]))
