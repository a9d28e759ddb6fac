import tracemalloc
from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import eigenscope as es
from benchmarks.harness import Race
from eigenscope_resources import SAMPLES

TITLE = "Face recognition"


def crowd(people):
    """ORL's people; beyond its forty, each is the top of one person on the bottom of another."""
    orl = es.read_faces(SAMPLES / "faces/orl").images.reshape(40, 10, 112, 92)
    top = np.arange(people) % 40
    bottom = (top + np.arange(people) // 40) % 40
    images = np.concatenate([orl[top, :, :56], orl[bottom, :, 56:]], axis=2)
    return es.Faces.from_arrays(images.reshape(-1, 112, 92), np.arange(people).repeat(10))


def ours(faces, method, components=None):
    return es.evaluate_faces(faces, method, components).accuracy


def scikit_learn(faces, dtype, *steps):
    rows = faces.images.reshape(len(faces), -1).astype(dtype, copy=False)
    trains = np.arange(len(faces)) % 10 < 5
    model = make_pipeline(*steps, KNeighborsClassifier(1))
    return model.fit(rows[trains], faces.person[trains]).score(rows[~trains], faces.person[~trains])


def races(scale):
    faces = crowd(round(40 * scale))
    count = min(40, len(faces) // 4)
    pca, rate = PCA(count, random_state=0), "{:.1%} recognised".format
    job = f"{count} eigenfaces, fit and evaluation, {len(faces):,} faces"
    eigenfaces = partial(ours, faces, "eigenfaces", count)
    peer = partial(scikit_learn, faces, np.uint8, pca)
    yield Race(job, eigenfaces, {"scikit-learn": peer}, 8, rate)
    peer = partial(scikit_learn, faces, np.float32, pca)
    yield Race(f"{job}, the peer given float32", eigenfaces, {"scikit-learn": peer}, None, rate)
    peer = partial(scikit_learn, faces, np.uint8, pca, LinearDiscriminantAnalysis())
    job = f"Fisherfaces against PCA and LDA, {len(faces):,} faces"
    yield Race(job, partial(ours, faces, "fisherfaces"), {"scikit-learn": peer}, None, rate)

    many = crowd(round(200 * min(scale, 4)))
    small = es.Faces.from_arrays(many.images[:, ::4, ::4].copy(), many.person)
    job = f"40 eigenfaces, {len(small):,} faces of 23×28"
    peer = partial(scikit_learn, small, np.uint8, PCA(40, random_state=0))
    yield Race(job, partial(ours, small, "eigenfaces"), {"scikit-learn": peer}, None, rate)


def notes():
    methods = ("riq", "eigenfaces", "2dpca", "fisherfaces")
    lines = ["Peak memory beyond the images themselves, in MB:", ""]
    lines += ["| Faces | Images | " + " | ".join(methods) + " |", "| ---" * 6 + " |"]
    for faces in map(crowd, (100, 400)):
        sizes = [faces.images.nbytes]
        for method in methods:
            tracemalloc.start()
            es.evaluate_faces(faces, method)
            sizes.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        lines.append(f"| {len(faces):,} | " + " | ".join(f"{s / 1e6:.0f}" for s in sizes) + " |")
    return lines
