"""Measure our answers beside the peers', and put the tables into docs/accuracy.md."""

import importlib
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
sys.path[0] = str(TESTS)

from benchmarks.harness import write_part  # noqa: E402
from conftest import DATA  # noqa: E402

PAGE = TESTS.parent / "docs" / "accuracy.md"
PARTS = ("lines", "matches", "pca", "scans", "tunnels")

if __name__ == "__main__":
    if not DATA.is_dir():
        sys.exit(f"There are no test data at {DATA}; set EIGENSCOPE_DATA.")
    for part in sys.argv[1:] or PARTS:
        text = "\n".join(importlib.import_module(f"accuracy.{part}").report(DATA))
        print(text, flush=True)
        write_part(PAGE, part, text)
