"""Run the benchmarks, and with --write put their tables into docs/performance.md."""

import argparse
import importlib
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "performance.md"
sys.path[0] = str(HERE.parent)

from benchmarks.harness import race_table, write_part  # noqa: E402

RACES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
WINDOW = ["sliders", "startup", "sitting", "orbit", "large_scan"]
PACKAGES = "numpy numba PySide6-Essentials pyqtgraph scikit-learn scikit-image open3d-cpu"


def machine():
    processor = platform.processor()
    if (info := Path("/proc/cpuinfo")).exists():
        processor = re.search(r"model name\s*: (.*)|$", info.read_text())[1] or processor
    names = [*PACKAGES.split(), "opencv-python-headless"]
    versions = ", ".join(f"{name} {version(name)}" for name in names)
    system = f"{platform.system()}, Python {platform.python_version()}"
    return [f"{processor}, {os.cpu_count()} cores; {system}; {versions}."]


def measure(part, scales):
    if part == "machine":
        return machine()
    if part in WINDOW:
        return list(importlib.import_module(f"benchmarks.{part}").report())
    module = importlib.import_module(f"benchmarks.bench_{part}")
    races = (race for scale in scales for race in module.races(scale))
    notes = module.notes() if hasattr(module, "notes") and 1 in scales else ()
    return [*race_table(races), "", *notes]


def in_fresh_process(part, scales):
    """So that no part inherits another's caches, threads or memory."""
    needs_display = part in WINDOW and shutil.which("xvfb-run")
    display = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"] if needs_display else []
    command = [*display, sys.executable, __file__, part, "--here", "--scales", *map(str, scales)]
    as_launched = {"OPENBLAS_THREAD_TIMEOUT": "16"} if part == "sliders" else {}
    return subprocess.check_output(command, encoding="utf-8", env=os.environ | as_launched).strip()


def main():
    parts = ["machine", *WINDOW, *RACES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--scales", nargs="+", type=float, default=[0.1, 1, 10], help="of inputs")
    parser.add_argument("--write", action="store_true", help=f"update {PAGE.name}")
    parser.add_argument("--here", action="store_true", help="in this process, as for a profiler")
    options = parser.parse_args()
    for part in options.parts or parts:
        if options.here:
            print("\n".join(measure(part, options.scales)))
            continue
        text = in_fresh_process(part, options.scales)
        print(f"## {part}\n\n{text}\n", flush=True)
        if options.write:
            write_part(PAGE, part, text)


if __name__ == "__main__":
    main()
