"""The Oxford sequences. Each photo's keypoints and simulated views are found once for all tests."""

from functools import cache
from itertools import combinations

import cv2
import numpy as np
import pytest

import eigenscope as es
from eigenscope.vision.matching import features, registration, simulation

pytestmark = pytest.mark.xdist_group("oxford")

SCENES = ("bikes", "boat", "graf", "leuven")
# The published matrix for boat 6 is wrong.
PAIRS = [(scene, n) for scene in SCENES for n in range(2, 7) if (scene, n) != ("boat", 6)]


@pytest.fixture(scope="module")
def match(data):
    """`es.match_images`, on photos named (scene, number)."""

    @cache
    def detect(photo):
        return features.detect(es.read_image(data / "oxford" / photo[0] / f"img{photo[1]}.png"))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registration, "detect", lambda photo, name: detect(photo))
        patch.setattr(simulation, "views", cache(simulation.views))
        yield es.match_images


@pytest.mark.parametrize(("scene", "number"), PAIRS)
def test_corners_land_within_five_pixels(match, data, scene, number):
    folder = data / "oxford" / scene
    height, width = cv2.imread(str(folder / "img1.png")).shape[:2]
    corners = np.array([[(0, 0), (width, 0), (width, height), (0, height)]], float)
    found = match((scene, 1), (scene, number)).homography.matrix
    truth = np.loadtxt(folder / f"H1to{number}p")
    gaps = cv2.perspectiveTransform(corners, found) - cv2.perspectiveTransform(corners, truth)
    assert np.linalg.norm(gaps, axis=-1).mean() < 5


def test_the_steepest_view_needs_the_simulation(match):
    with pytest.raises(es.NoModelError):
        match(("graf", 1), ("graf", 6), simulate=False)


@pytest.mark.parametrize(("one", "other"), list(combinations(SCENES, 2)))
def test_unrelated_photos_are_refused(match, one, other):
    for a, b in ((one, 1), (other, 6)), ((other, 1), (one, 6)):
        with pytest.raises(es.NoModelError, match=r"distinct|chance"):
            match(a, b)
    for number in range(1, 7):
        with pytest.raises(es.NoModelError):
            match((one, number), (other, 7 - number), ratio=0.7 + number / 20, simulate=False)
