"""Build the wheel, install it outside the checkout, and try every lab from there.

    python packaging/check_wheel.py SCRATCH_FOLDER

The dependencies come from the running environment; only Eigenscope comes from the wheel.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def main(scratch: Path) -> None:
    site = scratch / "site"
    subprocess.check_call([*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT])
    (wheel,) = scratch.glob("eigenscope-*.whl")
    subprocess.check_call([*PIP, "install", "--no-deps", "--target", site, wheel])
    # The tour is copied out too, so that nothing in the checkout can stand in for a missing file.
    for name in "driver.py", "tour.py":
        shutil.copy(ROOT / "tests" / name, scratch)
    display = ["xvfb-run", "--auto-servernum"] if shutil.which("xvfb-run") else []
    environment = os.environ | {"PYTHONPATH": str(site)}
    tour = [*display, sys.executable, "tour.py", str(site)]
    subprocess.check_call(tour, cwd=scratch, env=environment)
    subprocess.check_call([site / "bin" / "eigenscope", "--version"], cwd=scratch, env=environment)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
