"""Set Eigenscope up in `.venv`, then run it. Further arguments are passed on.

python packaging/bootstrap.py run   [--lab LAB] [FILE ...]
python packaging/bootstrap.py test  [pytest's arguments]
python packaging/bootstrap.py bench [--help]
python packaging/bootstrap.py accuracy [PART ...]
python packaging/bootstrap.py screenshots
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

COMMANDS = {
    "run": ["-P", "-m", "eigenscope_app"],
    "test": ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"],
    "bench": [str(ROOT / "tests" / "benchmarks" / "run.py")],
    "accuracy": [str(ROOT / "tests" / "accuracy" / "run.py")],
    "screenshots": [str(ROOT / "tests" / "screenshots.py")],
}
QT_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libgl1-mesa-dri libglib2.0-0
    libx11-xcb1 libxcb-cursor0 libxcb-glx0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1
    libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0
"""
# Open3D needs the first two; CloudCompare must load what Eigenscope writes.
TEST_PACKAGES = "libgomp1 libusb-1.0-0 cloudcompare xauth xvfb"


def install_system_packages(wanted: set[str]) -> None:
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package} ${Provides}\n"]
    for line in subprocess.check_output(query, text=True).splitlines():
        if line[1:2] == "i":
            wanted -= set(line.replace(",", " ").split())
    if not wanted:
        return
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *sorted(wanted)]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    print("System packages are missing:", *sudo, *install, file=sys.stderr)
    if not sudo or (sys.stdin.isatty() and input("Run this now? [y/N] ").lower()[:1] == "y"):
        quiet = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
        subprocess.call([*quiet, "apt-get", "update", "-qq"], stdout=sys.stderr)
        subprocess.check_call([*quiet, *install, "-qq"], stdout=sys.stderr)


def install_project(extras: str) -> None:
    """Again only when the dependencies change: the checkout itself is installed editable."""
    wishes = CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = ENVIRONMENT / f"ready{extras}-{hashlib.sha256(wishes).hexdigest()[:12]}"
    if stamp.exists() and Path(PYTHON).exists():
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute or two.", file=sys.stderr)
    subprocess.check_call([sys.executable, "-m", "venv", ENVIRONMENT])
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    wanted = ["--constraint", str(CONSTRAINTS), "--editable", f".{extras}"]
    subprocess.check_call(pip + wanted, cwd=ROOT, stdout=sys.stderr)
    for old in ENVIRONMENT.glob(f"ready{extras}-*".replace("[", "[[]")):
        old.unlink()
    stamp.touch()


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Eigenscope needs Python 3.11 or later.")
    if command not in COMMANDS:
        sys.exit(__doc__)
    packages = set((QT_PACKAGES + ("" if command == "run" else TEST_PACKAGES)).split())
    if importlib.util.find_spec("ensurepip") is None:
        packages.add(f"python3.{sys.version_info.minor}-venv")
    try:
        install_system_packages(packages)
        install_project("" if command == "run" else "[test]")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The set-up failed: {error}")
    launch = [PYTHON, *COMMANDS[command], *arguments]
    if command == "test":
        os.chdir(ROOT)
    if os.name == "posix":
        os.execv(PYTHON, launch)  # so that signals reach it
    return subprocess.call(launch)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
