"""Which lab a newly opened input suits."""

from eigenscope.files.clouds.axes import position_vectors
from eigenscope.files.kinds import IMAGE_SUFFIXES, kind_of
from eigenscope.files.tables.columns import find_name, named_axes
from eigenscope.files.tables.table import Table
from eigenscope.workflow.cache import serving
from eigenscope.workflow.inputs.loading import load_table
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import Input

_FEWEST_IN_A_SCAN = 1000


def suitable_lab(input: Input, current: str) -> str:
    """The current lab where that makes sense. A table is read, into the cache, to tell."""
    reads = get_lab(current).reads
    if sum(path.suffix.lower() in IMAGE_SUFFIXES for path in input.paths) > 1:
        return "match"  # whose true homography may come first, with no suffix
    kind = kind_of(input.paths[0]) if input.paths else "table"
    if kind == "faces":
        return "faces"
    if kind == "image":
        return "match" if current == "match" else "image"
    if kind == "cloud":
        return current if reads == "cloud" else "scan"
    with serving(input.source):
        table = load_table(input)
    columns = len(table.names)
    if input.paths and columns >= 3 and reads == "cloud":
        return current
    if current == "pca":
        return current
    if input.paths and len(table.values) >= _FEWEST_IN_A_SCAN and _holds_positions(table):
        return "scan"
    return "lines" if columns <= 3 or _has(table, "x|x1", "y|y1") else "pca"


def _holds_positions(table: Table) -> bool:
    nameless = table.layout is not None and not table.layout.header
    named = len(named_axes(table.names)) == 3 or bool(position_vectors(table.names))
    return named or (nameless and 3 <= len(table.names) <= 10)


def _has(table: Table, *patterns: str) -> bool:
    return all(find_name(table.names, pattern) is not None for pattern in patterns)
