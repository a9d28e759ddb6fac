import numpy as np
import pytest
from PIL import Image

import eigenscope as es
from eigenscope.workflow.setup import File
from eigenscope_resources import SAMPLES


def save(root, name, pixels):
    (root / name).parent.mkdir(exist_ok=True)
    es.write_image(root / name, pixels)


def flat(level, *shape, dtype=np.uint8):
    return np.full(shape or (12, 10), level, dtype)


def test_the_shipped_sample_is_orl(data):
    shipped, original = es.read_faces(SAMPLES / "faces/orl"), es.read_faces(data / "faces/orl")
    assert shipped.images.shape == (400, 112, 92)
    assert np.abs(shipped.images.astype(int) - original.images).max() <= 3  # see CREDITS.md
    assert np.array_equal(original.images[19], Image.open(data / "faces/orl/s2/10.pgm"))


def test_people_and_photos_come_in_natural_order(tmp_path):
    for level, name in enumerate(["p2/2.png", "p2/10.png", "P3/a.png", "p10/1.png", "张三/1.png"]):
        save(tmp_path, name, flat(level))
    faces = es.read_faces(str(tmp_path))
    assert faces.names == ("p2", "P3", "p10", "张三")
    assert faces.images[:, 0, 0].tolist() == [0, 1, 2, 3, 4]
    assert faces.person.tolist() == [0, 0, 1, 2, 3]


def test_mixed_sizes_depths_and_channels_become_one_array(tmp_path):
    save(tmp_path, "a/1.png", flat(100))
    save(tmp_path, "a/2.BMP", flat((200, 100, 50), 12, 10, 3))
    save(tmp_path, "b/1.tif", flat(25700, 60, 50, dtype=np.uint16))
    save(tmp_path, "b/2.png", flat((257, 514, 771), 24, 20, 3, dtype=np.uint16))
    faces = es.read_faces(tmp_path)
    assert (faces.images.shape, faces.resized) == ((4, 12, 10, 3), 2)
    expected = [[100, 100, 100], [200, 100, 50], [100, 100, 100], [1, 2, 3]]
    assert (faces.images[:, 6, 5] / 257).tolist() == expected


def test_another_shape_is_cropped_about_its_middle_and_not_stretched(tmp_path):
    wide = np.pad(flat(200), ((0, 0), (20, 20)))
    for name, pixels in {"a/1.png": flat(1), "a/2.png": flat(2), "b/1.png": wide}.items():
        save(tmp_path, name, pixels)
    assert (es.read_faces(tmp_path).images[2] == 200).all()


def test_large_photos_shrink_and_grey_in_rgb_is_grey(tmp_path):
    photo = np.random.default_rng(0).integers(0, 255, (1024, 768, 1), np.uint8).repeat(3, axis=2)
    save(tmp_path, "a/1.bmp", photo)
    faces = es.read_faces(tmp_path)
    assert faces.images.shape == (1, 256, 192)
    assert np.array_equal(faces.conform(photo), faces.images[0])


def test_whatever_is_left_out_is_listed(tmp_path):
    for name in "a/1.png", "b/1.png", ".cache/1.png", "loose.png", "a/._1.png":
        save(tmp_path, name, flat(9))
    (tmp_path / "a/notes.txt").write_text("x")
    (tmp_path / "a/old").mkdir()
    (tmp_path / "nobody").mkdir()
    (tmp_path / "b/2.jpg").write_text("not a photo")
    faces = es.read_faces(tmp_path)
    assert faces.files == ("a/1.png", "b/1.png")
    left_out = {".cache", "loose.png", "a/._1.png", "a/notes.txt", "a/old", "nobody"}
    assert {sentence.split()[0] for sentence in faces.skipped} == left_out
    assert faces.unreadable == ("b: Cannot read 2.jpg: It is not an image of a known format.",)


def test_a_folder_with_no_faces_says_why(tmp_path):
    with pytest.raises(es.InputError, match="Cannot open"):
        es.read_faces(tmp_path / "missing")
    with pytest.raises(es.InputError, match="a subfolder of photos for each person"):
        es.read_faces(tmp_path)
    (tmp_path / "a").mkdir()
    (tmp_path / "a/1.png").touch()
    with pytest.raises(es.InputError, match=r"1\.png: The file is empty"):
        es.read_faces(tmp_path)


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (np.zeros((2, 4)), "ab", "shape"),
        (np.zeros((2, 4, 4)), "abc", "2 images but 3 labels"),
        (np.full((2, 4, 4), np.nan), "ab", "missing"),
    ],
)
def test_unusable_arrays_are_refused(images, labels, cause):
    with pytest.raises(es.InputError, match=cause):
        es.Faces.from_arrays(images, labels)


@pytest.mark.parametrize(
    ("names", "people"),
    [
        ("s01.happy s01.glasses.gif s01.sad s02.happy s02.sad s02.gif", ("s01", "s02")),
        (
            "Ann_Lee_1.gif Ann_Lee_2.gif Ann_Wu_1.gif Ann_Wu_2.gif Bo_1.gif",
            ("Ann_Lee", "Ann_Wu", "Bo"),
        ),
        ("ann1.gif ann2.gif bo1.gif bo10.gif", ("ann", "bo")),
        ("ann.gif ann(2).gif bo.gif bo(2).gif", ("ann", "bo")),
        ("001_03.gif 001_08.gif 002_03.gif 002_08.gif", ("001", "002")),
        ("KA.AN1.39.gif KA.HA2.30.gif KL.AN1.167.gif KL.SA1.161.gif", ("KA", "KL")),
        ("B01_P0A+05E-10 B01_P0A+00E+00 B02_P0A+05E-10 B02_P0A+00E+00", ("B01", "B02")),
    ],
)
def test_photos_in_one_folder_are_named_by_person(tmp_path, names, people):
    for name in names.split():
        Image.fromarray(flat(9)).save(tmp_path / name, "GIF")
    (tmp_path / "README").write_text("Who is who")
    faces = es.read_faces(tmp_path)
    assert faces.names == people and sorted(faces.files) == sorted(names.split())
    assert all(
        name.startswith(people[who]) for name, who in zip(faces.files, faces.person, strict=True)
    )
    assert faces.skipped == ("README is not a photo.",)
    assert File.at(tmp_path).size == sum((tmp_path / name).stat().st_size for name in faces.files)


def test_a_cameras_names_do_not_say_who_is_who(tmp_path):
    for number in range(4):
        save(tmp_path, f"IMG_000{number}.png", flat(9))
    with pytest.raises(es.InputError, match="IMG_0000, do not say who"):
        es.read_faces(tmp_path)
