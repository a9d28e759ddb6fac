# The frozen build: pyinstaller packaging/eigenscope.spec
import sys
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader
from PySide6.QtCore import QSize

HERE = Path(SPECPATH)
ROOT = HERE.parent
PACKAGES = ["eigenscope", "eigenscope_app", "eigenscope_resources"]


def dependencies(name, extras=(), found=None):
    found = {} if found is None else found
    found[name.lower().replace("_", "-")] = package = distribution(name)
    for wanted in map(Requirement, package.requires or ()):
        markers = [{"extra": extra} for extra in ("", *extras)]
        applies = not wanted.marker or any(map(wanted.marker.evaluate, markers))
        if applies and wanted.name.lower().replace("_", "-") not in found:
            dependencies(wanted.name, wanted.extras, found)
    return found


def licences():
    """Each dependency's own licence files, and its metadata, which names the licence."""
    words = ("LICEN", "COPYING", "NOTICE", "METADATA")
    for name, package in dependencies("eigenscope").items():
        for file in package.files:
            if file.name.upper().startswith(words) and file.suffix not in (".py", ".pyc"):
                yield str(file.locate()), str(Path("licences", name, *file.parts[1:-1]))


def raster_icon():
    reader = QImageReader(str(ROOT / "resources/eigenscope_resources/icons/eigenscope.svg"))
    reader.setScaledSize(QSize(512, 512))
    path = Path(workpath, "eigenscope.png")
    path.parent.mkdir(parents=True, exist_ok=True)
    reader.read().save(str(path))
    return str(path)


icon = raster_icon()
analysis = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT / source) for source in ("core", "app", "resources")],
    datas=[
        *(each for package in (*PACKAGES, "trimesh") for each in collect_data_files(package)),
        *copy_metadata("eigenscope"),
        *licences(),
        (icon, "desktop"),
        *((str(path), "desktop") for path in (HERE / "desktop").iterdir()),
    ],
    # Labs, views, public names and TIFF's codecs are imported by name.
    hiddenimports=[
        module for package in (*PACKAGES, "imagecodecs") for module in collect_submodules(package)
    ],
    # numba keys its disk cache on source files, so ours are shipped as such.
    module_collection_mode={"eigenscope": "py", "eigenscope_app": "py"},
    excludes=["distributed", "IPython", "mypy", "open3d", "pandas", "pytest", "skimage", "sklearn", "tkinter"],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="eigenscope",
    icon=None if sys.platform == "linux" else icon,
)
COLLECT(program, analysis.binaries, analysis.datas, name="eigenscope")
