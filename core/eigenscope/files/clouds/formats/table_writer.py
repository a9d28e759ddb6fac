"""A cloud as a table: text, Parquet or NumPy's records."""

import csv
from pathlib import Path

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.clouds.cloud import NORMAL_NAMES, Cloud
from eigenscope.files.clouds.colors import portable_fields
from eigenscope.files.clouds.legend import Legend, as_texts
from eigenscope.files.clouds.records import BLOCK_LINES, one_word, scalar_names
from eigenscope.files.kinds import CLOUDCOMPARE_SUFFIXES
from eigenscope.files.reading import report_writing, unique_names
from eigenscope.files.tables.table import inert_text


def write_text(path: Path, cloud: Cloud) -> None:
    """CloudCompare drops a row with an empty cell, so gaps are nan and text is quoted.

    It also takes the first likely columns for normals and colours, and knows no quotes, so those
    come first and text comes last.
    """
    first = (*cloud.normal_names, *cloud.color_names)
    texts = {n: as_texts(v) for n, v in cloud.fields.items() if v.dtype.kind not in "biuf"}
    numbers = {name: cloud.fields[name] for name in (*first, *cloud.fields) if name not in texts}
    arrays = list(Legend().as_numbers(numbers).values())
    names, mark, separator = [*"xyz", *numbers, *texts], "", ","
    if path.suffix.lower() in CLOUDCOMPARE_SUFFIXES:
        known, others = portable_fields(Cloud(cloud.points, numbers), NORMAL_NAMES[0], Legend())
        arrays = [*known.values(), *others.values()]
        names = [*"XYZ", *known, *scalar_names(others, known), *map(one_word, texts)]
        used = set().union(*names, *(text for column in texts.values() for text in column))
        mark, separator = "//", next((each for each in " ,;" if each not in used), ",")
    arrays = [*cloud.points.T, *arrays]
    # Excel needs the byte-order mark to see UTF-8; other programs trip over it, so ASCII has none.
    plain = all(text.isascii() for column in (names, *texts.values()) for text in column)
    with path.open(
        "w", encoding="ascii" if plain else "utf-8-sig", errors="replace", newline=""
    ) as stream:
        stream.write(mark)
        csv.writer(stream, delimiter=separator).writerow(map(inert_text, unique_names(names)))
        writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        step = BLOCK_LINES * 3 // len(names) + 1
        for start in range(0, len(cloud), step):
            report_writing(start / len(cloud))
            rows = slice(start, start + step)
            words = (map(inert_text, column[rows]) for column in texts.values())
            writer.writerows(zip(*(v[rows].tolist() for v in arrays), *words, strict=True))


def write_parquet(path: Path, cloud: Cloud) -> None:
    import pyarrow
    from pyarrow import parquet

    with path.open("wb") as stream:
        parquet.write_table(pyarrow.table(_columns(cloud)), stream, write_page_checksum=True)


def write_npy(path: Path, cloud: Cloud) -> None:
    columns = _columns(cloud)
    records = np.rec.fromarrays([*columns.values()], [(n, v.dtype) for n, v in columns.items()])
    with path.open("wb") as stream:
        np.save(stream, records if cloud.fields else cloud.points)


def _columns(cloud: Cloud) -> dict[str, Array]:
    report_writing(0)
    numbers = Legend().as_numbers({n: v for n, v in cloud.fields.items() if v.dtype.kind in "biuf"})
    fields = (
        numbers[n] if n in numbers else np.array(as_texts(v)) for n, v in cloud.fields.items()
    )
    return dict(zip(unique_names([*"xyz", *cloud.fields]), [*cloud.points.T, *fields], strict=True))
