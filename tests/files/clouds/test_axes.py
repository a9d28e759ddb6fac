import numpy as np
import pytest

import eigenscope as es
from files.specimens import rows

random = np.random.default_rng(0)
XYZ = random.uniform(-40, 40, (30, 3)).round(3)
PARTS = {
    "p": XYZ,
    "n": (XYZ[::-1] / np.linalg.norm(XYZ[::-1], axis=1, keepdims=True)).round(4),
    "c": random.integers(0, 256, (30, 3)),
    "#": np.arange(30) + 100,
    "r": np.minimum(np.arange(30), np.arange(30) - 1 + (np.arange(30) < 15)),  # one number twice
    "s": random.permutation(900)[:30],
    "i": random.integers(0, 12, 30),
    "f": random.random(30).round(3),
    "t": np.arange(30) / 8 + 5000,
    "v": random.normal(0, 9, 30).round(2),
}


def read(folder, parts, header="", name="a.csv"):
    text = rows(*(PARTS[part] for part in parts), separator=",")
    (folder / name).write_text(f"{header}\n{text}", encoding="utf-8")
    return es.read_cloud(folder / name)


@pytest.mark.parametrize("parts", ["pv", "pf", "pic", "pnc", "#p", "rp", "sp", "#spi", "np", "#np"])
def test_the_numbers_settle_columns_with_no_names(tmp_path, parts):
    cloud = read(tmp_path, parts)
    assert np.array_equal(cloud.points, XYZ)
    assert ", ".join(cloud.layout.chosen) in cloud.notes[0]


@pytest.mark.parametrize(
    ("parts", "header"),
    [
        ("np", "Normals:0,Normals:1,Normals:2,Points:0,Points:1,Points:2"),
        ("vp", "Result,Points_0,Points_1,Points_2"),
        ("ivp", "laser_id,distance_m,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2"),
        ("tnp", "t,normal.x,normal.y,normal.z,pose.position.x,pose.position.y,pose.position.z"),
        ("vp", "w,x_world,y_world,z_world"),
        ("vp", "w,pos[0],pos[1],pos[2]"),
        ("fp", "intensity,u,v,w"),
        ("pf", "x,y,depth,intensity"),
    ],
)
def test_names_settle_them(tmp_path, parts, header):
    assert np.array_equal(read(tmp_path, parts, header).points, XYZ)


@pytest.mark.parametrize(
    ("parts", "header"),
    [
        ("ip", ""),
        ("iip", ""),
        ("cp", ""),
        ("tp", ""),
        ("fp", ""),
        ("#vv", ""),
        ("pv", "a,b,c,d"),
        ("pv", "x,y,depth,salinity"),
        ("p", "x,y,intensity"),
        ("pp", "pos_a:0,pos_a:1,pos_a:2,pos_b:0,pos_b:1,pos_b:2"),
    ],
)
def test_otherwise_the_user_is_asked(tmp_path, parts, header):
    with pytest.raises(es.InputError, match=f"Which columns.*{header[:1] or 'col1'}"):
        read(tmp_path, parts, header)


def test_an_xyz_file_may_begin_with_a_grid(tmp_path):
    assert np.array_equal(read(tmp_path, "iip", name="a.xyz").points[:, 2], XYZ[:, 0])


def test_a_height_in_feet_takes_the_unit_of_x(tmp_path):
    cloud = read(tmp_path, "p", "E (m),N (m),Elevation (ft)")
    assert np.allclose(cloud.points, XYZ * [1, 1, 0.3048], rtol=1e-15)


@pytest.mark.parametrize(("parts", "remark"), [("p", "# Source: me"), ("pv", "# made by our lab")])
def test_a_remark_is_not_held_against_an_xyz_file(tmp_path, parts, remark):
    (tmp_path / "a.xyz").write_text(f"{remark}\n{rows(*(PARTS[part] for part in parts))}")
    assert np.array_equal(es.read_cloud(tmp_path / "a.xyz").points, XYZ)
