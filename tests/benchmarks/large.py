"""Large inputs for each lab, written to a folder."""

import numpy as np
from PIL import Image

import eigenscope as es
from eigenscope.clouds.synthetic import UTM, tunnel
from eigenscope.workflow.lab import get_lab
from eigenscope_resources import SAMPLES

SIZES = {"table": "1M rows", "cloud": "1M points", "image": "12 megapixels", "faces": "4,000 faces"}


def large_input(lab, folder):
    kind = get_lab(lab).reads
    names = {"table": "table.csv", "cloud": "cloud.ply", "image": "photo.jpg", "faces": "faces"}
    path = folder / names[kind]
    if not path.exists():
        globals()[f"_write_{kind}"](path, np.random.default_rng(11))
    return path


def _write_table(path, rng):
    x = rng.uniform(0, 500, 1_000_000)
    y = np.where(
        rng.random(len(x)) < 0.5, 0.4 * x + rng.normal(60, 3, len(x)), rng.uniform(0, 400, len(x))
    )
    es.write_table(path, {"x": x.round(4), "y": y.round(4)})


def _write_cloud(path, rng):
    flaws = {"ovality": 0.04, "bulge": 0.03, "pipe": True, "strays": 0.01, "origin": UTM}
    es.write_cloud(
        path, tunnel(1_000_000, length=80, radius=3.4, heading=110, seed=11, **flaws).points
    )


def _write_image(path, rng):
    photo = np.asarray(Image.open(SAMPLES / "images/chelsea.png").resize((4000, 3000)))
    grain = rng.normal(0, 4, (3000, 4000, 1))
    Image.fromarray((photo + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def _write_faces(path, rng):
    """Each of 400 people is a blend of two real ones."""
    faces = [
        [np.asarray(Image.open(file), float) for file in sorted(person.iterdir())]
        for person in sorted((SAMPLES / "faces/orl").iterdir())
    ]
    for person in range(400):
        (path / str(person)).mkdir(parents=True)
        first, second = rng.choice(len(faces), 2, replace=False)
        for number, pair in enumerate(zip(faces[first], faces[second], strict=True)):
            blend = np.mean(pair, axis=0).astype(np.uint8)
            Image.fromarray(blend).save(path / str(person) / f"{number}.pgm")
