import cv2
import numpy as np
import pytest

import eigenscope as es
from eigenscope.files.images.homography import write_homography
from eigenscope_resources import SAMPLES

MATRIX = np.random.default_rng(0).normal(size=(3, 3))


def test_oxfords_text_and_opencvs_xml_agree(data):
    text = data / "oxford" / "graf" / "H1to3p"
    assert np.array_equal(es.read_homography(text), np.loadtxt(text))
    assert np.array_equal(es.read_homography(SAMPLES / "pairs" / "H1to3p.xml"), np.loadtxt(text))


@pytest.mark.parametrize("suffix", [".xml", ".yml"])
def test_what_opencv_writes_is_read(tmp_path, suffix):
    storage = cv2.FileStorage(str(tmp_path / f"h{suffix}"), cv2.FILE_STORAGE_WRITE)
    storage.write("H12", MATRIX)
    storage.release()
    assert np.array_equal(es.read_homography(tmp_path / f"h{suffix}"), MATRIX)


def test_what_is_written_is_read_by_others_to_the_last_digit(tmp_path):
    for name in "h.txt", "h.csv", "h.xml":
        write_homography(tmp_path / name, MATRIX)
        assert np.array_equal(es.read_homography(tmp_path / name), MATRIX)
    assert np.array_equal(np.loadtxt(tmp_path / "h.txt"), MATRIX)
    storage = cv2.FileStorage(str(tmp_path / "h.xml"), cv2.FILE_STORAGE_READ)
    assert np.array_equal(storage.getNode("H").mat(), MATRIX)


@pytest.mark.parametrize(
    "text",
    [
        "H from 1 to 2\n\n1,5;0;−2\n0;1;0\n0;0;1\n",
        "H = [1.5 0 -2; 0 1 0; 0 0 1];",
        "array([[ 1.5,  0. , -2. ],\n [0., 1., 0.],\n [0., 0., 1.]])",
        "1.5 0 -2 0 1 0 0 0 1",
    ],
)
def test_the_ways_that_people_type_a_matrix(tmp_path, text):
    (tmp_path / "H").write_text(text, encoding="utf-8")
    assert es.read_homography(tmp_path / "H").tolist() == [[1.5, 0, -2], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 0 0 1 0", "nine numbers"),
        ("[1 0 0 0 1 0 0 0 1] [2 0 0 0 1 0 0 0 1]", "nine numbers"),
        ("<data>1 0 0", "nine numbers"),
        ("1 2 3 2 4 6 0 0 1", "no inverse"),
        ("nan 0 0\n0 1 0\n0 0 1", "no inverse"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, cause):
    (tmp_path / "H").write_text(text)
    with pytest.raises(es.InputError, match=f"Cannot read H: .*{cause}"):
        es.read_homography(tmp_path / "H")
