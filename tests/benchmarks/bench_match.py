from functools import cache, partial

import cv2
import numpy as np

import eigenscope as es
from benchmarks.harness import Race
from eigenscope.vision.matching.features import detect
from eigenscope.vision.matching.warps import Change, change_photo, corners
from eigenscope_resources import SAMPLES

TITLE = "Matching and homographies"
RATIO = 0.6
SHAPE = (1024, 1280)
TRUTH = np.array([[0.9, 0.2, 30], [-0.15, 1.05, 60], [1.5e-4, -1e-4, 1]])
THRESHOLD, ITERATIONS, CONFIDENCE = 3.0, 10_000, 0.999
REPEATS = 31  # jobs this short are noisy
PROBLEMS = 10  # the number of draws that one needs is luck


def descriptors(count):
    """SIFT of the sample photos, and of a changed copy of each; reordered, they are new photos."""
    names = ("pairs/graf1", "pairs/graf3", "images/astronaut", "images/coffee", "images/chelsea")
    first, second, change = [], [], Change(rotation=20, scale=0.9, noise=0.02, tilt=25)
    for name in names:
        photo = es.read_image(SAMPLES / f"{name}.png")
        first.append(detect(photo).descriptors)
        second.append(detect(change_photo(photo, change)).descriptors)
    cells = np.arange(128).reshape(4, 4, 8)
    # The descriptors of each photo's mirror image, its negative, and so on.
    orders = [np.roll(c, k, 2).ravel() for k in range(8) for c in (cells, cells[::-1])]
    sides = (np.vstack(side) for side in (first, second))
    return [np.vstack([side[:, order] for order in orders])[:count].copy() for side in sides]


def opencv_pairs(make_matcher, a, b):
    found = make_matcher().knnMatch(a, b, k=2)
    return [(m.queryIdx, m.trainIdx) for m, n in found if m.distance < RATIO * n.distance]


def our_pairs(a, b, components):
    return es.match_descriptors(a, b, components, RATIO).pairs


def matcher_races(count):
    a, b = descriptors(count)
    exact = cache(lambda: set(map(tuple, our_pairs(a, b, None).tolist())))

    def agreement(pairs):
        shared = len(exact() & set(map(tuple, np.asarray(pairs).tolist())))
        return f"{len(pairs):,} matches, {shared:,} of the {len(exact()):,} exact in 128"

    flann = partial(cv2.FlannBasedMatcher, {"algorithm": 1, "trees": 4}, {"checks": 32})
    peers = {"OpenCV FLANN": partial(opencv_pairs, flann, a, b)}
    if count <= 10_000:  # beyond that, brute force is far the slower
        peers["OpenCV brute force"] = partial(opencv_pairs, cv2.BFMatcher, a, b)
    job = f"{len(a):,} × {len(b):,} SIFT descriptors"
    yield Race(
        f"{job}, PCA to 20 included", partial(our_pairs, a, b, 20), peers, 8, agreement, REPEATS
    )
    yield Race(f"{job}, exact in 128", partial(our_pairs, a, b, None), peers, None, agreement)


def correspondences(count, seed):
    """30% follow the truth, with 1 px of noise."""
    random = np.random.default_rng(seed)
    src, dst = random.uniform(0, SHAPE[::-1], (2, count, 2))
    true = random.permutation(count)[: round(0.3 * count)]
    dst[true] = cv2.perspectiveTransform(src[None, true], TRUTH)[0]
    return src, dst + random.normal(0, 1, dst.shape)


def corner_error(matrices, truth=TRUTH, shape=SHAPE):
    landed = [cv2.perspectiveTransform(corners(shape)[None], m) for m in (truth, *matrices)]
    return f"corners {np.linalg.norm(np.subtract(landed[1:], landed[0]), axis=-1).mean():.2f} px"


def magsac(src, dst):
    options = {"maxIters": ITERATIONS, "confidence": CONFIDENCE}
    return cv2.findHomography(src, dst, cv2.USAC_MAGSAC, THRESHOLD, **options)[0]


def homography_races(count):
    problems = [correspondences(count, seed) for seed in range(PROBLEMS)]

    def ours(threshold):
        options = {"threshold": threshold, "iterations": ITERATIONS, "confidence": CONFIDENCE}
        return [es.fit_homography(*pair, **options).model.matrix for pair in problems]

    peers = {"OpenCV USAC_MAGSAC": lambda: [magsac(*pair) for pair in problems]}
    job = f"{PROBLEMS} homographies, each of {count:,} matches with 30% inliers"
    yield Race(job, partial(ours, THRESHOLD), peers, 1, corner_error, REPEATS)
    yield Race(f"{job}, our threshold on auto", partial(ours, None), peers, None, corner_error)


def opencv_images(a, b):
    sift = cv2.SIFT_create()
    (keys_a, first), (keys_b, second) = (sift.detectAndCompute(image, None) for image in (a, b))
    rows, partners = np.transpose(opencv_pairs(cv2.FlannBasedMatcher, first, second))
    return magsac(cv2.KeyPoint_convert(keys_a)[rows], cv2.KeyPoint_convert(keys_b)[partners])


def photo_race(scale):
    zoom = (4 * min(scale, 2)) ** 0.5
    photos = (es.read_image(SAMPLES / f"pairs/graf{number}.png") for number in (1, 3))
    a, b = (cv2.resize(p, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC) for p in photos)
    grow = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
    truth = grow @ es.read_homography(SAMPLES / "pairs/H1to3p.xml") @ np.linalg.inv(grow)
    return Race(
        f"Two photos of {a.shape[1]}×{a.shape[0]}, from pixels to homography",
        lambda: es.match_images(a, b).homography.matrix,
        {"OpenCV SIFT, FLANN and MAGSAC": partial(opencv_images, a, b)},
        accuracy=lambda matrix: corner_error([matrix], truth, a.shape),
        repeats=3,
    )


def races(scale):
    yield from matcher_races(round(5000 * scale))
    yield from homography_races(round(2000 * scale))
    yield photo_race(scale)
