"""The labs: each is a package with a declaration, `LAB`, and a `stages` module that computes."""

from importlib import import_module

from eigenscope.errors import InputError
from eigenscope.labs.lab import Lab
from eigenscope.text import tr

# In the order of the window's rail.
NAMES: tuple[str, ...] = (
    "lines",
    "pca",
    "curvature",
    "simplify",
    "shapes",
    "tunnel",
    "image",
    "faces",
    "match",
)


def get_lab(name: str) -> Lab:
    name = str(name).strip().lower()
    if name not in NAMES:
        names = ", ".join(NAMES)
        raise InputError(
            tr("There is no lab {name!r}; there are: {names}.", name=name, names=names)
        )
    lab: Lab = import_module(f"eigenscope.labs.{name}").LAB
    return lab
